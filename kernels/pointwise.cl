/* Steps without a window. */
#include "arithmetic.h"

__kernel void
convert (STEP_PARAMETERS)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1);

  if (dst_holds (&step, x, y))
    write_stored (&step, x, y, encode (&step, x, y, decode (&step, read_centre (&step, x, y))));
}

/* `offsets` holds the places of the top left of `dst` in the two images. */
__kernel void
subtract (STEP_PARAMETERS, const int4 minuend_shape, __global const uchar *minuend,
          const int4 subtrahend_shape, __global const uchar *subtrahend, int4 offsets)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1);

  if (!dst_holds (&step, x, y))
    return;

  value difference = decode (&step, READ_INSIDE (minuend, x + offsets.x, y + offsets.y))
                     - decode (&step, READ_INSIDE (subtrahend, x + offsets.z, y + offsets.w));
  value white = (value)(real)(IS_INK * VALUE_UNIT);

#if HAS_ALPHA
  ALPHA (white) = 0;
#endif
  write_stored (&step, x, y, encode (&step, x, y, white + difference));
}
