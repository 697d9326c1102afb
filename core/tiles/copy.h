/* Copies of pixels that are not in the processor's cache, or that are not wanted there. */
#pragma once

#include "tiles/tiles.h"

/* Like memcpy(), but past the cache where that is faster. */
void ggpu_bytes_stream (guint8 *to, const guint8 *from, gsize size);

/* A thread calls this after its last streamed write, before another may see the bytes. */
void ggpu_stream_flush (void);

/* The `part` of a view, which it contains. */
GgpuView ggpu_view_part (const GgpuView *view, const GeglRectangle *part, gsize pixel_size);

/* Copies between views of the same size. With `streams` this needs a flush. */
void ggpu_view_copy (const GgpuView *to, const GgpuView *from, gsize pixel_size, gboolean streams);
