/* Direct correlation with a thin shape, such as a slanted line, as a list of vertical runs of
 * weights. The input is decoded once, with its border, so the sums need nothing but reads, and
 * those come from the cache. */
#include "arithmetic.h"

#include "slide.h"

/* Fills `values`, which has the size `size.xy` and the pitch `size.z`, from `corner` in `src`. */
__kernel void
runs_decode (STEP_PARAMETERS, __global carried *restrict values, int4 size, int2 corner)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1) * 8;
  src_pixel pixels[8];

  if (x >= size.x || y >= size.y)
    return;
  read_eight (&step, src_column (&step, corner.x + x), corner.y + y, pixels);
  UNROLL
  for (int i = 0; i < 8; i++)
    values[(uint)(y + i) * size.z + x] = decode (&step, pixels[i]);
}

/* An item makes eight results in a column, and slides down each run. A run is its place in `values`
 * and its length, and its weights are a real8. */
__kernel void
runs_sum (STEP_PARAMETERS, __global const carried *restrict values, int4 size,
          __global const int2 *restrict runs, __global const real8 *restrict weights, int count)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1) * 8;
  Slide slide;

  if (!dst_holds (&step, x, y))
    return;
  values += (uint)y * size.z + x;
  eight_clear (slide.sums);
  ROLLED
  for (int r = 0; r < count; r++)
    {
      int2 run = runs[r];
      const real weight[] = { EIGHT (weights[r]) };
      __global const carried *column = values + (uint)run.x;

      UNROLL
      for (int i = 0; i < 7; i++, column += (uint)size.z)
        slide.ring[i] = *column;
      UNROLL
      for (int turn = 0; turn < 8; turn++, column += (uint)size.z)
        {
          slide.ring[(turn + 7) % 8] = *column;
          UNROLL
          for (int i = 0; i < 8; i++)
            slide.sums[i] = weigh (slide.sums[i], slide.ring[(turn + i) % 8], weight[turn]);
          if (turn + 1 == run.y)
            break;
        }
    }
  write_down (&step, x, y, slide.sums);
}
