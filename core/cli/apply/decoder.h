/* Decodes an image ahead of its reader, on a thread of its own, so that one file keeps several
 * cores busy. */
#pragma once

#include <vips/vips.h>

typedef struct GgpuDecoder GgpuDecoder;

/* Takes an image of ggpu_vips_load(). Nothing is decoded before the first read. */
GgpuDecoder *ggpu_decoder_new (VipsImage *image);
void ggpu_decoder_free (GgpuDecoder *decoder);

/* The most that it holds of decoded rows. */
gsize ggpu_decoder_count_bytes (const GgpuDecoder *decoder);

/* From the top down. Rows may be skipped. */
gboolean ggpu_decoder_read (GgpuDecoder *decoder, int y, int n_rows, guint8 *rows, GError **error);
