/* The maps round the bilateral primitive of core/plan/step.h. */
#include "formulas/common.h"

/* The colours times numbers[0], and the weight. At the limit, neighbouring floats are too far apart
 * to be averaged anyway. */
FORMULA (bilateral_scale)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    out[c] = weight > 0 ? clip (in[0][c] * numbers[0], -0x1p30f, 0x1p30f) : 0;
  out[colours] = weight;
}

/* Reads the picture, and the primitive's sums. numbers[0] is as above. */
FORMULA (bilateral_apply)
{
  real weight = pixel_weight (colours, in[0]);
  real unscale = 1 / (in[1][colours] * numbers[0]);

  FOR_COLOURS (c)
    out[c] = result_or_own (weight, in[0][c] + in[1][c] * unscale, in[0][c]);
}
