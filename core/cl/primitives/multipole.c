#include "cl/primitives/multipole.h"

#include <math.h>

enum
{
  ORDER = 4,
  LEAST_SEGMENT = 8,
  MOST_SEGMENT = 96,
  LEAST_SEGMENTS = 12, /* In a window. A segment is then at most two thirds of sigma. */
};

/* A cubic's factors in Bernstein's basis, from its values at 0, 1/3, 2/3 and 1. */
static const double from_values[ORDER][ORDER] = {
  { 1, 0, 0, 0 },
  { -5.0 / 6, 3, -1.5, 1.0 / 3 },
  { 1.0 / 3, -1.5, 3, -5.0 / 6 },
  { 0, 0, 0, 1 },
};

gboolean
ggpu_cl_multipole_suits (int n_weights)
{
  return n_weights >= LEAST_SEGMENTS * LEAST_SEGMENT;
}

/* Reads for each result: of the window's ends, and of moments. */
static double
segment_cost (int segment, int n_weights)
{
  return (segment + n_weights % segment) / 8.0 + (double)ORDER * n_weights / (segment * segment);
}

static int
segment_choose (int n_weights)
{
  int best = LEAST_SEGMENT;

  for (int segment = best; segment <= MIN (n_weights / LEAST_SEGMENTS, MOST_SEGMENT); segment += 8)
    if (segment_cost (segment, n_weights) < segment_cost (best, n_weights))
      best = segment;
  return best;
}

static double
bernstein (int index, int place, int segment)
{
  const double t = (place + 0.5) / segment;
  const double s = 1 - t;
  const double basis[ORDER] = { s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t };

  return basis[index];
}

/* Between its weights too. */
static double
gaussian_at (const GgpuMatrix *gaussian, double tap)
{
  const int radius = gaussian->width / 2;
  const double peak = gaussian->values[radius];
  const double distance = (tap - radius) / radius;

  return peak * pow (gaussian->values[0] / peak, distance * distance);
}

/* Moments are divided by the segment's length, so that they can't overflow. */
static GgpuMatrix *
couplings_new (const GgpuMatrix *gaussian, int segment)
{
  const int n_far = gaussian->width / segment - 1;
  GgpuMatrix *couplings = ggpu_matrix_new (ORDER, ORDER * n_far);

  for (int far = 0; far < n_far; far++)
    for (int input = 0; input < ORDER; input++)
      for (int result = 0; result < ORDER; result++)
        {
          const double weight
              = segment * gaussian_at (gaussian, segment * (far + 1 + (input - result) / 3.0));

          for (int moment = 0; moment < ORDER; moment++)
            for (int field = 0; field < ORDER; field++)
              ggpu_matrix_row (couplings, ORDER * far + moment)[field]
                  += from_values[moment][input] * from_values[field][result] * weight;
        }
  return couplings;
}

/* The results' shares are scaled, so that a flat picture stays flat. */
static GgpuMatrix *
shares_new (const GgpuMatrix *gaussian, const GgpuMatrix *couplings, int segment)
{
  const int end = gaussian->width / segment * segment;
  GgpuMatrix *shares = ggpu_matrix_new (ORDER, 2 * segment);
  double flat_moments[ORDER] = { 0 };
  double flat_fields[ORDER] = { 0 };
  double wanted = 0;

  for (int i = 0; i < ORDER * segment; i++)
    {
      shares->values[i] = bernstein (i % ORDER, i / ORDER, segment) / segment;
      flat_moments[i % ORDER] += shares->values[i];
    }
  for (int i = 0; i < ORDER * couplings->height; i++)
    flat_fields[i % ORDER] += flat_moments[i / ORDER % ORDER] * couplings->values[i];
  for (int tap = segment; tap < end; tap++)
    wanted += gaussian->values[tap];
  for (int place = 0; place < segment; place++)
    {
      double flat = 0;

      for (int i = 0; i < ORDER; i++)
        flat += bernstein (i, place, segment) * flat_fields[i];
      for (int i = 0; i < ORDER; i++)
        ggpu_matrix_row (shares, segment + place)[i]
            = bernstein (i, place, segment) * wanted / flat;
      wanted += gaussian->values[segment - place - 1] - gaussian->values[end - place - 1];
    }
  return shares;
}

GgpuClMultipole
ggpu_cl_multipole_new (const GgpuMatrix *gaussian)
{
  const int segment = segment_choose (gaussian->width);
  GgpuMatrix *couplings = couplings_new (gaussian, segment);

  return (GgpuClMultipole){ segment, shares_new (gaussian, couplings, segment), couplings };
}

void
ggpu_cl_multipole_clear (GgpuClMultipole *multipole)
{
  ggpu_matrix_unref (multipole->shares);
  ggpu_matrix_unref (multipole->couplings);
}
