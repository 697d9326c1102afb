/* Vectors as wide as the instruction set's, and what C's operators can't do with them. Pointers to
 * these types need no alignment, and may point at anything. */
#pragma once

#include "native/isa.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#ifdef GGPU_ISA_AVX2
#include <immintrin.h>
#elif defined GGPU_ISA_NEON
#include <arm_neon.h>
#endif

#define GGPU_VECTOR(type, size) type __attribute__ ((vector_size (size), aligned (1), may_alias))

typedef GGPU_VECTOR (guint8, GGPU_VECTOR_SIZE) GgpuBytes;
typedef GGPU_VECTOR (guint16, GGPU_VECTOR_SIZE) GgpuU16s;
typedef GGPU_VECTOR (guint32, GGPU_VECTOR_SIZE) GgpuU32s;
typedef GGPU_VECTOR (guint64, GGPU_VECTOR_SIZE) GgpuU64s;
typedef GGPU_VECTOR (gint32, GGPU_VECTOR_SIZE) GgpuInts;
typedef GGPU_VECTOR (float, GGPU_VECTOR_SIZE) GgpuFloats;
typedef GGPU_VECTOR (double, GGPU_VECTOR_SIZE) GgpuDoubles;

enum
{
  GGPU_LANES = GGPU_VECTOR_SIZE / 4
};

/* The vector at an address, to read or to assign to. */
#define GGPU_AT(type, pointer) (*(type *)(pointer))

#if defined(__clang__)
#define GGPU_SHUFFLE_TWO(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#else
#define GGPU_SHUFFLE_TWO(a, b, ...) __builtin_shuffle (a, b, (GgpuInts){ __VA_ARGS__ })
#endif
#define GGPU_SHUFFLE(v, ...) GGPU_SHUFFLE_TWO (v, v, __VA_ARGS__)

/* The processor's own prefetch can't follow a row from tile to tile. So loops that read a chunk
 * fetch the next row meanwhile. The address may be anywhere. */
GGPU_INLINE void
ggpu_prefetch (const void *pixels, gssize ahead)
{
  __builtin_prefetch ((const guint8 *)pixels + ahead, 0, 2);
}

GGPU_INLINE GgpuFloats
ggpu_floats_of (float value)
{
  return value - (GgpuFloats){ 0 };
}

/* Each lane of `mask` has all bits set, or none. */
GGPU_INLINE GgpuFloats
ggpu_floats_select (GgpuInts mask, GgpuFloats yes, GgpuFloats no)
{
#ifdef GGPU_ISA_AVX2
  return _mm256_blendv_ps (no, yes, (__m256)mask);
#elif defined GGPU_ISA_NEON
  return vbslq_f32 ((uint32x4_t)mask, yes, no);
#else
  return (GgpuFloats)((mask & (GgpuInts)yes) | (~mask & (GgpuInts)no));
#endif
}

/* NaN gives `low`. */
GGPU_INLINE GgpuFloats
ggpu_floats_clamp (GgpuFloats v, float low, float high)
{
#ifdef GGPU_ISA_AVX2
  return _mm256_min_ps (_mm256_max_ps (v, ggpu_floats_of (low)), ggpu_floats_of (high));
#elif defined GGPU_ISA_NEON
  /* The maximum passes over a NaN only if that is quiet, as the minimum has made it. */
  return vmaxnmq_f32 (vminq_f32 (v, ggpu_floats_of (high)), ggpu_floats_of (low));
#else
  v = ggpu_floats_select (v > low, v, ggpu_floats_of (low));
  return ggpu_floats_select (v < high, v, ggpu_floats_of (high));
#endif
}

GGPU_INLINE GgpuFloats
ggpu_floats_abs (GgpuFloats v)
{
  return (GgpuFloats)((GgpuInts)v & G_MAXINT32);
}

GGPU_INLINE GgpuFloats
ggpu_floats_sqrt (GgpuFloats v)
{
#ifdef GGPU_ISA_AVX2
  return _mm256_sqrt_ps (v);
#elif defined GGPU_ISA_NEON
  return vsqrtq_f32 (v);
#else
  return (GgpuFloats){ sqrtf (v[0]), sqrtf (v[1]), sqrtf (v[2]), sqrtf (v[3]) };
#endif
}

/* Fills each pixel with its last lane. A pixel has 2 or 4. */
GGPU_INLINE GgpuInts
ggpu_ints_spread_last (GgpuInts v, int lanes)
{
#if GGPU_VECTOR_SIZE == 32
  return lanes == 2 ? GGPU_SHUFFLE (v, 1, 1, 3, 3, 5, 5, 7, 7)
                    : GGPU_SHUFFLE (v, 3, 3, 3, 3, 7, 7, 7, 7);
#else
  return lanes == 2 ? GGPU_SHUFFLE (v, 1, 1, 3, 3) : GGPU_SHUFFLE (v, 3, 3, 3, 3);
#endif
}

/* Exchanges the rows and columns of GGPU_LANES vectors. */
GGPU_INLINE void
ggpu_floats_transpose (GgpuFloats *v)
{
  /* Each round takes the even and the odd lanes of two vectors, within each four lanes. */
#pragma GCC unroll 4
  for (int round = 0; round < GGPU_LANES / 2; round++)
    {
      GgpuFloats *four = v + round / 2 * 4;
      GgpuFloats old[4] = { four[0], four[1], four[2], four[3] };

      for (int i = 0; i < 2; i++)
        {
#if GGPU_VECTOR_SIZE == 32
          four[i] = GGPU_SHUFFLE_TWO (old[2 * i], old[2 * i + 1], 0, 2, 8, 10, 4, 6, 12, 14);
          four[i + 2] = GGPU_SHUFFLE_TWO (old[2 * i], old[2 * i + 1], 1, 3, 9, 11, 5, 7, 13, 15);
#else
          four[i] = GGPU_SHUFFLE_TWO (old[2 * i], old[2 * i + 1], 0, 2, 4, 6);
          four[i + 2] = GGPU_SHUFFLE_TWO (old[2 * i], old[2 * i + 1], 1, 3, 5, 7);
#endif
        }
    }
#if GGPU_VECTOR_SIZE == 32
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++)
    {
      GgpuFloats low = GGPU_SHUFFLE_TWO (v[i], v[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);

      v[i + 4] = GGPU_SHUFFLE_TWO (v[i], v[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
      v[i] = low;
    }
#endif
}

/* The four bytes at each index of `table`. */
GGPU_INLINE GgpuInts
ggpu_ints_gather (const void *table, GgpuInts index)
{
#ifdef GGPU_ISA_AVX2
  return (GgpuInts)_mm256_i32gather_epi32 (table, (__m256i)index, 4);
#else
  typedef gint32 __attribute__ ((may_alias)) Item;
  const Item *items = table;

  return (GgpuInts){ items[index[0]], items[index[1]], items[index[2]], items[index[3]] };
#endif
}

/* Widens unsigned numbers of 1 or 2 bytes. */
GGPU_INLINE GgpuInts
ggpu_ints_load (const guint8 *from, int size)
{
#ifdef GGPU_ISA_AVX2
  return (GgpuInts)(size == 1 ? _mm256_cvtepu8_epi32 (_mm_loadl_epi64 ((const void *)from))
                              : _mm256_cvtepu16_epi32 (_mm_loadu_si128 ((const void *)from)));
#elif defined GGPU_ISA_NEON
  guint32 four;

  if (size == 2)
    return (GgpuInts)vmovl_u16 ((uint16x4_t)vld1_u8 (from));
  memcpy (&four, from, sizeof four);
  return (GgpuInts)vmovl_u16 (vget_low_u16 (vmovl_u8 ((uint8x8_t)vdup_n_u32 (four))));
#else
  const guint16 *wide = (const guint16 *)from;

  return size == 1 ? (GgpuInts){ from[0], from[1], from[2], from[3] }
                   : (GgpuInts){ wide[0], wide[1], wide[2], wide[3] };
#endif
}

/* Narrows numbers that fit 1 or 2 bytes. */
GGPU_INLINE void
ggpu_ints_store (guint8 *to, GgpuInts v, int size)
{
#ifdef GGPU_ISA_AVX2
  __m128i words = _mm_packus_epi32 (_mm256_castsi256_si128 ((__m256i)v),
                                    _mm256_extracti128_si256 ((__m256i)v, 1));

  if (size == 1)
    _mm_storel_epi64 ((void *)to, _mm_packus_epi16 (words, words));
  else
    _mm_storeu_si128 ((void *)to, words);
#elif defined GGPU_ISA_NEON
  uint16x4_t words = vmovn_u32 ((uint32x4_t)v);
  uint8x8_t bytes = size == 1 ? vuzp1_u8 ((uint8x8_t)words, (uint8x8_t)words) : (uint8x8_t)words;

  memcpy (to, &bytes, size == 1 ? 4 : 8);
#else
  typedef GGPU_VECTOR (guint8, GGPU_LANES) Narrow;
  typedef GGPU_VECTOR (guint16, 2 * GGPU_LANES) Wide;

  if (size == 1)
    GGPU_AT (Narrow, to) = __builtin_convertvector(v, Narrow);
  else
    GGPU_AT (Wide, to) = __builtin_convertvector(v, Wide);
#endif
}

/* These two touch no more than the `size` bytes that are left in a row. The rest loads as 0. */
GGPU_INLINE GgpuBytes
ggpu_bytes_load (const guint8 *from, gsize size)
{
  if (G_LIKELY (size >= GGPU_VECTOR_SIZE))
    return GGPU_AT (const GgpuBytes, from);

  GgpuBytes part = { 0 };

  memcpy (&part, from, size);
  return part;
}

GGPU_INLINE void
ggpu_bytes_store (guint8 *to, GgpuBytes v, gsize size)
{
  if (G_LIKELY (size >= GGPU_VECTOR_SIZE))
    GGPU_AT (GgpuBytes, to) = v;
  else
    memcpy (to, (GgpuBytes[]){ v }, size);
}

GGPU_INLINE GgpuBytes
ggpu_bytes_select (GgpuBytes mask, GgpuBytes yes, GgpuBytes no)
{
  return (yes & mask) | (no & ~mask);
}

GGPU_INLINE gboolean
ggpu_bytes_any (GgpuBytes v)
{
#ifdef GGPU_ISA_AVX2
  return !_mm256_testz_si256 ((__m256i)v, (__m256i)v);
#elif defined GGPU_ISA_NEON
  return ((GgpuU64s)vpmaxq_u32 ((uint32x4_t)v, (uint32x4_t)v))[0] != 0;
#else
  return (((GgpuU64s)v)[0] | ((GgpuU64s)v)[1]) != 0;
#endif
}

/* Applies an operator to two GgpuBytes, as unsigned numbers of `size` bytes. */
#define GGPU_SIZED(size, a, op, b)                             \
  ((size) == 1   ? (GgpuBytes)((a)op (b))                      \
   : (size) == 2 ? (GgpuBytes)((GgpuU16s)(a)op (GgpuU16s) (b)) \
   : (size) == 4 ? (GgpuBytes)((GgpuU32s)(a)op (GgpuU32s) (b)) \
                 : (GgpuBytes)((GgpuU64s)(a)op (GgpuU64s) (b)))

/* Fills every number of `size` bytes with `value`. */
GGPU_INLINE GgpuBytes
ggpu_bytes_of (guint64 value, int size)
{
  for (int done = size; done < 8; done *= 2)
    value |= value << 8 * done;
  return (GgpuBytes)((GgpuU64s){ 0 } + value);
}

GGPU_INLINE GgpuBytes
ggpu_bytes_min (GgpuBytes a, GgpuBytes b, int size)
{
#ifdef GGPU_ISA_AVX2
  if (size < 8)
    return (GgpuBytes)(size == 1   ? _mm256_min_epu8 ((__m256i)a, (__m256i)b)
                       : size == 2 ? _mm256_min_epu16 ((__m256i)a, (__m256i)b)
                                   : _mm256_min_epu32 ((__m256i)a, (__m256i)b));
#elif defined GGPU_ISA_NEON
  if (size < 8)
    return size == 1   ? (GgpuBytes)vminq_u8 (a, b)
           : size == 2 ? (GgpuBytes)vminq_u16 ((uint16x8_t)a, (uint16x8_t)b)
                       : (GgpuBytes)vminq_u32 ((uint32x4_t)a, (uint32x4_t)b);
#endif
  return b ^ ((a ^ b) & GGPU_SIZED (size, a, <, b));
}
