/* What formulas share. core/plan/formula.h has the rules for this folder. */
#pragma once

#define FOR_COLOURS(c) UNROLL for (int c = 0; c < colours; c++)
#define FOR_THREE(i) UNROLL for (int i = 0; i < 3; i++)

/* Unlike fmin and fmax, C compilers vectorise these. If `a` is NaN they give `b`. */
INLINE real
lesser (real a, real b)
{
  return a < b ? a : b;
}

INLINE real
greater (real a, real b)
{
  return a > b ? a : b;
}

/* NaN gives `low`. */
INLINE real
clip (real value, real low, real high)
{
  return lesser (greater (value, low), high);
}

/* Images between steps are floats, so a double beyond their range counts as infinite. */
INLINE real
finite_or (real value, real otherwise)
{
  return fabs (value) <= FLT_MAX ? value : otherwise;
}

/* d³ / (d² + threshold²): nearly 0 below the threshold, and nearly d above it. */
INLINE real
fade (real d, real threshold)
{
  real ratio = threshold / d;

  return threshold > 0 ? d / (1 + ratio * ratio) : d;
}

/* How much a picture's pixel counts in a window: its alpha, or 0 if it holds a NaN or an infinity.
 */
INLINE real
pixel_weight (const int colours, const real *pixel)
{
  real weight = clip (finite_or (pixel[colours], 0), 0, 1);

  FOR_COLOURS (c)
    weight = fabs (pixel[c]) <= FLT_MAX ? weight : 0;
  return weight;
}

/* weight * value, where a weight of 0 also hides a NaN. */
INLINE real
weighted (real weight, real value)
{
  return weight > 0 ? weight * value : 0;
}

/* What divides a window's weighted means. A plan leaves the weights out if they are all 1. The mean
 * of those then reads as 0, and the plan passes 1 for `is_opaque`. */
INLINE real
weight_inverse (real mean_weight, real is_opaque)
{
  return 1 / (mean_weight + is_opaque);
}

/* A channel of a filter's output. A pixel with no weight stays as it is, and a finite one finite.
 */
INLINE real
result_or_own (real weight, real result, real own)
{
  return weight > 0 ? finite_or (result, own) : own;
}

/* One of some finite values: that for which `choice` holds 1, among zeros. */
INLINE real
pick (const int count, const real *values, const real *choice)
{
  real value = 0;

  UNROLL
  for (int i = 0; i < count; i++)
    value += choice[i] * values[i];
  return value;
}
