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

/* With the ring filled. */
INLINE void
slide_start (Slide *slide, real weight)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    slide->sums[i] = weight != 0 ? weigh (IDENTITY, slide->ring[i], weight) : IDENTITY;
}

/* `turn` counts 0 to 7 and round again. */
INLINE void
slide_step (Slide *slide, const int turn, value next, real8 weights)
{
  const real weight[] = { EIGHT (weights) };

  slide->ring[turn] = next;
  if (weight[turn] != 0)
    {
      UNROLL
      for (int i = 0; i < 8; i++)
        slide->sums[i] = weigh (slide->sums[i], slide->ring[(turn + 1 + i) % 8], weight[turn]);
    }
}

/* Slides over `length` weights through local memory, in which neighbours are `stride` apart. */
INLINE void
slide_local (Slide *slide, __local const carried *values, const int stride,
             __global const real8 *weights, int length)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    slide->ring[i] = uncarry (values[i * stride]);
  slide_start (slide, weights[0].s7);
  ROLLED
  for (int done = 1; done < length; done += 8)
    {
      real8 eight = *++weights;

      values += 8 * stride;
      UNROLL
      for (int turn = 0; turn < 8; turn++)
        slide_step (slide, turn, uncarry (values[turn * stride]), eight);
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
eight_fold (value *totals, const value *values)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    totals[i] = fold (totals[i], values[i]);
}

/* Finishes eight results in a row of `dst`, from a multiple of eight. */
INLINE void
write_across (const Step *step, int x, int y, const value *results)
{
  dst_pixel pixels[8];

  UNROLL
  for (int i = 0; i < 8; i++)
    pixels[i] = encode (step, x + i, y, results[i]);
  WRITE_RUN (dst, step->dst, x, y, pixels, 8);
}

/* Finishes eight results in a column of `dst`. */
INLINE void
write_down (const Step *step, int x, int y, const value *results)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    if (dst_holds (step, x, y + i))
      write_stored (step, x, y + i, encode (step, x, y + i, results[i]));
}
