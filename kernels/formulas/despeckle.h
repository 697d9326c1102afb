#include "formulas/common.h"

/* Reads the picture and its median. A value is a speck if it is more than numbers[0] above that, or
 * more than numbers[1] below. */
FORMULA (despeckle)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    {
      real excess = in[0][c] - in[1][c];
      real kept = excess > numbers[0] ? in[1][c] : -excess > numbers[1] ? in[1][c] : in[0][c];

      out[c] = result_or_own (weight, kept, in[0][c]);
    }
}
