#include "matrix-io/check.h"

#include "util/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

gboolean
ggpu_matrix_check_size (gint64 width, gint64 height, GError **error)
{
  if (width < 1 || height < 1)
    return ggpu_fail (error, _ ("the kernel has no values"));
  if (width > GGPU_MATRIX_MAX_SIDE || height > GGPU_MATRIX_MAX_SIDE)
    return ggpu_fail (error, _ ("the kernel is %lldx%lld, but a side can be at most %d"),
                      (long long)width, (long long)height, GGPU_MATRIX_MAX_SIDE);
  return TRUE;
}

gboolean
ggpu_matrix_check_finite (const GgpuMatrix *matrix, GError **error)
{
  for (int i = 0; i < (int)ggpu_matrix_size (matrix); i++)
    if (!isfinite (matrix->values[i]))
      return ggpu_fail (error, _ ("the weight in row %d, column %d is not a finite number"),
                        i / matrix->width + 1, i % matrix->width + 1);
  return TRUE;
}
