/* Sums and minima of rows, in vectors: see box.h. */
#include "native/box/box.h"
#include "native/vector.h"

#include <string.h>

enum
{
  /* Up to this window, doubling or tripling runs in whole vectors beats van Herk's scheme, which
   * here is called a sweep, on single pixels. */
  MOST_DOUBLED_WINDOW = 27,
  MOST_TRIPLED_VECTORS = 11, /* The same against a sweep of whole vectors. */

  /* A sweep adds this many pixels apart from the rest, which keeps long sums accurate and their
   * additions independent. */
  SWEEP_GROUP = 16,
};

GGPU_INLINE GgpuBytes
vectors_combine (GgpuBytes a, GgpuBytes b, GgpuCombineKind kind)
{
  if (kind == GGPU_COMBINE_SUM_FLOAT)
    return (GgpuBytes)((GgpuFloats)a + (GgpuFloats)b);
  if (kind == GGPU_COMBINE_SUM_DOUBLE)
    return (GgpuBytes)((GgpuDoubles)a + (GgpuDoubles)b);
  return ggpu_bytes_min (a, b, 1 << (kind - GGPU_COMBINE_MIN_8));
}

/* `c` may be NULL. */
GGPU_INLINE void
rows_combine (guint8 *to, const guint8 *a, const guint8 *b, const guint8 *c, gsize size,
              GgpuCombineKind kind)
{
#pragma GCC unroll 4
  for (gsize i = 0; i < size; i += GGPU_VECTOR_SIZE)
    {
      GgpuBytes v = vectors_combine (GGPU_AT (const GgpuBytes, a + i),
                                     GGPU_AT (const GgpuBytes, b + i), kind);

      GGPU_AT (GgpuBytes, to + i)
          = c ? vectors_combine (v, GGPU_AT (const GgpuBytes, c + i), kind) : v;
    }
}

#define DEFINE_COMBINER(KIND)                                                        \
  static void pair_##KIND (guint8 *to, const guint8 *a, const guint8 *b, gsize size) \
  {                                                                                  \
    rows_combine (to, a, b, NULL, size, GGPU_COMBINE_##KIND);                        \
  }                                                                                  \
  __attribute__ ((nonnull)) static void triple_##KIND (                              \
      guint8 *to, const guint8 *a, const guint8 *b, const guint8 *c, gsize size)     \
  {                                                                                  \
    rows_combine (to, a, b, c, size, GGPU_COMBINE_##KIND);                           \
  }
#define COMBINER(KIND) [GGPU_COMBINE_##KIND] = { GGPU_COMBINE_##KIND, pair_##KIND, triple_##KIND }

DEFINE_COMBINER (MIN_8)
DEFINE_COMBINER (MIN_16)
DEFINE_COMBINER (MIN_32)
DEFINE_COMBINER (MIN_64)
DEFINE_COMBINER (SUM_FLOAT)
DEFINE_COMBINER (SUM_DOUBLE)

const GgpuCombiner *
ggpu_combiner_get (GgpuCombineKind kind)
{
  static const GgpuCombiner combiners[]
      = { COMBINER (MIN_8),  COMBINER (MIN_16),    COMBINER (MIN_32),
          COMBINER (MIN_64), COMBINER (SUM_FLOAT), COMBINER (SUM_DOUBLE) };

  return &combiners[kind];
}

/* A run is the minimum of some neighbouring pixels. Runs may overlap, so each round triples their
 * length, and the last makes up the window. */
static void
minima_by_tripling (const GgpuCombiner *combiner, guint8 *row, gsize pixel_size, int window, int n)
{
  int run = 1;

  for (; 3 * run < window; run *= 3)
    combiner->triple (row, row, row + run * pixel_size, row + 2 * run * pixel_size,
                      (n + window - 3 * run) * pixel_size);
  combiner->triple (row, row, row + (window - run) / 2 * pixel_size,
                    row + (window - run) * pixel_size, n * pixel_size);
}

/* Runs may not overlap in a sum. Each round doubles their length, and the window takes one run for
 * each bit of its own length, the top one as two halves. */
static void
sums_by_doubling (const GgpuCombiner *combiner, guint8 *to, guint8 *row, gsize pixel_size,
                  int window, int n)
{
  gsize size = n * pixel_size;
  int covered = 0;
  int run = 1;

  for (; window - covered > 3 * run; run *= 2)
    {
      if (window & run && covered == 0)
        memcpy (to, row, size);
      else if (window & run)
        combiner->pair (to, to, row + covered * pixel_size, size);
      covered += window & run;
      combiner->pair (row, row, row + run * pixel_size, (n + window - 2 * run) * pixel_size);
    }

  const guint8 *first = row + covered * pixel_size;
  const guint8 *second = first + run * pixel_size;

  if (covered > 0)
    combiner->triple (to, to, first, second, size);
  else
    combiner->pair (to, first, second, size);
  if (window - covered == 3 * run)
    combiner->pair (to, to, second + run * pixel_size, size);
}

/* A sweep's element is a pixel of 12 or 16 bytes, moved as 16, or a whole vector of pixels. */
GGPU_INLINE GgpuBytes
element_load (const guint8 *from, gsize size)
{
#ifdef GGPU_ISA_AVX2
  if (size < GGPU_VECTOR_SIZE)
    return (GgpuBytes)_mm256_zextsi128_si256 (_mm_loadu_si128 ((const void *)from));
#endif
  return GGPU_AT (const GgpuBytes, from);
}

GGPU_INLINE void
element_store (guint8 *to, GgpuBytes v, gsize size)
{
#ifdef GGPU_ISA_AVX2
  if (size < GGPU_VECTOR_SIZE)
    _mm_storeu_si128 ((void *)to, _mm256_castsi256_si128 ((__m256i)v));
  else
#endif
    GGPU_AT (GgpuBytes, to) = v;
}

/* One segment of a sweep: each window is a suffix of it and a prefix of the next. Makes `n`
 * elements, at most `window`. */
GGPU_INLINE void
segment_sweep (guint8 *to, const guint8 *segment, guint8 *suffixes, int window, int n, gsize size,
               GgpuCombineKind kind)
{
  const gboolean sums = kind >= GGPU_COMBINE_SUM_FLOAT;
  const GgpuBytes nothing = ggpu_bytes_of (sums ? 0 : G_MAXUINT8, 1);
  const int group_size = sums ? SWEEP_GROUP : window;
  const gsize room = size < GGPU_VECTOR_SIZE ? 16 : size;
  const guint8 *next = segment + window * size;
  GgpuBytes carry = nothing;

  for (int group = window; group > 0; group -= group_size)
    {
      GgpuBytes part = nothing;
      gssize last = MAX (group - group_size, 0);

#pragma GCC unroll 4
      for (gssize i = group - 1; i >= last; i--)
        {
          part = vectors_combine (part, element_load (segment + i * size, size), kind);
          element_store (suffixes + i * room, sums ? vectors_combine (carry, part, kind) : part,
                         size);
        }
      carry = vectors_combine (carry, part, kind);
    }
  carry = nothing;
  for (int group = 0; group < n; group += group_size)
    {
      GgpuBytes part = nothing;
      gssize end = MIN (group + group_size, n);

#pragma GCC unroll 4
      for (gssize i = group; i < end; i++)
        {
          GgpuBytes v = element_load (suffixes + i * room, size);

          if (sums)
            v = vectors_combine (v, carry, kind);
          element_store (to + i * size, vectors_combine (v, part, kind), size);
          part = vectors_combine (part, element_load (next + i * size, size), kind);
        }
      carry = vectors_combine (carry, part, kind);
    }
}

GGPU_INLINE void
row_sweep (guint8 *to, const guint8 *row, guint8 *spare, gsize size, int window, int n,
           GgpuCombineKind kind)
{
  for (int x = 0; x < n; x += window)
    segment_sweep (to + x * size, row + x * size, spare, window, MIN (window, n - x), size, kind);
}

/* Runs that are a vector apart, and at least that long, make up a window. So the sweep can take
 * whole vectors. */
static void
minima_by_vectors (const GgpuCombiner *combiner, guint8 *row, guint8 *spare, gsize pixel_size,
                   int window, int n)
{
  int step = GGPU_VECTOR_SIZE / (int)pixel_size;
  int run = step + window % step;

  minima_by_tripling (combiner, row, pixel_size, run, n + window - run);
  window /= step;
  n = (n + step - 1) / step;
  if (combiner->kind == GGPU_COMBINE_MIN_8)
    row_sweep (row, row, spare, GGPU_VECTOR_SIZE, window, n, GGPU_COMBINE_MIN_8);
  else if (combiner->kind == GGPU_COMBINE_MIN_16)
    row_sweep (row, row, spare, GGPU_VECTOR_SIZE, window, n, GGPU_COMBINE_MIN_16);
  else
    row_sweep (row, row, spare, GGPU_VECTOR_SIZE, window, n, GGPU_COMBINE_MIN_32);
}

guint8 *
ggpu_combine_along (const GgpuCombiner *combiner, guint8 *row, guint8 *spare, gsize pixel_size,
                    int window, int n)
{
  gboolean sweeps = window > MOST_DOUBLED_WINDOW && (pixel_size == 12 || pixel_size == 16);
  guint8 *result = sweeps ? row - GGPU_VECTOR_SIZE : row; /* A store may overrun. */

  if (window == 1)
    return row;
  if (sweeps && combiner->kind == GGPU_COMBINE_SUM_FLOAT)
    row_sweep (result, row, spare, pixel_size, window, n, GGPU_COMBINE_SUM_FLOAT);
  else if (sweeps && combiner->kind == GGPU_COMBINE_MIN_32)
    row_sweep (result, row, spare, pixel_size, window, n, GGPU_COMBINE_MIN_32);
  else if (combiner->kind >= GGPU_COMBINE_SUM_FLOAT)
    sums_by_doubling (combiner, result = spare, row, pixel_size, window, n);
  else if (combiner->kind < GGPU_COMBINE_MIN_64 && GGPU_VECTOR_SIZE % pixel_size == 0
           && window * pixel_size > (gsize)MOST_TRIPLED_VECTORS * GGPU_VECTOR_SIZE)
    minima_by_vectors (combiner, result = row, spare, pixel_size, window, n);
  else
    minima_by_tripling (combiner, result = row, pixel_size, window, n);
  return result;
}

gsize
ggpu_combine_along_spare (gsize pixel_size, int window, int n)
{
  return MAX (n * pixel_size, (gsize)window * 16);
}
