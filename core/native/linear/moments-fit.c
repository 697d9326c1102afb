#include "native/linear/moments-fit.h"

#include <math.h>

/* Of the kernel's sum of magnitudes. The rest of the filters' accuracy is left to rounding. */
#define TOLERANCE 8e-6

enum
{
  LEAST_SEGMENT = 16,  /* The moments of shorter ones take as much memory as the pixels. */
  LEAST_SEGMENTS = 20, /* In a window. Longer ones would need more moments. */
  MOST_MOMENTS = 6,
  HEADROOM = 2,  /* Moments are shrunk, so that rounding can't make them infinite. */
  LEAST_END = 2, /* The derivative has spikes where the Gaussian ends. */
};

/* Sums of magnitudes of a line's weights, for the worst output of a segment. */
typedef struct
{
  double whole;
  double ends;
  double errors[MOST_MOMENTS + 1]; /* Of the middle, by the number of moments. */
} Sums;

/* The discrete Legendre polynomials, in rows. The mean square of each is 1. */
static GgpuMatrix *
shapes_new (int length, int n)
{
  GgpuMatrix *shapes = ggpu_matrix_new (length, n);

  for (int place = 0; place < length; place++)
    {
      double shape = 1;
      double before = 0;

      for (int i = 1; i <= n; i++)
        {
          double ratio = i * sqrt ((length * length - i * i) / (4.0 * i * i - 1));
          double next = ((2 * place + 1 - length) * shape - before) / ratio;

          ggpu_matrix_row (shapes, i - 1)[place] = shape;
          before = ratio * shape;
          shape = next;
        }
    }
  return shapes;
}

static GgpuMatrix *
gathering_new (const GgpuMomentsFit *fit, int n)
{
  GgpuMatrix *gathering = shapes_new (fit->segment, n);

  for (gsize i = 0; i < ggpu_matrix_size (gathering); i++)
    gathering->values[i] /= HEADROOM * fit->segment;
  return gathering;
}

static GgpuMatrix *
spreading_new (const GgpuMomentsFit *fit, int n)
{
  g_autoptr (GgpuMatrix) shapes = shapes_new (fit->segment, n);
  GgpuMatrix *spreading = ggpu_matrix_new (n, fit->segment);

  for (int place = 0; place < fit->segment; place++)
    for (int i = 0; i < n; i++)
      ggpu_matrix_row (spreading, place)[i] = HEADROOM * ggpu_matrix_row (shapes, i)[place];
  return spreading;
}

/* The weights of a segment in the middle, for the output at `place`. */
static const double *
fit_find_weights (const GgpuMomentsFit *fit, int line, int segment, int place)
{
  return ggpu_matrix_row (fit->lines, line) + (segment * fit->segment - fit->lead - place);
}

static GgpuMatrix *
middle_new (const GgpuMomentsFit *fit, int line, int n)
{
  const int length = fit->segment;
  g_autoptr (GgpuMatrix) shapes = shapes_new (length, n);
  GgpuMatrix *middle = ggpu_matrix_new (fit->n_segments * n, n);

  for (int segment = fit->first_middle; segment < fit->first_middle + fit->n_middle; segment++)
    for (int to = 0; to < n; to++)
      {
        double of_inputs[GGPU_MOMENTS_MOST_SEGMENT] = { 0 };

        for (int place = 0; place < length; place++)
          {
            const double *weights = fit_find_weights (fit, line, segment, place);
            const double share = ggpu_matrix_row (shapes, to)[place] / length;

            for (int i = 0; i < length; i++)
              of_inputs[i] += share * weights[i];
          }
        for (int from = 0; from < n; from++)
          {
            double sum = 0;

            for (int i = 0; i < length; i++)
              sum += of_inputs[i] * ggpu_matrix_row (shapes, from)[i];
            ggpu_matrix_row (middle, to)[segment * n + from] = sum;
          }
      }
  return middle;
}

static gboolean
fit_is_end (const GgpuMomentsFit *fit, int input)
{
  return input < fit->first_middle * fit->segment
         || input >= (fit->first_middle + fit->n_middle) * fit->segment;
}

static GgpuMatrix *
ends_new (const GgpuMomentsFit *fit, int line)
{
  GgpuMatrix *ends = ggpu_matrix_new (fit->n_segments * fit->segment, fit->segment);

  for (int place = 0; place < fit->segment; place++)
    for (int i = 0, input = fit->lead + place; i < fit->lines->width; i++, input++)
      if (fit_is_end (fit, input))
        ggpu_matrix_row (ends, place)[input] = ggpu_matrix_row (fit->lines, line)[i];
  return ends;
}

/* What the segments leave of a window goes to both ends alike. */
static GgpuMomentsFit
fit_new (const GgpuMatrix *lines, int length)
{
  const int shared = lines->width - (length - 1);
  const int n_middle = (shared - 2 * LEAST_END) / length;
  const int start = length - 1 + (shared - n_middle * length) / 2;
  const int first_middle = ggpu_divide_up (start, length);
  const int lead = first_middle * length - start;

  return (GgpuMomentsFit){ lines,        length,
                           lead,         ggpu_divide_up (lead + lines->width + length - 1, length),
                           first_middle, n_middle };
}

/* The first output of a segment is the worst: it has the longest end, and the shapes peak there.
 * The last is its mirror image, but for one input. */
static Sums
sums_new (const GgpuMomentsFit *fit, int line)
{
  Sums sums = { 0 };
  double ends[2] = { 0 };

  for (int i = 0; i < fit->lines->width; i++)
    {
      double size = fabs (ggpu_matrix_row (fit->lines, line)[i]);

      sums.whole += size;
      ends[0] += fit_is_end (fit, fit->lead + i) ? size : 0;
      ends[1] += fit_is_end (fit, fit->lead + fit->segment - 1 + i) ? size : 0;
    }
  sums.ends = MAX (ends[0], ends[1]);
  return sums;
}

static double
middle_measure_error (const GgpuMomentsFit *fit, const GgpuMatrix *middle, int line, int n,
                      int place)
{
  g_autoptr (GgpuMatrix) shapes = shapes_new (fit->segment, n);
  double error = 0;

  for (int segment = fit->first_middle; segment < fit->first_middle + fit->n_middle; segment++)
    {
      const double *weights = fit_find_weights (fit, line, segment, place);
      double fitted[GGPU_MOMENTS_MOST_SEGMENT] = { 0 };

      for (int from = 0; from < n; from++)
        {
          double share = 0;

          for (int to = 0; to < n; to++)
            share += ggpu_matrix_row (shapes, to)[place]
                     * ggpu_matrix_row (middle, to)[segment * middle->height + from] / fit->segment;
          for (int i = 0; i < fit->segment; i++)
            fitted[i] += share * ggpu_matrix_row (shapes, from)[i];
        }
      for (int i = 0; i < fit->segment; i++)
        error += fabs (fitted[i] - weights[i]);
    }
  return error;
}

static void
sums_find_errors (Sums *sums, const GgpuMomentsFit *fit, int line)
{
  g_autoptr (GgpuMatrix) middle = middle_new (fit, line, MOST_MOMENTS);

  for (int n = 1; n <= MOST_MOMENTS; n++)
    sums->errors[n] = fmax (middle_measure_error (fit, middle, line, n, 0),
                            middle_measure_error (fit, middle, line, n, fit->segment - 1));
}

/* Chooses the cheapest numbers of moments for which a term's errors add up to at most `limit`. */
static gboolean
fit_choose_moments (GgpuMomentsFit *fit, double limit)
{
  Sums a = sums_new (fit, 0);
  Sums b = sums_new (fit, 1);
  int least = G_MAXINT;

  limit -= a.ends * b.ends;
  if (limit < 0)
    return FALSE;
  sums_find_errors (&a, fit, 0);
  sums_find_errors (&b, fit, 1);
  for (int core = 1; core <= MOST_MOMENTS; core++)
    for (int i = 1; i <= core; i++)
      for (int j = 1; j <= core; j++)
        {
          int cost = 2 * core * core * core + (i * i + j * j) * fit->segment;
          double error = a.errors[core] * b.whole + b.errors[core] * a.whole + a.errors[i] * b.ends
                         + b.errors[j] * a.ends;

          if (error > limit || cost >= least)
            continue;
          least = cost;
          fit->core = core;
          fit->rims[0] = i;
          fit->rims[1] = j;
        }
  return least < G_MAXINT;
}

/* A little less than the kernel's sum of magnitudes, since rows are added in bands first. */
static double
lines_measure_kernel (const GgpuMatrix *lines)
{
  const int band = lines->width / 32 + 1;
  const double *a = ggpu_matrix_row (lines, 0);
  const double *b = ggpu_matrix_row (lines, 1);
  double sum = 0;

  for (int top = 0; top < lines->width; top += band)
    {
      double of_a = 0;
      double of_b = 0;

      for (int y = top; y < MIN (top + band, lines->width); y++)
        {
          of_a += b[y];
          of_b += a[y];
        }
      for (int x = 0; x < lines->width; x++)
        sum += fabs (of_a * a[x] + of_b * b[x]);
    }
  return sum;
}

gboolean
ggpu_moments_fit (GgpuMomentsFit *fit, const GgpuStep *step)
{
  const int longest = MIN (GGPU_MOMENTS_MOST_SEGMENT, step->rows->width / LEAST_SEGMENTS);
  const double limit = TOLERANCE * lines_measure_kernel (step->rows) / GGPU_MOMENTS_LINES;

  for (int length = longest; length >= LEAST_SEGMENT; length--)
    {
      *fit = fit_new (step->rows, length);
      if (fit_choose_moments (fit, limit))
        return TRUE;
    }
  return FALSE;
}

static GgpuRowProduct *
product_take (GgpuMatrix *weights, int group_size)
{
  GgpuRowProduct *product = ggpu_row_product_new (weights, group_size);

  ggpu_matrix_unref (weights);
  return product;
}

static GgpuMomentsOrder
order_new (const GgpuMomentsFit *fit, int first, int second)
{
  const int most = MAX (first, second);

  return (GgpuMomentsOrder){ product_take (gathering_new (fit, most), fit->segment),
                             product_take (spreading_new (fit, most), most),
                             { product_take (middle_new (fit, 0, first), first),
                               product_take (middle_new (fit, 1, second), second) } };
}

GgpuMomentsProducts *
ggpu_moments_products_new (const GgpuStep *step)
{
  GgpuMomentsProducts *products = g_new0 (GgpuMomentsProducts, 1);
  const GgpuMomentsFit *fit = &products->fit;

  ggpu_moments_fit (&products->fit, step);
  products->core = order_new (fit, fit->core, fit->core);
  products->rim = order_new (fit, fit->rims[0], fit->rims[1]);
  for (int line = 0; line < GGPU_MOMENTS_LINES; line++)
    products->ends[line] = product_take (ends_new (fit, line), fit->segment);
  return products;
}

static void
order_clear (GgpuMomentsOrder *order)
{
  ggpu_row_product_free (order->gathering);
  ggpu_row_product_free (order->spreading);
  for (int line = 0; line < GGPU_MOMENTS_LINES; line++)
    ggpu_row_product_free (order->middles[line]);
}

void
ggpu_moments_products_free (GgpuMomentsProducts *products)
{
  order_clear (&products->core);
  order_clear (&products->rim);
  for (int line = 0; line < GGPU_MOMENTS_LINES; line++)
    ggpu_row_product_free (products->ends[line]);
  g_free (products);
}
