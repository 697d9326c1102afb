/* Between pixels and the FFT's lines. A block has a line for each of LINES channels, from
 * FIRST_CHANNEL on. The second dimension counts the blocks that are on the device together. */
#include "arithmetic.h"
#include "fft.h"

/* `layout` is a block's width and height of output, the pitch of its lines, and their bits. `grid`
 * is the blocks in a row of `dst`, and the number of the first one on the device. */
#define BLOCK_PARAMETERS const int4 layout, const int2 grid

/* The place in `dst` of this item's block. */
INLINE int2
block_corner (BLOCK_PARAMETERS)
{
  const int block = grid.y + get_global_id (1);

  return (int2)(block % grid.x, block / grid.x) * layout.xy;
}

/* The place of a line of this item's block. */
INLINE size_t
line_start (int4 layout, int line)
{
  return (get_global_id (1) * LINES + line) << (layout.w + 1);
}

/* Stores the group's extremes of each line. */
INLINE void
extremes_store (__global real2 *extremes, __local real2 *shares, const real2 *own)
{
  const int item = get_local_id (0);
  const int items = get_local_size (0);

  UNROLL
  for (int line = 0; line < LINES; line++)
    shares[item * LINES + line] = own[line];
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int line = item; line < LINES; line += items)
    {
      real2 all = NO_EXTREMES;

      for (int i = 0; i < items; i++)
        all = extremes_join (all, shares[i * LINES + line]);
      extremes[((get_global_id (1) * LINES + line) * get_global_size (0) + get_global_id (0))
               / items]
          = all;
    }
}

/* Fills the lines, with 0 for what is above a line's limit; or with `counting`, 1 for that and 0
 * for the rest. Sets `flags[turn]` if there is any such. Without `limits`, that is what isn't
 * finite. A group takes `span` places of each line.
 * `halo` is the left, the top, and the sums of both sides and of top and bottom. */
__kernel void
fft_pack (STEP_PARAMETERS, BLOCK_PARAMETERS, __global real *restrict lines,
          __global real2 *restrict extremes, __global const real *restrict limits,
          __global int *restrict flags, int turn, const int4 halo, int span, int counting)
{
  __local real2 shares[EXTREMES_GROUP * LINES];
  const Step step = STEP_FROM_PARAMETERS;
  const int2 corner = block_corner (layout, grid);
  const int2 size = min (layout.xy, dst_shape.xy - corner) + halo.zw;
  const int2 origin = corner + step.offset - halo.xy;
  const int first = get_global_id (0) / get_local_size (0) * span;
  real2 own[LINES];
  real limit[LINES];
  bool has_all = true;

  UNROLL
  for (int line = 0; line < LINES; line++)
    {
      own[line] = NO_EXTREMES;
      limit[line] = limits ? limits[get_global_id (1) * LINES + line] : REAL_MAX;
    }

  ROLLED
  for (uint place = first + get_local_id (0); place < first + span; place += get_local_size (0))
    {
      const int y = place / (uint)layout.z;
      const int x = place - y * layout.z;
      const bool is_used = x < size.x && y < size.y;
      value v = 0;
      real channels[CHANNELS];

      if (is_used)
        v = decode (&step, read_stored (&step, origin.x + x, origin.y + y));
      EACH (CHANNELS, LANE_PUT, v, channels);

      UNROLL
      for (int line = 0; line < LINES; line++)
        {
          real number = channels[FIRST_CHANNEL + line];
          const bool is_within = FROM_INTEGER || fabs (number) <= limit[line];

#if !FROM_INTEGER
          has_all &= is_within;
          number = counting ? !is_within : is_within ? number : 0;
#endif
          lines[line_start (layout, line) + place] = number;
          if (is_used && (is_within || counting))
            own[line] = extremes_join (own[line], (real2)number);
        }
    }
  if (!has_all)
    atomic_or (flags + turn, FLAG_LEFT_OUT);
  extremes_store (extremes, shares, own);
}

/* Writes the results. Where `marks` is set, they are instead the `earlier` ones, or without those
 * NaN. They also go to `later`. Each of the three may be null. The first dimension counts a block's
 * pixels. */
__kernel void
fft_unpack (STEP_PARAMETERS, BLOCK_PARAMETERS, __global const real *restrict lines,
            __global const Range *restrict ranges, __global const uchar *restrict marks,
            __global const real *earlier, __global real *later, real alpha_noise)
{
  const Step step = STEP_FROM_PARAMETERS;
  const int y = (uint)get_global_id (0) / (uint)layout.x;
  const int x = get_global_id (0) - y * layout.x;
  const int2 at = block_corner (layout, grid) + (int2)(x, y);
  real channels[CHANNELS] = { 0 };
  value v = 0;

  if (y >= layout.y || !dst_holds (&step, at.x, at.y))
    return;

  UNROLL
  for (int line = 0; line < LINES; line++)
    {
      const size_t place = line_start (layout, line) + y * layout.z + x;
      const real noise = line == LINES - 1 ? alpha_noise : 0;
      real result = range_finish (ranges + get_global_id (1) * LINES + line, lines[place], noise);

      if (!FROM_INTEGER && marks && marks[place])
        result = earlier ? earlier[place] : NAN;
      if (!FROM_INTEGER && later)
        later[place] = result;
      channels[FIRST_CHANNEL + line] = result;
    }
  EACH (CHANNELS, LANE_GET, v, channels);
  write_stored (&step, at.x, at.y, encode (&step, at.x, at.y, v));
}
