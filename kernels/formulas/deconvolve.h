/* Richardson-Lucy deconvolution. `seen` is the picture, and the estimate is the scene whose blur
 * would give it. An iteration blurs the estimate, takes the ratio of what was seen to that, blurs
 * the ratio with the turned kernel, and multiplies the estimate by the result. */
#include "formulas/common.h"

/* A pixel with no weight has not been seen, and is -1. */
FORMULA (deconvolve_seen)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    out[c] = weight > 0 ? greater (in[0][c], 0) : -1;
}

/* The first estimate. Reads what was seen, and a window's mean of the weighted colours, which fills
 * in the rest. */
FORMULA (deconvolve_start)
{
  FOR_COLOURS (c)
    out[c] = in[0][c] < 0 ? clip (in[1][c] / in[1][colours], 0, FLT_MAX) : in[0][c];
}

/* An unseen pixel asks for no change. The upper limit keeps the rounding errors of a blur that is
 * nearly 0 from growing. */
INLINE real
deconvolve_divide (real seen, real wanted, real blurred)
{
  real ratio = clip (wanted / blurred, 0, 1000);

  return seen < 0 ? 1 : blurred > 0 ? ratio : 1;
}

/* Reads what was seen, and the blurred estimate. */
FORMULA (deconvolve_ratio)
{
  FOR_COLOURS (c)
    out[c] = deconvolve_divide (in[0][c], in[0][c], in[1][c]);
}

/* The same, but of a difference d between the two only fade (d, numbers[0]) is made up. The rest
 * comes off what was seen, which unlike a sum with the blur keeps the digits of a small ratio. */
FORMULA (deconvolve_damped_ratio)
{
  FOR_COLOURS (c)
    {
      real difference = in[0][c] - in[1][c];
      real times = difference * (1 / numbers[0]);

      out[c] = deconvolve_divide (in[0][c], in[0][c] - difference / (1 + times * times), in[1][c]);
    }
}

/* Reads the estimate, and the blurred ratio. An estimate that dies away becomes 0 before it is
 * denormal, which would slow some processors a hundredfold. */
FORMULA (deconvolve_update)
{
  FOR_COLOURS (c)
    {
      real estimate = in[0][c] * in[1][c];

      out[c] = estimate > 1e-30f ? lesser (estimate, FLT_MAX) : 0;
    }
}

/* Reads the picture and the last estimate. */
FORMULA (deconvolve_finish)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    out[c] = result_or_own (weight, in[1][c], in[0][c]);
}
