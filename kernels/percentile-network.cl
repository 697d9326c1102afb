/* The median of a 5x5 or 7x7 square, by a selection network in registers.
 *
 * An item makes four results in a column. It sorts each row once, merges the rows that all four
 * windows share, merges that with the two more rows that each pair shares, and then picks from the
 * result and a window's last row. The lists are padded to powers of two with a constant, and the
 * compiler drops every exchange that meets it or can't reach the median. */

#define PADDING (~(WORD)0)

/* A tile holds a line of keys for each row and channel. */
#define NETWORK_LINE (GGPU_NETWORK_WIDTH + GGPU_NETWORK_MOST_SIDE - 1)
#define NETWORK_PITCH (CHANNELS * NETWORK_LINE)

INLINE void
merge_2 (WORD *list, const int stride)
{
  WORD a = list[0];
  WORD b = list[stride];

  list[0] = a < b ? a : b;
  list[stride] = a < b ? b : a;
}

/* Batcher's odd-even merge of a list's two sorted halves. */
#define DEFINE_MERGE(length, part)                          \
  INLINE void merge_##length (WORD *list, const int stride) \
  {                                                         \
    merge_##part (list, 2 * stride);                        \
    merge_##part (list + stride, 2 * stride);               \
    UNROLL                                                  \
    for (int i = 1; i < length - 1; i += 2)                 \
      merge_2 (list + i * stride, stride);                  \
  }

DEFINE_MERGE (4, 2)
DEFINE_MERGE (8, 4)
DEFINE_MERGE (16, 8)
DEFINE_MERGE (32, 16)
DEFINE_MERGE (64, 32)

typedef struct
{
  WORD keys[8];
  int skipped;
} Row;

INLINE void
row_sort (Row *row, __local const KEY *keys, const int side)
{
  row->skipped = 0;
  UNROLL
  for (int i = 0; i < 8; i++)
    {
      row->keys[i] = i < side ? keys[i] : PADDING;
      row->skipped += i < side && key_is_skipped (row->keys[i]);
    }
  UNROLL
  for (int i = 0; i < 8; i += 2)
    merge_2 (row->keys + i, 1);
  merge_4 (row->keys, 1);
  merge_4 (row->keys + 4, 1);
  merge_8 (row->keys, 1);
}

/* Fills 16 places of `list`, and returns how many keys are skipped. */
INLINE int
rows_merge (WORD *list, Row a, Row b)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    {
      list[i] = a.keys[i];
      list[8 + i] = b.keys[i];
    }
  merge_16 (list, 1);
  return a.skipped + b.skipped;
}

/* The key at `place` among those of a list and a row together. */
INLINE WORD
list_pick (const WORD *list, Row row, const int place, const int side)
{
  WORD key = list[place];

  UNROLL
  for (int i = 0; i < GGPU_NETWORK_MOST_SIDE; i++)
    if (i < side)
      key = min (key, max (list[place - 1 - i], row.keys[i]));
  return key;
}

/* For the rare window with many skipped keys: finds the result bit by bit. */
static __attribute__ ((noinline)) WORD
window_bisect (__local const KEY *keys, int side, int place)
{
  WORD key = 0;

  ROLLED
  for (WORD bit = SIGN_BIT; bit; bit >>= 1)
    {
      int below = 0;

      ROLLED
      for (int y = 0; y < side; y++)
        {
          UNROLL
          for (int x = 0; x < GGPU_NETWORK_MOST_SIDE; x++)
            below += x < side && keys[y * NETWORK_PITCH + x] < (key | bit);
        }
      key |= below <= place ? bit : 0;
    }
  return key;
}

/* Two skipped keys lower the median by one place. */
INLINE WORD
window_median (__local const KEY *keys, const WORD *list, int skipped, Row last, const int side)
{
  const int area = side * side;

  skipped += last.skipped;
  if (skipped < 2)
    return list_pick (list, last, area / 2, side);
  if (skipped < 4)
    return list_pick (list, last, area / 2 - 1, side);
  if (skipped == area)
    return min (list[0], last.keys[0]);
  return window_bisect (keys, side, (area - skipped) / 2);
}

/* The medians of two windows that share `core` and the two rows at `pair`. */
INLINE void
pair_medians (__local const KEY *keys, const WORD *core, int skipped, const Row *rows,
              const int pair, const int side, WORD *medians)
{
  WORD list[64];

  UNROLL
  for (int i = 0; i < 64; i++)
    list[i] = i < 32 ? core[i % 32] : PADDING;
  skipped += rows_merge (list + 32, rows[pair], rows[pair + 1]);
  merge_64 (list, 1);
  medians[0] = window_median (keys, list, skipped, rows[0], side);
  medians[1] = window_median (keys + NETWORK_PITCH, list, skipped, rows[side], side);
}

INLINE void
column_medians (__local const KEY *keys, const int side, WORD *medians)
{
  Row rows[GGPU_NETWORK_MOST_SIDE + GGPU_NETWORK_ROWS - 1];
  WORD core[32];
  int skipped;

  UNROLL
  for (int y = 0; y < GGPU_NETWORK_MOST_SIDE + GGPU_NETWORK_ROWS - 1; y++)
    if (y < side + GGPU_NETWORK_ROWS - 1)
      row_sort (&rows[y], keys + y * NETWORK_PITCH, side);

  UNROLL
  for (int i = 0; i < 32; i++)
    core[i] = PADDING;
  skipped = rows_merge (core, rows[3], rows[4]);
  if (side == 7)
    {
      skipped += rows_merge (core + 16, rows[5], rows[6]);
      merge_32 (core, 1);
    }

  pair_medians (keys, core, skipped, rows, 1, side, medians);
#ifdef VENDOR_INTEL
  /* Sorted again here, these two need no registers until now. */
  row_sort (&rows[side + 1], keys + (side + 1) * NETWORK_PITCH, side);
  row_sort (&rows[side + 2], keys + (side + 2) * NETWORK_PITCH, side);
#endif
  pair_medians (keys + 2 * NETWORK_PITCH, core, skipped, rows + 2, side - 2, side, medians + 2);
}

#define LANE_TO_LINE(lane, channel, keys, line) (line)[channel * NETWORK_LINE] = (keys)lane

INLINE void
network_run (const Step *step, __local KEY *tile, const int side)
{
  const int width = GGPU_NETWORK_WIDTH + side - 1;
  int column = get_local_id (0);
  int row = get_local_id (1) * GGPU_NETWORK_ROWS;
  int left = get_global_id (0) - column;
  int top = get_global_id (1) * GGPU_NETWORK_ROWS - row;
  int n_keys = width * ((int)get_local_size (1) * GGPU_NETWORK_ROWS + side - 1);
  value results[GGPU_NETWORK_ROWS] = { 0 };

  ROLLED
  for (int i = get_local_id (1) * GGPU_NETWORK_WIDTH + column; i < n_keys;
       i += get_local_size (1) * GGPU_NETWORK_WIDTH)
    {
      value keys = read_keys (step, left + i % width - side / 2, top + i / width - side / 2);

      EACH (CHANNELS, LANE_TO_LINE, keys, tile + i / width * NETWORK_PITCH + i % width);
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  ROLLED
  for (int channel = FIRST_CHANNEL; channel < END_CHANNEL; channel++)
    {
      WORD medians[GGPU_NETWORK_ROWS];

      column_medians (tile + row * NETWORK_PITCH + channel * NETWORK_LINE + column, side, medians);
      UNROLL
      for (int i = 0; i < GGPU_NETWORK_ROWS; i++)
        results[i] = lane_set (results[i], channel, medians[i]);
    }
  UNROLL
  for (int i = 0; i < GGPU_NETWORK_ROWS; i++)
    write_keys (step, left + column, top + row + i, results[i]);
}

/* The host defines NETWORK_SIDE. */
__kernel void
network (STEP_PARAMETERS, __local KEY *tile)
{
  DECLARE_STEP (step);
  network_run (&step, tile, NETWORK_SIDE);
}
