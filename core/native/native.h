/* The C back end. */
#pragma once

#include "tiles/piece.h"

/* Makes a piece on GEGL's threads, in a bounded amount of memory, however large it is. Fails only
 * with GGPU_ERROR_MEMORY. */
gboolean ggpu_native_render (const GgpuPiece *piece, GError **error);

/* The method that a step gets, as one word for the debug line. */
const char *ggpu_native_algorithm (const GgpuStep *step);
