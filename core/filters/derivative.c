#include "filters/derivative.h"

#include "util/error.h"

#include <math.h>
#include <string.h>

enum
{
  MOST_KSIZE = 31
};

void
ggpu_declare_ksize (GgpuSettings *settings, int initial, const char *visible)
{
  GgpuRange range = {
    .initial = initial,
    .minimum = 1,
    .maximum = MOST_KSIZE,
    .slider_minimum = 1,
    .slider_maximum = MOST_KSIZE,
    .step = 2,
  };
  GgpuProperty ksize = {
    .name = "ksize",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Kernel size"),
    .tooltip = N_ ("An odd number of pixels. A larger kernel is smoother and much stronger"),
    .visible = visible,
    .range = range,
  };

  ggpu_settings_add (settings, &ksize);
}

gboolean
ggpu_ksize_read (const GgpuSettings *settings, int *ksize, GError **error)
{
  *ksize = ggpu_settings_int (settings, "ksize");
  return *ksize % 2 == 1
         || ggpu_fail (error,
                       _ ("Kernel size (ksize) is %d; it must be an odd number from 1 to %d"),
                       *ksize, MOST_KSIZE);
}

GgpuMatrix *
ggpu_sobel_line (int order, int size)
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

GgpuMatrix *
ggpu_line_of_three (double side, double middle)
{
  GgpuMatrix *line = ggpu_matrix_new (3, 1);

  memcpy (line->values, (double[]){ side, middle, side }, 3 * sizeof (double));
  return line;
}

GgpuMatrix *
ggpu_smoothing_line (int ksize)
{
  return ksize == 1 ? ggpu_line_of_three (0, 1) : ggpu_sobel_line (0, ksize);
}

/* Adds the convolution of two lines to `result`, divided. */
static void
lines_convolve (const GgpuMatrix *a, const GgpuMatrix *b, double divisor, double *result)
{
  for (int i = 0; i < a->width; i++)
    for (int j = 0; j < b->width; j++)
      result[i + j] += a->values[i] * b->values[j] / divisor;
}

GgpuTerms
ggpu_derivative_terms (const GgpuMatrix *derivative, const GgpuMatrix *smoothing, double sigma,
                       GgpuDirection direction, GgpuStep *step)
{
  g_autoptr (GgpuMatrix) gaussian = ggpu_gaussian_line (sigma);
  int size = derivative->width + gaussian->width - 1;
  int n_terms = direction == GGPU_DIRECTION_BOTH ? 2 : 1;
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
