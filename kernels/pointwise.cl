/* Steps without a window. */
#include "arithmetic.h"

#if HAS_MAPS
/* An item loads all its rows before it stores any, so that the loads are in flight together. */
__kernel void
map (STEP_PARAMETERS)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1) * MAP_ROWS;
  dst_pixel pixels[MAP_ROWS];

  if (!dst_holds (&step, x, y))
    return;
  UNROLL
  for (int i = 0; i < MAP_ROWS; i++)
    pixels[i] = encode (&step, x, min (y + i, GET_IMAGE_HEIGHT (step.dst) - 1), IDENTITY);
  UNROLL
  for (int i = 0; i < MAP_ROWS; i++)
    if (dst_holds (&step, x, y + i))
      write_stored (&step, x, y + i, pixels[i]);
}
#else
/* It reads through the border, for a step that pads. */
__kernel void
convert (STEP_PARAMETERS)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1);

  if (!dst_holds (&step, x, y))
    return;

  src_pixel pixel = read_stored (&step, x + step.offset.x, y + step.offset.y);

  write_stored (&step, x, y, pixel_encode (&step, pixel, decode (&step, pixel)));
}
#endif
