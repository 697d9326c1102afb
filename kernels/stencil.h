/* Windows up to 5x5, in registers. An item owns a run of pixels and walks down `rows` rows. Each
 * row is read once, in wide words, and added to all the results that it touches.
 *
 * The weights arrive as arguments, row after row; a hypotenuse has a second set after the first. */

#define MOST_SIDE 5
#define MOST_SPAN (STENCIL_RUN + MOST_SIDE - 1)

typedef struct
{
  int side;
  int sets;
  int columns[MOST_SPAN]; /* Through the border. */
  bool is_aligned;
  real weights[32];
  value sums[2][MOST_SIDE][STENCIL_RUN]; /* By set, and by rows still to come. */
} Stencil;

INLINE void
stencil_read (const Step *step, const Stencil *stencil, int y, src_pixel *pixels)
{
  const int reach = stencil->side / 2;
  int row = src_row (step, y);

  if (stencil->is_aligned && row >= 0)
    {
      READ_RUN (src, step->src, stencil->columns[reach], row, pixels + reach, STENCIL_RUN);
      UNROLL
      for (int i = 0; i < MOST_SPAN; i++)
        if (i < reach || (i >= reach + STENCIL_RUN && i < STENCIL_RUN + 2 * reach))
          pixels[i] = READ_src_PIXEL (step->src, stencil->columns[i], row);
    }
  else
    {
      UNROLL
      for (int i = 0; i < MOST_SPAN; i++)
        if (i < STENCIL_RUN + 2 * reach)
          pixels[i] = read_mapped (step, stencil->columns[i], row);
    }
}

/* Adds one row of weights to one row of results. */
INLINE void
stencil_weigh (const Stencil *stencil, const real *weights, const value *values, value *sums)
{
  UNROLL
  for (int i = 0; i < MOST_SIDE; i++)
    if (i < stencil->side && ((FROM_INTEGER && !RANK) || weights[i] != 0))
      {
        UNROLL
        for (int p = 0; p < STENCIL_RUN; p++)
          sums[p] = weigh (sums[p], values[p + i], weights[i]);
      }
}

/* Afterwards sums[set][0] is complete. */
INLINE void
stencil_add (Stencil *stencil, int set, const value *values)
{
  const int side = stencil->side;

  UNROLL
  for (int j = 0; j < MOST_SIDE; j++)
    if (j < side)
      {
        UNROLL
        for (int p = 0; p < STENCIL_RUN; p++)
          stencil->sums[set][j][p]
              = j + 1 < side ? stencil->sums[set][(j + 1) % MOST_SIDE][p] : IDENTITY;
        stencil_weigh (stencil, stencil->weights + (set * side + side - 1 - j) * side, values,
                       stencil->sums[set][j]);
      }
}

INLINE void
stencil_write (const Step *step, const Stencil *stencil, int x, int y)
{
  dst_pixel pixels[STENCIL_RUN];

  UNROLL
  for (int p = 0; p < STENCIL_RUN; p++)
    {
      value result = stencil->sums[0][0][p];

#if !RANK
      if (stencil->sets == 2)
        result = hypotenuse (result, stencil->sums[1][0][p]);
#endif
      pixels[p] = encode (step, x + p, y, result);
    }
  WRITE_RUN (dst, step->dst, x, y, pixels, STENCIL_RUN);
}

INLINE void
stencil_run (const Step *step, const int side, const int sets, real16 first, real16 second,
             int rows)
{
  const int reach = side / 2;
  int x = get_global_id (0) * STENCIL_RUN;
  int top = get_global_id (1) * rows;
  int end = min (top + rows, GET_IMAGE_HEIGHT (step->dst));
  int left = x + step->offset.x - reach;
  Stencil stencil = { side, sets, .weights = { SIXTEEN (first), SIXTEEN (second) } };
  src_pixel pixels[MOST_SPAN];
  int mapped = 0;

  if (!dst_holds (step, x, top))
    return;
  UNROLL
  for (int i = 0; i < MOST_SPAN; i++)
    if (i < STENCIL_RUN + 2 * reach)
      mapped |= stencil.columns[i] = src_column (step, left + i);
  stencil.is_aligned = mapped >= 0 && step->offset.x % STENCIL_RUN == 0
                       && left + reach + STENCIL_RUN <= GET_IMAGE_WIDTH (step->src);

  /* Turn y finishes row y, if there is one, while the next row's loads are in flight. */
  stencil_read (step, &stencil, top + step->offset.y - reach, pixels);
  ROLLED
  for (int y = top - 2 * reach; y < end; y++)
    {
      value values[MOST_SPAN];

      UNROLL
      for (int i = 0; i < MOST_SPAN; i++)
        if (i < STENCIL_RUN + 2 * reach)
          values[i] = decode (step, pixels[i]);
      if (y + 1 < end)
        stencil_read (step, &stencil, y + step->offset.y + reach + 1, pixels);
      stencil_add (&stencil, 0, values);
      if (sets == 2)
        stencil_add (&stencil, 1, values);
      if (y >= top)
        stencil_write (step, &stencil, x, y);
    }
}

#define STENCIL_KERNEL(name, side, sets)                  \
  __kernel void name (STENCIL_PARAMETERS)                 \
  {                                                       \
    const Step step = STEP_FROM_PARAMETERS;               \
    stencil_run (&step, side, sets, first, second, rows); \
  }

#define STENCIL_PARAMETERS STEP_PARAMETERS, real16 first, real16 second, int rows
