/* Fast copies of pixels that are not in the processor's cache, or are not wanted there. To stream
 * is to write with non-temporal stores, which bypass the cache. */
#pragma once

#include "tiles/tiles.h"

/* Like memcpy(), but it streams where that is faster. */
void ggpu_bytes_stream (guint8 *to, const guint8 *from, gsize size);

/* A thread calls this after its last streamed write, before another may see the bytes. */
void ggpu_stream_flush (void);

/* The address of the pixel at (x, y), which the view contains. */
static inline guint8 *
ggpu_view_pixel (const GgpuView *view, int x, int y, gsize pixel_size)
{
  return view->data + (gsize)(y - view->rect.y) * view->stride
         + (gsize)(x - view->rect.x) * pixel_size;
}

/* The `part` of a view, which it contains. */
GgpuView ggpu_view_part (const GgpuView *view, const GeglRectangle *part, gsize pixel_size);

/* Copies between views of the same size. With `streams`, ggpu_stream_flush() must follow. */
void ggpu_view_copy (const GgpuView *to, const GgpuView *from, gsize pixel_size, gboolean streams);
