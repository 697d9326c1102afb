/* Laplacian and Sobel. */
#include "error.h"
#include "filters/linear.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

enum
{
  MOST_KSIZE = 31
};

static gboolean
ksize_check (int ksize, GError **error)
{
  if (ksize >= 1 && ksize <= MOST_KSIZE && ksize % 2 == 1)
    return TRUE;
  g_set_error (error, GGPU_ERROR, GGPU_ERROR_SETTINGS,
               _ ("ksize is %d; it must be an odd number from 1 to %d"), ksize, MOST_KSIZE);
  return FALSE;
}

/* Sobel's line of `size` weights: a binomial, differenced `order` times. */
static GgpuMatrix *
sobel_line (int order, int size)
{
  GgpuMatrix *line = ggpu_matrix_new (size, 1);

  line->values[0] = 1;
  for (int length = 2; length <= size; length++)
    {
      double sign = length > size - order ? -1 : 1;

      for (int i = length - 1; i >= 0; i--)
        line->values[i] = sign * line->values[i] + (i > 0 ? line->values[i - 1] : 0);
    }
  return line;
}

static GgpuMatrix *
line_of_three (double side, double middle)
{
  GgpuMatrix *line = ggpu_matrix_new (3, 1);

  memcpy (line->values, (double[]){ side, middle, side }, 3 * sizeof (double));
  return line;
}

/* The line that smooths across a derivative. At ksize 1 it does nothing. */
static GgpuMatrix *
smoothing_line (int ksize)
{
  return ksize == 1 ? line_of_three (0, 1) : sobel_line (0, ksize);
}

/* Adds the convolution of two lines to `result`, divided. */
static void
lines_convolve (const GgpuMatrix *a, const GgpuMatrix *b, double divisor, double *result)
{
  for (int i = 0; i < a->width; i++)
    for (int j = 0; j < b->width; j++)
      result[i + j] += a->values[i] * b->values[j] / divisor;
}

/* One term for each direction asked for, with the Gaussian folded into its lines. Their size moves
 * into the step's gain as a power of two, so that ksize 31 can't overflow a float on the way. */
static GgpuTerms
terms_for_derivative (const GgpuMatrix *derivative, const GgpuMatrix *smoothing, double sigma,
                      GgpuDirection direction, GgpuStep *step)
{
  g_autoptr (GgpuMatrix) gaussian = ggpu_gaussian_line (sigma);
  int size = derivative->width + gaussian->width - 1;
  int n_terms = direction == GGPU_DIRECTION_MAGNITUDE ? 2 : 1;
  GgpuTerms terms = ggpu_terms_new (n_terms, size, size);
  double divisor = ldexp (1, derivative->width + 1);

  for (int term = 0; term < n_terms; term++)
    {
      gboolean along_x = term == 0 && direction != GGPU_DIRECTION_Y;

      lines_convolve (along_x ? derivative : smoothing, gaussian, divisor,
                      ggpu_matrix_row (terms.rows, term));
      lines_convolve (along_x ? smoothing : derivative, gaussian, divisor,
                      ggpu_matrix_row (terms.columns, term));
    }
  step->gain *= divisor * divisor;
  return terms;
}

GgpuPlan *
ggpu_plan_laplacian (const GgpuCommon *common, int ksize, double sigma,
                     const GgpuResponse *response, GError **error)
{
  if (!ksize_check (ksize, error) || !ggpu_setting_check ("sigma", sigma, GGPU_MOST_SIGMA, error)
      || !ggpu_response_check (response, error))
    return NULL;

  GgpuStep step = ggpu_linear_step (common, response, FALSE, FALSE);
  g_autoptr (GgpuMatrix) derivative = sobel_line (2, MAX (ksize, 3));
  g_autoptr (GgpuMatrix) smoothing = smoothing_line (ksize);
  g_auto (GgpuTerms) terms
      = terms_for_derivative (derivative, smoothing, sigma, GGPU_DIRECTION_MAGNITUDE, &step);

  return ggpu_linear_plan_terms (common, &step, &terms, sigma == 0);
}

GgpuPlan *
ggpu_plan_sobel (const GgpuCommon *common, GgpuDirection direction, int ksize, gboolean scharr,
                 const GgpuResponse *response, GError **error)
{
  if ((!scharr && !ksize_check (ksize, error)) || !ggpu_response_check (response, error))
    return NULL;

  GgpuStep step = ggpu_linear_step (common, response, FALSE, FALSE);
  g_autoptr (GgpuMatrix) derivative = sobel_line (1, scharr ? 3 : MAX (ksize, 3));
  g_autoptr (GgpuMatrix) smoothing = scharr ? line_of_three (3, 10) : smoothing_line (ksize);
  g_auto (GgpuTerms) terms = terms_for_derivative (derivative, smoothing, 0, direction, &step);

  step.hypotenuse = direction == GGPU_DIRECTION_MAGNITUDE;
  return ggpu_linear_plan_terms (common, &step, &terms, TRUE);
}
