#include "matrix-io/clean.h"

#include "matrix-io/scanner.h"
#include "util/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static const char *
utf16_name (const char *bytes, gsize length)
{
  if (length < 2)
    return NULL;
  if (memcmp (bytes, "\xff\xfe", 2) == 0)
    return "UTF-16LE";
  return memcmp (bytes, "\xfe\xff", 2) == 0 ? "UTF-16BE" : NULL;
}

gboolean
ggpu_text_is_plausible (const char *bytes, gsize length)
{
  return length == 0 || utf16_name (bytes, length) || !memchr (bytes, 0, length);
}

gboolean
ggpu_text_check_length (guint64 length, GError **error)
{
  return length <= GGPU_TEXT_MAX_BYTES
         || ggpu_fail (error, _ ("the text is longer than %d MiB"), GGPU_TEXT_MAX_BYTES >> 20);
}

/* What isn't Unicode is taken for Windows-1252, of which only the signs matter to us. */
static char *
decode_legacy (const char *bytes, gsize length)
{
  GString *text = g_string_sized_new (length);

  for (gsize i = 0; i < length; i++)
    {
      guchar byte = bytes[i];
      gboolean is_dash = byte == 0x96 || byte == 0x97;

      g_string_append_unichar (text, is_dash ? '-' : byte == 0x85 ? 0x2026 : byte);
    }
  return g_string_free (text, FALSE);
}

static char *
decode (const char *bytes, gsize length)
{
  const char *utf16 = utf16_name (bytes, length);

  if (utf16)
    {
      gsize written = 0;
      g_autofree char *text
          = g_convert (bytes, (gssize)length, "UTF-8", utf16, NULL, &written, NULL);

      return text && strlen (text) == written ? g_steal_pointer (&text) : NULL;
    }
  if (!ggpu_text_is_plausible (bytes, length))
    return NULL;
  if (g_utf8_validate_len (bytes, length, NULL))
    return g_strndup (bytes, length);
  return decode_legacy (bytes, length);
}

/* Never longer than the character's UTF-8; NULL keeps the character. */
static const char *
plain_spelling (gunichar character)
{
  static const char digits[][2] = { "0", "1", "2", "3", "4", "5", "6", "7", "8", "9" };

  switch (character)
    {
    case 0x0085: /* Next line */
    case 0x2028: /* Line separator */
    case 0x2029: /* Paragraph separator */
      return "\n";
    case 0x2212: /* Minus sign */
      return "-";
    case 0x00b7: /* Middle dot */
    case 0x00d7: /* Multiplication sign */
    case 0x22c5: /* Dot operator */
      return "*";
    case 0x2044: /* Fraction slash */
      return "/";
    case 0x066b: /* Arabic decimal separator */
    case 0xff0e: /* Full-width full stop */
      return ".";
    case 0xff0c: /* Full-width comma */
      return ",";
    case 0xff1b: /* Full-width semicolon */
      return ";";
    case 0x201c: /* Curly quotation marks */
    case 0x201d:
      return "\"";
    case 0x2026: /* Ellipses */
    case 0x22ee:
    case 0x22ef:
    case 0x22f1:
      return "...";
    default:
      break;
    }
  switch (g_unichar_type (character))
    {
    case G_UNICODE_DECIMAL_NUMBER:
      return digits[g_unichar_digit_value (character)];
    case G_UNICODE_SPACE_SEPARATOR:
      return " ";
    case G_UNICODE_DASH_PUNCTUATION:
      return "-";
    case G_UNICODE_FORMAT: /* Byte order and direction marks */
      return "";
    default:
      return NULL;
    }
}

static void
simplify_characters (char *text)
{
  char *out = text;

  for (const char *in = text; *in;)
    {
      if ((guchar)*in < 0x80)
        {
          char c = *in++;

          if (c != '\r' || *in != '\n')
            *out++ = (char)(c == '\r' ? '\n' : c == '\f' || c == '\v' ? ' ' : c);
          continue;
        }

      const char *plain = plain_spelling (g_utf8_get_char (in));
      const char *next = g_utf8_next_char (in);
      gsize length = plain ? strlen (plain) : (gsize)(next - in);

      memmove (out, plain ? plain : in, length);
      out += length;
      in = next;
    }
  *out = '\0';
}

/* A spreadsheet's #DIV/0! or #N/A, or the 1.#INF of a C library. As a comment it would hide a
 * bad cell. */
static gboolean
is_error_value (const char *hash)
{
  gsize capitals = strspn (hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  char next = hash[1 + capitals];

  if (capitals > 0 && (next == '!' || next == '?'))
    return TRUE;
  return !g_ascii_isalpha (next)
         && ((capitals == 2 && g_str_has_prefix (hash, "#NV")) || g_str_has_prefix (hash, "#N/A")
             || g_str_has_prefix (hash, "#INF") || g_str_has_prefix (hash, "#IND")
             || g_str_has_prefix (hash, "#QNAN"));
}

/* 25% or 25 %, which as a comment would hide the rest of its row. */
static gboolean
is_percentage (const char *text, const char *sign)
{
  if (sign > text && g_ascii_isdigit (sign[-1]))
    return !g_ascii_isalpha (*ggpu_skip (sign + 1, " "));
  if (sign - text < 2 || sign[-1] != ' ' || !g_ascii_isdigit (sign[-2]))
    return FALSE;
  return ggpu_is_one_of (sign[1], "\t;,\"");
}

/* MATLAB's "..." where no value can be missing: after a row, an opening bracket or "=". */
static gboolean
is_continuation (const char *text, const char *dots)
{
  const char *before = dots;

  while (before > text && ggpu_is_one_of (before[-1], GGPU_BLANKS))
    before--;
  if (before == text || !ggpu_is_one_of (before[-1], ";[="))
    return FALSE;

  const char *after = ggpu_skip (dots + 3, GGPU_BLANKS);

  return *after == '\n' || *after == '%';
}

/* Markdown's, as copied from a chat or a web page. */
static gboolean
is_code_fence (const char *text, const char *at)
{
  return (at == text || at[-1] == '\n') && g_str_has_prefix (at, "```")
         && ggpu_skip (at, "` abcdefghijklmnopqrstuvwxyz+") == ggpu_find (at, "\n");
}

/* 0 if no comment starts there. */
static gsize
comment_length (const char *text, const char *at)
{
  if (g_str_has_prefix (at, "/*"))
    {
      const char *end = strstr (at + 2, "*/");

      return end ? (gsize)(end + 2 - at) : G_MAXSIZE;
    }
  if ((*at == '#' && !is_error_value (at)) || (*at == '%' && !is_percentage (text, at))
      || g_str_has_prefix (at, "//") || is_code_fence (text, at)
      || (g_str_has_prefix (at, "...") && is_continuation (text, at)))
    return strcspn (at, "\n");
  return 0;
}

static gboolean
blank_comments (char *text, GError **error)
{
  for (char *at = text; (at = strpbrk (at, "#%/.`")); at++)
    {
      gsize length = *at == '.' && at[1] != '.' ? 0 : comment_length (text, at);

      if (length == G_MAXSIZE)
        return ggpu_scanner_fail (&(GgpuScanner){ text, at, error }, at,
                                  _ ("a comment is not closed"));
      for (gsize i = 0; i < length; i++)
        at[i] = at[i] == '\n' ? '\n' : ' ';
    }
  return TRUE;
}

/* A string of a macro or a program, such as ImageJ's, ends its rows with a backslash and an n. */
static void
unescape_line_ends (char *text)
{
  for (char *at = text; (at = strstr (at, "\\n")); at++)
    if (at > text && (g_ascii_isdigit (at[-1]) || ggpu_is_one_of (at[-1], ". \n")))
      {
        at[0] = ' ';
        at[1] = '\n';
      }
}

/* Quotation marks round all of the text, as copied from a command line, are not a cell's. */
static void
blank_outer_quotes (char *text)
{
  char *open = text + strspn (text, GGPU_SPACES);
  char *close = ggpu_is_one_of (*open, GGPU_QUOTES) ? strchr (open + 1, *open) : NULL;

  if (close && !*ggpu_skip (close + 1, GGPU_SPACES)
      && open + strcspn (open, GGPU_SPACES ";:[") < close)
    *open = *close = ' ';
}

char *
ggpu_text_clean (const char *bytes, gsize length, GError **error)
{
  if (!ggpu_text_check_length (length, error))
    return NULL;

  g_autofree char *text = decode (bytes, length);

  if (!text)
    {
      ggpu_fail (error, _ ("this is binary data, not text"));
      return NULL;
    }
  simplify_characters (text);
  if (g_str_has_prefix (text, "%%MatrixMarket"))
    {
      ggpu_fail (error, _ ("Matrix Market files are not supported; save a plain table"));
      return NULL;
    }
  if (!blank_comments (text, error))
    return NULL;
  unescape_line_ends (text);
  blank_outer_quotes (text);
  return g_steal_pointer (&text);
}
