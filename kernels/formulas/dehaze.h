/* Haze removal by the dark channel prior. Wherever a picture is read, numbers[0] is 1 for inks. */
#include "formulas/common.h"
#include "formulas/dehaze-numbers.h"

INLINE real
lightness (real value, real is_ink)
{
  return is_ink + (1 - 2 * is_ink) * value;
}

/* The least colour of a picture over the haze's, or NaN where the pixel has no weight. */
FORMULA (least_colour)
{
  real least = INFINITY;

  FOR_COLOURS (c)
    least = lesser (lightness (in[0][c], numbers[0]) * (1 / measured[HAZE_COLOUR + c]), least);
  out[0] = pixel_weight (colours, in[0]) > 0 ? least : NAN;
}

/* From the least colour and its minimum: that minimum, or NaN where the pixel has no weight. */
FORMULA (dark_channel)
{
  out[0] = !isnan (in[0][0]) ? in[1][0] : NAN;
}

/* The bits of a positive float rise with it. The first twelve choose a coarse bin, and the next
 * twelve a fine one. */
INLINE real
coarse_bin (real dark)
{
  return as_int ((float)greater (dark, 0)) >> 19;
}

INLINE real
fine_bin (real dark)
{
  return as_int ((float)greater (dark, 0)) >> 7 & 4095;
}

/* These two read the least colour and its minimum, the dark channel. */
FORMULA (haze_coarse_bin)
{
  out[0] = !isnan (in[0][0]) ? coarse_bin (in[1][0]) : -1;
}

FORMULA (haze_fine_bin)
{
  real bin = coarse_bin (in[1][0]) == measured[HAZE_COARSE_BIN] ? fine_bin (in[1][0]) : -1;

  out[0] = !isnan (in[0][0]) ? bin : -1;
}

/* From the picture and the dark channel: a pixel's part in the mean colour of the haziest. */
FORMULA (haze_share)
{
  real coarse = coarse_bin (in[1][0]) - measured[HAZE_COARSE_BIN];
  real above = coarse == 0 ? fine_bin (in[1][0]) - measured[HAZE_FINE_BIN] : coarse;
  real share = above > 0 ? 1 : above == 0 ? measured[HAZE_TIED_SHARE] : 0;

  share = pixel_weight (colours, in[0]) > 0 ? share / measured[HAZE_PIXELS] : 0;
  FOR_COLOURS (c)
    out[c] = weighted (share, lightness (in[0][c], numbers[0]));
}

INLINE real
haze_guide (const int colours, const real *pixel, real is_ink, const real *measured)
{
  real sum = 0;

  FOR_COLOURS (c)
    sum += lightness (pixel[c], is_ink) * (1 / (colours * measured[HAZE_COLOUR + c]));
  return sum;
}

/* From the picture and the rough haze d: the guide g, d, g² and g d, weighted. */
FORMULA (haze_moments)
{
  real weight = pixel_weight (colours, in[0]);
  real guide = haze_guide (colours, in[0], numbers[0], measured);

  out[0] = weighted (weight, guide);
  out[1] = weighted (weight, in[1][0]);
  out[2] = weighted (weight, guide * guide);
  out[3] = weighted (weight, guide * in[1][0]);
}

/* From a window's means of the moments and of the weight, its line d = a g + b. numbers[0] is the
 * tolerance squared, and numbers[1] is 1 for an opaque picture. */
FORMULA (haze_fit)
{
  real scale = weight_inverse (in[1][0], numbers[1]);
  real guide = in[0][0] * scale;
  real haze = in[0][1] * scale;
  real variance = greater (in[0][2] * scale - guide * guide, 0);
  real rounding = guide * guide * (FLT_EPSILON / 2); /* Or its noise could make any slope. */

  out[0] = finite_or ((in[0][3] * scale - guide * haze) / (variance + rounding + numbers[0]), 0);
  out[1] = finite_or (haze - out[0] * guide, 0);
}

/* Reads the picture and the mean of the lines. numbers[1] is the strength. */
FORMULA (haze_remove)
{
  const real *picture = in[0];
  real weight = pixel_weight (colours, picture);
  real haze = in[1][0] * haze_guide (colours, picture, numbers[0], measured) + in[1][1];
  real gain = 1 / greater (1 - numbers[1] * clip (haze, 0, 1), 0.1f) - 1;

  FOR_COLOURS (c)
    {
      real air = lightness (measured[HAZE_COLOUR + c], numbers[0]);

      out[c] = result_or_own (weight, picture[c] + gain * (picture[c] - air), picture[c]);
    }
}
