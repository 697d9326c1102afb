#include "formulas/common.h"

/* Reads the picture, and the blur of its weighted colours. The numbers are the amount, the
 * threshold, 1 for a high pass, and 1 for an opaque picture. */
FORMULA (sharpen)
{
  const real *picture = in[0];
  const real *blurred = in[1];
  real weight = pixel_weight (colours, picture);
  real scale = weight_inverse (blurred[colours], numbers[3]);

  FOR_COLOURS (c)
    {
      real detail = numbers[0] * fade (picture[c] - blurred[c] * scale, numbers[1]);

      out[c] = result_or_own (weight, (numbers[2] > 0 ? 0.5f : picture[c]) + detail, picture[c]);
    }
}
