/* Values for sums, and how they come from `src` and go to `dst`. */
#include "codec.h"

typedef LANES (REAL) value;
typedef value carried;

#define IDENTITY ((value)0)
#define carry(v) (v)
#define uncarry(v) (v)

INLINE value
combine (value a, value b)
{
  return a + b;
}

INLINE value
weigh (value sum, value v, real weight)
{
  return sum + v * weight;
}

#define LANE_HYPOT(lane, channel, a, b) (a) lane = hypot ((a)lane, (b)lane)

/* Integers can't overflow the short way. */
INLINE value
hypotenuse (value a, value b)
{
#ifdef VENDOR_INTEL
  /* Intel's hypot() takes vectors through scratch memory. */
  if (!FROM_INTEGER)
    return EACH (CHANNELS, LANE_HYPOT, a, b), a;
#endif
  return FROM_INTEGER ? sqrt (a * a + b * b) : hypot (a, b);
}

#if HAS_MAPS
#include "maps.h"
#else
#define decode pixel_decode

/* The stored pixel for the filtered value at a place in `dst`. */
INLINE dst_pixel
encode (const Step *step, int x, int y, value v)
{
#if ALPHA_MODE == ALPHA_KEEP || ALPHA_MODE == ALPHA_ONLY
  return pixel_encode (step, read_centre (step, x, y), v);
#else
  return pixel_encode (step, (from_pixel)0, v);
#endif
}
#endif
