/* The first maps of several filters. Each reads a picture. */
#include "formulas/common.h"

FORMULA (weight)
{
  out[0] = pixel_weight (colours, in[0]);
}

/* The colours times the weight, and then the weight. A window's mean of the one over its mean of
 * the other is the weighted mean. */
FORMULA (weighted_colours)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    out[c] = weighted (weight, in[0][c]);
  out[colours] = weight;
}

/* The colours, or NaN where the pixel has no weight: rank steps and ranges pass over that. */
FORMULA (visible_colours)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    out[c] = weight > 0 ? in[0][c] : NAN;
}
