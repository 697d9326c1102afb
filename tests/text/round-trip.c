/* Any matrix, printed in any supported style, reads back the same. */
#include "reader-tests.h"

#include <math.h>
#include <string.h>

enum
{
  ROUNDS = 400
};

typedef enum
{
  DECIMAL_COMMA = 1 << 0,
  EMPTY_ZEROS = 1 << 2, /* Zeros inside the table are left empty. */
  NEEDS_TWO_ROWS = 1 << 3,
  NEEDS_TWO_COLUMNS = 1 << 4,
  KNOWS_SHAPE = 1 << 5, /* A row of 9 or 25 can be told from a square. */
  SIZE_IN_FRONT = 1 << 6,
  NUMBERED = 1 << 7, /* With pandas's header and index. */
} Habits;

typedef struct
{
  const char *name;
  const char *open;
  const char *between_cells;
  const char *between_rows;
  const char *close;
  Habits habits;
} Style;

static const Style styles[] = {
  { "spaces", "", " ", "\n", "", 0 },
  { "one-line", "", "  ", "; ", "", 0 },
  { "csv", "", ",", "\n", "", EMPTY_ZEROS },
  { "csv-trailing", "", ", ", ",\n", ",", 0 },
  { "csv-quoted", "\"", "\",\"", "\"\n\"", "\"", DECIMAL_COMMA | EMPTY_ZEROS },
  { "semicolons", "", ";", "\n", "",
    DECIMAL_COMMA | EMPTY_ZEROS | NEEDS_TWO_ROWS | NEEDS_TWO_COLUMNS },
  { "tabs", "", "\t", "\n", "", DECIMAL_COMMA | EMPTY_ZEROS | NEEDS_TWO_COLUMNS },
  { "pandas", "", ",", "\n", "", NUMBERED | KNOWS_SHAPE },
  { "numpy", "[[", " ", "]\n [", "]]", KNOWS_SHAPE },
  { "numpy-repr", "array([[", ",\n  ", "],\n [", "]], dtype=float64)", KNOWS_SHAPE },
  { "json", "[[", ",", "],[", "]]", KNOWS_SHAPE },
  { "c", "double k[][99] = {\n\t{ ", ", ", ", }, // row\n\t{ ", " }\n};", KNOWS_SHAPE },
  { "matlab", "k = [", " ", "; ", "];", 0 },
  { "opencv", "[", ", ", ";\n ", "]", 0 },
  { "imagemagick", "", ",", " ", "", SIZE_IN_FRONT | KNOWS_SHAPE },
};

#define PICK(rand, array) ((array)[g_rand_int_range (rand, 0, G_N_ELEMENTS (array))])

static double
random_weight (GRand *rand)
{
  switch (g_rand_int_range (rand, 0, 4))
    {
    case 0:
      return 0;
    case 1:
      return g_rand_int_range (rand, -9, 10);
    case 2:
      return g_rand_double_range (rand, -1, 1);
    default:
      return ldexp (g_rand_double_range (rand, -1, 1), g_rand_int_range (rand, -300, 300));
    }
}

static GgpuMatrix *
random_matrix (GRand *rand, Habits habits)
{
  int width = g_rand_int_range (rand, habits & NEEDS_TWO_COLUMNS ? 2 : 1, 27);
  int height = g_rand_int_range (rand, habits & NEEDS_TWO_ROWS ? 2 : 1, 7);

  /* The documented doubts: a flattened square, and pairs that could be decimals. */
  height += height == 1 && (width == 9 || width == 25) && !(habits & KNOWS_SHAPE);

  GgpuMatrix *matrix = ggpu_matrix_new (width, height);

  for (int i = 0; i < width * height; i++)
    matrix->values[i] = random_weight (rand);
  if (width == 2 && matrix->values[0] == 0)
    matrix->values[0] = 3;
  return matrix;
}

static void
append_weight (GString *text, double weight, Habits habits, GRand *rand)
{
  static const char *const formats[] = { "%.17g", "%.18e", "%.17E" };
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (weight == rint (weight) && fabs (weight) < 10 && g_rand_int_range (rand, 0, 8) == 0)
    g_snprintf (number, sizeof number, "%d/4", (int)weight * 4);
  else
    g_ascii_formatd (number, sizeof number, PICK (rand, formats), weight);
  g_string_append (text, habits & DECIMAL_COMMA ? g_strdelimit (number, ".", ',') : number);
}

static void
append_matrix (GString *text, const GgpuMatrix *matrix, const Style *style, GRand *rand)
{
  if (style->habits & SIZE_IN_FRONT)
    g_string_append_printf (text, "%dx%d: ", matrix->width, matrix->height);
  for (int x = 0; style->habits & NUMBERED && x < matrix->width; x++)
    g_string_append_printf (text, ",%d%s", x, x == matrix->width - 1 ? "\n" : "");

  for (int y = 0; y < matrix->height; y++)
    {
      gboolean is_inner_row = y > 0 && y < matrix->height - 1 && matrix->width > 1;

      g_string_append (text, y ? style->between_rows : style->open);
      if (style->habits & NUMBERED)
        g_string_append_printf (text, "%d,", y);
      for (int x = 0; x < matrix->width; x++)
        {
          double weight = matrix->values[y * matrix->width + x];

          g_string_append (text, x ? style->between_cells : "");
          if (weight != 0 || !is_inner_row || !(style->habits & EMPTY_ZEROS))
            append_weight (text, weight, style->habits, rand);
        }
    }
  g_string_append (text, style->close);
}

static char *
print_matrix (const GgpuMatrix *matrix, const Style *style, GRand *rand, gsize *length)
{
  static const char *const heads[]
      = { "", "\n\n", "# 3, 4; 5\n", "Weights (v2), 7 rows\n", "/* 1\n2 */\n" };
  static const char *const tails[] = { "", "\n", "\n\n", " # end", "\n% 1 2 3\n" };
  static const char *const line_ends[] = { "\n", "\r\n", "\r" };
  static const char *const minuses[] = { "-", "-", "\u2212", "\u2013" };
  static const char *const encodings[] = { "UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE" };
  const char *encoding = PICK (rand, encodings);
  gboolean has_mark = !g_str_equal (encoding, "UTF-8") || g_rand_boolean (rand);
  g_autoptr (GString) text = g_string_new (has_mark ? "\ufeff" : "");

  g_string_append (text, PICK (rand, heads));
  append_matrix (text, matrix, style, rand);
  g_string_append (text, PICK (rand, tails));
  g_string_replace (text, "\n", PICK (rand, line_ends), 0);
  g_string_replace (text, "-", PICK (rand, minuses), 0);
  return g_convert (text->str, -1, encoding, "UTF-8", NULL, length, NULL);
}

static void
test_style (gconstpointer data)
{
  const Style *style = data;

  for (guint32 seed = 0; seed < ROUNDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GgpuMatrix) matrix = random_matrix (rand, style->habits);
      gsize length = 0;
      g_autofree char *text = print_matrix (matrix, style, rand, &length);
      g_autoptr (GError) error = NULL;
      g_autoptr (GgpuMatrix) read = ggpu_matrix_from_text (text, (gssize)length, &error);

      if (!read || read->width != matrix->width || read->height != matrix->height
          || memcmp (read->values, matrix->values, ggpu_matrix_size (matrix) * sizeof (double))
                 != 0)
        g_error ("seed %u, %dx%d: %s", seed, matrix->width, matrix->height,
                 error ? error->message : "misread");
    }
}

void
add_round_trip_tests (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autofree char *path = g_strconcat ("/round-trip/", styles[i].name, NULL);

      g_test_add_data_func (path, &styles[i], test_style);
    }
}
