/* Sobel's weights, which the Laplacian has too. A line is a matrix of one row. */
#pragma once

#include "filters/linear.h"

/* Stored in users' files by number: only append. */
typedef enum
{
  GGPU_DIRECTION_BOTH,
  GGPU_DIRECTION_X,
  GGPU_DIRECTION_Y,
} GgpuDirection;

/* Reading fails at an even size. */
void ggpu_declare_ksize (GgpuSettings *settings, int initial, const char *visible);
gboolean ggpu_ksize_read (const GgpuSettings *settings, int *ksize, GError **error);

/* A binomial of `size` weights, differenced `order` times. */
GgpuMatrix *ggpu_sobel_line (int order, int size);

/* The line that smooths across a derivative. At ksize 1 it does nothing. */
GgpuMatrix *ggpu_smoothing_line (int ksize);

GgpuMatrix *ggpu_line_of_three (double side, double middle);

/* One term for each direction asked for, with a Gaussian folded into its lines. Their size moves
 * into the step's gain as a power of two, so that ksize 31 can't overflow a float on the way. */
GgpuTerms ggpu_derivative_terms (const GgpuMatrix *derivative, const GgpuMatrix *smoothing,
                                 double sigma, GgpuDirection direction, GgpuStep *step);
