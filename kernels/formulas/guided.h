/* The guided filter with each channel as its own guide. Two colours travel together, in the four
 * channels of one image. x is a colour less its measured offset. */
#include "formulas/common.h"

/* x and x (1 - x), weighted, for the two colours of a picture that the first and last four numbers
 * pick. From 0 to 1, a variance made of those has a third of the rounding that it has with x². */
FORMULA (guided_moments)
{
  real weight = pixel_weight (colours, in[0]);
  real centred[4] = { 0 };

  FOR_COLOURS (c)
    centred[c] = in[0][c] - measured[c];
  UNROLL
  for (int i = 0; i < 2; i++)
    {
      real x = pick (colours, centred, numbers + 4 * i);

      out[2 * i] = weighted (weight, x);
      out[2 * i + 1] = weighted (weight, x * (1 - x));
    }
}

/* From a window's means of the moments and of the weight, its line q = a x + b for each colour, as
 * 1 - a and b. numbers[0] is the tolerance squared, and numbers[1] is 1 for an opaque picture. A
 * window with no weight, or whose squares overflow, changes nothing. */
FORMULA (guided_fit)
{
  real scale = weight_inverse (in[1][0], numbers[1]);

  UNROLL
  for (int i = 0; i < 2; i++)
    {
      real mean = finite_or (in[0][2 * i] * scale, 0);
      real variance = finite_or (mean * (1 - mean) - in[0][2 * i + 1] * scale, INFINITY);
      real smoothing = numbers[0] / (greater (variance, 0) + numbers[0]);

      out[2 * i] = smoothing;
      out[2 * i + 1] = smoothing * mean;
    }
}

/* Reads the picture, and the means of the lines for each two colours. numbers[0] is the detail. */
FORMULA (guided_apply)
{
  const real *picture = in[0];
  real weight = pixel_weight (colours, picture);

  FOR_COLOURS (c)
    {
      const real *line = in[1 + c / 2] + c % 2 * 2;
      real detail = line[0] * (picture[c] - measured[c]) - line[1];

      out[c] = result_or_own (weight, picture[c] + (numbers[0] - 1) * detail, picture[c]);
    }
}
