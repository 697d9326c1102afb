/* Reductions of a rectangle of plain floats. Each group totals some rows, and the host merges the
 * groups' totals in order.
 *
 * `area` is the rectangle's top left in the image, its width and its height. The host defines
 * GROUP_SIZE, a power of two, and BINS. */
#define REDUCE_PARAMETERS __global const uchar *restrict image, uint pitch, int4 area, int rows

#define FOR_ROWS(y) \
  for (int y = get_global_id (1) * rows, end = min (y + rows, area.w); y < end; y++)
#define FOR_COLUMNS(x) for (int x = get_local_id (0); x < area.z; x += get_local_size (0))
#define ROW(type, y) ((__global const type *)(image + (uint)(area.y + (y)) * pitch) + area.x)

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
sum (REDUCE_PARAMETERS, __global float4 *totals)
{
  __local float4 room[GROUP_SIZE];
  float4 own = 0;

  FOR_ROWS (y)
    {
      float4 row = 0;

      FOR_COLUMNS (x)
        row += ROW (float4, y)[x];
      own += row;
    }
  GROUP_COMBINE (room, own, SUM);
  if (get_local_id (0) == 0)
    totals[get_global_id (1)] = room[0];
}

/* fmin passes over NaN. The greatest value is the least of the negated ones, negated. */
__kernel void
range (REDUCE_PARAMETERS, __global float8 *totals)
{
  __local float8 room[GROUP_SIZE];
  float8 own = INFINITY;

  FOR_ROWS (y)
    FOR_COLUMNS (x)
      own = fmin (own, (float8)(ROW (float4, y)[x], -ROW (float4, y)[x]));
  GROUP_COMBINE (room, own, fmin);
  if (get_local_id (0) == 0)
    totals[get_global_id (1)] = (float8)(room[0].lo, -room[0].hi);
}

/* Neighbours often share a bin, so an item counts a run of equal bins before it adds that. The
 * counts start as zeros. */
__kernel void
histogram (REDUCE_PARAMETERS, __global uint *counts)
{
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
          float value = ROW (float, y)[x];

          if (!(value >= 0 && value < BINS))
            continue;
          if ((int)value != last && run > 0)
            atomic_add (&bins[last], run);
          run = (int)value == last ? run + 1 : 1;
          last = (int)value;
        }
    }
  atomic_add (&bins[last], run);
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id (0); i < BINS; i += get_local_size (0))
    if (bins[i] > 0)
      atomic_add (&counts[i], bins[i]);
}
