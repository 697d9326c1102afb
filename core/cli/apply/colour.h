/* What a page's numbers mean to the filters, and rows from one form to the other. */
#pragma once

#include "cli/apply/picture.h"

/* The pixels in which the page's colours and alpha are filtered. Without a profile, integers have
 * sRGB's curve and floats are linear, as in GEGL. Not thread-safe, since babl isn't. */
GgpuPixel ggpu_page_pixel (const GgpuPage *page, const char *path);

/* The same for one extra channel. */
GgpuPixel ggpu_page_extra_pixel (const GgpuPage *page);

/* Whether the page's rows are rows of `pixel`, byte for byte. */
gboolean ggpu_page_stores (const GgpuPage *page, const GgpuPixel *pixel);

/* Takes `count` pixels out of the page's, from its channel `first` on. */
void ggpu_page_unpack (const GgpuPage *page, int first, const guint8 *stored, gsize count,
                       const GgpuPixel *pixel, guint8 *pixels);

/* The reverse. If the page has no alpha, the pixels are laid on white, or measurements on 0.
 * Returns whether a number had to be clipped. */
gboolean ggpu_page_pack (const GgpuPage *page, int first, guint8 *stored, gsize count,
                         const GgpuPixel *pixel, const guint8 *pixels);
