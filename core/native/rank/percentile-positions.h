/* Counts the positions that lie in a square, disc or diamond, for percentile-levels.c.
 *
 * Finding a window's samples by testing sorted positions in vectors is Ben Weiss's idea, from
 * "Fast Isotropic Median Filtering" (2025). */
#pragma once

#include "native/rank/percentile.h"

typedef GGPU_VECTOR (gint16, GGPU_VECTOR_SIZE) Shorts;

/* The row in the upper byte, modulo 256, and the column in the lower. */
typedef guint16 Position;

/* An offset in the window's rows is inside if its measure is at most `limit`. */
typedef enum
{
  MEASURE_SQUARE,
  MEASURE_DIAMOND,
  MEASURE_DISC,
  N_MEASURES,
} Measure;

typedef struct
{
  Measure measure;
  gint16 limit;
} Outline;

static inline int
offset_measure (Measure measure, int dx, int dy)
{
  return measure == MEASURE_DISC ? dx * dx + dy * dy : measure == MEASURE_DIAMOND ? dx + dy : dx;
}

/* The measure is N_MEASURES if none describes the window. */
static inline Outline
outline_find (const GgpuPercentileWindow *window)
{
  for (Measure measure = 0; measure < N_MEASURES && window->is_regular; measure++)
    {
      int inside = 0;
      int outside = G_MAXINT;

      for (int dy = 0; dy <= window->radius_y; dy++)
        {
          inside = MAX (inside, offset_measure (measure, window->half_width[dy], dy));
          outside = MIN (outside, offset_measure (measure, window->half_width[dy] + 1, dy));
        }
      if (inside < outside)
        return (Outline){ measure, (gint16)inside };
    }
  return (Outline){ N_MEASURES, 0 };
}

/* Offsets wrap round in their bytes, but a tile is too narrow to bring them back into a window. */
GGPU_INLINE Shorts
positions_measure (const Position *positions, Position centre, Measure measure)
{
  /* ggpu_bytes_of() would shift first, which costs a median 2 to 3% here. */
  GgpuBytes offsets = GGPU_AT (const GgpuBytes, positions) - (GgpuBytes)(centre + (GgpuU16s){ 0 });

#ifdef GGPU_ISA_AVX2
  __m256i sizes = _mm256_abs_epi8 ((__m256i)offsets);

  if (measure == MEASURE_SQUARE)
    return (Shorts)sizes & G_MAXUINT8;
  return (Shorts)_mm256_maddubs_epi16 (
      sizes, measure == MEASURE_DISC ? _mm256_min_epu8 (sizes, _mm256_set1_epi8 (G_MAXINT8))
                                     : _mm256_set1_epi8 (1));
#else
  Shorts dx = (Shorts)((GgpuU16s)offsets << 8) >> 8;
  Shorts dy = (Shorts)offsets >> 8;

  if (measure == MEASURE_DISC)
    return dx * dx + dy * dy;
  dx = (dx ^ (dx >> 15)) - (dx >> 15);
  if (measure == MEASURE_SQUARE)
    return dx;
  return dx + (dy ^ (dy >> 15)) - (dy >> 15);
#endif
}

#ifdef GGPU_ISA_AVX2
/* A bit for each of 32 positions, which is set if that is outside. */
GGPU_INLINE guint64
positions_test (const Position *positions, Position centre, gint16 limit, Measure measure)
{
  __m256i both = _mm256_packs_epi16 (
      (__m256i)(positions_measure (positions, centre, measure) > limit),
      (__m256i)(positions_measure (positions + GGPU_N_COUNTS, centre, measure) > limit));

  return (guint32)_mm256_movemask_epi8 (_mm256_permute4x64_epi64 (both, _MM_SHUFFLE (3, 1, 2, 0)));
}
#endif

/* How many of `n` positions in the window's rows are inside. There is at least one, and it reads up
 * to four vectors further. */
GGPU_INLINE int
positions_count (const Position *positions, int n, Position centre, gint16 limit, Measure measure)
{
#ifdef GGPU_ISA_AVX2
  /* Most lists end in the first round, so the branch is predictable. */
  for (int inside = n;; n -= 64, positions += 64)
    {
      guint64 outside = positions_test (positions, centre, limit, measure)
                        | positions_test (positions + 32, centre, limit, measure) << 32;

      if (n <= 64)
        return inside - __builtin_popcountll (outside << (64 - n));
      inside -= __builtin_popcountll (outside);
    }
#else
  static const gint16 lanes[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
  Shorts outside = { 0 };
  int i = 0;

  /* A true comparison is -1. */
  for (; i + 2 * GGPU_N_COUNTS < n; i += 2 * GGPU_N_COUNTS)
    outside -= (positions_measure (positions + i, centre, measure) > limit)
               + (positions_measure (positions + i + GGPU_N_COUNTS, centre, measure) > limit);
  for (int lane = 0; lane < 2 * GGPU_N_COUNTS; lane += GGPU_N_COUNTS)
    outside -= (positions_measure (positions + i + lane, centre, measure) > limit)
               & (GGPU_AT (const Shorts, lanes + lane) < (gint16)(n - i));

  /* The product adds four counts in its top one. */
  GgpuU64s fours = (GgpuU64s)outside;
  guint64 total = 0;

  for (int four = 0; four < GGPU_N_COUNTS / 4; four++)
    total += fours[four];
  return n - (int)(total * 0x0001000100010001U >> 48);
#endif
}
