#include "plan/matrix.h"

#include <math.h>

GgpuMatrix *
ggpu_matrix_new (int width, int height)
{
  GgpuMatrix *matrix
      = g_atomic_rc_box_alloc0 (sizeof (GgpuMatrix) + sizeof (double) * width * height);

  matrix->width = width;
  matrix->height = height;
  return matrix;
}

GgpuMatrix *
ggpu_matrix_ref (const GgpuMatrix *matrix)
{
  return g_atomic_rc_box_acquire ((GgpuMatrix *)matrix);
}

void
ggpu_matrix_unref (GgpuMatrix *matrix)
{
  g_atomic_rc_box_release (matrix);
}

double
ggpu_matrix_sum (const GgpuMatrix *matrix)
{
  double sum = 0;

  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    sum += matrix->values[i];
  return sum;
}

double
ggpu_matrix_sum_magnitudes (const GgpuMatrix *matrix)
{
  double sum = 0;

  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    sum += fabs (matrix->values[i]);
  return sum;
}

int
ggpu_matrix_count_taps (const GgpuMatrix *matrix)
{
  int taps = 0;

  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    taps += matrix->values[i] != 0;
  return taps;
}
