/* The bottom INNER_BITS levels of the FFT, the product, and the way back up. A group takes one
 * node, of RADIX numbers for each item, in three stages. */

#define RADIX_BITS 4
#define FIRST_LEVELS (INNER_BITS - 2 * RADIX_BITS)
#define ITEMS (1 << (INNER_BITS - RADIX_BITS))

#include "fft-butterfly.h"

/* Where an item's number `i` lies in local memory, in a stage whose numbers are `stride` apart. A
 * gap after every RADIX numbers avoids bank conflicts. */
INLINE int
slot_find (int stride, int i)
{
  const uint item = get_local_id (0);
  const uint first = item / stride * stride * RADIX + item % stride;

  return first + first / RADIX + i * (stride + stride / RADIX);
}

/* Moves from one stage to another, a part at a time, to need half the memory. An item writes only
 * the slots that it has read last, so there is no barrier at the start. */
INLINE void
stage_change (wide2 *x, __local wide *slots, int from, int to)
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

/* Splits or joins the `levels` levels of a stage. `tops` has the root of the group's first node on
 * each, and this item's node lies `offset` after that on the first. */
INLINE void
stage_run (wide2 *x, __global const wide2 *roots, __local const wide2 *tops, int offset, int levels,
           bool join)
{
  wide2 firsts[RADIX_BITS];

  UNROLL
  for (int level = 0; level < levels; level++)
    firsts[level] = complex_multiply (tops[level], roots[offset << level]);
  if (join)
    levels_join (x, firsts, levels);
  else
    levels_split (x, firsts, levels);
}

/* Correlates lines with `spectrum`. Without `ranges`, the one line is a kernel
 * instead, and `spectrum` is made from it. */
__kernel __attribute__ ((reqd_work_group_size (ITEMS, 1, 1))) void
fft_multiply (__global wide *lines, __global const Range *ranges, __global const wide2 *roots,
              __global wide2 *spectrum, int bits)
{
  __local wide slots[ITEMS * (RADIX + 1)];
  __local wide2 tops[INNER_BITS];
  const uint item = get_local_id (0);
  const uint line = get_global_id (1);

  if (ranges && ranges[line].scale == 0)
    return;

  const uint node = get_global_id (0) / ITEMS;

  const uint start = node * ITEMS * RADIX + item;
  __global wide *re = lines + ((size_t)line << (bits + 1)) + start;
  __global wide *im = re + (1 << bits);
  __global wide2 *leaves = spectrum + start;
  wide2 x[RADIX];

  UNROLL
  for (int i = 0; i < RADIX; i++)
    x[i] = (wide2)(re[i * ITEMS], im[i * ITEMS]);
  if (item < INNER_BITS)
    tops[item] = root_read (roots, ((TOP_NODE << (bits - INNER_BITS)) + node) << item);
  barrier (CLK_LOCAL_MEM_FENCE);

  stage_run (x, roots, tops, 0, FIRST_LEVELS, false);
  stage_change (x, slots, ITEMS, RADIX);
  stage_run (x, roots, tops + FIRST_LEVELS, item / RADIX, RADIX_BITS, false);
  stage_change (x, slots, RADIX, 1);
  stage_run (x, roots, tops + FIRST_LEVELS + RADIX_BITS, item, RADIX_BITS, false);

  if (!ranges)
    {
      UNROLL
      for (int i = 0; i < RADIX; i++)
        leaves[i * ITEMS] = complex_conjugate (x[i]) * ((wide)1 / (1 << bits));
    }
  UNROLL
  for (int i = 0; i < RADIX; i++)
    x[i] = complex_multiply (x[i], leaves[i * ITEMS]);

  stage_run (x, roots, tops + FIRST_LEVELS + RADIX_BITS, item, RADIX_BITS, true);
  stage_change (x, slots, 1, RADIX);
  stage_run (x, roots, tops + FIRST_LEVELS, item / RADIX, RADIX_BITS, true);
  stage_change (x, slots, RADIX, ITEMS);
  stage_run (x, roots, tops, 0, FIRST_LEVELS, true);
  UNROLL
  for (int i = 0; i < RADIX; i++)
    {
      re[i * ITEMS] = x[i].x;
      im[i * ITEMS] = x[i].y;
    }
}
