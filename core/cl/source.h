#pragma once

#include <glib.h>

/* Appends the embedded files of kernels/ that `names` lists, with spaces between. A line that
 * includes another by its quoted path is replaced by that file. No file comes twice. */
void ggpu_source_append (GString *source, const char *names);
