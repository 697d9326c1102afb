/* Decoding through libvips. */
#pragma once

#include "cli/apply/picture.h"

/* Runs a loader on the file, for reading from the top down. With `n_pages` other than 0, it loads
 * that many from `page` on, or all for -1, one below another. */
VipsImage *ggpu_vips_load (const char *loader, const char *path, VipsFailOn fail_on, int page,
                           int n_pages, GError **error);

/* Describes a page of the image. Its first channel beyond the colours is taken for alpha. */
gboolean ggpu_vips_describe (VipsImage *image, GgpuPage *page, GError **error);

gboolean ggpu_vips_read (VipsImage *image, int y, int n_rows, guint8 *rows, GError **error);

void ggpu_vips_copy_metadata (VipsImage *from, VipsImage *to);
