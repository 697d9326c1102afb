#include "native/box/fold.h"

#include "native/vector.h"

#include <string.h>

enum
{
  /* Up to this window, a few passes of whole vectors beat a sweep of single pixels. */
  MOST_DOUBLED_WINDOW = 27,
  MOST_TRIPLED_VECTORS = 11, /* The same against a sweep of whole vectors. */

  /* A sweep folds this many pixels apart from the rest, which keeps long sums accurate and their
   * additions independent. */
  SWEEP_GROUP = 16,
};

GGPU_INLINE GgpuBytes
vectors_fold (GgpuBytes a, GgpuBytes b, GgpuFoldKind kind)
{
  if (kind == GGPU_FOLD_SUM_FLOAT)
    return (GgpuBytes)((GgpuFloats)a + (GgpuFloats)b);
  if (kind == GGPU_FOLD_SUM_DOUBLE)
    return (GgpuBytes)((GgpuDoubles)a + (GgpuDoubles)b);
  return ggpu_bytes_min (a, b, 1 << (kind - GGPU_FOLD_MIN_8));
}

/* `c` may be NULL. */
GGPU_INLINE void
rows_fold (guint8 *to, const guint8 *a, const guint8 *b, const guint8 *c, gsize size,
           GgpuFoldKind kind)
{
#pragma GCC unroll 4
  for (gsize i = 0; i < size; i += GGPU_VECTOR_SIZE)
    {
      GgpuBytes v
          = vectors_fold (GGPU_AT (const GgpuBytes, a + i), GGPU_AT (const GgpuBytes, b + i), kind);

      GGPU_AT (GgpuBytes, to + i)
          = c ? vectors_fold (v, GGPU_AT (const GgpuBytes, c + i), kind) : v;
    }
}

#define DEFINE_FOLD(KIND)                                                            \
  static void pair_##KIND (guint8 *to, const guint8 *a, const guint8 *b, gsize size) \
  {                                                                                  \
    rows_fold (to, a, b, NULL, size, GGPU_FOLD_##KIND);                              \
  }                                                                                  \
  __attribute__ ((nonnull)) static void triple_##KIND (                              \
      guint8 *to, const guint8 *a, const guint8 *b, const guint8 *c, gsize size)     \
  {                                                                                  \
    rows_fold (to, a, b, c, size, GGPU_FOLD_##KIND);                                 \
  }
#define FOLD(KIND) [GGPU_FOLD_##KIND] = { GGPU_FOLD_##KIND, pair_##KIND, triple_##KIND }

DEFINE_FOLD (MIN_8)
DEFINE_FOLD (MIN_16)
DEFINE_FOLD (MIN_32)
DEFINE_FOLD (MIN_64)
DEFINE_FOLD (SUM_FLOAT)
DEFINE_FOLD (SUM_DOUBLE)

const GgpuFold *
ggpu_fold_get (GgpuFoldKind kind)
{
  static const GgpuFold folds[] = { FOLD (MIN_8),  FOLD (MIN_16),    FOLD (MIN_32),
                                    FOLD (MIN_64), FOLD (SUM_FLOAT), FOLD (SUM_DOUBLE) };

  return &folds[kind];
}

/* Runs may overlap in a minimum, so each pass triples them, and the last takes what is left. */
static void
minima_by_tripling (const GgpuFold *fold, guint8 *row, gsize pixel_size, int window, int n)
{
  int run = 1;

  for (; 3 * run < window; run *= 3)
    fold->triple (row, row, row + run * pixel_size, row + 2 * run * pixel_size,
                  (n + window - 3 * run) * pixel_size);
  fold->triple (row, row, row + (window - run) / 2 * pixel_size, row + (window - run) * pixel_size,
                n * pixel_size);
}

/* A sum takes one run for each bit of the window, and the top run as its two halves. */
static void
sums_by_doubling (const GgpuFold *fold, guint8 *to, guint8 *row, gsize pixel_size, int window,
                  int n)
{
  gsize size = n * pixel_size;
  int covered = 0;
  int run = 1;

  for (; window - covered > 3 * run; run *= 2)
    {
      if (window & run && covered == 0)
        memcpy (to, row, size);
      else if (window & run)
        fold->pair (to, to, row + covered * pixel_size, size);
      covered += window & run;
      fold->pair (row, row, row + run * pixel_size, (n + window - 2 * run) * pixel_size);
    }

  const guint8 *first = row + covered * pixel_size;
  const guint8 *second = first + run * pixel_size;

  if (covered > 0)
    fold->triple (to, to, first, second, size);
  else
    fold->pair (to, first, second, size);
  if (window - covered == 3 * run)
    fold->pair (to, to, second + run * pixel_size, size);
}

/* A sweep moves cells of 16 bytes, which hold a pixel of 12 or 16, or whole vectors of pixels. */
GGPU_INLINE GgpuBytes
cell_load (const guint8 *from, gsize size)
{
#ifdef GGPU_ISA_AVX2
  if (size < GGPU_VECTOR_SIZE)
    return (GgpuBytes)_mm256_zextsi128_si256 (_mm_loadu_si128 ((const void *)from));
#endif
  return GGPU_AT (const GgpuBytes, from);
}

GGPU_INLINE void
cell_store (guint8 *to, GgpuBytes v, gsize size)
{
#ifdef GGPU_ISA_AVX2
  if (size < GGPU_VECTOR_SIZE)
    _mm_storeu_si128 ((void *)to, _mm256_castsi256_si128 ((__m256i)v));
  else
#endif
    GGPU_AT (GgpuBytes, to) = v;
}

/* Van Herk's scheme: a window is the end of one block and the start of the next. Makes `n` cells,
 * at most `window`. */
GGPU_INLINE void
block_sweep (guint8 *to, const guint8 *block, guint8 *ends, int window, int n, gsize size,
             GgpuFoldKind kind)
{
  const gboolean sums = kind >= GGPU_FOLD_SUM_FLOAT;
  const GgpuBytes nothing = ggpu_bytes_of (sums ? 0 : G_MAXUINT8, 1);
  const int group_size = sums ? SWEEP_GROUP : window;
  const gsize room = size < GGPU_VECTOR_SIZE ? 16 : size;
  const guint8 *next = block + window * size;
  GgpuBytes carry = nothing;

  for (int group = window; group > 0; group -= group_size)
    {
      GgpuBytes part = nothing;
      gssize last = MAX (group - group_size, 0);

#pragma GCC unroll 4
      for (gssize i = group - 1; i >= last; i--)
        {
          part = vectors_fold (part, cell_load (block + i * size, size), kind);
          cell_store (ends + i * room, sums ? vectors_fold (carry, part, kind) : part, size);
        }
      carry = vectors_fold (carry, part, kind);
    }
  carry = nothing;
  for (int group = 0; group < n; group += group_size)
    {
      GgpuBytes part = nothing;
      gssize end = MIN (group + group_size, n);

#pragma GCC unroll 4
      for (gssize i = group; i < end; i++)
        {
          GgpuBytes v = cell_load (ends + i * room, size);

          if (sums)
            v = vectors_fold (v, carry, kind);
          cell_store (to + i * size, vectors_fold (v, part, kind), size);
          part = vectors_fold (part, cell_load (next + i * size, size), kind);
        }
      carry = vectors_fold (carry, part, kind);
    }
}

GGPU_INLINE void
row_sweep (guint8 *to, const guint8 *row, guint8 *spare, gsize size, int window, int n,
           GgpuFoldKind kind)
{
  for (int x = 0; x < n; x += window)
    block_sweep (to + x * size, row + x * size, spare, window, MIN (window, n - x), size, kind);
}

/* Runs that are a vector apart, and at least that long, make up a window. So the sweep can take
 * whole vectors. */
static void
minima_by_vectors (const GgpuFold *fold, guint8 *row, guint8 *spare, gsize pixel_size, int window,
                   int n)
{
  int step = GGPU_VECTOR_SIZE / (int)pixel_size;
  int run = step + window % step;

  minima_by_tripling (fold, row, pixel_size, run, n + window - run);
  window /= step;
  n = (n + step - 1) / step;
  if (fold->kind == GGPU_FOLD_MIN_8)
    row_sweep (row, row, spare, GGPU_VECTOR_SIZE, window, n, GGPU_FOLD_MIN_8);
  else if (fold->kind == GGPU_FOLD_MIN_16)
    row_sweep (row, row, spare, GGPU_VECTOR_SIZE, window, n, GGPU_FOLD_MIN_16);
  else
    row_sweep (row, row, spare, GGPU_VECTOR_SIZE, window, n, GGPU_FOLD_MIN_32);
}

guint8 *
ggpu_fold_along (const GgpuFold *fold, guint8 *row, guint8 *spare, gsize pixel_size, int window,
                 int n)
{
  gboolean sweeps = window > MOST_DOUBLED_WINDOW && (pixel_size == 12 || pixel_size == 16);
  guint8 *result = sweeps ? row - GGPU_VECTOR_SIZE : row; /* A cell may be wider than its pixel. */

  if (window == 1)
    return row;
  if (sweeps && fold->kind == GGPU_FOLD_SUM_FLOAT)
    row_sweep (result, row, spare, pixel_size, window, n, GGPU_FOLD_SUM_FLOAT);
  else if (sweeps && fold->kind == GGPU_FOLD_MIN_32)
    row_sweep (result, row, spare, pixel_size, window, n, GGPU_FOLD_MIN_32);
  else if (fold->kind >= GGPU_FOLD_SUM_FLOAT)
    sums_by_doubling (fold, result = spare, row, pixel_size, window, n);
  else if (fold->kind < GGPU_FOLD_MIN_64 && GGPU_VECTOR_SIZE % pixel_size == 0
           && window * pixel_size > (gsize)MOST_TRIPLED_VECTORS * GGPU_VECTOR_SIZE)
    minima_by_vectors (fold, result = row, spare, pixel_size, window, n);
  else
    minima_by_tripling (fold, result = row, pixel_size, window, n);
  return result;
}

gsize
ggpu_fold_along_spare (gsize pixel_size, int window, int n)
{
  return MAX (n * pixel_size, (gsize)window * 16);
}
