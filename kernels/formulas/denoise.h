/* The denoiser's colour transform. The numbers are a factor for lightness, grey and inks, and one
 * for the two planes of colour. */
#include "formulas/common.h"

#define ROOT_OF_HALF ((real)0.70710678f)
#define ROOT_OF_THIRD ((real)0.57735027f)
#define ROOT_OF_SIXTH ((real)0.40824829f)

/* Times any factor, it is within the range of the planes. */
#define LARGEST_COLOUR 1e17f

/* Reads the picture, and makes the planes of core/plan/denoise.h. RGB is turned so that lightness
 * has a plane of its own. A pixel with no weight, or one too large, is missing from all planes. */
FORMULA (opponents)
{
  const real *v = in[0];
  real weight = pixel_weight (colours, v);

  FOR_COLOURS (c)
    out[c] = v[c] * numbers[0];
  if (colours == 3)
    {
      out[0] = (v[0] + v[1] + v[2]) * (ROOT_OF_THIRD * numbers[0]);
      out[1] = (v[0] - v[2]) * (ROOT_OF_HALF * numbers[1]);
      out[2] = ((v[0] - v[1]) + (v[2] - v[1])) * (ROOT_OF_SIXTH * numbers[1]);
    }
  FOR_COLOURS (c)
    weight = fabs (v[c]) <= LARGEST_COLOUR ? weight : 0;
  FOR_COLOURS (c)
    out[c] = weight > 0 ? out[c] : NAN;
}

/* Reads the picture and its denoised planes, and turns those back. */
FORMULA (denoised)
{
  const real *planes = in[1];

  FOR_COLOURS (c)
    out[c] = planes[c] * numbers[0];
  if (colours == 3)
    {
      real grey = planes[0] * (ROOT_OF_THIRD * numbers[0]);
      real red = planes[1] * (ROOT_OF_HALF * numbers[1]);
      real magenta = planes[2] * (ROOT_OF_SIXTH * numbers[1]);

      out[0] = grey + magenta + red;
      out[1] = grey - 2 * magenta;
      out[2] = grey + magenta - red;
    }
  FOR_COLOURS (c)
    out[c] = finite_or (out[c], in[0][c]);
}
