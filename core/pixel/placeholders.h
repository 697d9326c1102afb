/* Maps a pixel descriptor to the dialect's placeholders, as the built-in kernels use them: CLIJ2's,
 * extended to whole pixels. kernels/dialect.h lists them. */
#pragma once

#include "pixel/pixel.h"

/* The lanes of the OpenCL vector that holds a pixel: 1, 2, 4 or 8. */
int ggpu_placeholder_lanes (const GgpuPixel *pixel);

/* Appends the definitions for the image parameter `name`. */
void ggpu_placeholders_append (GString *text, const char *name, const GgpuPixel *pixel,
                               gboolean is_output);
