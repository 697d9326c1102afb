/* Windows up to 5x5, in registers. An item owns a run of pixels and walks down `rows` rows. Each
 * row is read once, in wide words, and added to all the results that it touches.
 *
 * The weights arrive as arguments. With no terms they are a matrix, row after row. Otherwise each
 * term has its weights along x and then those along y, and two terms give their hypotenuse.
 *
 * The host defines STENCIL_SIDE, STENCIL_TERMS and STENCIL_RUN. */

/* In place of a number of terms: a 3x3 matrix whose corners are 0, as a Laplacian's are. */
#define CROSS (-1)

/* And for one 3x3 term whose only 0 is the middle weight along x, as in a Sobel filter. */
#define DIFFERENCE 3

/* How many rows a stencil reads ahead. A 5x5 one has registers for only one, and Intel's
 * compiler won't unroll a loop over two. */
#if STENCIL_SIDE == 5 || defined(VENDOR_INTEL)
#define STENCIL_AHEAD 1
#else
#define STENCIL_AHEAD 2
#endif

#define REACH (STENCIL_SIDE / 2)
#define SPAN (STENCIL_RUN + STENCIL_SIDE - 1)
#define N_SUMS (STENCIL_TERMS == 2 ? 2 : 1)

typedef struct
{
  int columns[SPAN]; /* Through the border. */
  bool is_aligned;
  real weights[32];
  value sums[N_SUMS][STENCIL_SIDE][STENCIL_RUN]; /* By term, and by rows still to come. */
} Stencil;

INLINE void
stencil_read (const Step *step, const Stencil *stencil, int y, src_pixel *pixels)
{
  int row = src_row (step, y);

  if (stencil->is_aligned && row >= 0)
    {
      READ_RUN (step, stencil->columns[REACH], row, pixels + REACH, STENCIL_RUN);
      UNROLL
      for (int i = 0; i < SPAN; i++)
        if (i < REACH || i >= REACH + STENCIL_RUN)
          pixels[i] = READ_INSIDE (step->src, stencil->columns[i], row);
    }
  else
    {
      UNROLL
      for (int i = 0; i < SPAN; i++)
        pixels[i] = read_mapped (step, stencil->columns[i], row);
    }
}

/* A zero can't harm a sum of integers, and the terms of a minimum have none. */
#define SKIPS_ZEROS (RANK ? STENCIL_TERMS <= 0 : !FROM_INTEGER)

/* Adds `count` weights in a row to one row of results. */
INLINE void
stencil_weigh (const real *weights, const int count, const value *values, value *sums)
{
  UNROLL
  for (int i = 0; i < STENCIL_SIDE; i++)
    if (i < count && (STENCIL_TERMS == DIFFERENCE ? i != 1 : !SKIPS_ZEROS || weights[i] != 0))
      {
        UNROLL
        for (int p = 0; p < STENCIL_RUN; p++)
          sums[p] = weigh (sums[p], values[p + i], weights[i]);
      }
}

/* Afterwards sums[term][0] is complete. */
INLINE void
stencil_add (Stencil *stencil, const int term, const value *values)
{
  const real *weights = stencil->weights + term * 2 * STENCIL_SIDE;
  value across[STENCIL_RUN];

  UNROLL
  for (int p = 0; p < STENCIL_RUN; p++)
    across[p] = IDENTITY;
  if (STENCIL_TERMS > 0)
    stencil_weigh (weights, STENCIL_SIDE, values, across);
  UNROLL
  for (int j = 0; j < STENCIL_SIDE; j++)
    {
      value *sums = stencil->sums[term][j];

      UNROLL
      for (int p = 0; p < STENCIL_RUN; p++)
        sums[p] = j + 1 < STENCIL_SIDE ? stencil->sums[term][(j + 1) % STENCIL_SIDE][p] : IDENTITY;
      if (STENCIL_TERMS > 0)
        stencil_weigh (weights + 2 * STENCIL_SIDE - 1 - j, 1, across, sums);
      else if (STENCIL_TERMS == CROSS && j != 1)
        stencil_weigh (weights + (STENCIL_SIDE - 1 - j) * STENCIL_SIDE + 1, 1, values + 1, sums);
      else
        stencil_weigh (weights + (STENCIL_SIDE - 1 - j) * STENCIL_SIDE, STENCIL_SIDE, values, sums);
    }
}

INLINE value
stencil_result (const Stencil *stencil, const int p)
{
#if N_SUMS == 2
  return hypotenuse (stencil->sums[0][0][p], stencil->sums[1][0][p]);
#else
  return stencil->sums[0][0][p];
#endif
}

INLINE void
stencil_write (const Step *step, const Stencil *stencil, int x, int y)
{
  dst_pixel pixels[STENCIL_RUN];

  UNROLL
  for (int p = 0; p < STENCIL_RUN; p++)
    pixels[p] = encode (step, x + p, y, stencil_result (stencil, p));
  WRITE_RUN (dst, step->dst, x, y, pixels, STENCIL_RUN);
}

/* Finishes the row at `place.xy` if it is one of the item's own, from `place.z` up to `place.w`.
 * `pixels` holds the last row of its window, and is refilled for the turn STENCIL_AHEAD rows later.
 */
INLINE void
stencil_turn (const Step *step, Stencil *stencil, int4 place, src_pixel *pixels)
{
  src_pixel words[SPAN]; /* These take fewer registers if they are decoded after the read. */
  value values[SPAN];

  UNROLL
  for (int i = 0; i < SPAN; i++)
    if (SRC_IS_WORD)
      words[i] = pixels[i];
    else
      values[i] = decode (step, pixels[i]);
  if (place.y + STENCIL_AHEAD < place.w)
    stencil_read (step, stencil, place.y + step->offset.y + REACH + STENCIL_AHEAD, pixels);
  UNROLL
  for (int i = 0; i < SPAN; i++)
    if (SRC_IS_WORD)
      values[i] = decode (step, words[i]);
  UNROLL
  for (int term = 0; term < N_SUMS; term++)
    stencil_add (stencil, term, values);
  if (place.y >= place.z && place.y < place.w)
    stencil_write (step, stencil, place.x, place.y);
}

INLINE void
stencil_run (const Step *step, real16 first, real16 second, int rows)
{
  int x = get_global_id (0) * STENCIL_RUN;
  int top = get_global_id (1) * rows;
  int end = min (top + rows, GET_IMAGE_HEIGHT (step->dst));
  int left = x + step->offset.x - REACH;
  Stencil stencil = { .weights = { SIXTEEN (first), SIXTEEN (second) } };
  src_pixel pixels[STENCIL_AHEAD][SPAN];
  int mapped = 0;

  if (!dst_holds (step, x, top))
    return;
  UNROLL
  for (int i = 0; i < SPAN; i++)
    mapped |= stencil.columns[i] = src_column (step, left + i);
  stencil.is_aligned = mapped >= 0 && step->offset.x % STENCIL_RUN == 0
                       && left + REACH + STENCIL_RUN <= GET_IMAGE_WIDTH (step->src);

  UNROLL
  for (int i = 0; i < STENCIL_AHEAD; i++)
    stencil_read (step, &stencil, top + step->offset.y - REACH + i, pixels[i]);
  ROLLED
  for (int y = top - 2 * REACH; y < end; y += STENCIL_AHEAD)
    {
      UNROLL
      for (int i = 0; i < STENCIL_AHEAD; i++)
        stencil_turn (step, &stencil, (int4)(x, y + i, top, end), pixels[i]);
    }
}

#ifdef PATCH_ROWS
#include "patch.h"
#endif

__kernel void
stencil (STEP_PARAMETERS, real16 first, real16 second, int rows)
{
  const Step step = STEP_FROM_PARAMETERS;

#if defined(PATCH_ROWS) && STENCIL_SIDE == 3
  patch_run (&step, first);
#else
  stencil_run (&step, first, second, rows);
#endif
}
