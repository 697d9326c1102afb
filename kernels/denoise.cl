/* The two ends of the denoise primitive, from pixels to planes and back: see core/plan/denoise.h.
 * The planes lie one after another, and `size` is the width and height of one. */
#include "arithmetic.h"
#include "denoise-item.h"

/* `corner` is where the planes begin in `src`. */
__kernel void
split (STEP_PARAMETERS, __global float *restrict planes, const int2 size, const int2 corner)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1);
  float values[CHANNELS];

  if (x >= size.x || y >= size.y)
    return;

  value v = decode (&step, read_stored (&step, corner.x + x, corner.y + y));

  EACH (CHANNELS, LANE_PUT, v, values);
  UNROLL
  for (int c = 0; c < CHANNELS; c++)
    planes[(c * size.y + y) * size.x + x] = values[c];
}

/* `corner` is where `dst` begins in the planes. */
__kernel void
finish (STEP_PARAMETERS, __global const float *restrict planes, const int2 size, const int2 corner)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1);
  float values[CHANNELS];
  value v = 0;

  if (!dst_holds (&step, x, y))
    return;
  smooth (planes + (corner.y + y) * size.x + corner.x + x, size.x, size.x * size.y, CHANNELS,
          values);
  EACH (CHANNELS, LANE_GET, v, values);
  write_stored (&step, x, y, encode (&step, x, y, v));
}
