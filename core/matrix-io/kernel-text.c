/* The top of the grammar: the factors and calls round the rows. */
#include "matrix-io/kernel-reader.h"

#include "matrix-io/clean.h"
#include "matrix-io/preamble.h"
#include "matrix-io/rows.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Kept apart, so that [1 2]/3 is rounded once, like 1/3 and 2/3. */
typedef struct
{
  double multiplier;
  double divisor;
} Factor;

/* A literal, or a number in parentheses. */
static const char *
scan_operand (const char *at, double *value)
{
  if (*at != '(')
    return ggpu_scan_literal (at, FALSE, value);
  at = ggpu_scan_number (ggpu_skip (at + 1, " "), FALSE, value);
  at = at ? ggpu_skip (at, " ") : NULL;
  return at && *at == ')' ? at + 1 : NULL;
}

/* Any run of "* operand" and "/ operand", also in MATLAB's spelling with a dot. */
static const char *
scan_operations (const char *at, Factor *factor)
{
  for (;;)
    {
      const char *sign = ggpu_skip (at, GGPU_BLANKS);
      double value = 0;

      sign += *sign == '.';
      if (*sign != '*' && *sign != '/')
        return at;

      const char *end = scan_operand (ggpu_skip (sign + 1, GGPU_BLANKS), &value);

      if (!end)
        return at;
      *(*sign == '*' ? &factor->multiplier : &factor->divisor) *= value;
      at = end;
    }
}

static gboolean
starts_brackets (const char *at)
{
  return ggpu_is_one_of (*at, GGPU_OPENERS) || ggpu_scan_constructor (at);
}

/* "1/16 *" before brackets or at a line's end, or "1/16" or "-" right before brackets. */
static const char *
scan_leading_factor (const char *at, Factor *factor)
{
  const char *start = ggpu_skip (at, GGPU_SPACES);
  Factor found = { 1, 1 };
  const char *end = scan_operand (start, &found.multiplier);

  if (*start == '-' && starts_brackets (start + 1))
    {
      factor->multiplier = -1;
      return start + 1;
    }
  if (!end)
    return at;
  end = ggpu_skip (scan_operations (end, &found), GGPU_BLANKS);

  gboolean has_star = *end == '*' || g_str_has_prefix (end, ".*");

  if (has_star)
    end = ggpu_skip (strchr (end, '*') + 1, GGPU_BLANKS);
  if (has_star ? *end != '\n' && !starts_brackets (end) : *start == '(' || !starts_brackets (end))
    return at;
  *factor = found;
  return end;
}

/* Named arguments such as dtype=float32 say nothing about the values. */
static gboolean
close_call (GgpuScanner *scanner, const char *call)
{
  const char *at = ggpu_skip (scanner->at, GGPU_SPACES);

  if (*at == ',')
    at = ggpu_skip (at + 1, GGPU_SPACES);
  if (g_ascii_isalpha (*at) || ggpu_is_one_of (*at, GGPU_QUOTES))
    for (int depth = 0; *at && (*at != ')' || depth > 0); at++)
      depth += (*at == '(') - (*at == ')');
  scanner->at = at;
  if (!*at)
    return ggpu_scanner_fail (scanner, call, _ ("\"%c\" is not closed"), '(');
  if (*at != ')')
    return ggpu_scanner_fail_unexpected (scanner);
  scanner->at++;
  return TRUE;
}

static gboolean
read_expression (GgpuTable *table, Factor *factor)
{
  GgpuScanner *scanner = table->scanner;
  const char *call = ggpu_scan_constructor (scanner->at);

  if (call)
    scanner->at = ggpu_skip (call, GGPU_SPACES);
  if (!ggpu_is_one_of (*scanner->at, GGPU_OPENERS))
    return ggpu_scanner_fail (scanner, scanner->at, _ ("a bracket must follow \"(\""));
  if (!ggpu_rows_read_bracketed (table) || (call && !close_call (scanner, call)))
    return FALSE;
  scanner->at = ggpu_skip (scan_operations (scanner->at, factor), GGPU_SPACES ";,");
  return !*scanner->at || ggpu_scanner_fail_unexpected (scanner);
}

static gboolean
read_table (GgpuTable *table, Factor *factor)
{
  GgpuScanner *scanner = table->scanner;
  gboolean semicolons_above = FALSE;

  if (!ggpu_preamble_read (table, &semicolons_above))
    return FALSE;
  scanner->at = scan_leading_factor (scanner->at, factor);
  if (!starts_brackets (ggpu_skip (scanner->at, GGPU_SPACES)))
    return ggpu_rows_read_plain (table, semicolons_above);
  scanner->at = ggpu_skip (scanner->at, GGPU_SPACES);
  return read_expression (table, factor);
}

static gboolean
apply_factor (GgpuMatrix *matrix, const Factor *factor, GError **error)
{
  gboolean finite = isfinite (factor->divisor) && factor->divisor != 0;

  for (gsize i = 0; finite && i < ggpu_matrix_size (matrix); i++)
    {
      matrix->values[i] = matrix->values[i] * factor->multiplier / factor->divisor;
      finite = isfinite (matrix->values[i]);
    }
  return finite || ggpu_fail (error, _ ("the kernel's factor gives weights that are not finite"));
}

GgpuMatrix *
ggpu_matrix_from_text (const char *text, gssize length, GError **error)
{
  g_autofree char *clean
      = ggpu_text_clean (text, length < 0 ? strlen (text) : (gsize)length, error);

  if (!clean)
    return NULL;

  GgpuScanner scanner = { clean, clean, error };
  Factor factor = { 1, 1 };
  g_auto (GgpuTable) table = { 0 };

  ggpu_table_init (&table, &scanner);

  g_autoptr (GgpuMatrix) matrix = read_table (&table, &factor) ? ggpu_table_finish (&table) : NULL;

  return matrix && apply_factor (matrix, &factor, error) ? g_steal_pointer (&matrix) : NULL;
}
