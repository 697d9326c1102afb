/* Binary numbers one after another, as .npy and FITS files hold them. */
#pragma once

#include "plan/matrix.h"

typedef struct
{
  char kind; /* 'b' for a boolean, 'i' signed, 'u' unsigned or 'f' floating. */
  int size;
  gboolean big_endian;
  gboolean column_major;
  int width; /* Both start as 1. */
  int height;
} GgpuArray;

/* An unsigned number of up to eight bytes. */
guint64 ggpu_bits_load (const char *bytes, int size, gboolean big_endian);

/* Adds the next axis, from the outermost on. One axis is a row. Beyond two, axes of length 1 are
 * dropped, as in (1, 1, H, W) or (H, W, 1). */
gboolean ggpu_array_add_axis (GgpuArray *array, int side, GError **error);

/* The values need not be finite. */
GgpuMatrix *ggpu_array_read (const GgpuArray *array, const char *bytes, gsize length,
                             GError **error);
