#include "matrix-io/rows.h"

#include "matrix-io/separator.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  GgpuSeparator separator;
  gboolean bracketed; /* Code, where indents and trailing commas are not empty cells. */
  gboolean wraps;     /* A row goes on over line ends. */
} Style;

static const char *
style_blanks (const Style *style)
{
  if (style->wraps)
    return GGPU_SPACES;
  return style->separator == GGPU_SEPARATOR_TAB && !style->bracketed ? " " : GGPU_BLANKS;
}

static gboolean
ends_row (const Style *style, char c)
{
  if (c == ';')
    return style->separator != GGPU_SEPARATOR_SEMICOLON;
  return c == '\0' || c == '\n' || (style->bracketed && ggpu_is_one_of (c, GGPU_CLOSERS));
}

/* NumPy 2 prints the items of a list as np.float64(0.5). */
static const char *
scan_numpy_scalar (const char *at, double *value)
{
  const char *open = ggpu_skip (at + strlen ("np."), "floatuin0123468");
  const char *end = *open == '(' ? ggpu_scan_literal (open + 1, FALSE, value) : NULL;

  return end && *end == ')' ? end + 1 : NULL;
}

static const char *
scan_quoted (const char *at, double *value, gboolean *empty)
{
  const char *end = ggpu_skip (at + 1, " ");

  *empty = *end == *at;
  if (!*empty)
    end = ggpu_scan_number (end, TRUE, value);
  end = end ? ggpu_skip (end, " ") : NULL;
  return end && *end == *at ? end + 1 : NULL;
}

static gboolean
read_cell (GgpuTable *table, const Style *style)
{
  GgpuScanner *scanner = table->scanner;
  const char *start = scanner->at;
  gboolean decimal_comma = style->separator != GGPU_SEPARATOR_COMMA;
  gboolean quoted = ggpu_is_one_of (*start, GGPU_QUOTES);
  gboolean empty = FALSE;
  double value = 0;
  const char *end = quoted ? scan_quoted (start, &value, &empty)
                    : *start == 'n' && g_str_has_prefix (start, "np.")
                        ? scan_numpy_scalar (start, &value)
                        : ggpu_scan_number (start, decimal_comma, &value);

  /* ImageMagick writes a dash for a cell that is no part of the kernel. */
  if (!end && *start == '-' && table->size_is_typed)
    end = start + 1;
  if (!end || !isfinite (value)
      || !(ends_row (style, *end) || *end == (char)style->separator
           || ggpu_is_one_of (*end, GGPU_BLANKS)))
    {
      if (quoted)
        return ggpu_scanner_fail_word (scanner, start + 1, GGPU_QUOTES "\n");
      return ggpu_scanner_fail_word (scanner, start,
                                     decimal_comma ? GGPU_SPACES ";" GGPU_CLOSERS : GGPU_WORD_ENDS);
    }
  if (empty)
    ggpu_table_add_empty (table);
  else if (!ggpu_table_add_number (table, value))
    return FALSE;
  scanner->at = end;
  return TRUE;
}

/* Stops at the character that ends the row. */
static gboolean
read_row (GgpuTable *table, const Style *style)
{
  GgpuScanner *scanner = table->scanner;
  const char *blanks = style_blanks (style);
  const char *cell = NULL; /* The last one, until a separator follows it. */
  const char *tight_comma = NULL;
  gboolean spaced = FALSE;
  gboolean separated = FALSE;

  while (scanner->at = ggpu_skip (scanner->at, blanks), !ends_row (style, *scanner->at))
    {
      if (*scanner->at == (char)style->separator)
        {
          if (!cell)
            ggpu_table_add_empty (table);
          if (*scanner->at == ',' && ggpu_comma_is_tight (scanner->text, scanner->at))
            tight_comma = scanner->at;
          cell = NULL;
          separated = TRUE;
          scanner->at++;
          continue;
        }
      if (cell && style->separator == GGPU_SEPARATOR_SEMICOLON)
        return ggpu_scanner_fail_word (scanner, cell, ";\n");
      spaced |= cell != NULL;
      cell = scanner->at;
      if (!read_cell (table, style))
        return FALSE;
    }
  if (tight_comma && spaced && !table->has_size)
    return ggpu_scanner_fail_commas (scanner, tight_comma);
  if (!cell && separated && !style->bracketed)
    ggpu_table_add_empty (table);
  return ggpu_table_end_row (table);
}

static gboolean
read_lines (GgpuTable *table, const GgpuTableText *text)
{
  GgpuScanner *scanner = table->scanner;
  Style style = { .separator = ggpu_separator_choose (text), .bracketed = text->bracketed };

  if (style.separator == GGPU_SEPARATOR_COMMA && !table->has_size
      && ggpu_separator_is_doubtful (text))
    return ggpu_scanner_fail_commas (scanner, text->start);
  while (read_row (table, &style))
    {
      if (scanner->at >= text->end)
        return TRUE;

      /* In 1;;1 a cell is empty, while a blank line is no row at all. */
      gboolean was_semicolon = *scanner->at++ == ';';

      if (was_semicolon && !style.bracketed && *ggpu_skip (scanner->at, " ") == ';')
        ggpu_table_add_empty (table);
    }
  return FALSE;
}

gboolean
ggpu_rows_read_plain (GgpuTable *table, gboolean semicolons_above)
{
  const char *start = table->scanner->at;

  return read_lines (table, &(GgpuTableText){ .start = start,
                                              .end = start + strlen (start),
                                              .semicolons_above = semicolons_above });
}

static gboolean
close_bracket (GgpuScanner *scanner, const char *open)
{
  char closer = GGPU_CLOSERS[strchr (GGPU_OPENERS, *open) - GGPU_OPENERS];

  if (!*scanner->at)
    return ggpu_scanner_fail (scanner, open, _ ("\"%c\" is not closed"), *open);
  if (*scanner->at != closer)
    return ggpu_scanner_fail_unexpected (scanner);
  scanner->at++;
  return TRUE;
}

static const char *
next_bracketed_row (const char *at)
{
  at = ggpu_skip (at, GGPU_SPACES ",;");
  return ggpu_is_one_of (*at, GGPU_OPENERS) ? at : NULL;
}

static gboolean
read_bracketed_rows (GgpuTable *table)
{
  static const Style style = { GGPU_SEPARATOR_COMMA, .bracketed = TRUE, .wraps = TRUE };
  GgpuScanner *scanner = table->scanner;

  table->nested = TRUE;
  for (const char *open; (open = next_bracketed_row (scanner->at));)
    {
      guint rows = table->rows->len;

      scanner->at = ggpu_skip (open + 1, GGPU_SPACES);
      if (ggpu_is_one_of (*scanner->at, GGPU_OPENERS))
        return ggpu_scanner_fail (scanner, scanner->at,
                                  _ ("the brackets are three deep, but a kernel has two axes"));
      if (!read_row (table, &style) || !close_bracket (scanner, open))
        return FALSE;
      if (table->rows->len == rows)
        return ggpu_scanner_fail (scanner, open, _ ("row %u has no values"), rows + 1);
    }
  return TRUE;
}

gboolean
ggpu_rows_read_bracketed (GgpuTable *table)
{
  GgpuScanner *scanner = table->scanner;
  const char *open = scanner->at;
  const char *close = ggpu_find (open, GGPU_CLOSERS);

  if (ggpu_is_one_of (*ggpu_skip (open + 1, GGPU_SPACES), GGPU_OPENERS))
    {
      scanner->at++;
      if (!read_bracketed_rows (table))
        return FALSE;
      scanner->at = ggpu_skip (scanner->at, GGPU_SPACES ",;");
      return close_bracket (scanner, open);
    }
  if (*close && next_bracketed_row (close + 1))
    return read_bracketed_rows (table);

  scanner->at++;
  return read_lines (table, &(GgpuTableText){ .start = open + 1, .end = close, .bracketed = TRUE })
         && close_bracket (scanner, open);
}
