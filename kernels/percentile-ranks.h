/* Any percentile of any window, through the ranks within a tile.
 *
 * Each channel of a tile, with its rim, becomes a sorted list of entries: first in chunks through
 * local memory, then by merging. The list is cut into groups of eight. An item walks down a column,
 * and remembers the group that held its last result and how many of its window's keys lie in lower
 * groups. A move changes that count only at the window's rim, and the new result is a few groups
 * away. The second dimension of each launch counts lists. */

#define GROUP_SIZE 8

/* Group numbers that stand for skipped keys. */
#define GROUP_NAN ((ushort)KEY_NAN)
#define GROUP_SKIPPED ((ushort)KEY_SKIPPED)

#define N_CHANNELS (END_CHANNEL - FIRST_CHANNEL)

/* A key, and then a position in the tile: 16 bits of row and 16 of column. */
#if KEY_SIZE == 8
#define CHUNK_SIZE 1024
typedef ulong2 Entry;
#define entry_new(key, position) ((Entry)(key, position))
#define entry_key(entry) (entry).x
#define entry_position(entry) (uint) (entry).y
#define entry_precedes(a, b) ((a).x < (b).x || ((a).x == (b).x && (a).y < (b).y))
#else
#define CHUNK_SIZE 2048
typedef ulong Entry;
#define entry_new(key, position) upsample (key, position)
#define entry_key(entry) (uint) ((entry) >> 32)
#define entry_position(entry) (uint) (entry)
#define entry_precedes(a, b) ((a) < (b))
#endif

/* The host's Tiling. A list holds the first `length` keys of rows that are `pitch` long. */
typedef struct
{
  int width; /* Of a tile's results. */
  int height;
  int radius_x;
  int radius_y;
  int pitch;
  int length; /* Whole chunks. */
  int across; /* Tiles in a row of `dst`. */
  int first;  /* The tile of the first list. */
} Tiling;

INLINE int2
tile_corner (Tiling tiling, int tile)
{
  tile += tiling.first;
  return (int2)(tile % tiling.across * tiling.width, tile / tiling.across * tiling.height);
}

/* A bitonic sort of each chunk, by one group. */
__kernel void
ranks_sort (STEP_PARAMETERS, Tiling tiling, __global Entry *lists)
{
  const Step step = PERCENTILE_STEP;
  __local Entry chunk[CHUNK_SIZE];
  int list = get_global_id (1);
  int start = get_group_id (0) * CHUNK_SIZE;
  int2 corner = tile_corner (tiling, list / N_CHANNELS) - (int2)(tiling.radius_x, tiling.radius_y);

  ROLLED
  for (int i = get_local_id (0); i < CHUNK_SIZE; i += get_local_size (0))
    {
      uint y = (uint)(start + i) / tiling.pitch;
      uint x = start + i - y * tiling.pitch;
      value keys = read_keys (&step, corner.x + x, corner.y + y);

      chunk[i] = entry_new (lane_get (keys, FIRST_CHANNEL + list % N_CHANNELS), y << 16 | x);
    }

  for (int size = 2, gap = 1; size <= CHUNK_SIZE; gap = gap > 1 ? gap / 2 : (size *= 2) / 2)
    {
      int partner = 2 * gap == size ? size - 1 : gap;

      barrier (CLK_LOCAL_MEM_FENCE);
      for (int i = get_local_id (0); i < CHUNK_SIZE / 2; i += get_local_size (0))
        {
          int low = i + (i & -gap);
          Entry a = chunk[low];
          Entry b = chunk[low ^ partner];

          if (entry_precedes (b, a))
            {
              chunk[low] = b;
              chunk[low ^ partner] = a;
            }
        }
    }

  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id (0); i < CHUNK_SIZE; i += get_local_size (0))
    lists[list * tiling.length + start + i] = chunk[i];
}

/* Merges pairs of sorted runs: each entry finds its place by searching the other run. The last
 * merge also notes each position's group. */
__kernel void
ranks_merge (Tiling tiling, __global const Entry *restrict lists, __global Entry *restrict merged,
             __global ushort *restrict groups, int run)
{
  int i = get_global_id (0);
  int start = get_global_id (1) * tiling.length;

  if (i >= tiling.length)
    return;

  Entry entry = lists[start + i];
  int other = (i & -run) ^ run;
  int n_other = min (run, tiling.length - other);
  int before = 0;

  for (int leap = run; leap > 0; leap /= 2)
    if (before + leap <= n_other)
      {
        Entry found = lists[start + other + before + leap - 1];

        before += entry_precedes (found, entry) ? leap : 0;
      }
  i = (i & ~run) + before;
  merged[start + i] = entry;

  if (2 * run >= tiling.length)
    {
      uint position = entry_position (entry);

      groups[start + (position >> 16) * tiling.pitch + (position & 0xffff)]
          = key_is_skipped (entry_key (entry)) ? entry_key (entry) : i / GROUP_SIZE;
    }
}

typedef struct
{
  Tiling tiling;
  __global const Entry *list;
  __global const short *half_widths; /* NULL for a rectangle. */
  __global const short *half_heights;
  __global const ushort *centre; /* In the image of groups. */
  uint corner;                   /* The position of the window's top left. */
  bool has_skips;

  int pivot;
  int below;
  int skipped;
  int nans;
} Walk;

/* Adds the key at an offset to the counts, or with a `sign` of -1 takes it out. */
INLINE void
walk_count (Walk *walk, int dx, int dy, const int sign, const bool has_skips)
{
  int group = walk->centre[dy * walk->tiling.pitch + dx];

  walk->below += group < walk->pivot ? sign : 0;
  walk->skipped += has_skips && group >= GROUP_NAN ? sign : 0;
  walk->nans += has_skips && !FROM_INTEGER && group == GROUP_NAN ? sign : 0;
}

/* Starts at the group that would hold the result if the window were its centre row alone, but not
 * among the skipped keys, which `below` never counts. */
INLINE void
walk_start (Walk *walk, int place, int area)
{
  int radius = walk->tiling.radius_x;
  int row_place = place * (2 * radius + 1) / area;

  for (int bit = 1 << 15; bit; bit >>= 1)
    {
      int trial = walk->pivot | bit;
      int below = 0;

      if (trial * GROUP_SIZE >= walk->tiling.length
          || key_is_skipped (entry_key (walk->list[trial * GROUP_SIZE])))
        continue;
      for (int dx = -radius; dx <= radius; dx++)
        below += walk->centre[dx] < trial;
      walk->pivot = below <= row_place ? trial : walk->pivot;
    }

  for (int dx = -radius; dx <= radius; dx++)
    {
      int reach = walk->half_heights[abs (dx)];

      for (int dy = -reach; dy <= reach; dy++)
        walk_count (walk, dx, dy, 1, HAS_KEY_SKIPPED);
    }
}

INLINE void
walk_down (Walk *walk, const bool has_skips)
{
  for (int dx = -walk->tiling.radius_x; dx <= walk->tiling.radius_x; dx++)
    {
      int reach = walk->half_widths ? walk->half_heights[abs (dx)] : walk->tiling.radius_y;

      walk_count (walk, dx, -reach, -1, has_skips);
      walk_count (walk, dx, reach + 1, 1, has_skips);
    }
  walk->centre += walk->tiling.pitch;
  walk->corner += 1 << 16;
}

/* A bit for each entry of the pivot's group that lies in the window. */
INLINE uint
walk_inside (const Walk *walk)
{
  const Tiling tiling = walk->tiling;
  uint inside = 0;

  UNROLL
  for (int i = 0; i < GROUP_SIZE; i++)
    {
      /* A column left of the corner borrows from the row, and is then far too large itself. */
      uint offset = entry_position (walk->list[walk->pivot * GROUP_SIZE + i]) - walk->corner;
      int x = offset & 0xffff;
      int y = offset >> 16;
      bool holds = x <= 2 * tiling.radius_x && y <= 2 * tiling.radius_y;

      if (walk->half_widths && holds)
        holds = abs (x - tiling.radius_x) <= walk->half_widths[abs (y - tiling.radius_y)];
      inside |= (uint)holds << i;
    }
  return inside;
}

INLINE WORD
walk_find (Walk *walk, int place)
{
  uint inside;

  for (;;)
    {
      int down = walk->below > place;

      walk->pivot -= down;
      inside = walk_inside (walk);

      int count = popcount (inside);
      int up = place - walk->below >= count;

      walk->below += (up - down) * count;
      walk->pivot += up;
      if (!up && walk->below <= place)
        break;
    }

  for (int i = walk->below; i < place; i++)
    inside &= inside - 1;
  return entry_key (walk->list[walk->pivot * GROUP_SIZE + popcount (~inside & (inside - 1))]);
}

/* `results` takes a tile's keys at the start of each list's room. */
__kernel void
ranks_walk (Tiling tiling, __global const Entry *restrict lists,
            __global const ushort *restrict groups, __global const short *restrict half_widths,
            __global const short *restrict half_heights, __global const ushort *restrict places,
            int area, __global KEY *restrict results)
{
  int x = get_global_id (0);
  int start = get_global_id (1) * tiling.length;

  if (x >= tiling.width)
    return;

  WORD least = entry_key (lists[start]);
  WORD most = entry_key (lists[start + tiling.length - 1]);
  Walk walk = { tiling,
                lists + start,
                half_widths,
                half_heights,
                groups + start + tiling.radius_y * tiling.pitch + tiling.radius_x + x,
                x,
                key_is_skipped (most) };

  if (least != most)
    walk_start (&walk, places[0], area);
  ROLLED
  for (int y = 0; y < tiling.height; y++)
    {
      WORD key = least;

      if (least != most)
        {
          if (y > 0 && walk.has_skips)
            walk_down (&walk, true);
          else if (y > 0)
            walk_down (&walk, false);

          if (walk.skipped < area)
            key = walk_find (&walk, places[walk.skipped]);
          else
            key = walk.nans ? KEY_NAN : KEY_SKIPPED;
        }
      results[start + y * tiling.width + x] = key;
    }
}

/* Here the second dimension counts tiles. */
__kernel void
ranks_write (STEP_PARAMETERS, Tiling tiling, __global const KEY *restrict results)
{
  const Step step = PERCENTILE_STEP;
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
