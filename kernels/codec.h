/* From a stored pixel to the numbers that are filtered, and back: the read and the write of an
 * arithmetic step, numbered as in core/plan/step.h. */
#include "curve.h"

#define FROM_LANES(type) VECTOR (type, IMAGE_from_CHANNELS)
#define DECODED_TYPE FROM_LANES (REAL)
#define CONVERTS_CURVE (STORED_CURVE != WORKING_CURVE)
#define MULTIPLIES_ALPHA \
  (ALPHA_MODE == ALPHA_WEIGHTED || (ALPHA_MODE == ALPHA_SEPARATE && FROM_PREMULTIPLIED))

#if IMAGE_from_CHANNELS - HAS_ALPHA == 1
#define EACH_COLOUR(DO, a, b) DO (FIRST_LANE, 0, a, b)
#else
#define EACH_COLOUR EACH_3
#endif
#if IMAGE_from_CHANNELS == 1
#define FIRST_LANE
#else
#define FIRST_LANE .s0
#endif

/* The value that means 1. Where nothing needs nominal numbers, values are the stored ones, so that
 * sums of integers are exact. */
#if HAS_MAPS || CONVERTS_CURVE || MULTIPLIES_ALPHA || FROM_PREMULTIPLIED || TO_PREMULTIPLIED
#define VALUE_UNIT 1U
#else
#define VALUE_UNIT IMAGE_from_UNIT
#endif

typedef DECODED_TYPE decoded;

/* From 2^23 up, a float's low bits are an integer: this converts without a slow instruction. */
#define INTEGER_BIAS 0x1p23f

#define HALF_GET(lane, channel, reals, bits) (reals) lane = vload_half (channel, (half *)&(bits))
#define HALF_PUT(lane, channel, reals, bits) vstore_half_rte ((reals)lane, channel, (half *)&(bits))

INLINE decoded
stored_to_reals (from_pixel pixel)
{
#if FROM_IS_WORD && defined __NV_CL_C_VERSION
  uint a, b, c, d;

  asm("prmt.b32 %0, %1, 0x4b000000, 0x7440;" : "=r"(a) : "r"(pixel));
  asm("prmt.b32 %0, %1, 0x4b000000, 0x7441;" : "=r"(b) : "r"(pixel));
  asm("prmt.b32 %0, %1, 0x4b000000, 0x7442;" : "=r"(c) : "r"(pixel));
  asm("prmt.b32 %0, %1, 0x4b000000, 0x7443;" : "=r"(d) : "r"(pixel));
  return CONVERT (DECODED_TYPE, as_float4 ((uint4)(a, b, c, d)) - INTEGER_BIAS);
#elif FROM_IS_WORD && defined __ENDIAN_LITTLE__
  /* The odd bytes stay where they are, and their factor of 256 leaves with the bias. */
  uint4 bytes
      = (uint4)(pixel, pixel, pixel >> 16, pixel >> 16) & (uint4)(0xff, 0xff00, 0xff, 0xff00);
  float4 factors = (float4)(1, 0x1p-8f, 1, 0x1p-8f);

  return CONVERT (DECODED_TYPE,
                  as_float4 (bytes | as_uint (INTEGER_BIAS)) * factors - INTEGER_BIAS * factors);
#elif IMAGE_from_FORMAT <= FORMAT_U16
  return CONVERT (DECODED_TYPE, AS (FROM_LANES (float), INTEGERS (pixel) | as_uint (INTEGER_BIAS))
                                    - INTEGER_BIAS);
#elif IMAGE_from_FORMAT == FORMAT_HALF
  decoded reals = 0;

  EACH (IMAGE_from_CHANNELS, HALF_GET, reals, pixel);
  return reals;
#elif IMAGE_from_FORMAT == FORMAT_DOUBLE
  return AS (DECODED_TYPE, pixel);
#else
  return CONVERT (DECODED_TYPE, pixel);
#endif
}

#if HAS_ALPHA
INLINE decoded
with_alpha (decoded v, real alpha)
{
  ALPHA (v) = alpha;
  return v;
}

INLINE decoded
colour_divide (decoded v)
{
  return with_alpha (ALPHA (v) == 0 ? (decoded)0 : v / ALPHA (v), ALPHA (v));
}

INLINE decoded
colour_multiply (decoded v)
{
  return with_alpha (v * ALPHA (v), ALPHA (v));
}
#endif

/* Where a float result will show it, an integer's share of its range is rounded correctly. */
INLINE decoded
rescale (decoded v, const real from_unit, const real to_unit)
{
  const real factor = to_unit / from_unit;
  decoded scaled = v * factor;

  if ((IMAGE_dst_FORMAT <= FORMAT_U32 && !HAS_MAPS) || from_unit <= to_unit)
    return scaled;
  return isinf (scaled) ? scaled
                        : fma (fma (-scaled, (decoded)from_unit, v), (decoded)factor, scaled);
}

/* Stored numbers with straight colour. */
INLINE decoded
read_straight (from_pixel pixel)
{
  decoded v = rescale (stored_to_reals (pixel), IMAGE_from_UNIT, VALUE_UNIT);

#if FROM_PREMULTIPLIED
  v = colour_divide (v);
#endif
  return v;
}

/* core/cl/primitives/pass.c lays out the tables. Only a table curve differs between channels. */
#define PER_CHANNEL(count) (STORED_CURVE == CURVE_TABLE ? (count) : 0)
#define KNOTS(step, channel) ((step)->tables + (channel)*PER_CHANNEL (CURVE_KNOTS))
#define LOOK_UP(lane, channel, v, pixel) \
  (v) lane = KNOTS (step, 3)[(channel)*PER_CHANNEL (IMAGE_from_UNIT + 1) + (INTEGERS (pixel))lane]
#define APPLY_CURVE(lane, channel, v, curve) \
  (v) lane = curve (step->response.w, KNOTS (step, channel), (v)lane)

INLINE decoded
pixel_decode (const Step *step, from_pixel pixel)
{
  decoded v = read_straight (pixel); /* 1 */

#if LOOKS_UP
  EACH_COLOUR (LOOK_UP, v, pixel); /* 2 */
#elif CONVERTS_CURVE
  EACH_COLOUR (APPLY_CURVE, v, curve_to_working);
#endif
#if ALPHA_MODE == ALPHA_WEIGHTED && IMAGE_from_FORMAT > FORMAT_U32
  v = ALPHA (v) == 0 ? (decoded)0 : v;
#endif
#if MULTIPLIES_ALPHA
  v = colour_multiply (v); /* 3 */
#endif
  return v;
}

#if WRITES_PICTURE
/* NaN gives 0. */
INLINE decoded
range_clip (decoded reals)
{
  return fmin (fmax (reals, (real)0), (real)IMAGE_dst_UNIT);
}

INLINE dst_pixel
reals_to_stored (decoded reals)
{
#if IMAGE_dst_FORMAT == FORMAT_U8 && defined __NV_CL_C_VERSION
  return CONVERT (PASTE (IMAGE_dst_VECTOR_TYPE, _sat_rte), reals); /* One instruction there. */
#elif IMAGE_dst_FORMAT <= FORMAT_U16 && !USE_DOUBLE
  return CONVERT (IMAGE_dst_VECTOR_TYPE, AS (FROM_LANES (uint), range_clip (reals) + INTEGER_BIAS));
#elif IMAGE_dst_FORMAT <= FORMAT_U32
  return CONVERT (IMAGE_dst_VECTOR_TYPE, rint (range_clip (reals)));
#elif IMAGE_dst_FORMAT == FORMAT_HALF
  dst_pixel pixel = 0;

  EACH (IMAGE_from_CHANNELS, HALF_PUT, reals, pixel);
  return pixel;
#elif IMAGE_dst_FORMAT == FORMAT_DOUBLE
  return AS (IMAGE_dst_VECTOR_TYPE, reals);
#else
  return CONVERT (IMAGE_dst_VECTOR_TYPE, reals);
#endif
}

INLINE decoded
respond (const Step *step, decoded v)
{
  real delta = step->response.y * VALUE_UNIT;

  return ABSOLUTE ? fabs (v) * fabs (step->response.x) + delta : v * step->response.x + delta;
}

/* The stored pixel for a filtered value. Only KEEP and ONLY use the input's own pixel. */
INLINE dst_pixel
pixel_encode (const Step *step, from_pixel centre, decoded v)
{
#if ALPHA_MODE == ALPHA_WEIGHTED
  real alpha = ALPHA (v);

  v = fabs (alpha) <= step->response.z ? (decoded)0 /* 4 to 6 */
                                       : with_alpha (respond (step, v / alpha), alpha);
#elif ALPHA_MODE == ALPHA_SEPARATE
  v = respond (step, v);
#if FROM_PREMULTIPLIED
  v = colour_divide (v);
#endif
#else
  decoded own = read_straight (centre);

  v = ALPHA_MODE == ALPHA_KEEP ? with_alpha (respond (step, v), ALPHA (own))
                               : with_alpha (own, ALPHA (respond (step, v)));
#endif
#if CONVERTS_CURVE
  EACH_COLOUR (APPLY_CURVE, v, curve_to_stored); /* 7 */
#endif
#if TO_PREMULTIPLIED
  v = colour_multiply (v);
#endif

  dst_pixel pixel = reals_to_stored (rescale (v, VALUE_UNIT, IMAGE_dst_UNIT)); /* 8 */

#if ALPHA_MODE == ALPHA_KEEP && IMAGE_from_FORMAT == IMAGE_dst_FORMAT
  ALPHA (pixel) = ALPHA (AS (IMAGE_from_VECTOR_TYPE, centre));
#endif
  return pixel;
}
#endif
