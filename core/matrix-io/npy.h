/* NumPy's .npy files. */
#pragma once

#include "plan/matrix.h"

gboolean ggpu_npy_has_magic (const char *bytes, gsize length);

/* `bytes` is the file, or at least as much of its start as the largest kernel could fill. */
GgpuMatrix *ggpu_matrix_from_npy (const char *bytes, gsize length, GError **error);

enum
{
  GGPU_NPY_MAX_HEADER = 1 << 16,
  GGPU_NPY_MAX_BYTES = 12 + GGPU_NPY_MAX_HEADER + 8 * GGPU_MATRIX_MAX_SIDE * GGPU_MATRIX_MAX_SIDE
};
