/* For percentile-ranks.c: which of a group of sorted samples lie in a window, one bit for each. */
#pragma once

#include "native/isa.h"
#include "plan/percentile-window.h"

#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#elif defined GGPU_ISA_NEON
#include <arm_neon.h>
#endif

enum
{
  GGPU_GROUP_SIZE = 64,
};

typedef struct
{
  gint16 x[GGPU_GROUP_SIZE];
  gint16 y[GGPU_GROUP_SIZE];
} GgpuGroup;

/* A regular window in bytes: (dx, dy) is inside if |dx| < reach[|dy|]. */
typedef struct
{
  int radius_x;
  int radius_y;
  gboolean is_rectangle;
  guint8 reach[G_MAXINT8 + 1];
} GgpuOutline;

G_STATIC_ASSERT (GGPU_PERCENTILE_MAX_RADIUS < G_MAXINT8);

static inline GgpuOutline
ggpu_outline_new (const GgpuPercentileWindow *window)
{
  GgpuOutline outline = { window->radius_x, window->radius_y, window->is_rectangle, { 0 } };

  for (int dy = 0; dy <= window->radius_y; dy++)
    outline.reach[dy] = window->half_width[dy] + 1;
  return outline;
}

#ifdef __AVX2__

/* Of 32 positions from `centre`, saturated at 127, with the middle quarters exchanged. */
GGPU_INLINE __m256i
ggpu_group_distances (const gint16 *positions, gint16 centre)
{
  __m256i first = _mm256_loadu_si256 ((const __m256i *)positions);
  __m256i second = _mm256_loadu_si256 ((const __m256i *)positions + 1);

  return _mm256_packs_epi16 (
      _mm256_abs_epi16 (_mm256_sub_epi16 (first, _mm256_set1_epi16 (centre))),
      _mm256_abs_epi16 (_mm256_sub_epi16 (second, _mm256_set1_epi16 (centre))));
}

GGPU_INLINE __m256i
ggpu_outline_reach (const GgpuOutline *outline, __m256i dy)
{
  __m256i reach = _mm256_setzero_si256 ();

  if (outline->is_rectangle)
    return _mm256_andnot_si256 (_mm256_cmpgt_epi8 (dy, _mm256_set1_epi8 (outline->radius_y)),
                                _mm256_set1_epi8 (outline->reach[0]));

  /* A shuffle looks up 16 bytes, and gives 0 where the addition has set an index's top bit. */
  for (int first = 0; first <= outline->radius_y; first += 16)
    {
      __m128i table = _mm_loadu_si128 ((const __m128i *)&outline->reach[first]);

      reach |= _mm256_shuffle_epi8 (_mm256_broadcastsi128_si256 (table),
                                    _mm256_adds_epu8 (dy, _mm256_set1_epi8 (0x70)));
      dy = _mm256_sub_epi8 (dy, _mm256_set1_epi8 (16));
    }
  return reach;
}

GGPU_INLINE guint64
ggpu_group_inside (const GgpuGroup *group, const GgpuOutline *outline, gint16 x, gint16 y)
{
  guint64 bits = 0;

  for (int i = 0; i < GGPU_GROUP_SIZE; i += 32)
    {
      __m256i reach = ggpu_outline_reach (outline, ggpu_group_distances (&group->y[i], y));
      __m256i inside = _mm256_cmpgt_epi8 (reach, ggpu_group_distances (&group->x[i], x));

      bits |= (guint64)(guint32)_mm256_movemask_epi8 (_mm256_permute4x64_epi64 (inside, 0xd8)) << i;
    }
  return bits;
}

#elif defined GGPU_ISA_NEON

/* Of 16 positions from `centre`, saturated at 255. */
GGPU_INLINE uint8x16_t
ggpu_group_distances (const gint16 *positions, gint16 centre)
{
  int16x8_t first = vabdq_s16 (vld1q_s16 (positions), vdupq_n_s16 (centre));
  int16x8_t second = vabdq_s16 (vld1q_s16 (positions + 8), vdupq_n_s16 (centre));

  return vqmovun_high_s16 (vqmovun_s16 (first), second);
}

GGPU_INLINE uint8x16_t
ggpu_outline_reach (const GgpuOutline *outline, uint8x16_t dy)
{
  if (outline->is_rectangle)
    return vcleq_u8 (dy, vdupq_n_u8 (outline->radius_y)) & outline->reach[0];

  /* A look-up covers 64 bytes, and gives 0 beyond them. */
  uint8x16_t reach = vqtbl4q_u8 (vld1q_u8_x4 (outline->reach), dy);

  if (outline->radius_y >= 64)
    reach |= vqtbl4q_u8 (vld1q_u8_x4 (outline->reach + 64), dy - 64);
  return reach;
}

GGPU_INLINE guint64
ggpu_group_inside (const GgpuGroup *group, const GgpuOutline *outline, gint16 x, gint16 y)
{
  const uint8x16_t bit_of_lane = (uint8x16_t)vdupq_n_u64 (0x8040201008040201U);
  uint8x16_t bits[GGPU_GROUP_SIZE / 16];

#pragma GCC unroll 4
  for (int i = 0; i < GGPU_GROUP_SIZE; i += 16)
    {
      uint8x16_t reach = ggpu_outline_reach (outline, ggpu_group_distances (&group->y[i], y));

      bits[i / 16] = vcgtq_u8 (reach, ggpu_group_distances (&group->x[i], x)) & bit_of_lane;
    }

  /* Three rounds of adding neighbours make one byte of eight. */
  uint8x16_t nibbles = vpaddq_u8 (vpaddq_u8 (bits[0], bits[1]), vpaddq_u8 (bits[2], bits[3]));

  return vgetq_lane_u64 ((uint64x2_t)vpaddq_u8 (nibbles, nibbles), 0);
}

#else

GGPU_INLINE guint64
ggpu_group_inside (const GgpuGroup *group, const GgpuOutline *outline, gint16 x, gint16 y)
{
  guint8 inside[GGPU_GROUP_SIZE];
  gint16 radius_x = outline->radius_x;
  gint16 radius_y = outline->radius_y;
  guint64 bits = 0;

  if (outline->is_rectangle)
    for (int i = 0; i < GGPU_GROUP_SIZE; i++)
      {
        gint16 dx = group->x[i] - x;
        gint16 dy = group->y[i] - y;

        inside[i] = (dx >= -radius_x) & (dx <= radius_x) & (dy >= -radius_y) & (dy <= radius_y);
      }
  else
    for (int i = 0; i < GGPU_GROUP_SIZE; i++)
      inside[i] = ABS (group->x[i] - x) < outline->reach[MIN (ABS (group->y[i] - y), G_MAXINT8)];

  /* The product gathers the low bits of eight bytes in its top one. */
  for (int i = 0; i < GGPU_GROUP_SIZE; i += 8)
    {
      guint64 bytes;

      memcpy (&bytes, &inside[i], sizeof bytes);
      bits |= GUINT64_FROM_LE (bytes) * 0x0102040810204080U >> 56 << i;
    }
  return bits;
}

#endif

/* The same for a window of any shape, whose box has its corner at (x, y). */
GGPU_INLINE guint64
ggpu_group_look_up (const GgpuGroup *group, const GgpuPercentileWindow *window, int x, int y)
{
  const guint16 width = 2 * window->radius_x + 1;
  const guint16 height = 2 * window->radius_y + 1;
  guint16 places[GGPU_GROUP_SIZE];
  guint64 bits = 0;

  /* Two loops, since only the first can be vectorised. */
  for (int i = 0; i < GGPU_GROUP_SIZE; i++)
    {
      guint16 column = group->x[i] - x;
      guint16 row = group->y[i] - y;

      places[i] = ((column < width) & (row < height)) ? row * width + column : width * height;
    }
  for (int i = GGPU_GROUP_SIZE - 1; i >= 0; i--)
    bits = 2 * bits + window->cells[places[i]];
  return bits;
}

/* The position of the set bit that has `n` set bits below it. */
GGPU_INLINE int
ggpu_bits_find (guint64 bits, int n)
{
  int position = 0;

  for (int size = 32; size > 0; size /= 2)
    {
      int count = __builtin_popcountll (bits >> position & (((guint64)1 << size) - 1));
      int beyond = -(count <= n);

      n -= count & beyond;
      position += size & beyond;
    }
  return position;
}
