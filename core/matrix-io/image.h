/* Kernels from the image files that GEGL loads. */
#pragma once

#include "plan/matrix.h"

/* The GEGL operation that loads the file which starts with `head`, or NULL if it is no image. */
const char *ggpu_image_find_loader (const char *head, gsize length);

/* The stored values, where an integer type's largest is 1, with no tone curve applied. Colour is
 * reduced to its luma, and alpha is ignored. */
GgpuMatrix *ggpu_matrix_from_image (const char *path, const char *loader, GError **error);
