/* The files of kernels/, which are embedded at build time. */
#pragma once

#include <glib.h>

/* Appends the file `name`, with each line `#include "NAME"` replaced by that file, once. */
void ggpu_source_append (GString *source, const char *name);
