/* The guided filter with a guide J of three colours, for one colour p of the picture at a time.
 * Both have their measured offsets taken off. A grey guide has 0 for its other two. */
#include "formulas/common.h"

/* From the second picture: J, and then its weight. */
FORMULA (guide)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_THREE (c)
    out[c] = c < colours && weight > 0 ? in[0][c] - measured[4 + c] : 0;
  out[3] = weight;
}

/* The next three read the picture and the guide, and weigh by both. */

/* J, and the weight. */
FORMULA (guide_sums)
{
  real weight = pixel_weight (colours, in[0]) * in[1][3];

  FOR_THREE (c)
    out[c] = weight * in[1][c];
  out[3] = weight;
}

/* The products of J's colours: 00, 01, 02 and 11 if numbers[1] is 0, and else 12 and 22. */
FORMULA (guide_products)
{
  const real *guide = in[1];
  real weight = pixel_weight (colours, in[0]) * guide[3];

  out[0] = weighted (weight, numbers[1] > 0 ? guide[1] * guide[2] : guide[0] * guide[0]);
  out[1] = weighted (weight, numbers[1] > 0 ? guide[2] * guide[2] : guide[0] * guide[1]);
  out[2] = weighted (weight, guide[0] * guide[2]);
  out[3] = weighted (weight, guide[1] * guide[1]);
}

/* J p, and p, for the colour that the numbers pick. */
FORMULA (guide_cross_products)
{
  real weight = pixel_weight (colours, in[0]) * in[1][3];
  real p = pick (colours, in[0], numbers) - pick (colours, measured, numbers);

  FOR_THREE (c)
    out[c] = weighted (weight, in[1][c] * p);
  out[3] = weighted (weight, p);
}

/* From a window's means of those four images, a and b of its plane q = a · J + b. numbers[0] is the
 * tolerance squared, which is also the least that a pivot can be.
 *
 * The matrix is factored as L D Lᵀ. A determinant would lose all its digits where the guide's
 * colours are nearly alike. */
FORMULA (guided2_fit)
{
  real scale = 1 / in[0][3];
  real least = numbers[0];
  real p = in[3][3] * scale;
  real mean[3];
  real cross[3];

  FOR_THREE (c)
    {
      mean[c] = in[0][c] * scale;
      cross[c] = in[3][c] * scale - mean[c] * p;
    }

  real c01 = in[1][1] * scale - mean[0] * mean[1];
  real c02 = in[1][2] * scale - mean[0] * mean[2];
  real d0 = 1 / (greater (in[1][0] * scale - mean[0] * mean[0], 0) + least);
  real l10 = c01 * d0;
  real l20 = c02 * d0;
  real d1 = 1 / (greater (in[1][3] * scale - mean[1] * mean[1] - l10 * c01, 0) + least);
  real c12 = in[2][0] * scale - mean[1] * mean[2] - l20 * c01;
  real l21 = c12 * d1;
  real d2 = 1 / (greater (in[2][1] * scale - mean[2] * mean[2] - l20 * c02 - l21 * c12, 0) + least);

  real y1 = cross[1] - l10 * cross[0];
  real a2 = (cross[2] - l20 * cross[0] - l21 * y1) * d2;
  real a1 = y1 * d1 - l21 * a2;
  real a0 = cross[0] * d0 - l10 * a1 - l20 * a2;
  real b = p - a0 * mean[0] - a1 * mean[1] - a2 * mean[2];

  /* b is finite only if all of a is. */
  out[0] = fabs (b) <= FLT_MAX ? a0 : 0;
  out[1] = fabs (b) <= FLT_MAX ? a1 : 0;
  out[2] = fabs (b) <= FLT_MAX ? a2 : 0;
  out[3] = finite_or (b, finite_or (p, 0));
}

/* From the guide and the mean of the planes: q, or NaN where the guide has no weight. */
FORMULA (guided2_evaluate)
{
  real q = in[1][3];

  FOR_THREE (c)
    q += in[1][c] * in[0][c];
  out[0] = in[0][3] > 0 ? q : NAN;
}

/* Reads the picture, and q for each colour. */
FORMULA (guided2_apply)
{
  real weight = pixel_weight (colours, in[0]);

  FOR_COLOURS (c)
    out[c] = result_or_own (weight, in[1 + c][0] + measured[c], in[0][c]);
}
