#include "clij/tags.h"

#include <string.h>

typedef struct
{
  GArray *tags;
  gboolean is_open; /* The last tag's text may run on. */
  int line;
  int comment;
} Reader;

static void
tag_clear (gpointer data)
{
  GgpuTag *tag = data;

  g_free (tag->name);
  g_free (tag->text);
}

/* Drops the marks that start and end a comment, and those that line its sides. */
static char *
line_strip (char *line)
{
  gsize length = strlen (g_strchomp (line));

  if (g_str_has_suffix (line, "*/"))
    for (line[--length] = '\0'; length > 0 && line[length - 1] == '*';)
      line[--length] = '\0';
  return g_strchomp (line + strspn (line, " \t/*!"));
}

static void
reader_take_line (Reader *reader, const char *line)
{
  if (*line == '@')
    {
      const gsize length = strcspn (line, " \t:=");
      const GgpuTag tag = { g_ascii_strdown (line + 1, (gssize)length - 1),
                            g_strdup (line + length + strspn (line + length, " \t:=")),
                            reader->line, reader->comment };

      g_array_append_val (reader->tags, tag);
    }
  else if (*line && reader->is_open)
    {
      GgpuTag *tag = &g_array_index (reader->tags, GgpuTag, reader->tags->len - 1);
      g_autofree char *start = tag->text;

      tag->text = g_strchug (g_strjoin (" ", start, line, NULL));
    }
  reader->is_open = *line == '@' || (*line && reader->is_open);
}

GArray *
ggpu_tags_read (const GgpuTokens *tokens)
{
  Reader reader = { g_array_new (FALSE, FALSE, sizeof (GgpuTag)) };

  g_array_set_clear_func (reader.tags, tag_clear);
  for (int i = 0; i < (int)tokens->comments->len; i++)
    {
      const GgpuToken *comment = ggpu_token_at (tokens->comments, i);
      g_autoptr (GString) text = g_string_new (comment->text);

      /* Text that was copied from a web page has no-break spaces. */
      g_string_replace (text, "\u00a0", " ", 0);

      g_auto (GStrv) lines = g_strsplit (text->str, "\n", -1);

      if (comment->line != reader.line || !g_str_has_prefix (comment->text, "//")
          || !g_str_has_prefix (ggpu_token_at (tokens->comments, i - 1)->text, "//"))
        reader = (Reader){ reader.tags, FALSE, comment->line, reader.comment + 1 };
      for (char **line = lines; *line; line++, reader.line++)
        reader_take_line (&reader, line_strip (*line));
    }
  return reader.tags;
}
