/* Tone curves: the device's twin of core/pixel/curve.c. `parameter` is a gamma, or a table's toe.
 */
#include "step.h"

#define CURVE_KNOTS (CURVE_UNIT + CURVE_OCTAVE * CURVE_OCTAVES + 1)

/* A constant with as many digits as `real` holds. */
#if USE_DOUBLE
#define EXACT(number) number
#else
#define EXACT(number) number##f
#endif

/* The short way loses digits in proportion to the logarithm, which integers never notice. */
INLINE real
power (real base, real exponent)
{
#if IMAGE_from_FORMAT <= FORMAT_U32 && IMAGE_dst_FORMAT <= FORMAT_U16
  return exp2 (exponent * log2 (base));
#else
  return pow (base, exponent);
#endif
}

INLINE real
knots_evaluate (__global const float *knots, real stored)
{
  int octave = stored > 1 ? min (ilogb (stored), CURVE_OCTAVES - 1) : 0;
  real steps = stored > 1 ? (ldexp (stored, -octave) - 1) * CURVE_OCTAVE : stored * CURVE_UNIT;
  int first = stored > 1 ? CURVE_UNIT + octave * CURVE_OCTAVE : 0;
  int whole = (int)fmin (steps, (real)(CURVE_KNOTS - 2 - first));
  real low = knots[first + whole];

  return low + (steps - whole) * (knots[first + whole + 1] - low);
}

INLINE real
knots_invert (__global const float *knots, real linear)
{
  int low = 0;

  for (int stride = 1 << 16; stride > 0; stride /= 2)
    if (low + stride < CURVE_KNOTS - 1 && knots[low + stride] <= linear)
      low += stride;

  real part = (linear - knots[low]) / ((real)knots[low + 1] - knots[low]);
  int above = low - CURVE_UNIT;

  if (above < 0)
    return (low + part) / CURVE_UNIT;
  return ldexp (1 + (above % CURVE_OCTAVE + part) / CURVE_OCTAVE, above / CURVE_OCTAVE);
}

INLINE real
curve_to_linear (int curve, real parameter, __global const float *knots, real stored)
{
  if (curve == CURVE_SRGB)
    return stored > EXACT (0.04045) ? power ((stored + EXACT (0.055)) / EXACT (1.055), EXACT (2.4))
                                    : stored / EXACT (12.92);
  if (curve == CURVE_GAMMA)
    return copysign (power (fabs (stored), parameter), stored);
  if (curve == CURVE_LINEAR || !isfinite (stored))
    return stored;
  if (stored < 0 && parameter > 0)
    return knots[0] + parameter * stored;

  real linear = knots_evaluate (knots, fabs (stored));

  return stored < 0 ? 2 * knots[0] - linear : linear;
}

INLINE real
curve_from_linear (int curve, real parameter, __global const float *knots, real linear)
{
  if (curve == CURVE_SRGB && IMAGE_from_FORMAT == FORMAT_FLOAT && !USE_DOUBLE)
    linear = linear < CURVE_LEAST_FLOAT && isfinite (linear) ? CURVE_LEAST_FLOAT : linear;
  if (curve == CURVE_SRGB)
    return linear > EXACT (0.003130804954)
               ? EXACT (1.055) * power (linear, 1 / EXACT (2.4)) - EXACT (0.055)
               : linear * EXACT (12.92);
  if (curve == CURVE_GAMMA)
    return copysign (power (fabs (linear), 1 / parameter), linear);
  if (curve == CURVE_LINEAR || !isfinite (linear))
    return linear;

  bool below = linear < knots[0];

  if (below && parameter > 0)
    return (linear - knots[0]) / parameter;
  return (below ? -1 : 1) * knots_invert (knots, below ? 2 * knots[0] - linear : linear);
}

/* These two are called from many unrolled places, and would swell them. */
static __attribute__ ((noinline)) real
curve_to_working (real parameter, __global const float *knots, real stored)
{
  return curve_from_linear (WORKING_CURVE, 0, knots,
                            curve_to_linear (STORED_CURVE, parameter, knots, stored));
}

static __attribute__ ((noinline)) real
curve_to_stored (real parameter, __global const float *knots, real working)
{
  return curve_from_linear (STORED_CURVE, parameter, knots,
                            curve_to_linear (WORKING_CURVE, 0, knots, working));
}
