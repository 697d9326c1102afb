/* A made-up picture with what a photograph has. */
#pragma once

#include <gegl.h>

/* Opaque slopes and edges under faint noise, the same at each call. A flat patch of sky repeats, so
 * that the top left corner has the whole picture's haze colour. */
GeglBuffer *bench_buffer_new_photo (const GeglRectangle *extent, const Babl *format);
