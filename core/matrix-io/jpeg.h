/* GEGL's JPEG loader ends the whole process at a file that libjpeg can't read, so it is given only
 * files that look sound. */
#pragma once

#include <glib.h>

/* Whether the segments are complete, well formed and of the usual 8-bit kinds. */
gboolean ggpu_jpeg_is_sound (const guchar *bytes, gsize length);
