#include "native/linear/multipole-fit.h"

#include <math.h>
#include <string.h>

/* Of a line's sum of magnitudes. A result has the errors of two lines, and rounding. Several terms
 * may cancel, and so get less. */
#define TOLERANCE 3.5e-6
#define TERMS_TOLERANCE 6e-7

enum
{
  SAMPLED_INPUTS = 48,
  CHECKED_PLACES = 20,
};

typedef double Shape[GGPU_MOST_SEGMENT];

/* The ends cost more with a longer segment, and the moments with a shorter one or a long rest.
 * `rough` weights at each end need not be smooth. The moments are about those of a Gaussian. */
static GgpuSegments
segments_choose (int n_weights, int rough)
{
  GgpuSegments best = { n_weights, GGPU_LEAST_SEGMENT };

  for (int length = GGPU_LEAST_SEGMENT; length <= GGPU_MOST_SEGMENT; length++)
    {
      int n = (int)ceil (2.15 + 11 * sqrt ((double)length / n_weights)) + (rough > 0);
      int start = length - 1 + rough;
      int end = n_weights - rough;
      GgpuSegments segments = { n_weights, length, n, start, end - (end - start) % length, end };

      if (end - start >= length && n <= GGPU_MOST_MOMENTS
          && ggpu_segments_cost (&segments) < ggpu_segments_cost (&best))
        best = segments;
    }
  return best;
}

GgpuSegments
ggpu_segments_guess (const GgpuMatrix *lines)
{
  return segments_choose (lines->width, 0);
}

static double
shapes_multiply (const double *a, const double *b, int length)
{
  double sum = 0;

  for (int i = 0; i < length; i++)
    sum += a[i] * b[i];
  return sum;
}

static void
shape_add (double *sum, const double *shape, double factor, int length)
{
  for (int i = 0; i < length; i++)
    sum[i] += factor * shape[i];
}

static double
lines_tolerance (const GgpuMatrix *lines, int term)
{
  double sum = 0;

  for (int i = 0; i < lines->width; i++)
    sum += fabs (ggpu_matrix_row (lines, term)[i]);
  return sum * (lines->height > 1 ? TERMS_TOLERANCE : TOLERANCE);
}

/* The weights of some far inputs of each term, in units of its tolerance. */
static Shape *
samples_new (const GgpuSegments *segments, const GgpuMatrix *lines)
{
  const int span = segments->rest_end - 1 - segments->far_start;
  Shape *samples = g_new0 (Shape, (gsize)lines->height * SAMPLED_INPUTS);

  for (int term = 0; term < lines->height; term++)
    {
      const double unit = 1 / MAX (lines_tolerance (lines, term), G_MINFLOAT);

      for (int i = 0; i < SAMPLED_INPUTS; i++)
        {
          const double *weights = ggpu_matrix_row (lines, term) + segments->far_start
                                  + i * span / (SAMPLED_INPUTS - 1);

          for (int place = 0; place < segments->segment; place++)
            samples[term * SAMPLED_INPUTS + i][place] = weights[-place] * unit;
        }
    }
  return samples;
}

/* The next shape is about the samples' first singular vector: one step of the power method from the
 * longest of them. They keep what it doesn't explain. */
static void
fit_add_shape (GgpuMultipoleFit *fit, Shape *samples, int n_samples)
{
  const int length = fit->segments.segment;
  double *shape = fit->shapes[fit->segments.n_moments++];
  const double *longest = samples[0];
  double most = 0;

  for (int i = 0; i < n_samples; i++)
    {
      double square = shapes_multiply (samples[i], samples[i], length);

      longest = square > most ? samples[i] : longest;
      most = MAX (most, square);
    }
  memset (shape, 0, sizeof (Shape));
  for (int i = 0; i < n_samples; i++)
    shape_add (shape, samples[i], shapes_multiply (samples[i], longest, length), length);

  const double norm = sqrt (shapes_multiply (shape, shape, length) + G_MINDOUBLE);

  for (int place = 0; place < length; place++)
    shape[place] /= norm;
  for (int i = 0; i < n_samples; i++)
    shape_add (samples[i], shape, -shapes_multiply (samples[i], shape, length), length);
}

/* Keeps what the shapes explain of a segment. */
static void
fit_project (const GgpuMultipoleFit *fit, double *values)
{
  const int length = fit->segments.segment;
  double moments[GGPU_MOST_MOMENTS];

  for (int i = 0; i < fit->segments.n_moments; i++)
    moments[i] = shapes_multiply (values, fit->shapes[i], length);
  memset (values, 0, sizeof (Shape));
  for (int i = 0; i < fit->segments.n_moments; i++)
    shape_add (values, fit->shapes[i], moments[i], length);
}

/* Whether the errors of the weights for the output at `place` add up to at most `limit`. */
static gboolean
fit_is_close (const GgpuMultipoleFit *fit, const double *weights, int place, double limit)
{
  const GgpuSegments *segments = &fit->segments;
  Shape shares = { 0 };
  double error = 0;

  shares[place] = 1;
  fit_project (fit, shares);
  for (int start = segments->far_start; start < segments->rest_end && error <= limit;
       start += segments->segment)
    {
      const int last = MIN (start + segments->segment, segments->rest_end) - 1;
      Shape backwards = { 0 };

      for (int other = 0; other < segments->segment; other++)
        for (int i = 0; i <= last - start; i++)
          backwards[i] += shares[other] * weights[last - i - other];
      if (start < segments->rest_start)
        fit_project (fit, backwards);
      for (int i = 0; i <= last - start; i++)
        error += fabs (backwards[i] - weights[last - i - place]);
    }
  return error <= limit;
}

static gboolean
fit_is_accurate (const GgpuMultipoleFit *fit, const GgpuMatrix *lines)
{
  for (int term = 0; term < lines->height; term++)
    {
      const double limit = lines_tolerance (lines, term);

      for (int i = 0; i < CHECKED_PLACES; i++)
        if (!fit_is_close (fit, ggpu_matrix_row (lines, term),
                           i * (fit->segments.segment - 1) / (CHECKED_PLACES - 1), limit))
          return FALSE;
    }
  return TRUE;
}

static gboolean
fit_find_shapes (GgpuMultipoleFit *fit, const GgpuMatrix *lines)
{
  g_autofree Shape *samples = samples_new (&fit->segments, lines);

  for (fit->segments.n_moments = 0; fit->segments.n_moments < GGPU_MOST_MOMENTS;)
    {
      fit_add_shape (fit, samples, lines->height * SAMPLED_INPUTS);
      if (fit_is_accurate (fit, lines))
        return ggpu_segments_cost (&fit->segments) < lines->width;
    }
  return FALSE;
}

/* Several terms are usually a derivative's, which has spikes where its Gaussian ends. */
void
ggpu_multipole_fit (GgpuMultipoleFit *fit, const GgpuMatrix *lines)
{
  static const int roughs[] = { 0, 2, 6, 30 };

  for (gsize i = lines->height > 1; i < G_N_ELEMENTS (roughs); i++)
    {
      fit->segments = segments_choose (lines->width, roughs[i]);
      if (fit->segments.n_moments > 0 && fit_find_shapes (fit, lines))
        return;
    }
  fit->segments = (GgpuSegments){ lines->width, GGPU_LEAST_SEGMENT };
}
