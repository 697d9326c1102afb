/* Between pixels and the FFT's lines. A block has a line for each of LINES channels, from
 * FIRST_CHANNEL on. The second dimension counts the blocks that are on the device together. */
#include "arithmetic.h"
#include "fft.h"

/* An item loads AT_ONCE pixels before it stores any, so that the loads are in flight together. */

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
 * finite. A group takes `span` places of each line, and its size is a power of two.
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
  const int items = get_local_size (0);
  const int first = (int)get_global_id (0) / items * span + get_local_id (0);
  const int end = first - get_local_id (0) + span;
  const int2 stride = (int2)(items % layout.z, items / layout.z);
  int2 at = (int2)(first % layout.z, first / layout.z);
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
  for (int place = first; place < end; place += AT_ONCE * items)
    {
      int2 mapped[AT_ONCE];
      bool is_used[AT_ONCE];
      src_pixel pixels[AT_ONCE];

      UNROLL
      for (int i = 0; i < AT_ONCE; i++)
        {
          is_used[i] = at.x < size.x && at.y < size.y;
          mapped[i] = (int2)(src_column (&step, origin.x + min (at.x, size.x - 1)),
                             src_row (&step, origin.y + min (at.y, size.y - 1)));
          at += stride;
          at += at.x >= layout.z ? (int2)(-layout.z, 1) : (int2)0;
        }
      UNROLL
      for (int i = 0; i < AT_ONCE; i++)
        pixels[i] = read_mapped (&step, mapped[i].x, mapped[i].y);
      UNROLL
      for (int i = 0; i < AT_ONCE; i++)
        {
          const value v = is_used[i] ? decode (&step, pixels[i]) : IDENTITY;
          real channels[CHANNELS];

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
              lines[line_start (layout, line) + place + i * items] = number;
              if (is_used[i] && (is_within || counting))
                own[line] = extremes_join (own[line], (real2)number);
            }
        }
    }
  if (!has_all)
    atomic_or (flags + turn, FLAG_LEFT_OUT);
  extremes_store (extremes, shares, own);
}

/* Writes the results. Where `marks` is set, they are instead the `earlier` ones, or without those
 * NaN. They also go to `later`. Each of the three may be null. The first dimension counts a block's
 * pixels, in columns of AT_ONCE. */
__kernel void
fft_unpack (STEP_PARAMETERS, BLOCK_PARAMETERS, __global const real *restrict lines,
            __global const Range *restrict ranges, __global const uchar *restrict marks,
            __global const real *earlier, __global real *later, real alpha_noise)
{
  const Step step = STEP_FROM_PARAMETERS;
  const int2 corner = block_corner (layout, grid);
  const int2 size = min (layout.xy, dst_shape.xy - corner);
  const int x = (uint)get_global_id (0) % (uint)layout.x;
  const int top = (uint)get_global_id (0) / (uint)layout.x * AT_ONCE;
  real results[AT_ONCE][LINES];
  dst_pixel pixels[AT_ONCE];

  if (x >= size.x || top >= size.y)
    return;

#define FOR_NUMBERS(i, line) \
  UNROLL for (int i = 0; i < AT_ONCE; i++) UNROLL for (int line = 0; line < LINES; line++)
#define ROW(i) min (top + (i), size.y - 1)
#define PLACE(i, line) (line_start (layout, line) + ROW (i) * layout.z + x)

  FOR_NUMBERS (i, line)
    results[i][line] = range_finish (ranges + get_global_id (1) * LINES + line,
                                     lines[PLACE (i, line)], line == LINES - 1 ? alpha_noise : 0);
  if (!FROM_INTEGER && (marks || later))
    FOR_NUMBERS (i, line)
      {
        if (marks && marks[PLACE (i, line)])
          results[i][line] = earlier ? earlier[PLACE (i, line)] : NAN;
        if (later)
          later[PLACE (i, line)] = results[i][line];
      }
  UNROLL
  for (int i = 0; i < AT_ONCE; i++)
    {
      real channels[CHANNELS] = { 0 };
      value v = 0;

      UNROLL
      for (int line = 0; line < LINES; line++)
        channels[FIRST_CHANNEL + line] = results[i][line];
      EACH (CHANNELS, LANE_GET, v, channels);
      pixels[i] = encode (&step, corner.x + x, corner.y + ROW (i), v);
    }
  UNROLL
  for (int i = 0; i < AT_ONCE; i++)
    if (top + i < size.y)
      write_stored (&step, corner.x + x, corner.y + top + i, pixels[i]);
}
