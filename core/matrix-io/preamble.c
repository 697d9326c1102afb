#include "matrix-io/preamble.h"

#include "matrix-io/check.h"

#define CELL_GAPS GGPU_BLANKS ",;" GGPU_QUOTES
#define WORD_ENDS GGPU_WORD_ENDS GGPU_QUOTES "*"

enum
{
  MAX_TITLES = 1000
};

const char *
ggpu_scan_constructor (const char *at)
{
  static const char *const constructors[]
      = { "array",   "asarray", "matrix", "mat",    "tensor", "constant", "float32",
          "float64", "int32",   "uint8",  "double", "single", "logical" };
  const char *name = at;

  for (; g_ascii_isalnum (*at) || *at == '.' || *at == '_'; at++)
    if (*at == '.')
      name = at + 1;
  if (*at != '(')
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (constructors); i++)
    if (strlen (constructors[i]) == (gsize)(at - name)
        && g_ascii_strncasecmp (name, constructors[i], at - name) == 0)
      return at + 1;
  return NULL;
}

/* "WxH:", "N:" for a square, or "WxH" on a line of its own. */
static const char *
scan_size (const char *at, int *width, int *height)
{
  at = ggpu_scan_side (ggpu_skip (at, GGPU_BLANKS), width);
  if (!at)
    return NULL;
  at = ggpu_skip (at, " ");
  *height = *width;
  if (ggpu_is_one_of (*at, "xX*"))
    {
      at = ggpu_scan_side (ggpu_skip (at + 1, " "), height);
      if (!at)
        return NULL;
      at = ggpu_skip (at, " ");
      if (*at == '\n')
        return at;
    }
  return *at == ':' ? at + 1 : NULL;
}

static gboolean
is_line_end (const char *at)
{
  return *at == '\n' || *at == '\0';
}

/* The end of the word at `word` if it is a number, or NULL. */
static const char *
skip_number_word (const char *word)
{
  double value = 0;
  const char *end = ggpu_scan_number (word, FALSE, &value);

  return end && (!*end || ggpu_is_one_of (*end, WORD_ENDS)) ? end : NULL;
}

/* How many numbers the rest of the line has, or -1 if it has anything else. */
static int
count_numbers (const char *at)
{
  int count = 0;

  for (; at = ggpu_skip (at, CELL_GAPS), !is_line_end (at); count++)
    if (!(at = skip_number_word (at)))
      return -1;
  return count;
}

static gboolean
starts_like_number (const char *word)
{
  return g_ascii_isdigit (*ggpu_skip (word, "+-."));
}

/* A first row whose first cell is mistyped must not pass for a title. */
static gboolean
is_bad_first_cell (const char *word, const char *end)
{
  static const char *const missing[] = { "N/A", "n/a", "None", "null", "NULL" };
  gboolean suspect = *word == '#' || (end - word <= 8 && g_utf8_strlen (word, end - word) <= 2);

  for (gsize i = 0; i < G_N_ELEMENTS (missing); i++)
    suspect |= g_str_has_prefix (word, missing[i]) && word + strlen (missing[i]) == end;

  /* Whatever the first cell holds, the others are a spreadsheet's numbers. */
  const char *cells = ggpu_find (word, ",;\t\n");

  if (ggpu_find (cells, " \n") == ggpu_find (cells, "\n") && count_numbers (cells) > 1)
    return TRUE;
  return suspect && !ggpu_is_one_of (end[-1], "=:") && count_numbers (end) > 0;
}

/* Whether the rest of the line belongs to the kernel and is not a title. */
static gboolean
starts_kernel (const char *at)
{
  const char *start = ggpu_skip (at, CELL_GAPS);
  const char *word = ggpu_skip (start, CELL_GAPS GGPU_OPENERS);
  int side = 0;

  if (is_line_end (word) || ggpu_is_one_of (*word, GGPU_CLOSERS))
    return word > start;
  if (scan_size (at, &side, &side) || ggpu_scan_constructor (word + (*word == '-'))
      || g_str_has_prefix (word, "...") || (word > start && g_str_has_prefix (word, "np."))
      || (*word == '-' && ggpu_is_one_of (word[1], GGPU_OPENERS)))
    return TRUE;

  const char *number_end = skip_number_word (word);
  gboolean is_size = number_end && *number_end == '*' && g_ascii_isdigit (number_end[1]);

  if (number_end && !is_size && starts_like_number (word))
    return TRUE;

  const char *end = ggpu_find (word + 1, GGPU_WORD_ENDS GGPU_QUOTES);
  const char *next = ggpu_skip (end, CELL_GAPS "(");

  /* "3x3 Gaussian" and "True north" are titles; "4o 2" and "True False" are not. */
  if (number_end || starts_like_number (word))
    return !g_unichar_isalpha (g_utf8_get_char (next)) || skip_number_word (next);
  return is_bad_first_cell (word, end);
}

/* The brackets of a title such as "range: [0, 1]", above rows that have none. */
static gboolean
is_closed_remark (const char *open, const char *line_end)
{
  return ggpu_find (open, "]}\n") < line_end
         && starts_like_number (ggpu_skip (line_end, GGPU_SPACES));
}

/* Whether a kernel follows the "=" or ":" at `sign`, and not the rest of a title such as
 * "sigma = 1.5" or "shape: (3, 3)". */
static gboolean
introduces_kernel (const char *sign, const char *line_end)
{
  const char *rest = sign + 1;
  gboolean is_last_line = !*ggpu_skip (line_end, GGPU_SPACES);
  int depth = 0;
  char last = 0;

  if (sign >= line_end || !starts_kernel (rest))
    return FALSE;
  for (const char *at = rest; at < line_end; at++)
    {
      if (*at == '[' || *at == '{')
        return *sign == '=' || !is_closed_remark (at, line_end);
      depth += (*at == '(') - (*at == ')');
      last = (char)(ggpu_is_one_of (*at, GGPU_BLANKS) ? last : *at);
    }
  if (depth > 0 || last == '*')
    return TRUE;
  if (*sign == ':') /* Without the blank it is one of ImageMagick's named kernels. */
    return is_last_line && *rest == ' ' && count_numbers (rest) > 1;
  return count_numbers (rest) > 1 || (is_last_line && ggpu_is_one_of (last, ");"));
}

/* The [H][W] of a C declaration. */
static void
note_declared_size (GgpuTable *table, const char *line, const char *sign)
{
  const char *open = memchr (line, '[', sign - line);
  int width = 0;
  int height = 0;
  const char *at = open ? ggpu_scan_side (open + 1, &height) : NULL;

  at = at && g_str_has_prefix (at, "][") ? ggpu_scan_side (at + 2, &width) : NULL;
  if (at && *at == ']' && ggpu_skip (at + 1, GGPU_BLANKS) == sign)
    {
      table->has_size = TRUE;
      table->width = width;
      table->height = height;
    }
}

static int
count_column_labels (const char *line, const char *line_end)
{
  const char *at = ggpu_skip (line, " ");
  int labels = 0;

  at += g_str_has_prefix (at, "\"\"") ? 2 : 0;
  if (!ggpu_is_one_of (*at, ",;\t"))
    return 0;

  const char ends[] = { *at, '\n', '\0' };

  for (; at < line_end; at = ggpu_find (at + 1, ends))
    labels += !ggpu_is_one_of (at[1], ends);
  return labels;
}

static void
note_title (GgpuTable *table, const char *line, const char *line_end)
{
  const char *word = ggpu_skip (line, GGPU_BLANKS);

  table->column_labels = count_column_labels (line, line_end);

  /* OpenCV's YAML gives the size, and then wraps the values anywhere. */
  if (g_str_has_prefix (word, "rows: "))
    ggpu_scan_side (word + strlen ("rows: "), &table->height);
  if (g_str_has_prefix (word, "cols: "))
    ggpu_scan_side (word + strlen ("cols: "), &table->width);
  table->has_size |= table->width > 0 && table->height > 0;
}

/* Where the kernel starts on this line, or NULL. */
static const char *
find_kernel (GgpuTable *table, const char *line, const char *line_end)
{
  const char *equals = ggpu_find (line, "=\n");
  const char *colon = ggpu_find (line, ":\n");

  if (starts_kernel (line))
    return line;
  if (*equals == '=')
    note_declared_size (table, line, equals);
  if (introduces_kernel (equals, line_end))
    return ggpu_skip (equals + 1, GGPU_BLANKS);
  return introduces_kernel (colon, line_end) ? ggpu_skip (colon + 1, GGPU_BLANKS) : NULL;
}

static void
read_size (GgpuTable *table)
{
  int width = 0;
  int height = 0;
  const char *end = scan_size (table->scanner->at, &width, &height);

  if (!end)
    return;
  table->has_size = table->size_is_typed = TRUE;
  table->width = width;
  table->height = height;
  table->scanner->at = ggpu_skip (end, GGPU_BLANKS);
}

gboolean
ggpu_preamble_read (GgpuTable *table, gboolean *semicolons)
{
  GgpuScanner *scanner = table->scanner;
  const char *first_title = NULL;
  int titles = 0;

  *semicolons = FALSE;
  for (const char *line = scanner->at; *(line = ggpu_skip (line, "\n")) && titles <= MAX_TITLES;)
    {
      const char *line_end = ggpu_find (line, "\n");
      const char *word = ggpu_skip (line, CELL_GAPS);
      const char *kernel = word < line_end ? find_kernel (table, line, line_end) : NULL;

      if (kernel)
        {
          scanner->at = kernel;
          read_size (table);
          return TRUE;
        }
      if (word < line_end)
        {
          first_title = titles++ ? first_title : word;
          note_title (table, line, line_end);
        }
      *semicolons |= line_end[-1] == ';';
      line = line_end;
    }
  if (first_title)
    return ggpu_scanner_fail_word (scanner, first_title, GGPU_SPACES ",;");
  return ggpu_matrix_check_size (0, 0, scanner->error);
}
