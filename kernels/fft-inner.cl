/* The bottom levels of the FFT, the product, and the way back up. A group takes one node, of RADIX
 * numbers for each item, in three stages; its size is a power of two from RADIX to INNER_GROUP. */

#define RADIX_BITS 4

#include "fft-butterfly.h"

/* Where an item keeps number `i`, in a stage whose numbers lie `stride` apart. */
INLINE int
place_find (int stride, int i)
{
  const int item = get_local_id (0);

  return (item & -stride) * RADIX + (item & (stride - 1)) + i * stride;
}

/* The same in local memory, where a gap after every RADIX numbers avoids bank conflicts. */
INLINE int
slot_find (int stride, int i)
{
  const int first = place_find (stride, 0);

  return first + first / RADIX + i * (stride + stride / RADIX);
}

/* Moves from one stage to another, a part at a time, to need half the memory. An item writes only
 * the slots that it has read last, so there is no barrier at the start. */
INLINE void
stage_change (real2 *x, __local real *slots, int from, int to)
{
  UNROLL
  for (int i = 0; i < RADIX; i++)
    slots[slot_find (from, i)] = x[i].x;
  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int i = 0; i < RADIX; i++)
    x[i].x = slots[slot_find (to, i)];
  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int i = 0; i < RADIX; i++)
    slots[slot_find (from, i)] = x[i].y;
  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int i = 0; i < RADIX; i++)
    x[i].y = slots[slot_find (to, i)];
}

/* Correlates the nodes at `depth` with `spectrum`. Without `ranges`, the one line is a kernel
 * instead, and `spectrum` is made from it. */
__kernel void
fft_multiply (__global real *lines, __global const Range *ranges, __global const real2 *roots,
              __global real2 *spectrum, int bits, int depth)
{
  __local real slots[INNER_GROUP * (RADIX + 1)];
  const int item = get_local_id (0);
  const int items = get_local_size (0);
  const uint line = get_global_id (1);

  if (ranges && ranges[line].scale == 0)
    return;

  const uint node = get_global_id (0) >> (bits - depth - RADIX_BITS);
  const int first_levels = bits - depth - 2 * RADIX_BITS;
  const uint top = (TOP_NODE << depth) + node;
  const uint middle = (top << first_levels) + item / RADIX;
  const uint bottom = (top << (first_levels + RADIX_BITS)) + item;
  const uint start = node * items * RADIX + item;
  __global real *re = lines + ((size_t)line << (bits + 1)) + start;
  __global real *im = re + (1 << bits);
  real2 x[RADIX];

  UNROLL
  for (int i = 0; i < RADIX; i++)
    x[i] = (real2)(re[i * items], im[i * items]);
  levels_split (x, roots, top, first_levels);
  stage_change (x, slots, items, RADIX);
  levels_split (x, roots, middle, RADIX_BITS);
  stage_change (x, slots, RADIX, 1);
  levels_split (x, roots, bottom, RADIX_BITS);

  if (!ranges)
    {
      UNROLL
      for (int i = 0; i < RADIX; i++)
        spectrum[start + i * items] = complex_conjugate (x[i]) / (1 << bits);
    }
  UNROLL
  for (int i = 0; i < RADIX; i++)
    x[i] = complex_multiply (x[i], spectrum[start + i * items]);

  levels_join (x, roots, bottom, RADIX_BITS);
  stage_change (x, slots, 1, RADIX);
  levels_join (x, roots, middle, RADIX_BITS);
  stage_change (x, slots, RADIX, items);
  levels_join (x, roots, top, first_levels);
  UNROLL
  for (int i = 0; i < RADIX; i++)
    {
      re[i * items] = x[i].x;
      im[i * items] = x[i].y;
    }
}
