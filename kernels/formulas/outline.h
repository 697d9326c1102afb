/* The maps of gpu-outline. Its steps weight colours by alpha. */
#include "formulas/common.h"

/* Reads the picture; the number is the radius. Makes the squared distance that a pixel starts with:
 * 0 if it is opaque. A pixel at a straight edge of the shape starts with so much that the pixel one
 * radius further out gets the same alpha. What 8 bits would round to 0 is no part of the shape. */
FORMULA (outline_seed)
{
  real gap = 1 - clip (in[0][colours], 0, 1);

  out[0] = gap <= 1 - 0x1p-9f ? gap * (2 * numbers[0] + gap) : FLT_MAX;
}

/* Reads the squared distance; the number is the radius. Makes the alpha of the grown shape. */
FORMULA (outline_cover)
{
  out[0] = clip (numbers[0] + 1 - sqrt (in[0][0]), 0, 1);
}

/* Lays the picture over the grown shape. The numbers are its colour, and from place 4 its alpha. */
FORMULA (outline_compose)
{
  const real *picture = in[0];
  real shown = (1 - clip (picture[colours], 0, 1)) * clip (in[1][0], 0, 1) * numbers[4];

  FOR_COLOURS (c)
    out[c] = picture[c] + shown * numbers[c];
  out[colours] = picture[colours] + shown;
}
