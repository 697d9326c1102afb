/* Values for rank steps: unsigned keys in the order of lightness, reversed for a maximum, so that
 * every extreme is a minimum of integers. Two keys above all others stand for NaN and for what is
 * skipped. An integer format has the second only where KEY_SIZE is twice its own size. */
#include "step.h"

#if KEY_SIZE == 1
#define KEY uchar
#elif KEY_SIZE == 2
#define KEY ushort
#elif KEY_SIZE == 4
#define KEY uint
#else
#define KEY ulong
#endif

#if KEY_SIZE == 8
#define WORD ulong
#else
#define WORD uint
#endif

#define VALUE_TYPE LANES (WORD)

typedef VALUE_TYPE value;
typedef LANES (KEY) carried;

#define STORED_BITS (8 * IMAGE_src_PIXEL_SIZE / CHANNELS)
#define ALL_BITS(count) (~(WORD)0 >> (8 * sizeof (WORD) - (count)))
#define SIGN_BIT ((WORD)1 << (STORED_BITS - 1))
#define INFINITY_BITS \
  (WORD) (STORED_BITS == 16 ? 0x7c00UL : STORED_BITS == 32 ? 0x7f800000UL : 0x7ffUL << 52)
#define KEY_SKIPPED ALL_BITS (8 * KEY_SIZE)
#define KEY_NAN (KEY_SKIPPED - 1)
#define HAS_KEY_SKIPPED (!FROM_INTEGER || 8 * KEY_SIZE > STORED_BITS)

#define IDENTITY ((value)KEY_SKIPPED)
#define carry(v) CONVERT (LANES (KEY), v)
#define uncarry(v) CONVERT (VALUE_TYPE, v)

INLINE value
combine (value a, value b)
{
  return min (a, b);
}

/* A weight only says that the pixel belongs to the window. */
INLINE value
weigh (value least, value v, real weight)
{
  return min (least, v);
}

INLINE value
stored_to_bits (src_pixel pixel)
{
#if IMAGE_src_FORMAT == FORMAT_FLOAT
  return AS (VALUE_TYPE, pixel);
#elif SRC_IS_WORD
  return INTEGERS (pixel);
#else
  return CONVERT (VALUE_TYPE, pixel);
#endif
}

INLINE dst_pixel
bits_to_stored (value bits)
{
#if IMAGE_dst_FORMAT == FORMAT_FLOAT
  return AS (IMAGE_dst_VECTOR_TYPE, bits);
#else
  return CONVERT (IMAGE_dst_VECTOR_TYPE, bits);
#endif
}

/* All ones in the lanes whose order is reversed. */
INLINE value
reversal (const Step *step)
{
  value mask = (value)(step->maximum != IS_INK ? ALL_BITS (STORED_BITS) : 0);

#if HAS_ALPHA
  ALPHA (mask) = step->maximum ? ALL_BITS (STORED_BITS) : 0;
#endif
  return mask;
}

/* What turns a float's bits into a rising order, and back: its sign, or all of a negative one. */
INLINE value
order_mask (value sign_bits)
{
  return ((value)0 - (sign_bits >> (STORED_BITS - 1)) | SIGN_BIT) & ALL_BITS (STORED_BITS);
}

INLINE value
decode (const Step *step, src_pixel pixel)
{
  value bits = stored_to_bits (pixel);

#if FROM_INTEGER
  value keys = bits ^ reversal (step);
#else
  value keys = bits ^ order_mask (bits) ^ reversal (step);

  bits &= SIGN_BIT - 1;
  keys = bits > INFINITY_BITS ? (value)KEY_NAN : keys;
#endif
#if ALPHA_MODE == ALPHA_WEIGHTED
  WORD alpha = ALPHA (keys);

  keys = ALPHA (bits) == 0 ? IDENTITY : keys;
  ALPHA (keys) = alpha;
#endif
  return keys;
}

/* The stored pixel for the keys chosen at a place in `dst`. */
INLINE dst_pixel
encode (const Step *step, int x, int y, value keys)
{
  value bits = keys ^ reversal (step);
  bool needs_centre = ALPHA_MODE >= ALPHA_KEEP;

#if !FROM_INTEGER
  bits ^= order_mask (bits ^ SIGN_BIT);
  bits = keys == KEY_NAN ? (value)(SIGN_BIT - 1) : bits;
#endif
#if HAS_KEY_SKIPPED && CHANNELS == 1
  needs_centre |= keys == KEY_SKIPPED;
#elif HAS_KEY_SKIPPED
  needs_centre |= keys.s0 == KEY_SKIPPED; /* What is skipped in one colour is skipped in all. */
#endif
  if (needs_centre)
    {
      value own = stored_to_bits (read_centre (step, x, y));

#if HAS_KEY_SKIPPED
      bits = keys == KEY_SKIPPED ? own : bits;
#endif
#if ALPHA_MODE == ALPHA_KEEP
      ALPHA (bits) = ALPHA (own);
#elif ALPHA_MODE == ALPHA_ONLY
      ALPHA (own) = ALPHA (bits);
      bits = own;
#endif
    }
  return bits_to_stored (bits);
}
