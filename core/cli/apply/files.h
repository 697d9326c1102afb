/* Which input makes which output. */
#pragma once

#include <glib.h>

typedef struct
{
  char *input;
  char *output;
  gint64 size; /* The input's; 0 if it is missing. */
} GgpuFile;

/* An array of files. A folder among the inputs stands for the pictures in it. `suffix`, unless it
 * is NULL, replaces each input's own. It makes the output folder, if there is one and the names are
 * in order. */
GArray *ggpu_files_list (char *const *inputs, const char *output, const char *suffix,
                         GError **error);
