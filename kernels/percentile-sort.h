/* Sorts each channel of each tile, with its halo, into a list. The second dimension of each launch
 * counts lists. Bytes are sorted by counting. Wider keys are sorted in runs, in local memory, and
 * the runs are then merged. */
#include "percentile-tiling.h"

#define N_CHANNELS (END_CHANNEL - FIRST_CHANNEL)

/* A sorted list is cut into groups of this many keys. A skipped key is in none: in place of a group
 * it has its own low 16 bits, which are at least GROUP_NAN. */
#define GROUP_SIZE 16
#define GROUP_NAN ((ushort)KEY_NAN)

/* What a sort leaves, `length` for each list: by rank the keys and their positions in the tile, as
 * 16 bits of row and 16 of column, and by position the groups. */
#define SORTED_PARAMETERS __global KEY *keys, __global uint *positions, __global ushort *groups

#define SORTED_STORE(rank, key, position) \
  sorted_store (tiling, keys, positions, groups, rank, key, position)

INLINE void
sorted_store (Tiling tiling, SORTED_PARAMETERS, int rank, WORD key, uint position)
{
  int start = get_global_id (1) * tiling.length;

  keys[start + rank] = key;
  positions[start + rank] = position;
  groups[start + (position >> 16) * tiling.pitch + (position & 0xffff)]
      = key_is_skipped (key) ? key : rank / GROUP_SIZE;
}

INLINE int2
tile_corner (Tiling tiling, int tile)
{
  tile += tiling.first;
  return (int2)(tile % tiling.across * tiling.width, tile / tiling.across * tiling.height);
}

INLINE uint
list_position (Tiling tiling, uint index)
{
  return index / tiling.pitch << 16 | index % tiling.pitch;
}

INLINE WORD
list_key (const Step *step, Tiling tiling, uint position)
{
  int list = get_global_id (1);
  int2 corner = tile_corner (tiling, list / N_CHANNELS) - (int2)(tiling.left, tiling.top);

  return lane_get (read_keys (step, corner.x + (position & 0xffff), corner.y + (position >> 16)),
                   FIRST_CHANNEL + list % N_CHANNELS);
}

#define EACH_IN_GROUP(i, count) \
  ROLLED for (int i = get_local_id (0); i < count; i += get_local_size (0))

#if STORED_BITS == 8

/* One work-group sorts a list. The order of equal keys may vary, which changes no result. */
__kernel void
ranks_count (STEP_PARAMETERS, Tiling tiling, SORTED_PARAMETERS)
{
  DECLARE_STEP (step);
  __local int next[257];

  EACH_IN_GROUP (i, 257)
  next[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  EACH_IN_GROUP (i, tiling.length)
  atomic_inc (&next[min (list_key (&step, tiling, list_position (tiling, i)), 256U)]);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = 0, total = 0; i < 257 && get_local_id (0) == 0; i++)
    {
      int count = next[i];

      next[i] = total;
      total += count;
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  EACH_IN_GROUP (i, tiling.length)
  {
    uint run = (uint)(i / 32 * tiling.scatter) % (tiling.length / 32);
    uint position = list_position (tiling, run * 32 + i % 32);
    WORD key = list_key (&step, tiling, position);

    SORTED_STORE (atomic_inc (&next[min (key, 256U)]), key, position);
  }
}

#else

/* A key and then its position, so that no two are equal. The position is multiplied by an odd
 * number, which scatters equal keys, and its inverse brings it back. */
#define SCATTER 0x9e3779b1U
#define GATHER 0x0e8b2f51U

#if KEY_SIZE == 8
typedef ulong2 Entry;
#define entry_new(key, position) ((Entry)(key, position))
#define entry_key(entry) (entry).x
#define entry_position(entry) (uint) (entry).y
#define entry_precedes(a, b) ((a).x < (b).x || ((a).x == (b).x && (a).y < (b).y))
#else
typedef ulong Entry;
#define entry_new(key, position) upsample (key, position)
#define entry_key(entry) (uint) ((entry) >> 32)
#define entry_position(entry) (uint) (entry)
#define entry_precedes(a, b) ((a) < (b))
#endif

#define RUN_LENGTH (GGPU_SORT_RUN_BYTES / (int)sizeof (Entry))

/* One work-group sorts a run, by a bitonic network. */
__kernel void
ranks_sort (STEP_PARAMETERS, Tiling tiling, __global Entry *lists)
{
  DECLARE_STEP (step);
  __local Entry run[RUN_LENGTH];
  int start = get_group_id (0) * RUN_LENGTH;

  EACH_IN_GROUP (i, RUN_LENGTH)
  {
    uint position = list_position (tiling, start + i);

    run[i] = entry_new (list_key (&step, tiling, position), position * SCATTER);
  }

  for (int size = 2; size <= RUN_LENGTH; size *= 2)
    for (int gap = size / 2; gap > 0; gap /= 2)
      {
        int partner = 2 * gap == size ? size - 1 : gap;

        barrier (CLK_LOCAL_MEM_FENCE);
        for (int i = get_local_id (0); i < RUN_LENGTH / 2; i += get_local_size (0))
          {
            int low = i + (i & -gap);
            Entry a = run[low];
            Entry b = run[low ^ partner];

            if (entry_precedes (b, a))
              {
                run[low] = b;
                run[low ^ partner] = a;
              }
          }
      }

  barrier (CLK_LOCAL_MEM_FENCE);
  EACH_IN_GROUP (i, RUN_LENGTH)
  lists[get_global_id (1) * tiling.length + start + i] = run[i];
}

/* Merges pairs of sorted runs: each entry finds its rank by searching the other run. Until the last
 * merge, `positions` takes whole entries. */
__kernel void
ranks_merge (Tiling tiling, SORTED_PARAMETERS, __global const Entry *restrict lists, int run)
{
  int i = get_global_id (0);
  int start = get_global_id (1) * tiling.length;

  if (i >= tiling.length)
    return;

  Entry entry = lists[start + i];
  int other = (i & -run) ^ run;
  int n_other = min (run, tiling.length - other);
  int before = 0;

  for (int leap = n_other > 0 ? run : 0; leap > 0; leap /= 2)
    {
      int trial = min (before + leap, n_other);
      Entry found = lists[start + other - 1 + trial];

      before = entry_precedes (found, entry) ? trial : before;
    }

  if (2 * run < tiling.length)
    ((__global Entry *)positions)[start + (i & ~run) + before] = entry;
  else
    SORTED_STORE ((i & ~run) + before, entry_key (entry), entry_position (entry) * GATHER);
}

#endif
