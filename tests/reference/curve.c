#include "reference/curve.h"

#include <math.h>

static double
fish_apply (const Babl *fish, int channel, double value)
{
  double stored[3] = { value, value, value };
  double linear[3] = { 0 };

  babl_process (fish, stored, linear, 1);
  return linear[channel];
}

RefCurve
ref_curve_of_format (const Babl *format)
{
  BablModelFlag flags = babl_get_model_flags (format);
  gboolean grey = (flags & BABL_MODEL_FLAG_GRAY) != 0;
  const Babl *space = babl_format_get_space (format);
  RefCurve curve = { .gamma = babl_space_get_gamma (space) };
  const Babl *trc[3];
  double xy[8];

  babl_space_get (space, xy, xy + 1, xy + 2, xy + 3, xy + 4, xy + 5, xy + 6, xy + 7, trc, trc + 1,
                  trc + 2);
  if (!(flags & (BABL_MODEL_FLAG_NONLINEAR | BABL_MODEL_FLAG_PERCEPTUAL)))
    return (RefCurve){ .gamma = 1 };
  if ((flags & BABL_MODEL_FLAG_PERCEPTUAL) || trc[0] == babl_trc ("sRGB"))
    return (RefCurve){ 0 };
  if (trc[0] == babl_trc ("linear"))
    return (RefCurve){ .gamma = 1 };
  if (curve.gamma == 0)
    {
      curve.fish = babl_fish (babl_format_with_space (grey ? "Y' double" : "R'G'B' double", space),
                              babl_format_with_space (grey ? "Y double" : "RGB double", space));
      curve.clips = fish_apply (curve.fish, 0, 2) <= 1;
    }
  return curve;
}

gboolean
ref_curve_equal (const RefCurve *a, const RefCurve *b)
{
  return a->gamma == b->gamma && a->fish == b->fish;
}

double
ref_curve_to_linear (const RefCurve *curve, int channel, double value)
{
  if (!isfinite (value) || curve->gamma == 1)
    return value;
  if (curve->gamma > 0)
    return copysign (pow (fabs (value), curve->gamma), value);
  if (curve->clips)
    return copysign (fish_apply (curve->fish, channel, fabs (value)), value);
  if (curve->fish)
    return fish_apply (curve->fish, channel, value);
  return value > 0.04045 ? pow ((value + 0.055) / 1.055, 2.4) : value / 12.92;
}

/* False position, with a bisection at every third step so that a kink can't stall it. */
static double
curve_invert (const RefCurve *curve, int channel, double value)
{
  double x[2] = { 0, copysign (1, value) };
  double y[2] = { 0, ref_curve_to_linear (curve, channel, x[1]) };

  while (fabs (y[1]) < fabs (value))
    y[1] = ref_curve_to_linear (curve, channel, x[1] *= 2);

  /* babl computes in floats, so this is as near as it gets. */
  for (int step = 0; fabs (x[1] - x[0]) > 1e-7 * fabs (x[1]); step++)
    {
      double share = step % 3 == 2 ? 0.5 : (value - y[0]) / (y[1] - y[0]);
      double guess = x[0] + share * (x[1] - x[0]);
      double found = ref_curve_to_linear (curve, channel, guess);
      int side = fabs (found) > fabs (value);

      if (fabs (found - value) <= 1e-7 * fabs (value))
        return guess;
      x[side] = guess;
      y[side] = found;
    }
  return x[1];
}

double
ref_curve_from_linear (const RefCurve *curve, int channel, double value, gboolean upper)
{
  if (!isfinite (value) || curve->gamma == 1 || value == 0)
    return value;
  if (curve->gamma > 0)
    return copysign (pow (fabs (value), 1 / curve->gamma), value);
  if (curve->clips && fabs (value) > 1)
    return copysign (upper == (value > 0) ? INFINITY : 1, value);
  if (curve->fish)
    return curve_invert (curve, channel, value);
  return value > 0.0031308 ? 1.055 * pow (value, 1 / 2.4) - 0.055 : value * 12.92;
}
