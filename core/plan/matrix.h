/* A kernel or footprint as a table of numbers. */
#pragma once

#include <glib.h>

enum
{
  GGPU_MATRIX_MAX_SIDE = 1023
};

/* Reference-counted, and never changed once it is shared. */
typedef struct
{
  int width;
  int height;
  double values[]; /* Row after row, from the top. */
} GgpuMatrix;

/* Filled with zeros. */
GgpuMatrix *ggpu_matrix_new (int width, int height);
GgpuMatrix *ggpu_matrix_ref (const GgpuMatrix *matrix);
void ggpu_matrix_unref (GgpuMatrix *matrix);

static inline gsize
ggpu_matrix_size (const GgpuMatrix *matrix)
{
  return (gsize)matrix->width * matrix->height;
}

static inline double *
ggpu_matrix_row (const GgpuMatrix *matrix, int y)
{
  return (double *)matrix->values + (gsize)y * matrix->width;
}

double ggpu_matrix_sum (const GgpuMatrix *matrix);
double ggpu_matrix_sum_magnitudes (const GgpuMatrix *matrix);
int ggpu_matrix_count_taps (const GgpuMatrix *matrix); /* Its non-zero cells. */

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuMatrix, ggpu_matrix_unref)
