/* Tone curves. */
#pragma once

#include <gegl.h>

/* With neither a gamma nor a fish, sRGB's. */
typedef struct
{
  double gamma;     /* A pure power; 1 is linear light. */
  const Babl *fish; /* Any other curve of a profile: to linear light, in doubles. */
  gboolean clips;   /* babl's curve ends at 0 and 1. */
} RefCurve;

RefCurve ref_curve_of_format (const Babl *format);
gboolean ref_curve_equal (const RefCurve *a, const RefCurve *b);
double ref_curve_to_linear (const RefCurve *curve, int channel, double value);

/* The contract doesn't say how a curve that clips continues, so above 1 there is only a bound: the
 * lower, or with `upper` the upper. */
double ref_curve_from_linear (const RefCurve *curve, int channel, double value, gboolean upper);
