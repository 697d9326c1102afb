#include "native/fold.h"

#include "native/vector.h"

#include <string.h>

enum
{
  /* Up to this window, a few passes of whole vectors beat a sweep of single pixels. */
  MOST_DOUBLED_WINDOW = 27,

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
minima_by_tripling (const GgpuFold *fold, guint8 *to, guint8 *row, gsize pixel_size, int window,
                    int n)
{
  int run = 1;

  for (; 3 * run < window; run *= 3)
    fold->triple (row, row, row + run * pixel_size, row + 2 * run * pixel_size,
                  (n + window - 3 * run) * pixel_size);
  fold->triple (to, row, row + (window - run) / 2 * pixel_size, row + (window - run) * pixel_size,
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

/* Three or four channels of 32 bits. */
typedef GGPU_VECTOR (guint32, 16) Pixel;

GGPU_INLINE Pixel
pixels_fold (Pixel a, Pixel b, gboolean sums)
{
  typedef GGPU_VECTOR (float, 16) Floats;

  if (sums)
    return (Pixel)((Floats)a + (Floats)b);
#ifdef GGPU_ISA_AVX2
  return (Pixel)_mm_min_epu32 ((__m128i)a, (__m128i)b);
#else
  return b ^ ((a ^ b) & (Pixel)(a < b));
#endif
}

/* Van Herk's scheme: a window is the end of one block and the start of the next. Makes `n` pixels,
 * at most `window`. */
GGPU_INLINE void
block_sweep (guint8 *to, const guint8 *block, Pixel *ends, int window, int n, gsize pixel_size,
             gboolean sums)
{
  const Pixel nothing = (Pixel){ 0 } - (sums ? 0 : 1);
  const guint8 *next = block + window * pixel_size;
  Pixel carry = nothing;

  for (int group = window; group > 0; group -= SWEEP_GROUP)
    {
      Pixel part = nothing;
      gssize last = MAX (group - SWEEP_GROUP, 0);

#pragma GCC unroll 4
      for (gssize i = group - 1; i >= last; i--)
        {
          part = pixels_fold (part, GGPU_AT (const Pixel, block + i * pixel_size), sums);
          ends[i] = pixels_fold (carry, part, sums);
        }
      carry = pixels_fold (carry, part, sums);
    }
  carry = nothing;
  for (int group = 0; group < n; group += SWEEP_GROUP)
    {
      Pixel part = nothing;
      gssize end = MIN (group + SWEEP_GROUP, n);

#pragma GCC unroll 4
      for (gssize i = group; i < end; i++)
        {
          GGPU_AT (Pixel, to + i * pixel_size)
              = pixels_fold (pixels_fold (ends[i], carry, sums), part, sums);
          part = pixels_fold (part, GGPU_AT (const Pixel, next + i * pixel_size), sums);
        }
      carry = pixels_fold (carry, part, sums);
    }
}

GGPU_INLINE void
row_sweep (guint8 *to, const guint8 *row, guint8 *spare, gsize pixel_size, int window, int n,
           gboolean sums)
{
  for (int x = 0; x < n; x += window)
    block_sweep (to + x * pixel_size, row + x * pixel_size, (Pixel *)spare, window,
                 MIN (window, n - x), pixel_size, sums);
}

void
ggpu_fold_along (const GgpuFold *fold, guint8 *to, guint8 *row, guint8 *spare, gsize pixel_size,
                 int window, int n)
{
  gboolean sweeps = window > MOST_DOUBLED_WINDOW && (pixel_size == 12 || pixel_size == 16);

  if (window == 1)
    memcpy (to, row, n * pixel_size);
  else if (sweeps && fold->kind == GGPU_FOLD_SUM_FLOAT)
    row_sweep (to, row, spare, pixel_size, window, n, TRUE);
  else if (sweeps && fold->kind == GGPU_FOLD_MIN_32)
    row_sweep (to, row, spare, pixel_size, window, n, FALSE);
  else if (fold->kind < GGPU_FOLD_SUM_FLOAT)
    minima_by_tripling (fold, to, row, pixel_size, window, n);
  else
    sums_by_doubling (fold, to, row, pixel_size, window, n);
}

gsize
ggpu_fold_along_spare (int window)
{
  return window * sizeof (Pixel);
}
