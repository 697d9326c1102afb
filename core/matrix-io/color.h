/* Colours in GEGL's words, such as "#408080" or "rgba(0,0.5,1,1)". */
#pragma once

#include <gegl.h>

/* NULL if it is no colour. GEGL then warns too. */
GeglColor *ggpu_color_from_text (const char *text);

/* Reads back as the same colour. GEGL's own text has three decimals of linear light, which don't
 * tell dark 8-bit colours apart. */
char *ggpu_color_to_text (GeglColor *color);
