/* Reductions, fused with the map that they total: `dst` has a size but no memory. Each group totals
 * GROUP_ROWS rows of GROUP_SIZE columns, and the host merges the groups' totals in order.
 *
 * The host defines GROUP_SIZE, a power of two, GROUP_ROWS and BINS. */
#include "arithmetic.h"

#define FOR_ROWS(y)                                                                                \
  for (int y = get_global_id (1) * GROUP_ROWS, end = min (y + GROUP_ROWS, GET_IMAGE_HEIGHT (dst)); \
       y < end; y++)
#define FOR_COLUMNS(x)                                                                    \
  for (int x = get_group_id (0) * GROUP_SIZE + get_local_id (0),                          \
           right = min ((int)(get_group_id (0) + 1) * GROUP_SIZE, GET_IMAGE_WIDTH (dst)); \
       x < right; x += get_local_size (0))
#define GROUP (get_global_id (1) * get_num_groups (0) + get_group_id (0))
#define VALUE(x, y) encode (&step, x, y, IDENTITY)

#if IMAGE_dst_CHANNELS == 4
#define SUM(a, b) ((a) + (b))

/* Leaves the group's total in room[0]. */
#define GROUP_COMBINE(room, own, COMBINE)                                           \
  room[get_local_id (0)] = own;                                                     \
  for (int half_size = get_local_size (0) / 2; half_size > 0; half_size /= 2)       \
    {                                                                               \
      barrier (CLK_LOCAL_MEM_FENCE);                                                \
      if (get_local_id (0) < half_size)                                             \
        room[get_local_id (0)]                                                      \
            = COMBINE (room[get_local_id (0)], room[get_local_id (0) + half_size]); \
    }

__kernel void
sum (STEP_PARAMETERS, __global float4 *totals)
{
  const Step step = STEP_FROM_PARAMETERS;
  __local float4 room[GROUP_SIZE];
  float4 own = 0;

  FOR_COLUMNS (x)
    {
#pragma unroll 4
      FOR_ROWS (y)
        own += VALUE (x, y);
    }
  GROUP_COMBINE (room, own, SUM);
  if (get_local_id (0) == 0)
    totals[GROUP] = room[0];
}

/* fmin passes over NaN. The greatest value is the least of the negated ones, negated. */
__kernel void
range (STEP_PARAMETERS, __global float8 *totals)
{
  const Step step = STEP_FROM_PARAMETERS;
  __local float8 room[GROUP_SIZE];
  float8 own = INFINITY;

  FOR_COLUMNS (x)
    FOR_ROWS (y)
      own = fmin (own, (float8)(VALUE (x, y), -VALUE (x, y)));
  GROUP_COMBINE (room, own, fmin);
  if (get_local_id (0) == 0)
    totals[GROUP] = (float8)(room[0].lo, -room[0].hi);
}
#else
/* Neighbours often share a bin, so an item counts a run of equal bins before it adds that. The
 * counts start as zeros. */
__kernel void
histogram (STEP_PARAMETERS, __global uint *counts)
{
  const Step step = STEP_FROM_PARAMETERS;
  __local uint bins[BINS];
  int last = 0;
  uint run = 0;

  for (int i = get_local_id (0); i < BINS; i += get_local_size (0))
    bins[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  FOR_COLUMNS (x)
    {
#pragma unroll 4
      FOR_ROWS (y)
        {
          float place = VALUE (x, y);
          int bin = place >= 0 && place < BINS ? (int)place : -1;

          if (bin >= 0 && bin != last && run > 0)
            atomic_add (&bins[last], run);
          run = bin < 0 ? run : bin == last ? run + 1 : 1;
          last = bin < 0 ? last : bin;
        }
    }
  atomic_add (&bins[last], run);
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id (0); i < BINS; i += get_local_size (0))
    if (bins[i] > 0)
      atomic_add (&counts[i], bins[i]);
}
#endif
