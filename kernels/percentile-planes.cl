/* Any percentile of any window up to 15x15, bit by bit.
 *
 * A group turns a tile 32 keys wide into bit planes: a word for each row and bit. A window is then
 * a mask of candidates. From the top bit down, a population count says whether the result has that
 * bit, and the candidates that differ drop out. Odd rows are rotated by 16, so that two rows of a
 * window share one word. */

/* A unit is one byte of 32 keys, and then its eight planes. Where keys may be skipped, a channel
 * has a last unit of flags. */
#define KEY_UNITS (STORED_BITS / 8)
#define CHANNEL_UNITS (KEY_UNITS + HAS_KEY_SKIPPED)
#define ROW_UNITS (CHANNELS * CHANNEL_UNITS)
#define FLAG_COUNTS 1
#define FLAG_NAN 2

INLINE void
units_store (WORD key, __local uchar *bytes)
{
  UNROLL
  for (int i = 0; i < KEY_UNITS; i++)
    bytes[32 * i] = key >> 8 * i;
  if (HAS_KEY_SKIPPED)
    bytes[32 * KEY_UNITS] = key < KEY_NAN ? FLAG_COUNTS : key == KEY_NAN ? FLAG_NAN : 0;
}

#define LANE_TO_UNITS(lane, channel, keys, bytes) \
  units_store ((keys)lane, bytes + 32 * CHANNEL_UNITS * channel)

/* The byte of a unit that unit_transpose() takes to bit `column` of the planes. */
INLINE int
unit_byte (int column)
{
#ifdef __ENDIAN_LITTLE__
  return column % 8 * 4 + column / 8;
#else
  return column % 8 * 4 + 3 - column / 8;
#endif
}

/* Turns 32 bytes into eight planes, by exchanging the index of a word with that of a bit in a
 * byte. */
INLINE void
unit_transpose (__local uint4 *unit)
{
  uint8 all = (uint8)(unit[0], unit[1]);
  uint4 differ = (all.even >> 1 ^ all.odd) & 0x55555555;

  all.even ^= differ << 1;
  all.odd ^= differ;
  differ = (all.s0145 >> 2 ^ all.s2367) & 0x33333333;
  all.s0145 ^= differ << 2;
  all.s2367 ^= differ;
  differ = (all.lo >> 4 ^ all.hi) & 0x0f0f0f0f;
  unit[0] = all.lo ^ differ << 4;
  unit[1] = all.hi ^ differ;
}

typedef struct
{
  int pairs;
  uint first_rows; /* The bits of a pair that come from its first row. */
  uint candidates[GGPU_PLANES_MOST_PAIRS];
  uint4 planes[GGPU_PLANES_MOST_PAIRS];
} Search;

#define EACH_PAIR(search) \
  UNROLL for (int i = 0; i < GGPU_PLANES_MOST_PAIRS; i++) if (i < (search)->pairs)

/* Loads four planes of the window. */
INLINE void
search_load (Search *search, __local const uint4 *planes)
{
  EACH_PAIR (search)
  search->planes[i] = (planes[4 * i * ROW_UNITS] & search->first_rows)
                      | (planes[(4 * i + 2) * ROW_UNITS] & ~search->first_rows);
}

/* Finds the result's bit in the highest plane and returns it, and moves the next plane up. */
INLINE uint
search_step (Search *search, int *place)
{
  int zeros = 0;

  EACH_PAIR (search)
  zeros += popcount (search->candidates[i] & ~search->planes[i].s3);

  uint is_one = *place >= zeros;

  *place -= is_one ? zeros : 0;
  EACH_PAIR (search)
  {
    search->candidates[i] &= search->planes[i].s3 ^ (is_one - 1);
    search->planes[i] = search->planes[i].s3012;
  }
  return is_one;
}

INLINE WORD
search_run (Search search, __local const uint4 *planes, __global const ushort *places, int area)
{
  int skipped = 0;
  WORD key = 0;

  if (HAS_KEY_SKIPPED)
    {
      uint nans = 0;

      search_load (&search, planes + 2 * KEY_UNITS);
      EACH_PAIR (&search)
      {
        skipped += popcount (search.candidates[i] & ~search.planes[i].s0);
        nans |= search.candidates[i] & search.planes[i].s1;
        search.candidates[i] &= search.planes[i].s0;
      }
      if (skipped == area)
        return nans ? KEY_NAN : KEY_SKIPPED;
    }

  int place = places[skipped];

  ROLLED
  for (int nibble = 2 * KEY_UNITS - 1; nibble >= 0; nibble--)
    {
      search_load (&search, planes + nibble);
      UNROLL
      for (int bit = 0; bit < 4; bit++)
        key = key << 1 | search_step (&search, &place);
    }
  return key;
}

/* `masks` holds the window's rows, 16 bits each. `window` is its reach to the left and up, its
 * area, and the rows of results that an item makes. */
INLINE void
planes_run (const Step *step, __local uint4 *tile, __global const ushort *places, uint8 masks,
            int4 window, const int pairs)
{
  const uint pair_masks[] = { EIGHT (masks) };
  int column = get_local_id (0);
  int n_items = get_local_size (1) * GGPU_PLANES_WIDTH;
  int item = get_local_id (1) * GGPU_PLANES_WIDTH + column;
  int left = get_global_id (0) - column;
  int top = (get_global_id (1) - get_local_id (1)) * window.w;
  int n_results = get_local_size (1) * window.w;
  int n_rows = n_results + 2 * pairs - 1;

  ROLLED
  for (int i = item; i < 32 * n_rows; i += n_items)
    {
      int row = i / 32;
      value keys = read_keys (step, left + i % 32 - window.x, top + row - window.y);
      __local uchar *bytes = (__local uchar *)(tile + 2 * ROW_UNITS * row);

      EACH (CHANNELS, LANE_TO_UNITS, keys, bytes + unit_byte ((i + 16 * row) % 32));
    }
  barrier (CLK_LOCAL_MEM_FENCE);
  ROLLED
  for (int i = item; i < ROW_UNITS * n_rows; i += n_items)
    unit_transpose (tile + 2 * i);
  barrier (CLK_LOCAL_MEM_FENCE);

  ROLLED
  for (int row = get_local_id (1); row < n_results && dst_holds (step, left + column, top + row);
       row += get_local_size (1))
    {
      uint shift = column + 16 * row;
      Search search = { pairs, rotate (0xffffU, shift) };
      value keys = 0;

      EACH_PAIR (&search)
      search.candidates[i] = rotate (pair_masks[i], shift);
      ROLLED
      for (int channel = FIRST_CHANNEL; channel < END_CHANNEL; channel++)
        {
          __local const uint4 *planes = tile + 2 * (ROW_UNITS * row + CHANNEL_UNITS * channel);

          keys = lane_set (keys, channel, search_run (search, planes, places, window.z));
        }
      write_keys (step, left + column, top + row, keys);
    }
}

/* The host defines PLANES_ROWS, the most that a window has. */
__kernel void
planes (STEP_PARAMETERS, __local uint4 *tile, __global const ushort *places, uint8 masks,
        int4 window)
{
  DECLARE_STEP (step);
  planes_run (&step, tile, places, masks, window, PLANES_ROWS / 2);
}
