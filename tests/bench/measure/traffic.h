/* Whole buffers, filled and copied in tile-aligned pieces on all of GEGL's threads. */
#pragma once

#include <gegl.h>

/* Uniform from 0 to 1 in every channel, alpha too, and the same at each call. */
GeglBuffer *bench_buffer_new_random (const GeglRectangle *extent, const Babl *format);

/* The floor: gegl_buffer_get(), then gegl_buffer_set() into a new buffer. */
GeglBuffer *bench_buffer_new_copy (GeglBuffer *input);
