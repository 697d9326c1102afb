#include "cases/cases.h"

#include <math.h>

typedef struct
{
  const char *kind;
  int width;
  int height;
  gboolean is_positive;
  GRand *rand;
  double *weights;
} Kernel;

static double
kernel_random_weight (const Kernel *kernel)
{
  int weight = g_rand_int_range (kernel->rand, 1, 100);

  if (kernel->is_positive || g_rand_int_range (kernel->rand, 0, 3) > 0)
    return weight;
  return -ceil (weight / 2.0);
}

static void
kernel_add_outer_product (const Kernel *kernel)
{
  g_autofree double *row = g_new0 (double, kernel->width);

  for (int x = 0; x < kernel->width; x++)
    row[x] = kernel_random_weight (kernel);
  for (int y = 0; y < kernel->height; y++)
    {
      double factor = kernel_random_weight (kernel);

      for (int x = 0; x < kernel->width; x++)
        kernel->weights[y * kernel->width + x] += factor * row[x];
    }
}

static double
kernel_cell (const Kernel *kernel, int x, int y)
{
  double u = (2.0 * x + 1) / kernel->width - 1;
  double v = (2.0 * y + 1) / kernel->height - 1;
  int last = kernel->width * kernel->height - 1;
  gboolean is_corner = y * kernel->width + x == 0 || y * kernel->width + x == last;

  if (g_str_equal (kernel->kind, "bell"))
    return exp (-3 * (u * u + v * v + 0.1 * u * v));
  if (g_str_equal (kernel->kind, "disc"))
    return u * u + v * v <= 1;
  if (g_str_equal (kernel->kind, "mask"))
    return is_corner || g_rand_boolean (kernel->rand);
  if (g_str_equal (kernel->kind, "sparse"))
    return is_corner || g_rand_int_range (kernel->rand, 0, last) < 20
               ? kernel_random_weight (kernel)
               : 0;
  g_assert_cmpstr (kernel->kind, ==, "dense");
  return kernel_random_weight (kernel);
}

static int
match_number (const GMatchInfo *match, int group)
{
  g_autofree char *digits = g_match_info_fetch (match, group);

  return (int)g_ascii_strtoll (digits, NULL, 10);
}

static gboolean
kernel_print (const GMatchInfo *match, GString *text, gpointer data)
{
  g_autofree char *whole = g_match_info_fetch (match, 0);
  g_autofree char *kind = g_match_info_fetch (match, 1);
  g_autofree char *plus = g_match_info_fetch (match, 3);
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_str_hash (whole));
  int rank = match_number (match, 2);
  int width = match_number (match, 4);
  int height = match_number (match, 5);
  g_autofree double *weights = g_new0 (double, (gsize)width *height);
  Kernel kernel = { kind, width, height, *plus == '+', rand, weights };

  for (int term = 0; term < rank; term++)
    kernel_add_outer_product (&kernel);

  g_string_append_printf (text, "'%dx%d:", width, height);
  for (int i = 0; i < width * height; i++)
    {
      char number[G_ASCII_DTOSTR_BUF_SIZE];

      g_string_append (text, i > 0 && i % width == 0 ? "; " : " ");
      g_string_append (
          text, g_ascii_formatd (number, sizeof number, "%.8g",
                                 rank ? weights[i] : kernel_cell (&kernel, i % width, i / width)));
    }
  g_string_append_c (text, '\'');
  return FALSE;
}

char *
filter_expand (const char *filter)
{
  g_autoptr (GRegex) regex = g_regex_new ("@([a-z]+)(\\d*)(\\+?):(\\d+)x(\\d+)", 0, 0, NULL);

  return g_regex_replace_eval (regex, filter, -1, 0, 0, kernel_print, NULL, NULL);
}
