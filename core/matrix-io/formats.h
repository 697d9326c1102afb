/* The kinds of kernel file other than text. Each reader takes the file, or the start of a huge one,
 * with a zero after it, and leaves the check for finite values to its caller. */
#pragma once

#include "plan/matrix.h"

#include <string.h>

/* Whether the file holds the string literal `magic` at `offset`. */
#define GGPU_HAS_MAGIC(bytes, length, offset, magic) \
  ((length) >= (offset) + sizeof (magic) - 1         \
   && memcmp ((bytes) + (offset), magic, sizeof (magic) - 1) == 0)

/* A file's kind is told from this much. */
#define GGPU_HEAD_BYTES 4096

#define GGPU_NPY_MAGIC "\x93NUMPY"
#define GGPU_FITS_MAGIC "SIMPLE  ="

GgpuMatrix *ggpu_matrix_from_npy (const char *bytes, gsize length, GError **error);
GgpuMatrix *ggpu_matrix_from_fits (const char *bytes, gsize length, GError **error);
GgpuMatrix *ggpu_matrix_from_radiance (const char *bytes, gsize length, GError **error);

/* PBM, PGM and PPM. */
gboolean ggpu_netpbm_has_magic (const char *bytes);
GgpuMatrix *ggpu_matrix_from_netpbm (const char *bytes, gsize length, GError **error);

/* Refuses the TIFF files that GEGL's loader would misread. */
gboolean ggpu_tiff_check (const char *bytes, gsize length, GError **error);

/* The GEGL operation that loads the file, ImageMagick's name for it as input, or NULL; and what
 * that loads. */
const char *ggpu_image_find_loader (const char *bytes, gsize length);
GgpuMatrix *ggpu_matrix_from_image (const char *path, const char *bytes, gsize length,
                                    GError **error);

/* A colour as a weight: Rec. 709's luma, arranged to give equal channels back exactly. */
static inline double
ggpu_luma (const double *rgb)
{
  return rgb[1] + 0.2126 * (rgb[0] - rgb[1]) + 0.0722 * (rgb[2] - rgb[1]);
}
