#include "clij/dialect/tokens.h"

typedef struct
{
  int depth; /* Each branch starts from the braces that were open at the #if. */
  gboolean hidden;
  gboolean parent_hidden;
} Conditional;

typedef struct
{
  const char *text;
  const char *at;
  GgpuToken next; /* The line, depth and branch so far. */
  GArray *conditionals;
  GgpuTokens tokens;
} Lexer;

static gboolean
is_word_character (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

static void
lexer_advance (Lexer *lexer, gsize length)
{
  for (; length > 0; length--)
    lexer->next.line += *lexer->at++ == '\n';
}

static gsize
measure_splice (const char *at)
{
  if (at[0] != '\\')
    return 0;
  return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

/* The length of the space or comment at `at`. A line's end is neither. */
static gsize
measure_blank (const char *at)
{
  gsize length = 2;

  if (at[0] == '/' && at[1] == '*')
    {
      while (at[length] && !(at[length] == '*' && at[length + 1] == '/'))
        length++;
      return at[length] ? length + 2 : length;
    }
  if (at[0] == '/' && at[1] == '/')
    {
      while (at[length] && at[length] != '\n')
        length += MAX (measure_splice (at + length), 1);
      return length;
    }
  return *at != '\n' && (g_ascii_isspace (*at) || *at == '\v') ? 1 : measure_splice (at);
}

static gsize
measure_token (const char *at)
{
  gsize length = 1;

  if (*at == '"' || *at == '\'')
    {
      while (at[length] && at[length] != *at && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
      return length + (at[length] == *at);
    }
  while (is_word_character (*at) && is_word_character (at[length]))
    length++;
  return length;
}

static GgpuToken
lexer_take (Lexer *lexer, gsize length)
{
  GgpuToken token = lexer->next;

  token.text = g_string_chunk_insert_len (lexer->tokens.strings, lexer->at, (gssize)length);
  token.offset = (int)(lexer->at - lexer->text);
  lexer_advance (lexer, length);
  return token;
}

static Conditional *
lexer_conditional (const Lexer *lexer)
{
  return &g_array_index (lexer->conditionals, Conditional, lexer->conditionals->len - 1);
}

/* Whether this line has another token. */
static gboolean
lexer_skip_blanks (Lexer *lexer)
{
  for (gsize length; (length = measure_blank (lexer->at));)
    if (*lexer->at == '/' && !lexer_conditional (lexer)->hidden)
      {
        const GgpuToken comment = lexer_take (lexer, length);
        g_array_append_val (lexer->tokens.comments, comment);
      }
    else
      lexer_advance (lexer, length);
  return *lexer->at && *lexer->at != '\n';
}

/* Follows the directive whose name is the token at `first`, if it is a conditional. */
static void
lexer_follow_conditional (Lexer *lexer, int first)
{
  const GArray *directives = lexer->tokens.directives;
  const char *name = ggpu_token_at (directives, first)->text;
  const gboolean never
      = ggpu_token_is (directives, first + 1, "0") && ggpu_token_is (directives, first + 2, "\n");
  const gboolean inside = lexer->conditionals->len > 1;
  Conditional *open = lexer_conditional (lexer);

  if (g_str_has_prefix (name, "if"))
    {
      const Conditional inner = { lexer->next.depth, open->hidden || never, open->hidden };
      g_array_append_val (lexer->conditionals, inner);
    }
  else if (inside && g_str_has_prefix (name, "el"))
    {
      lexer->next.depth = open->depth;
      open->hidden = open->parent_hidden || never;
    }
  else if (inside && g_str_equal (name, "endif"))
    g_array_set_size (lexer->conditionals, lexer->conditionals->len - 1);
  else
    return;

  lexer->next.branch++;
}

static void
lexer_read_directive (Lexer *lexer)
{
  GArray *directives = lexer->tokens.directives;
  const guint first = directives->len;
  GgpuToken end = lexer->next;

  lexer_advance (lexer, 1);
  while (lexer_skip_blanks (lexer))
    {
      const GgpuToken token = lexer_take (lexer, measure_token (lexer->at));
      g_array_append_val (directives, token);
    }
  end.text = "\n";
  g_array_append_val (directives, end);

  lexer_follow_conditional (lexer, (int)first);
  if (lexer_conditional (lexer)->hidden)
    g_array_set_size (directives, first);
}

static void
lexer_read_code (Lexer *lexer)
{
  while (lexer_skip_blanks (lexer))
    {
      GgpuToken token = lexer_take (lexer, measure_token (lexer->at));

      if (lexer_conditional (lexer)->hidden)
        continue;
      if (*token.text == '{')
        lexer->next.depth++;
      else if (*token.text == '}' && token.depth > 0)
        token.depth = --lexer->next.depth;
      g_array_append_val (lexer->tokens.code, token);
    }
}

GgpuTokens
ggpu_tokens_read (const char *text)
{
  g_autoptr (GArray) conditionals = g_array_new (FALSE, TRUE, sizeof (Conditional));
  Lexer lexer = {
    .text = text,
    .at = text,
    .next.line = 1,
    .conditionals = g_array_set_size (conditionals, 1),
    .tokens.code = g_array_new (FALSE, FALSE, sizeof (GgpuToken)),
    .tokens.directives = g_array_new (FALSE, FALSE, sizeof (GgpuToken)),
    .tokens.comments = g_array_new (FALSE, FALSE, sizeof (GgpuToken)),
    .tokens.strings = g_string_chunk_new (4096),
  };

  while (*lexer.at)
    {
      if (lexer_skip_blanks (&lexer) && *lexer.at == '#')
        lexer_read_directive (&lexer);
      else
        lexer_read_code (&lexer);
      lexer_advance (&lexer, *lexer.at == '\n');
    }
  return lexer.tokens;
}

void
ggpu_tokens_clear (GgpuTokens *tokens)
{
  g_clear_pointer (&tokens->code, g_array_unref);
  g_clear_pointer (&tokens->directives, g_array_unref);
  g_clear_pointer (&tokens->comments, g_array_unref);
  g_clear_pointer (&tokens->strings, g_string_chunk_free);
}

const GgpuToken *
ggpu_token_at (const GArray *tokens, int index)
{
  static const GgpuToken none = { .text = "" };

  return index >= 0 && index < (int)tokens->len ? &g_array_index (tokens, GgpuToken, index) : &none;
}

gboolean
ggpu_token_is (const GArray *tokens, int index, const char *text)
{
  return g_str_equal (ggpu_token_at (tokens, index)->text, text);
}

gboolean
ggpu_token_is_word (const GArray *tokens, int index)
{
  const char first = *ggpu_token_at (tokens, index)->text;

  return is_word_character (first) && !g_ascii_isdigit (first);
}

gboolean
ggpu_token_is_attribute (const GArray *tokens, int index)
{
  return ggpu_token_is (tokens, index, "__attribute__") && ggpu_token_is (tokens, index + 1, "(");
}

int
ggpu_token_find_close (const GArray *tokens, int open)
{
  int depth = 0;

  for (int i = open; i < (int)tokens->len; i++)
    {
      depth += ggpu_token_is (tokens, i, "(") - ggpu_token_is (tokens, i, ")");
      if (depth == 0)
        return i;
    }
  return (int)tokens->len;
}
