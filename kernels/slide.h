/* Eight neighbouring results that slide along a line of weights. A ring of registers holds the
 * eight values under the current weight, so each further weight costs one read.
 *
 * A line of weights in memory is padded with zeros: seven in front, and up to a multiple of eight
 * behind. So its first real8 holds the first weight alone, and each later one goes with eight new
 * values. */

typedef struct
{
  value sums[8];
  value ring[8];
} Slide;

/* Adds the values under a weight, which start at `first` in the ring. */
INLINE void
slide_weigh (Slide *slide, const int first, real weight)
{
  if (weight != 0)
    {
      UNROLL
      for (int i = 0; i < 8; i++)
        slide->sums[i] = weigh (slide->sums[i], slide->ring[(first + i) % 8], weight);
    }
}

/* `turn` counts 0 to 7 and round again. */
INLINE void
slide_step (Slide *slide, const int turn, value next, real8 weights)
{
  const real weight[] = { EIGHT (weights) };

  slide->ring[turn] = next;
  slide_weigh (slide, turn + 1, weight[turn]);
}

/* Slides over `length` weights, of at most `most`, along local memory in which neighbours are
 * `stride` apart. */
INLINE void
slide_local (Slide *slide, __local const carried *values, const int stride,
             __constant real8 *weights, int length, const int most)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    slide->ring[i] = uncarry (values[i * stride]);
  slide_weigh (slide, 0, weights[0].s7);
  UNROLL
  for (int eight = 1; eight <= most / 8; eight++)
    if (length > 8 * eight - 7)
      {
        UNROLL
        for (int turn = 0; turn < 8; turn++)
          slide_step (slide, turn, uncarry (values[(8 * eight + turn) * stride]), weights[eight]);
      }
}

INLINE void
eight_clear (value *values)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    values[i] = IDENTITY;
}

INLINE void
eight_combine (value *totals, const value *values)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    totals[i] = combine (totals[i], values[i]);
}

/* Transposes the 8x8 values of each eight neighbouring items, through `room`, which has 8 places
 * for each item of the group. An item's run of results is then spread over eight items, which write
 * it together, in whole cache lines. All items of the group must call this. */
INLINE void
eight_exchange (value *values, __local carried *room)
{
  int item = get_local_id (1) * get_local_size (0) + get_local_id (0);

  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int i = 0; i < 8; i++)
    room[item * 8 + ((i ^ item) & 7)] = carry (values[i]);
  barrier (CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int i = 0; i < 8; i++)
    values[i] = uncarry (room[((item & ~7) + i) * 8 + ((i ^ item) & 7)]);
}

/* Eight pixels of up to 4 bytes are few enough words for one item to write. */
#define IS_WIDE(size) ((size) > 4)

/* Finishes eight results in a column of `dst`. */
INLINE void
write_down (const Step *step, int x, int y, const value *results)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    if (dst_holds (step, x, y + i))
      write_stored (step, x, y + i, encode (step, x, y + i, results[i]));
}

/* Finishes eight results in a row of `dst`, from a multiple of eight, if that is short of `end`.
 * Each eight neighbouring items have eight neighbouring rows, and all items must call this. */
INLINE void
write_across (const Step *step, int x, int y, int end, value *results, __local carried *room)
{
  dst_pixel pixels[8];

  if (IS_WIDE (IMAGE_dst_PIXEL_SIZE))
    {
      eight_exchange (results, room);
      if (x < end)
        write_down (step, x + (y & 7), y & ~7, results);
    }
  else if (x < end && dst_holds (step, x, y))
    {
      UNROLL
      for (int i = 0; i < 8; i++)
        pixels[i] = encode (step, x + i, y, results[i]);
      WRITE_RUN (dst, step->dst, x, y, pixels, 8);
    }
}
