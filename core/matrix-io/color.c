#include "matrix-io/color.h"

/* GEGL's only sign of text that it can't parse is one particular colour. */
GeglColor *
ggpu_color_from_text (const char *text)
{
  GeglColor *color = gegl_color_new (text);
  double rgba[4];

  gegl_color_get_rgba (color, &rgba[0], &rgba[1], &rgba[2], &rgba[3]);
  if (rgba[0] == 0 && rgba[1] == 1 && rgba[2] == 1 && (float)rgba[3] == 0.67F)
    g_clear_object (&color);
  return color;
}

char *
ggpu_color_to_text (GeglColor *color)
{
  char digits[4][G_ASCII_DTOSTR_BUF_SIZE];
  float rgba[4];

  gegl_color_get_pixel (color, babl_format ("RGBA float"), rgba);
  for (int i = 0; i < 4; i++)
    g_ascii_formatd (digits[i], sizeof digits[i], "%.9g", rgba[i]);
  return g_strdup_printf ("rgba(%s,%s,%s,%s)", digits[0], digits[1], digits[2], digits[3]);
}
