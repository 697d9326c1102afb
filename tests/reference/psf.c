#include "reference/psf.h"

#include <complex.h>
#include <math.h>

typedef struct
{
  double size;
  int corners;
  double angle;
} Shape;

static double
ramp (double value)
{
  return value < 1e-9 ? 0 : fmin (value, 1);
}

/* Offsets are complex numbers, in a frame that has turned with the shape. */
static double
line_weight (const Shape *shape, double complex offset)
{
  return ramp (shape->size / 2 + 0.5 - fabs (creal (offset))) * ramp (1 - fabs (cimag (offset)));
}

/* The nearest side of a polygon is the one whose sector holds the offset. */
static double
aperture_weight (const Shape *shape, double complex offset)
{
  if (shape->corners < 3)
    return ramp (shape->size + 0.5 - cabs (offset));

  double half = G_PI / shape->corners;
  double from_normal = fmod (carg (offset) + 2 * G_PI, 2 * half) - half;

  return ramp (shape->size * cos (half) + 0.5 - cabs (offset) * cos (from_normal));
}

static RefTaps *
taps_sample (double (*weigh) (const Shape *, double complex), const Shape *shape, int reach)
{
  RefTaps *taps = g_array_new (FALSE, FALSE, sizeof (RefTap));
  double complex turn = cexp (-I * shape->angle * G_PI / 180);

  for (int dy = -reach; dy <= reach; dy++)
    for (int dx = -reach; dx <= reach; dx++)
      {
        RefTap tap = { dx, dy, weigh (shape, (dx + I * dy) * turn) };

        if (tap.weight > 0)
          g_array_append_val (taps, tap);
      }

  double sum = ref_taps_sum (taps);

  for (guint i = 0; i < taps->len; i++)
    g_array_index (taps, RefTap, i).weight /= sum;
  return taps;
}

RefTaps *
ref_taps_line (double length, double angle)
{
  return taps_sample (line_weight, &(Shape){ length, 0, angle }, (int)(length / 2) + 3);
}

RefTaps *
ref_taps_aperture (double radius, int corners, double angle)
{
  return taps_sample (aperture_weight, &(Shape){ radius, corners, angle }, (int)radius + 3);
}

RefTaps *
ref_taps_blur (RefSettings settings)
{
  double angle = ref_number (settings, "angle", 0);
  RefTaps *taps = ref_is_operation (settings, "gpu-motionblur")
                      ? ref_taps_line (ref_number (settings, "length", 10), angle)
                      : ref_taps_aperture (ref_number (settings, "radius", 10),
                                           (int)ref_number (settings, "blades", 0), angle);

  ref_taps_reflect (taps);
  return taps;
}
