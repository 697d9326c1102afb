/* Reads the tags in a kernel file's comments: lines of the form "@name text". The text runs on over
 * the following lines, up to a blank one or the next tag. */
#pragma once

#include "clij/dialect/tokens.h"

typedef struct
{
  char *name; /* In lower case, without the @. */
  char *text; /* On one line, with no space at its ends. */
  int line;
  int comment; /* Counts comments; // comments on successive lines are one. */
} GgpuTag;

/* An array of GgpuTag that owns their strings. */
GArray *ggpu_tags_read (const GgpuTokens *tokens);
