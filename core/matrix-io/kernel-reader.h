/* Reads kernels and footprints in the forms of docs/kernels.md. A failure gives NULL and
 * GGPU_ERROR_SETTINGS, with the cause and the place. */
#pragma once

#include "plan/matrix.h"

/* `length` is in bytes, or -1 for a string. */
GgpuMatrix *ggpu_matrix_from_text (const char *text, gssize length, GError **error);

/* Text, NumPy's .npy, FITS or an image. */
GgpuMatrix *ggpu_matrix_from_file (const char *path, GError **error);
