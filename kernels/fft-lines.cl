/* The FFT's work on whole lines, whatever pixels they came from. A line is 1 << `bits` real parts
 * and then as many imaginary ones; the second dimension counts lines. */

#define RADIX_BITS OUTER_BITS

#include "fft-butterfly.h"

/* Lays out the weights, or with `subset` >= 0 a 1 for each nonzero weight of that subset. */
__kernel void
fft_spread (__global wide *line, __global const wide *weights, int2 size, int pitch, int subset)
{
  const int place = get_global_id (0);
  const int x = place % pitch;
  const int y = place / pitch;
  const int index = y * size.x + x;
  const wide weight = x < size.x && y < size.y ? weights[index] : 0;

  line[place] = subset < 0 ? weight : weight != 0 && index / SUBSET_SIZE == subset;
}

/* Makes a line's range from the lowest and the highest number in each of its `parts`. `sums` are
 * those of the kernel's positive and negative weights. One group takes a line. If there are
 * `limits` and its magnitudes are far apart, it lowers its own and says so in `flags[turn]`. */
__kernel void
fft_range (__global Range *ranges, __global const real2 *extremes, int parts, real2 sums,
           __global real *limits, __global int *flags, int turn)
{
  __local real2 shares[EXTREMES_GROUP];
  const int line = get_global_id (1);
  real2 all = NO_EXTREMES;

  for (int i = get_local_id (0); i < parts; i += get_local_size (0))
    all = extremes_join (all, extremes[line * parts + i]);
  shares[get_local_id (0)] = all;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (get_global_id (0) != 0)
    return;
  for (int i = 1; i < get_local_size (0); i++)
    all = extremes_join (all, shares[i]);
  all = all.x <= all.y ? all : (real2)0;

  const real largest = fmax (-all.x, all.y);
  const bool is_far_apart = largest / MOST_RATIO > fmax (fmax (all.x, -all.y), (real)1);
  int exponent = largest > 0 ? clamp (ilogb (largest), 2 - REAL_MAX_EXP, REAL_MAX_EXP - 2) : 0;

  exponent = abs (exponent) < SAFE_EXP ? 0 : exponent;

  const real scale = ldexp ((real)1, -exponent);

  if (limits && is_far_apart)
    {
      limits[line] = largest / LIMIT_STEP;
      atomic_or (flags + turn, FLAG_FAR_APART);
    }
  all *= scale;
  ranges[line] = (Range){
    .scale = all.x == all.y ? 0 : scale,
    .low = sums.x * all.x - sums.y * all.y,
    .high = sums.x * all.y - sums.y * all.x,
    .largest = largest * scale,
    .unscale = ldexp ((real)1, exponent),
  };
}

__kernel void
fft_scale (__global real *lines, __global const Range *ranges, int bits)
{
  const real scale = ranges[get_global_id (1)].scale;
  __global real *line = lines + (get_global_id (1) << (bits + 1));

  if (scale != 0 && scale != 1)
    for (int i = get_global_id (0); i < 2 << bits; i += get_global_size (0))
      line[i] *= scale;
}

/* The lines hold how many numbers under the taps of one subset are above the limit. Sets `marks`
 * where there are any, and for the first subset clears it elsewhere. */
__kernel void
fft_mark (__global uchar *marks, __global const real *lines, __global const Range *ranges, int bits,
          int subset)
{
  const size_t place = (get_global_id (1) << (bits + 1)) + get_global_id (0);
  const bool any = range_finish (ranges + get_global_id (1), lines[place], 0) > 0.5f;

  if (any || subset == 0)
    marks[place] = any;
}

#define OUTER_PARAMETERS                                                     \
  __global wide *lines, __global real *narrow, __global const Range *ranges, \
      __global const wide2 *roots, int bits, int depth, int levels

#define NUMBERS_READ(x, re)                   \
  UNROLL for (int i = 0; i < RADIX; i++) x[i] \
      = (wide2)((re)[i << stride_bits], ((re) + (1 << bits))[i << stride_bits])

#define NUMBERS_WRITE(x, re)                         \
  UNROLL for (int i = 0; i < RADIX; i++)             \
  {                                                  \
    (re)[i << stride_bits] = x[i].x;                 \
    ((re) + (1 << bits))[i << stride_bits] = x[i].y; \
  }

/* Splits or joins `levels` levels, from the one at `depth` below the top node. If there are
 * `narrow` lines, a split reads those, and a join writes them. */
INLINE void
outer_pass (OUTER_PARAMETERS, bool join)
{
  const uint item = get_global_id (0);
  const uint line = get_global_id (1);
  const int stride_bits = bits - depth - RADIX_BITS;

  if (ranges && ranges[line].scale == 0)
    return;

  const uint node = item >> stride_bits;
  const size_t start
      = ((size_t)line << (bits + 1)) + (node << (bits - depth)) + (item & ((1 << stride_bits) - 1));
  wide2 x[RADIX];
  wide2 firsts[RADIX_BITS];

  if (WIDENS && !join && narrow)
    NUMBERS_READ (x, narrow + start);
  else
    NUMBERS_READ (x, lines + start);
  UNROLL
  for (int level = 0; level < RADIX_BITS; level++)
    firsts[level] = root_read (roots, ((TOP_NODE << depth) + node) << level);
  if (join)
    levels_join (x, firsts, levels);
  else
    levels_split (x, firsts, levels);
  if (WIDENS && join && narrow)
    {
      NUMBERS_WRITE (x, narrow + start);
      return;
    }
  NUMBERS_WRITE (x, lines + start);
}

__kernel void
fft_split (OUTER_PARAMETERS)
{
  outer_pass (lines, narrow, ranges, roots, bits, depth, levels, false);
}

__kernel void
fft_join (OUTER_PARAMETERS)
{
  outer_pass (lines, narrow, ranges, roots, bits, depth, levels, true);
}
