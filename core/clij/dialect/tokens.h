/* Cuts OpenCL C into tokens. It is no preprocessor: it leaves out what `#if 0` hides,
 * and keeps every other branch. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *text; /* A word, a number, a quoted string or one mark. */
  int offset;
  int line;
  int depth;  /* The braces around it. A brace is outside itself. */
  int branch; /* Changes at each #if, #else and #endif. */
} GgpuToken;

typedef struct
{
  GArray *code;       /* Of GgpuToken. */
  GArray *directives; /* The same, with no '#', and a "\n" after each directive. */
  GArray *comments;   /* The same: each is one token, with its marks. */
  GStringChunk *strings;
} GgpuTokens;

GgpuTokens ggpu_tokens_read (const char *text);
void ggpu_tokens_clear (GgpuTokens *tokens);

/* Beyond either end of the array there are tokens with no text. */
const GgpuToken *ggpu_token_at (const GArray *tokens, int index);
gboolean ggpu_token_is (const GArray *tokens, int index, const char *text);
gboolean ggpu_token_is_word (const GArray *tokens, int index);
gboolean ggpu_token_is_attribute (const GArray *tokens, int index); /* With its "(" next. */

/* The index of the ")" that closes the "(" at `open`, or the array's length. */
int ggpu_token_find_close (const GArray *tokens, int open);
