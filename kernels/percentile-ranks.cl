/* Any percentile of any window, through the ranks within a tile.
 *
 * An item walks down a column of a sorted tile. It remembers the group that held its last result,
 * and how many of its window's keys lie in lower groups. A move changes that count only at the
 * window's edge, and the new result is a few groups away.
 *
 * The host defines WALKS_ANY_SHAPE for a window that isn't regular (core/plan/percentile-window.h).
 */
#include "percentile-sort.h"

#define MOST_WINDOW_SIDE (2 * GGPU_PERCENTILE_MAX_RADIUS + 1)
#define UNROLL_EIGHT _Pragma ("unroll 8")

typedef struct
{
  Tiling tiling;
  __global const KEY *keys;
  __global const uint4 *positions;
  __global const ushort *centre; /* Among the groups. */
  uint corner;                   /* The position of the window's top left. */
#ifdef WALKS_ANY_SHAPE
  __global const uchar *cells;
  __global const short *runs; /* Three numbers each. */
#else
  __local const int *half_widths; /* By row of the window; then -1. */
  __local const int *reaches;     /* By column: half its height, times the pitch. */
#endif

  int pivot;
  int below;
  int skipped;
  int nans;
} Walk;

/* Adds the key at an offset to the counts, or with a `sign` of -1 takes it out. */
INLINE void
walk_count (Walk *walk, int offset, const int sign, const bool has_skips)
{
  int group = walk->centre[offset];

  walk->below += group < walk->pivot ? sign : 0;
  walk->skipped += has_skips && group >= GROUP_NAN ? sign : 0;
  walk->nans += has_skips && !FROM_INTEGER && group == GROUP_NAN ? sign : 0;
}

#ifdef WALKS_ANY_SHAPE

INLINE void
walk_count_window (Walk *walk)
{
  for (int i = 0; i < walk->tiling.n_runs; i++)
    {
      short3 run = vload3 (i, walk->runs);

      for (int dy = run.s1; dy < run.s2; dy++)
        walk_count (walk, dy * walk->tiling.pitch + run.s0, 1, HAS_KEY_SKIPPED);
    }
}

/* Takes out the keys that a move down leaves, and adds those that it meets. */
INLINE void
walk_count_edges (Walk *walk, const bool has_skips)
{
  UNROLL_EIGHT
  for (int i = 0; i < walk->tiling.n_runs; i++)
    {
      short3 run = vload3 (i, walk->runs);

      walk_count (walk, run.s1 * walk->tiling.pitch + run.s0, -1, has_skips);
      walk_count (walk, run.s2 * walk->tiling.pitch + run.s0, 1, has_skips);
    }
}

/* Whether the window holds a position. One to the left of the corner wraps to a very large column,
 * and so is outside. */
INLINE uint
walk_holds (const Walk *walk, uint position)
{
  uint offset = position - walk->corner;
  uint column = offset & 0xffff;
  uint row = offset >> 16;
  uint width = 2 * walk->tiling.radius_x + 1;

  return column < width && row <= 2U * walk->tiling.radius_y ? walk->cells[row * width + column]
                                                             : 0;
}

#else

INLINE void
walk_count_window (Walk *walk)
{
  for (int dy = -walk->tiling.radius_y; dy <= walk->tiling.radius_y; dy++)
    {
      int half_width = walk->half_widths[walk->tiling.radius_y + dy];

      UNROLL_EIGHT
      for (int dx = -half_width; dx <= half_width; dx++)
        walk_count (walk, dy * walk->tiling.pitch + dx, 1, HAS_KEY_SKIPPED);
    }
}

INLINE void
walk_count_edges (Walk *walk, const bool has_skips)
{
  UNROLL_EIGHT
  for (int dx = -walk->tiling.radius_x; dx <= walk->tiling.radius_x; dx++)
    {
      int reach = walk->reaches[walk->tiling.radius_x + dx];

      walk_count (walk, dx - reach, -1, has_skips);
      walk_count (walk, dx + reach + walk->tiling.pitch, 1, has_skips);
    }
}

INLINE uint
walk_holds (const Walk *walk, uint position)
{
  uint offset = position - walk->corner;
  int half_width = walk->half_widths[min (offset >> 16, 2U * walk->tiling.radius_y + 1)];

  return (int)abs ((int)(offset & 0xffff) - walk->tiling.radius_x) <= half_width;
}

#endif

/* Starts at the group that would hold the result if the window were its centre row alone, but not
 * among the skipped keys, which `below` never counts. */
INLINE void
walk_start (Walk *walk, int place, int area)
{
  int radius = walk->tiling.radius_x;
  int row_place = place * (2 * radius + 1) / area;

  ROLLED
  for (int bit = 1 << 15; bit; bit >>= 1)
    {
      int trial = walk->pivot | bit;
      int below = 0;

      if (trial * GROUP_SIZE >= walk->tiling.length
          || key_is_skipped (walk->keys[trial * GROUP_SIZE]))
        continue;
      for (int dx = -radius; dx <= radius; dx++)
        below += walk->centre[dx] < trial;
      walk->pivot = below <= row_place ? trial : walk->pivot;
    }

  walk_count_window (walk);
}

INLINE void
walk_down (Walk *walk, const bool has_skips)
{
  walk_count_edges (walk, has_skips);
  walk->centre += walk->tiling.pitch;
  walk->corner += 1 << 16;
}

/* A bit for each key of the pivot's group that lies in the window. */
INLINE uint
walk_inside (const Walk *walk)
{
  uint inside = 0;

  UNROLL
  for (int i = 0; i < GROUP_SIZE / 4; i++)
    {
      uint4 four = walk->positions[walk->pivot * (GROUP_SIZE / 4) + i];

      inside |= (walk_holds (walk, four.s0) | walk_holds (walk, four.s1) << 1
                 | walk_holds (walk, four.s2) << 2 | walk_holds (walk, four.s3) << 3)
                << 4 * i;
    }
  return inside;
}

INLINE WORD
walk_find (Walk *walk, int place)
{
  uint inside;
  int up;

  do
    {
      int down = walk->below > place;

      walk->pivot -= down;
      inside = walk_inside (walk);

      int count = popcount (inside);

      up = place - walk->below >= count;
      walk->below += (up - down) * count;
      walk->pivot += up;
    }
  while (up || walk->below > place);

  for (int i = walk->below; i < place; i++)
    inside &= inside - 1;
  return walk->keys[walk->pivot * GROUP_SIZE + popcount (~inside & (inside - 1))];
}

INLINE void
walk_column (Walk *walk, __global const ushort *places, int area, __global KEY *results)
{
  WORD least = walk->keys[0];
  WORD most = walk->keys[walk->tiling.length - 1];

  if (least != most)
    walk_start (walk, places[0], area);
  ROLLED
  for (int y = 0; y < walk->tiling.height; y++)
    {
      WORD key = least;

      if (least != most)
        {
          if (y > 0 && key_is_skipped (most))
            walk_down (walk, true);
          else if (y > 0)
            walk_down (walk, false);

          if (walk->skipped < area)
            key = walk_find (walk, places[walk->skipped]);
          else
            key = walk->nans ? KEY_NAN : KEY_SKIPPED;
        }
      results[y * walk->tiling.width] = key;
    }
}

/* The tables are from the host's GgpuPercentileWindow: `cells` and `runs`, or the half widths and
 * heights. Each list's results have `length` keys of room. */
__kernel void
ranks_walk (Tiling tiling, SORTED_PARAMETERS, __global const short *by_rows,
            __global const short *by_columns, __global const ushort *places, int area,
            __global KEY *results)
{
  int x = get_global_id (0);
  int start = get_global_id (1) * tiling.length;

#ifdef WALKS_ANY_SHAPE
  __global const uchar *rows = (__global const uchar *)by_rows;
  __global const short *columns = by_columns;
#else
  __local int rows[MOST_WINDOW_SIDE + 1];
  __local int columns[MOST_WINDOW_SIDE];

  EACH_IN_GROUP (i, 2 * tiling.radius_y + 2)
  rows[i] = by_rows[abs (i - tiling.radius_y)];
  EACH_IN_GROUP (i, 2 * tiling.radius_x + 1)
  columns[i] = by_columns[abs (i - tiling.radius_x)] * tiling.pitch;
  barrier (CLK_LOCAL_MEM_FENCE);
#endif

  if (x < tiling.width)
    {
      Walk walk = { tiling,
                    keys + start,
                    (__global const uint4 *)(positions + start),
                    groups + start + tiling.radius_y * tiling.pitch + tiling.radius_x + x,
                    x,
                    rows,
                    columns };

      walk_column (&walk, places, area, results + start + x);
    }
}

/* Here the second dimension counts tiles. */
__kernel void
ranks_write (STEP_PARAMETERS, Tiling tiling, __global const KEY *restrict results)
{
  DECLARE_STEP (step);
  int i = get_global_id (0);
  int tile = get_global_id (1);
  int2 corner = tile_corner (tiling, tile);
  value keys = 0;

  if (i >= tiling.width * tiling.height)
    return;
  UNROLL
  for (int list = 0; list < N_CHANNELS; list++)
    keys = lane_set (keys, FIRST_CHANNEL + list,
                     results[(tile * N_CHANNELS + list) * tiling.length + i]);
  write_keys (&step, corner.x + i % tiling.width, corner.y + i / tiling.width, keys);
}
