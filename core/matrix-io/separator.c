#include "matrix-io/separator.h"

#include "matrix-io/scanner.h"

/* How a table looks when it is cut at one separator. */
typedef struct
{
  int lines;
  int divided_lines;  /* With the separator between two values. */
  int indented_lines; /* With the separator before the first value. */
  gboolean even;      /* Each line has as many separators. */
  gboolean staggered; /* The lines' first values are in different columns. */
  gboolean crowded;   /* Some cell holds more than one number. */
  int separators;     /* Of the last line. */
  int indent;         /* Of the last line. */
} Survey;

static gboolean
cell_is_crowded (const char *cell, const char *end)
{
  double value = 0;
  const char *after = ggpu_scan_number (cell, TRUE, &value);

  if (!after || after >= end)
    return FALSE;

  const char *next = ggpu_skip (after, GGPU_BLANKS);

  return next < end && (next > after || *next == ',');
}

static void
survey_line (Survey *survey, const char *line, const char *end, char separator)
{
  const char ends[] = { separator, ';', '\n', '\0' };
  int separators = 0;
  int indent = -1;
  gboolean divided = FALSE;

  for (const char *cell = line; cell < end;)
    {
      const char *cell_end = ggpu_find (cell, ends);

      cell_end = MIN (cell_end, end);
      while (cell < cell_end && ggpu_is_one_of (*cell, GGPU_BLANKS))
        cell++;
      if (cell < cell_end)
        {
          indent = indent < 0 ? separators : indent;
          divided |= separators > indent;
          survey->crowded |= cell_is_crowded (cell, cell_end);
        }
      separators += *cell_end == separator;
      cell = cell_end + (cell_end < end);
    }
  if (indent < 0)
    return;

  if (survey->lines++ > 0)
    {
      survey->even &= separators == survey->separators;
      survey->staggered |= indent != survey->indent;
    }
  survey->divided_lines += divided;
  survey->indented_lines += indent > 0;
  survey->separators = separators;
  survey->indent = indent;
}

static Survey
survey_table (const GgpuTableText *table, char separator)
{
  Survey survey = { .even = TRUE };

  if (!memchr (table->start, separator, table->end - table->start))
    return survey;
  for (const char *line = table->start; line < table->end;)
    {
      const char *end = ggpu_find (line, "\n");

      survey_line (&survey, line, MIN (end, table->end), separator);
      line = end + (*end == '\n');
    }
  return survey;
}

static gboolean
semicolons_separate_cells (const GgpuTableText *table)
{
  Survey survey = survey_table (table, ';');

  /* Where cells are crowded and nothing says MATLAB, reading them as cells gives the refusal. */
  if (survey.divided_lines > 1)
    return !(survey.crowded && table->bracketed);
  if (survey.crowded || !survey.even || table->bracketed)
    return FALSE;
  if (table->semicolons_above)
    return survey.lines > 0;
  return survey.lines > 1 && survey.divided_lines + survey.indented_lines > 0;
}

static gboolean
tabs_separate_cells (const GgpuTableText *table)
{
  Survey survey = survey_table (table, '\t');

  if (survey.crowded)
    return FALSE;
  return survey.divided_lines > 0 || (survey.even && survey.staggered && !table->bracketed);
}

GgpuSeparator
ggpu_separator_choose (const GgpuTableText *table)
{
  if (semicolons_separate_cells (table))
    return GGPU_SEPARATOR_SEMICOLON;
  return tabs_separate_cells (table) ? GGPU_SEPARATOR_TAB : GGPU_SEPARATOR_COMMA;
}

/* What the words of a table have in common, if each is a number with a decimal comma. */
typedef struct
{
  gboolean several_lines;
  gboolean some_below_one;
  gboolean all_below_one;
  gboolean long_fraction;   /* 0,25 */
  gboolean padded_fraction; /* 1,05 */
} Decimals;

static const char *
scan_decimal (const char *word, Decimals *decimals)
{
  const char *whole = word + ggpu_is_one_of (*word, "+-");
  const char *comma = ggpu_skip (whole, "0123456789");
  double value = 0;

  if (*comma != ',' || !ggpu_comma_is_tight (whole, comma))
    return NULL;

  const char *end = ggpu_scan_literal (word, TRUE, &value);
  gboolean below_one = *whole == '0' && comma == whole + 1;
  gboolean is_long = g_ascii_isdigit (comma[2]);

  decimals->some_below_one |= below_one;
  decimals->all_below_one &= below_one;
  decimals->long_fraction |= is_long;
  decimals->padded_fraction |= is_long && comma[1] == '0' && (below_one || *whole != '0');
  end += *end == ',' && end[1] == ' ';
  return !*end || ggpu_is_one_of (*end, GGPU_SPACES ";") ? end : NULL;
}

gboolean
ggpu_separator_is_doubtful (const GgpuTableText *table)
{
  Decimals decimals = { .all_below_one = TRUE };

  if (table->bracketed)
    return FALSE;
  for (const char *word = ggpu_skip (table->start, GGPU_SPACES ";"); word < table->end;)
    {
      const char *end = scan_decimal (word, &decimals);

      if (!end)
        return FALSE;
      word = ggpu_skip (end, GGPU_SPACES ";");
      decimals.several_lines |= word < table->end && memchr (end, '\n', word - end);
    }
  if (decimals.padded_fraction)
    return TRUE;
  if (decimals.several_lines)
    return decimals.all_below_one && decimals.long_fraction;
  return decimals.some_below_one;
}
