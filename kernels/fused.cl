/* Both passes of a small separable filter in one launch. A group slides down its columns from `src`
 * into local memory, and then along its rows into `dst`.
 *
 * `window` is the reach to the left and up, the width and the height. */
#include "lines.h"
#include "sizes.h"

/* One more, so that the items of a column of the tile use different banks. */
#define FUSED_PITCH (FUSED_WIDTH + 1)

__kernel __attribute__ ((reqd_work_group_size (FUSED_WIDTH, FUSED_HEIGHT / 8, 1))) void
fused (STEP_PARAMETERS, __global const real8 *restrict down, __constant real8 *across, int4 window)
{
  __local carried tile[FUSED_HEIGHT * FUSED_PITCH];
  const Lines lines = { STEP_FROM_PARAMETERS };
  const Step *step = &lines.step;
  int column = get_local_id (0);
  int item_row = get_local_id (1);
  int width = FUSED_WIDTH - (window.z + 6) / 8 * 8;
  int left = (int)get_global_id (0) / FUSED_WIDTH * width;
  int top = ((int)get_global_id (1) - item_row) * 8;
  Slide slide;

  lines_slide (&lines, &slide, src_column (step, left + step->offset.x - window.x + column),
               top + item_row * 8 + step->offset.y - window.y, down, window.w);
  UNROLL
  for (int i = 0; i < 8; i++)
    tile[(item_row * 8 + i) * FUSED_PITCH + column] = carry (slide.sums[i]);
  barrier (CLK_LOCAL_MEM_FENCE);

  int item = item_row * FUSED_WIDTH + column;
  int x = item / FUSED_HEIGHT * 8;
  int y = item % FUSED_HEIGHT;

  eight_clear (slide.sums);
  if (x < width)
    slide_local (&slide, tile + y * FUSED_PITCH + x, 1, across, window.z,
                 GGPU_FUSED_SIDE (HAS_MAPS));
  write_across (step, left + x, top + y, left + width, slide.sums, tile);
}
