/* Decides what separates the cells of a table whose rows have no brackets of their own. The table
 * is the text from `start` to `end`. */
#pragma once

#include <glib.h>

typedef enum
{
  GGPU_SEPARATOR_COMMA = ',', /* Or blanks. With the other two, a comma is a decimal mark. */
  GGPU_SEPARATOR_SEMICOLON = ';',
  GGPU_SEPARATOR_TAB = '\t',
} GgpuSeparator;

typedef struct
{
  const char *start;
  const char *end;
  gboolean bracketed;
  gboolean semicolons_above; /* A title or an empty row before it ends in a semicolon. */
} GgpuTableText;

GgpuSeparator ggpu_separator_choose (const GgpuTableText *table);

/* Whether the commas might as well be decimal marks, as in "0,5 0,25". */
gboolean ggpu_separator_is_doubtful (const GgpuTableText *table);
