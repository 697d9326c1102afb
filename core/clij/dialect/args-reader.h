/* Reads the `args` property, such as "Nx=5 Ny=3 offset=1,2". */
#pragma once

#include "clij/dialect/signature.h"

/* An array of GeglGpuArg, one for each number parameter of `kernel`, all of kind TEXT. It owns its
 * strings. A missing, unknown or repeated name is a GGPU_ERROR_SETTINGS that lists the right ones.
 * The values are read later, by ggpu_value_new(). */
GArray *ggpu_args_read (const char *text, const GgpuSignature *kernel, GError **error);
