#include "clij/dialect/aliases.h"

enum
{
  MAX_WORDS = 8, /* In one type. */
  MAX_LEVELS = 4,
};

/* Each meaning is an array of words that ends with NULL; a doubtful one is NULL. */
static void
aliases_add (GHashTable *aliases, const char *name, const GArray *tokens, int first, int end)
{
  const char **words = g_new0 (const char *, MAX_WORDS + 1);
  gpointer known;

  for (int i = 0; i < MIN (end - first, MAX_WORDS); i++)
    words[i] = ggpu_token_at (tokens, first + i)->text;

  if (end - first > MAX_WORDS
      || (g_hash_table_lookup_extended (aliases, name, NULL, &known)
          && !(known && g_strv_equal (known, words))))
    g_clear_pointer (&words, g_free);

  g_hash_table_insert (aliases, (gpointer)name, words);
}

static int
find_token (const GArray *tokens, int from, const char *text)
{
  while (from < (int)tokens->len && !ggpu_token_is (tokens, from, text))
    from++;
  return from;
}

GHashTable *
ggpu_aliases_read (const GgpuTokens *tokens)
{
  GHashTable *aliases = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  const GArray *lines = tokens->directives;
  const GArray *code = tokens->code;

  for (int i = 0, end; i < (int)lines->len; i = end + 1)
    {
      end = find_token (lines, i, "\n");
      if (ggpu_token_is (lines, i, "define") && ggpu_token_is_word (lines, i + 1)
          && !ggpu_token_is (lines, i + 2, "("))
        aliases_add (aliases, ggpu_token_at (lines, i + 1)->text, lines, i + 2, end);
    }

  for (int i = 0; i < (int)code->len; i++)
    {
      if (!ggpu_token_is (code, i, "typedef") || ggpu_token_at (code, i)->depth > 0)
        continue;

      int end = i + 1;
      while (ggpu_token_is_word (code, end) || ggpu_token_is (code, end, "*"))
        end++;
      if (end > i + 2 && ggpu_token_is (code, end, ";"))
        aliases_add (aliases, ggpu_token_at (code, end - 1)->text, code, i + 1, end - 1);
      i = end;
    }
  return aliases;
}

static void
aliases_expand (GHashTable *aliases, const char *word, GPtrArray *words, int level)
{
  const char *const *meaning = level < MAX_LEVELS ? g_hash_table_lookup (aliases, word) : NULL;

  if (!meaning)
    g_ptr_array_add (words, (gpointer)word);
  for (; meaning && *meaning; meaning++)
    aliases_expand (aliases, *meaning, words, level + 1);
}

void
ggpu_aliases_expand (GHashTable *aliases, const char *word, GPtrArray *words)
{
  aliases_expand (aliases, word, words, 0);
}
