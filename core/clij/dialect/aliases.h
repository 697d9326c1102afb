/* The other names that a source gives to types, with typedef or with a macro that has no
 * parameters. */
#pragma once

#include "clij/dialect/tokens.h"

/* The table borrows from `tokens`. */
GHashTable *ggpu_aliases_read (const GgpuTokens *tokens);

/* Appends `word`, or the words that it stands for. A name with several meanings stays as it is. */
void ggpu_aliases_expand (GHashTable *aliases, const char *word, GPtrArray *words);
