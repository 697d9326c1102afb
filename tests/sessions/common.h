/* What the tests of live graphs share. */
#pragma once

#include "support/support.h"

/* Slopes and faint noise, in 8-bit RGBA. */
GgpuTestImage *picture_new (const GeglRectangle *extent, guint32 seed);

/* Writes a kernel of 3×3 that moves the picture; `place` is from 0 to 8. Returns the file's path,
 * which is always the same. */
const char *kernel_file_write (int place);

/* Takes the requests from the log, and returns the number of pixels that they made. */
double requests_take_pixels (GeglRectangle *box);
