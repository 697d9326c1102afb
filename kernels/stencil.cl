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

/* How many rows a 3x3 stencil reads ahead. A 5x5 one has registers for only one, and Intel's
 * compiler won't unroll a loop over two. */
#ifdef VENDOR_INTEL
#define STENCIL_AHEAD 1
#else
#define STENCIL_AHEAD 2
#endif

#define MOST_SIDE 5
#define MOST_SPAN (STENCIL_RUN + MOST_SIDE - 1)

typedef struct
{
  int side;
  int terms;
  int columns[MOST_SPAN]; /* Through the border. */
  bool is_aligned;
  real weights[32];
  value sums[2][MOST_SIDE][STENCIL_RUN]; /* By term, and by rows still to come. */
} Stencil;

/* The side indexes the structure that holds it, which these compilers don't always see through. */
#if defined(VENDOR_AMD) || defined(VENDOR_INTEL)
#define SIDE_OF(stencil) STENCIL_SIDE
#else
#define SIDE_OF(stencil) stencil->side
#endif

INLINE void
stencil_read (const Step *step, const Stencil *stencil, int y, src_pixel *pixels)
{
  const int reach = SIDE_OF (stencil) / 2;
  int row = src_row (step, y);

  if (stencil->is_aligned && row >= 0)
    {
      READ_RUN (step, stencil->columns[reach], row, pixels + reach, STENCIL_RUN);
      UNROLL
      for (int i = 0; i < MOST_SPAN; i++)
        if (i < reach || (i >= reach + STENCIL_RUN && i < STENCIL_RUN + 2 * reach))
          pixels[i] = READ_INSIDE (step->src, stencil->columns[i], row);
    }
  else
    {
      UNROLL
      for (int i = 0; i < MOST_SPAN; i++)
        if (i < STENCIL_RUN + 2 * reach)
          pixels[i] = read_mapped (step, stencil->columns[i], row);
    }
}

/* A zero can't harm a sum of integers, and the terms of a minimum have none. */
#define SKIPS_ZEROS(stencil) (RANK ? (stencil)->terms <= 0 : !FROM_INTEGER)

/* Adds `count` weights in a row to one row of results. */
INLINE void
stencil_weigh (const Stencil *stencil, const real *weights, const int count, const value *values,
               value *sums)
{
  UNROLL
  for (int i = 0; i < MOST_SIDE; i++)
    if (i < count
        && (stencil->terms == DIFFERENCE ? i != 1 : !SKIPS_ZEROS (stencil) || weights[i] != 0))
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
  const int side = SIDE_OF (stencil);
  const real *weights = stencil->weights + term * 2 * side;
  value across[STENCIL_RUN];

  UNROLL
  for (int p = 0; p < STENCIL_RUN; p++)
    across[p] = IDENTITY;
  if (stencil->terms > 0)
    stencil_weigh (stencil, weights, side, values, across);
  UNROLL
  for (int j = 0; j < MOST_SIDE; j++)
    if (j < side)
      {
        value *sums = stencil->sums[term][j];

        UNROLL
        for (int p = 0; p < STENCIL_RUN; p++)
          sums[p] = j + 1 < side ? stencil->sums[term][(j + 1) % MOST_SIDE][p] : IDENTITY;
        if (stencil->terms > 0)
          stencil_weigh (stencil, weights + 2 * side - 1 - j, 1, across, sums);
        else if (stencil->terms == CROSS && j != 1)
          stencil_weigh (stencil, weights + (side - 1 - j) * side + 1, 1, values + 1, sums);
        else
          stencil_weigh (stencil, weights + (side - 1 - j) * side, side, values, sums);
      }
}

INLINE value
stencil_result (const Stencil *stencil, const int p)
{
#if !RANK
  if (stencil->terms == 2)
    return hypotenuse (stencil->sums[0][0][p], stencil->sums[1][0][p]);
#endif
  return stencil->sums[0][0][p];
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
 * `pixels` holds the last row of its window, and is refilled for the turn `ahead` rows later. */
INLINE void
stencil_turn (const Step *step, Stencil *stencil, int4 place, const int ahead, src_pixel *pixels)
{
  const int reach = SIDE_OF (stencil) / 2;
  value values[MOST_SPAN];

  UNROLL
  for (int i = 0; i < MOST_SPAN; i++)
    if (i < STENCIL_RUN + 2 * reach)
      values[i] = decode (step, pixels[i]);
  if (place.y + ahead < place.w)
    stencil_read (step, stencil, place.y + step->offset.y + reach + ahead, pixels);
  stencil_add (stencil, 0, values);
  if (stencil->terms == 2)
    stencil_add (stencil, 1, values);
  if (place.y >= place.z && place.y < place.w)
    stencil_write (step, stencil, place.x, place.y);
}

INLINE void
stencil_run (const Step *step, const int side, const int terms, real16 first, real16 second,
             int rows)
{
  const int reach = side / 2;
  int x = get_global_id (0) * STENCIL_RUN;
  int top = get_global_id (1) * rows;
  int end = min (top + rows, GET_IMAGE_HEIGHT (step->dst));
  int left = x + step->offset.x - reach;
  Stencil stencil = { side, terms, .weights = { SIXTEEN (first), SIXTEEN (second) } };
  const int ahead = side == 3 ? STENCIL_AHEAD : 1;
  src_pixel pixels[STENCIL_AHEAD][MOST_SPAN];
  int mapped = 0;

  if (!dst_holds (step, x, top))
    return;
  UNROLL
  for (int i = 0; i < MOST_SPAN; i++)
    if (i < STENCIL_RUN + 2 * reach)
      mapped |= stencil.columns[i] = src_column (step, left + i);
  stencil.is_aligned = mapped >= 0 && step->offset.x % STENCIL_RUN == 0
                       && left + reach + STENCIL_RUN <= GET_IMAGE_WIDTH (step->src);

  UNROLL
  for (int i = 0; i < STENCIL_AHEAD; i++)
    if (i < ahead)
      stencil_read (step, &stencil, top + step->offset.y - reach + i, pixels[i]);
  ROLLED
  for (int y = top - 2 * reach; y < end; y += ahead)
    {
      UNROLL
      for (int i = 0; i < STENCIL_AHEAD; i++)
        if (i < ahead)
          stencil_turn (step, &stencil, (int4)(x, y + i, top, end), ahead, pixels[i]);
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
  patch_run (&step, STENCIL_TERMS, first);
#else
  stencil_run (&step, STENCIL_SIDE, STENCIL_TERMS, first, second, rows);
#endif
}
