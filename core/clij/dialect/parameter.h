/* Reads one parameter of a kernel, for signature.c. */
#pragma once

#include "clij/dialect/placeholder.h"
#include "clij/dialect/signature.h"

/* Fills `parameter` from the tokens `first` to `end` - 1, as far as they alone tell. `placeholder`
 * gets the one in its type, if it has one. Fails if there is no type or no name; the parameter's
 * strings are the caller's even then. */
gboolean ggpu_parameter_read (GgpuParameter *parameter, GgpuPlaceholder *placeholder,
                              const GArray *code, int first, int end, GHashTable *aliases);
