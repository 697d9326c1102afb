#include "clij/dialect/uses.h"

#include "clij/dialect/aliases.h"
#include "clij/dialect/placeholder.h"

#include <string.h>

enum
{
  MOST_DEPTH = 32 /* Of macros and functions that call each other. */
};

typedef struct
{
  const GArray *tokens;
  int first;
  int end;
} Range;

typedef struct
{
  Range parameters; /* Empty for a macro that has none. */
  Range body;
  gboolean is_macro;
} Definition;

struct GgpuUses
{
  GHashTable *definitions; /* By name. Of several under #if and #else, the last. */
  GHashTable *aliases;
  const GArray *code;
  GHashTable *found; /* The uses so far, by "definition name". */
  int depth;
};

/* A call whose arguments are being read. */
typedef struct
{
  const char *callee;
  int argument;
} Call;

static void
uses_add_macros (GgpuUses *uses, const GArray *lines)
{
  for (int i = 0, end; i < (int)lines->len; i = end + 1)
    {
      const GgpuToken *name = ggpu_token_at (lines, i + 1);
      Definition macro = { { lines, i + 3, i + 1 }, .is_macro = TRUE };

      for (end = i; !ggpu_token_is (lines, end, "\n");)
        end++;
      if (!ggpu_token_is (lines, i, "define"))
        continue;
      if (ggpu_token_is (lines, i + 2, "(")
          && ggpu_token_at (lines, i + 2)->offset == name->offset + (int)strlen (name->text))
        while (macro.parameters.end < end && !ggpu_token_is (lines, macro.parameters.end, ")"))
          macro.parameters.end++;
      macro.body = (Range){ lines, macro.parameters.end + 1, end };
      g_hash_table_insert (uses->definitions, (gpointer)name->text,
                           g_memdup2 (&macro, sizeof macro));
    }
}

static void
uses_add_functions (GgpuUses *uses, const GArray *code)
{
  for (int open = 0; open < (int)code->len; open++)
    {
      if (ggpu_token_at (code, open)->depth > 0 || !ggpu_token_is (code, open, "("))
        continue;

      const char *name = ggpu_token_at (code, open - 1)->text;
      const int close = ggpu_token_find_close (code, open);
      Definition function = { { code, open + 1, close }, { code, close + 2, close + 2 } };

      while (ggpu_token_at (code, function.body.end)->depth > 0)
        function.body.end++;
      if (ggpu_token_is (code, close + 1, "{"))
        g_hash_table_insert (uses->definitions, (gpointer)name,
                             g_memdup2 (&function, sizeof function));
      open = MAX (close, function.body.end - 2);
    }
}

GgpuUses *
ggpu_uses_new (const GgpuTokens *tokens, GHashTable *aliases)
{
  GgpuUses *uses = g_new (GgpuUses, 1);

  *uses = (GgpuUses){ g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free), aliases,
                      tokens->code, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  uses_add_functions (uses, tokens->code);
  uses_add_macros (uses, tokens->directives);
  return uses;
}

void
ggpu_uses_free (GgpuUses *uses)
{
  g_hash_table_unref (uses->definitions);
  g_hash_table_unref (uses->found);
  g_free (uses);
}

/* The last word of parameter number `index`, or NULL. */
static const char *
definition_parameter (const Definition *definition, int index)
{
  const Range *list = &definition->parameters;

  for (int i = list->first; i < list->end; i++)
    if ((i + 1 == list->end || ggpu_token_is (list->tokens, i + 1, ",")) && index-- == 0)
      return ggpu_token_at (list->tokens, i)->text;
  return NULL;
}

static gboolean
range_holds (const Range *range, const char *word)
{
  for (int i = range->first; i < range->end; i++)
    if (ggpu_token_is (range->tokens, i, word))
      return TRUE;
  return FALSE;
}

/* Whether the element that starts at the "[" is followed by =, by += and its kin, or by ++ or --.
 */
static gboolean
element_is_assigned (const Range *range, int at)
{
  g_autoptr (GString) marks = g_string_new (NULL);

  for (int depth = 0; at < range->end; at++)
    if (!(depth += ggpu_token_is (range->tokens, at, "[") - ggpu_token_is (range->tokens, at, "]")))
      break;
  for (int i = 1; i <= 3; i++)
    g_string_append (marks, ggpu_token_at (range->tokens, at + i)->text);
  return g_regex_match_simple ("^(([-+*/%&|^]|<<|>>)?=(?!=)|\\+\\+|--)", marks->str, G_REGEX_RAW,
                               0);
}

/* They follow the source's calls, to a depth of MOST_DEPTH. */
static guint uses_in_range (GgpuUses *uses, const Range *range, const char *name);

static guint
uses_in_definition (GgpuUses *uses, const char *callee, const Definition *definition,
                    const char *name)
{
  g_autofree char *key = g_strconcat (callee, " ", name, NULL);
  gpointer known = NULL;

  if (g_hash_table_lookup_extended (uses->found, key, NULL, &known) || uses->depth == MOST_DEPTH)
    return GPOINTER_TO_UINT (known);

  g_hash_table_insert (uses->found, g_strdup (key), NULL);
  uses->depth++;

  const guint found = uses_in_range (uses, &definition->body, name);

  uses->depth--;
  g_hash_table_insert (uses->found, g_steal_pointer (&key), GUINT_TO_POINTER (found));
  return found;
}

/* What a call does with the argument that it is at. */
static guint
uses_in_call (GgpuUses *uses, const Call *call)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();

  ggpu_aliases_expand (uses->aliases, call->callee, words);

  const char *callee = words->len == 1 ? words->pdata[0] : call->callee;
  const Definition *definition = g_hash_table_lookup (uses->definitions, callee);
  const char *parameter = definition ? definition_parameter (definition, call->argument) : NULL;

  if (ggpu_placeholder_read (callee).kind == GGPU_PLACEHOLDER_WRITE
      || g_str_has_prefix (callee, "write_image"))
    return call->argument == 0 ? GGPU_USE_WRITTEN : 0;
  return parameter ? uses_in_definition (uses, callee, definition, parameter) : 0;
}

/* The word before the "(" at `open`, with its parts joined where ## pastes it together. A macro's
 * parameter stands for its argument there, which is as good as any other name of an image. */
static const char *
callee_spell (const Range *range, int open, GStringChunk *strings)
{
  g_autoptr (GString) word = g_string_new (ggpu_token_at (range->tokens, open - 1)->text);

  for (int i = open - 2; i - 2 >= range->first && ggpu_token_is (range->tokens, i, "#")
                         && ggpu_token_is (range->tokens, i - 1, "#");
       i -= 3)
    g_string_prepend (word, ggpu_token_at (range->tokens, i - 2)->text);
  return g_string_chunk_insert (strings, word->str);
}

/* Of the token at `at`, inside `call`. */
static guint
uses_in_token (GgpuUses *uses, const Range *range, int at, const Call *call, const char *name)
{
  const GArray *tokens = range->tokens;
  const char *word = ggpu_token_at (tokens, at)->text;
  const Definition *macro = g_hash_table_lookup (uses->definitions, word);

  /* A macro may name the image without being given it. */
  if (!g_str_equal (word, name))
    return macro && macro->is_macro && !range_holds (&macro->parameters, name)
               ? uses_in_definition (uses, word, macro, name)
               : 0;

  const int next = at + 1
                   + (ggpu_token_is (tokens, at - 1, "(") && !ggpu_token_is_word (tokens, at - 2)
                      && ggpu_token_is (tokens, at + 1, ")"));

  if (ggpu_token_is (tokens, next, "["))
    return GGPU_USE_INDEXED | (element_is_assigned (range, next) ? GGPU_USE_ASSIGNED : 0);
  return ggpu_token_is (tokens, next, ",") || ggpu_token_is (tokens, next, ")")
             ? uses_in_call (uses, call)
             : 0;
}

static guint
uses_in_range (GgpuUses *uses, const Range *range, const char *name)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (256);
  g_autoptr (GArray) outer = g_array_new (FALSE, FALSE, sizeof (Call));
  Call call = { "" };
  guint found = 0;

  for (int i = range->first; i < range->end; i++)
    if (ggpu_token_is (range->tokens, i, "("))
      {
        g_array_append_val (outer, call);

        /* Plain brackets round an argument leave it the call's. */
        if (ggpu_token_is_word (range->tokens, i - 1))
          call = (Call){ callee_spell (range, i, strings) };
      }
    else if (ggpu_token_is (range->tokens, i, ")") && outer->len > 0)
      {
        call = g_array_index (outer, Call, outer->len - 1);
        g_array_set_size (outer, outer->len - 1);
      }
    else if (ggpu_token_is (range->tokens, i, ","))
      call.argument++;
    else
      found |= uses_in_token (uses, range, i, &call, name);
  return found;
}

guint
ggpu_uses_find (GgpuUses *uses, int first, int end, const char *name)
{
  return uses_in_range (uses, &(Range){ uses->code, first, end }, name);
}
