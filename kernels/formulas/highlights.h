/* The maps of gpu-lensblur's highlights. They see the picture in the filter's own alpha mode. */
#include "formulas/common.h"

/* A straight colour's largest channel. Of inks, that of the RGB colour which they roughly make. */
INLINE real
brightness (const int colours, const real *pixel, real alpha, real is_ink)
{
  real largest = 0;

  FOR_COLOURS (c)
    if (c < 3)
      largest = greater (is_ink > 0 ? 1 - pixel[c] / alpha : pixel[c] / alpha, largest);
  if (colours == 4)
    largest *= is_ink > 0 ? 1 - pixel[3] / alpha : pixel[3] / alpha;
  return largest;
}

/* Reads the picture, and makes its colours times a weight, that weight, and alpha. The brightest
 * pixels count once and the others less, so that nothing overflows. The numbers are the stops
 * between the two and the threshold, and then whether the colours are inks, whether they have been
 * multiplied by alpha, and whether alpha is a weight too. */
FORMULA (highlights_weigh)
{
  const real *picture = in[0];
  real alpha = picture[colours];
  real own = brightness (colours, picture, numbers[3] > 0 ? alpha : 1, numbers[2]);
  real weight = exp2 (numbers[0] * (clip ((own - numbers[1]) / (1 - numbers[1]), 0, 1) - 1));

  FOR_COLOURS (c)
    out[c] = weight * picture[c];
  out[colours] = weight * (numbers[4] > 0 ? alpha : 1);
  if (colours < 4)
    out[colours + 1] = alpha;
}

FORMULA (highlights_alpha)
{
  out[0] = in[0][colours];
}

/* Reads the picture, the blur of highlights_weigh, and perhaps that of highlights_alpha. The first
 * number says whether alpha was a weight. Then a sum of weights that is only the rounding of
 * doubles means a clear window. The second says that there is no third input. */
FORMULA (highlights_mean)
{
  real weight = in[1][colours];
  real blurred = numbers[1] > 0 ? in[1][colours < 4 ? colours + 1 : 0] : in[2][0];
  real alpha = fabs (weight) <= 1e-13f ? 0 : blurred;

  FOR_COLOURS (c)
    {
      real mean = in[1][c] / weight;

      out[c] = numbers[0] > 0 ? (alpha == 0 ? 0 : mean * alpha) : mean;
    }
  out[colours] = alpha;
}
