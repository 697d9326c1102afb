/* Defines the placeholders that kernels/clij/placeholders.h leaves to the host, for assemble.c. */
#pragma once

#include "clij/dialect/assemble.h"

void ggpu_macros_append (GString *program, const GgpuAssembly *assembly);

/* If the token at `index` is an image type that declares a name, the index of that name; else -1.
 */
int ggpu_declared_image (const GArray *tokens, int index);
