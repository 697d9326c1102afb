#include "matrix-io/scanner.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define DIGITS "0123456789"

enum
{
  MAX_QUOTED_CHARACTERS = 32
};

static const char *
scan_named_value (const char *at, double *value)
{
  static const struct
  {
    const char *name;
    double value;
  } names[] = { { "true", 1 },       { "false", 0 }, { "infinity", INFINITY },
                { "inf", INFINITY }, { "nan", NAN }, { "\u221e", INFINITY } };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      gsize length = strlen (names[i].name);

      if (g_ascii_strncasecmp (at, names[i].name, length) == 0)
        {
          *value = names[i].value;
          return at + length;
        }
    }
  return NULL;
}

static const char *
skip_sign (const char *at)
{
  return at + (*at == '-' || *at == '+');
}

static const char *
skip_exponent (const char *at)
{
  if (ggpu_is_one_of (*at, "eEdD") && g_ascii_isdigit (*skip_sign (at + 1)))
    return ggpu_skip (skip_sign (at + 1), DIGITS);
  return at;
}

static double
convert_decimal (const char *start, const char *end)
{
  char small[64];
  gsize length = end - start;
  g_autofree char *large = length < sizeof small ? NULL : g_malloc (length + 1);
  char *copy = large ? large : small;

  for (gsize i = 0; i < length; i++)
    copy[i] = (char)(start[i] == ',' ? '.' : g_ascii_isalpha (start[i]) ? 'e' : start[i]);
  copy[length] = '\0';
  return g_ascii_strtod (copy, NULL);
}

const char *
ggpu_scan_literal (const char *at, gboolean decimal_comma, double *value)
{
  const char *digits = skip_sign (at);
  const char *end = ggpu_skip (digits, DIGITS);
  gboolean has_digits = end > digits;

  if (*end == '.' || (decimal_comma && *end == ',' && g_ascii_isdigit (end[1])))
    {
      has_digits |= g_ascii_isdigit (end[1]);
      end = ggpu_skip (end + 1, DIGITS);
    }
  if (!has_digits)
    return scan_named_value (digits, value);
  end = skip_exponent (end);
  *value = convert_decimal (at, end);
  return end + (*end == 'f' || *end == 'F');
}

const char *
ggpu_scan_number (const char *at, gboolean decimal_comma, double *value)
{
  const char *end = ggpu_scan_literal (at, decimal_comma, value);
  const char *slash = end ? ggpu_skip (end, " ") : NULL;
  double divisor = 1;

  if (!slash || *slash != '/')
    return end;
  end = ggpu_scan_literal (ggpu_skip (slash + 1, " "), decimal_comma, &divisor);
  *value = isfinite (divisor) && divisor != 0 ? *value / divisor : NAN;
  return end;
}

const char *
ggpu_scan_side (const char *at, int *side)
{
  char *end = NULL;

  if (!g_ascii_isdigit (*at))
    return NULL;

  guint64 value = g_ascii_strtoull (at, &end, 10);

  *side = (int)MIN (value, G_MAXINT);
  return end;
}

gboolean
ggpu_comma_is_tight (const char *text, const char *comma)
{
  return comma > text && g_ascii_isdigit (comma[-1]) && g_ascii_isdigit (comma[1]);
}

gboolean
ggpu_scanner_fail (const GgpuScanner *scanner, const char *place, const char *format, ...)
{
  va_list arguments;
  int line = 1;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  for (const char *at = scanner->text; at < place; at++)
    line += *at == '\n';
  return ggpu_fail (scanner->error, _ ("line %d: %s"), line, cause);
}

/* Short, and without control characters, since it goes to a terminal or a dialog. */
static char *
excerpt (const char *start, const char *end)
{
  GString *text = g_string_new (NULL);
  const char *at = start;

  for (int i = 0; at < end && i < MAX_QUOTED_CHARACTERS; i++, at = g_utf8_next_char (at))
    {
      gunichar character = *at == '\t' ? ' ' : g_utf8_get_char (at);

      g_string_append_unichar (text, g_unichar_iscntrl (character) ? '?' : character);
    }
  if (*ggpu_skip (at, GGPU_BLANKS) && ggpu_skip (at, GGPU_BLANKS) < end)
    g_string_append (text, "\u2026");
  return g_strchomp (g_string_free (text, FALSE));
}

gboolean
ggpu_scanner_fail_word (const GgpuScanner *scanner, const char *word, const char *ends)
{
  const char *end = *word ? ggpu_find (word + 1, ends) : word;
  g_autofree char *shown = excerpt (word, end);
  double value = 0;
  const char *number_end = ggpu_scan_number (word, TRUE, &value);

  if (strstr (shown, "..."))
    return ggpu_scanner_fail (scanner, word,
                              _ ("values were left out (...); save the whole kernel to a file"));
  if (number_end && number_end >= end && !isfinite (value))
    return ggpu_scanner_fail (scanner, word, _ ("\"%s\" is not a finite number"), shown);
  return ggpu_scanner_fail (scanner, word, _ ("\"%s\" is not a number"), shown);
}

gboolean
ggpu_scanner_fail_unexpected (const GgpuScanner *scanner)
{
  g_autofree char *shown = excerpt (scanner->at, ggpu_find (scanner->at, "\n"));

  if (g_str_has_prefix (shown, "..."))
    return ggpu_scanner_fail_word (scanner, scanner->at, GGPU_WORD_ENDS);
  return ggpu_scanner_fail (scanner, scanner->at, _ ("\"%s\" was not expected here"), shown);
}

gboolean
ggpu_scanner_fail_commas (const GgpuScanner *scanner, const char *place)
{
  return ggpu_scanner_fail (scanner, place,
                            _ ("commas could be decimal marks or separators; write decimal "
                               "points, or spaces between the values"));
}
