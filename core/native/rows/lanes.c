#include "native/rows/lanes.h"

#include "native/rows/tone.h"
#include "native/vector.h"
#include "pixel/half.h"

GGPU_INLINE GgpuFloats
floats_from_ints (GgpuInts v)
{
  return __builtin_convertvector(v, GgpuFloats);
}

/* `v` isn't negative. */
GGPU_INLINE GgpuInts
floats_round (GgpuFloats v)
{
  return (GgpuInts)(v + 0x1p23F) & 0xffff;
}

GGPU_INLINE GgpuFloats
floats_load (const guint8 *stored, int i, GgpuType type)
{
  if (type == GGPU_TYPE_FLOAT)
    return GGPU_AT (const GgpuFloats, stored + 4 * i);
  if (type != GGPU_TYPE_HALF)
    return floats_from_ints (type == GGPU_TYPE_U8 ? ggpu_ints_load (stored + i, 1)
                                                  : ggpu_ints_load (stored + 2 * i, 2));
#ifdef GGPU_ISA_AVX2
  return _mm256_cvtph_ps (_mm_loadu_si128 ((const void *)(stored + 2 * i)));
#elif defined GGPU_ISA_NEON
  return vcvt_f32_f16 (vreinterpret_f16_u8 (vld1_u8 (stored + 2 * i)));
#else
  const guint16 *halves = (const guint16 *)stored + i;

  return (GgpuFloats){ ggpu_half_to_float (halves[0]), ggpu_half_to_float (halves[1]),
                       ggpu_half_to_float (halves[2]), ggpu_half_to_float (halves[3]) };
#endif
}

GGPU_INLINE void
floats_store (guint8 *stored, int i, GgpuFloats v, GgpuType type)
{
  if (type == GGPU_TYPE_FLOAT)
    GGPU_AT (GgpuFloats, stored + 4 * i) = v;
  else if (type == GGPU_TYPE_U8)
    ggpu_ints_store (stored + i, floats_round (ggpu_floats_clamp (v, 0, G_MAXUINT8)), 1);
  else if (type == GGPU_TYPE_U16)
    ggpu_ints_store (stored + 2 * i, floats_round (ggpu_floats_clamp (v, 0, G_MAXUINT16)), 2);
  else
#ifdef GGPU_ISA_AVX2
    _mm_storeu_si128 ((void *)(stored + 2 * i), _mm256_cvtps_ph (v, _MM_FROUND_TO_NEAREST_INT));
#elif defined GGPU_ISA_NEON
    vst1_u8 (stored + 2 * i, vreinterpret_u8_f16 (vcvt_f16_f32 (v)));
#else
    for (int lane = 0; lane < GGPU_LANES; lane++)
      ((guint16 *)stored)[i + lane] = ggpu_half_from_float (v[lane]);
#endif
}

/* Calls `function` with a constant for its last argument. */
#define CALL_FOR_TYPE(type, function, ...)                             \
  ((type) == GGPU_TYPE_U8     ? function (__VA_ARGS__, GGPU_TYPE_U8)   \
   : (type) == GGPU_TYPE_U16  ? function (__VA_ARGS__, GGPU_TYPE_U16)  \
   : (type) == GGPU_TYPE_HALF ? function (__VA_ARGS__, GGPU_TYPE_HALF) \
                              : function (__VA_ARGS__, GGPU_TYPE_FLOAT))

GGPU_INLINE void
values_load (const guint8 *stored, gssize ahead, int count, float factor, float *values,
             GgpuType type)
{
  int size = type == GGPU_TYPE_U8 ? 1 : type == GGPU_TYPE_FLOAT ? 4 : 2;

  for (int i = 0; i < count; i += GGPU_LANES)
    {
      ggpu_prefetch (stored + i * size, ahead);
      GGPU_AT (GgpuFloats, values + i) = floats_load (stored, i, type) * factor;
    }
}

GGPU_INLINE void
values_store (const float *values, int count, float factor, guint8 *stored, GgpuType type)
{
  for (int i = 0; i < count; i += GGPU_LANES)
    floats_store (stored, i, GGPU_AT (const GgpuFloats, values + i) * factor, type);
}

/* A true division gives each level its nearest float. */
static void
values_divide (float *values, int count, float divisor)
{
  for (int i = 0; i < count; i += GGPU_LANES)
    GGPU_AT (GgpuFloats, values + i) /= divisor;
}

GGPU_INLINE GgpuFloats
floats_alpha (GgpuFloats v, int channels)
{
  return (GgpuFloats)ggpu_ints_spread_last ((GgpuInts)v, channels);
}

/* With `weighs`, the number of channels, it does stage 3 too. */
GGPU_INLINE void
values_look_up (const GgpuCodec *codec, const guint8 *stored, gssize ahead, int count,
                float *values, int size, int weighs)
{
  const float *levels = codec->levels;
  int n_levels = 1 << 8 * size;
  float step = 1.0F / (n_levels - 1);

  for (int lane = 0, period = ggpu_codec_period (codec); lane < period; lane += GGPU_LANES)
    {
      GgpuInts is_alpha = GGPU_AT (const GgpuInts, codec->alpha_lanes + lane);
      GgpuInts table = GGPU_AT (const GgpuInts, codec->table_lanes + lane) * n_levels;

      for (int i = lane; i < count; i += period)
        {
          GgpuInts level = ggpu_ints_load (stored + i * size, size);
          GgpuFloats colour = (GgpuFloats)ggpu_ints_gather (levels, level + table);
          GgpuFloats alpha = floats_from_ints (level) * step;

          ggpu_prefetch (stored + i * size, ahead);
          if (weighs)
            colour *= floats_alpha (alpha, weighs);
          GGPU_AT (GgpuFloats, values + i) = ggpu_floats_select (is_alpha, alpha, colour);
        }
    }
}

/* The levels take the place of the values, so this goes in their order. */
static void
values_quantise (const GgpuCodec *codec, float *values, int count)
{
  const guint32 *entries = codec->quantiser;
  int period = ggpu_codec_period (codec);

  for (int i = 0, lane = 0; i < count; i += GGPU_LANES)
    {
      GgpuInts is_alpha = GGPU_AT (const GgpuInts, codec->alpha_lanes + lane);
      GgpuInts table = GGPU_AT (const GgpuInts, codec->quantiser_lanes + lane);
      GgpuFloats v = ggpu_floats_clamp (GGPU_AT (const GgpuFloats, values + i),
                                        1.0F / (1 << GGPU_QUANTISER_OCTAVES), 1);
      GgpuInts bits = (GgpuInts)v;
      GgpuInts entry = ggpu_ints_gather (entries, (bits >> GGPU_QUANTISER_SHIFT) + table);
      GgpuInts colour = (bits + entry) >> GGPU_QUANTISER_SHIFT;
      GgpuFloats level = ggpu_floats_select (is_alpha, (GgpuFloats)floats_round (v * G_MAXUINT8),
                                             (GgpuFloats)colour);

      ggpu_ints_store ((guint8 *)values + i, (GgpuInts)level, 1);
      lane = lane + GGPU_LANES == period ? 0 : lane + GGPU_LANES;
    }
}

typedef enum
{
  MIX_MULTIPLY,
  MIX_WEIGH,  /* Multiplies, and alpha 0 gives 0. */
  MIX_DIVIDE, /* Alpha 0 gives 0. */
  MIX_HIDE,   /* Alpha 0 gives 0. */
} Mix;

/* An alpha of at most `alpha_floor` becomes 0, unless `mix` only multiplies. */
GGPU_INLINE void
colour_mix_sized (const GgpuCodec *codec, float *values, int count, Mix mix, float alpha_floor,
                  int channels)
{
  GgpuInts is_alpha = GGPU_AT (const GgpuInts, codec->alpha_lanes);

  for (int i = 0; i < count; i += GGPU_LANES)
    {
      GgpuFloats v = GGPU_AT (GgpuFloats, values + i);
      GgpuFloats alpha = floats_alpha (v, channels);

      if (mix != MIX_HIDE)
        v = ggpu_floats_select (is_alpha, v, mix == MIX_DIVIDE ? v / alpha : v * alpha);
      if (mix != MIX_MULTIPLY)
        v = (GgpuFloats)((GgpuInts)v & ~(ggpu_floats_abs (alpha) <= alpha_floor));
      GGPU_AT (GgpuFloats, values + i) = v;
    }
}

GGPU_INLINE void
colour_mix (const GgpuCodec *codec, float *values, int count, Mix mix, float alpha_floor)
{
  if (codec->channels == 2)
    colour_mix_sized (codec, values, count, mix, alpha_floor, 2);
  else
    colour_mix_sized (codec, values, count, mix, alpha_floor, 4);
}

static void
values_amplify (const GgpuCodec *codec, float *values, int count)
{
  const GgpuStep *step = codec->step;
  gint32 spared = step->alpha == GGPU_ALPHA_WEIGHTED ? -1 : 0;
  gint32 kept_bits = step->absolute ? G_MAXINT32 : -1;
  GgpuInts is_spared = GGPU_AT (const GgpuInts, codec->alpha_lanes) & spared;
  float gain = (float)step->gain;
  float delta = (float)(step->delta * codec->unit);

  for (int i = 0; i < count; i += GGPU_LANES)
    {
      GgpuFloats v = GGPU_AT (GgpuFloats, values + i);

      GGPU_AT (GgpuFloats, values + i) = ggpu_floats_select (
          is_spared, v, (GgpuFloats)((GgpuInts)(v * gain) & kept_bits) + delta);
    }
}

GGPU_INLINE void
alpha_keep (const GgpuCodec *codec, const guint8 *centre, int count, float *values, GgpuType type)
{
  GgpuInts is_alpha = GGPU_AT (const GgpuInts, codec->alpha_lanes);
  float divisor = (float)(ggpu_type_unit (type) / codec->unit);

  for (int i = 0; i < count; i += GGPU_LANES)
    GGPU_AT (GgpuFloats, values + i) = ggpu_floats_select (
        is_alpha, floats_load (centre, i, type) / divisor, GGPU_AT (GgpuFloats, values + i));
}

/* Stage 3 and the shrinking, in the pass that loads. */
GGPU_INLINE void
floats_weigh (const GgpuCodec *codec, const float *stored, gssize ahead, int count, float *values)
{
  GgpuInts is_alpha = GGPU_AT (const GgpuInts, codec->alpha_lanes);
  float shrinking = (float)codec->shrinking;

#pragma GCC unroll 2
  for (int i = 0; i < count; i += GGPU_LANES)
    {
      GgpuFloats v = GGPU_AT (const GgpuFloats, stored + i);
      GgpuFloats alpha = floats_alpha (v, 4);

      ggpu_prefetch (stored + i, ahead);
      v = ggpu_floats_select (is_alpha, v, v * alpha) * shrinking;
      GGPU_AT (GgpuFloats, values + i) = (GgpuFloats)((GgpuInts)v & (alpha != 0));
    }
}

static void
values_decode (const GgpuCodec *codec, const guint8 *stored, gssize ahead, int count, float *values)
{
  GgpuType type = codec->step->from.type;

  if (codec->levels && type == GGPU_TYPE_U8)
    values_look_up (codec, stored, ahead, count, values, 1, 0);
  else if (codec->levels)
    values_look_up (codec, stored, ahead, count, values, 2, 0);
  else if (type == GGPU_TYPE_FLOAT && codec->is_curved && !codec->divides)
    ggpu_tone_convert (codec, codec->decoding, (const float *)stored, ahead, count, values);
  else
    {
      CALL_FOR_TYPE (type, values_load, stored, ahead, count, codec->unit / ggpu_type_unit (type),
                     values);
      if (codec->divides)
        colour_mix (codec, values, count, MIX_DIVIDE, 0);
      if (codec->is_curved)
        ggpu_tone_convert (codec, codec->decoding, values, 0, count, values);
    }
}

void
ggpu_lanes_read (const GgpuCodec *codec, const guint8 *stored, gssize ahead, int n, float *values)
{
  GgpuType type = codec->step->from.type;
  gboolean is_weighted = codec->step->alpha == GGPU_ALPHA_WEIGHTED;
  gboolean is_usual = is_weighted && codec->channels == 4 && !codec->divides;
  int count = n * codec->channels;

  if (is_usual && type == GGPU_TYPE_U8 && codec->levels)
    values_look_up (codec, stored, ahead, count, values, 1, 4);
  else if (is_usual && type == GGPU_TYPE_FLOAT && !codec->is_curved)
    floats_weigh (codec, (const float *)stored, ahead, count, values);
  else
    {
      values_decode (codec, stored, ahead, count, values);
      if (codec->weighs)
        colour_mix (codec, values, count, is_weighted ? MIX_WEIGH : MIX_MULTIPLY, 0);
      if (codec->shrinking != 1)
        values_store (values, count, (float)codec->shrinking, (guint8 *)values, GGPU_TYPE_FLOAT);
    }
}

void
ggpu_lanes_write (const GgpuCodec *codec, float *values, const guint8 *centre, int n)
{
  const GgpuStep *step = codec->step;
  gboolean is_weighted = step->alpha == GGPU_ALPHA_WEIGHTED;
  int count = n * codec->channels;

  if (is_weighted)
    colour_mix (codec, values, count, MIX_DIVIDE, (float)step->alpha_floor);
  if (step->gain != 1 || step->absolute || step->delta != 0)
    values_amplify (codec, values, count);
  if (is_weighted && step->delta != 0)
    colour_mix (codec, values, count, MIX_HIDE, 0);
  if (!is_weighted && codec->weighs)
    colour_mix (codec, values, count, MIX_DIVIDE, 0);
  if (codec->converts_centre)
    CALL_FOR_TYPE (step->from.type, alpha_keep, codec, centre, count, values);
  if (codec->quantiser)
    {
      values_quantise (codec, values, count);
      return;
    }
  if (codec->is_curved)
    ggpu_tone_convert (codec, codec->encoding, values, 0, count, values);
  if (codec->multiplies)
    colour_mix (codec, values, count, MIX_MULTIPLY, 0);
  if (!ggpu_type_is_integer (step->to.type) && codec->unit != 1)
    values_divide (values, count, (float)codec->unit);
  if (step->to.type != GGPU_TYPE_FLOAT)
    CALL_FOR_TYPE (
        step->to.type, values_store, values, count,
        ggpu_type_is_integer (step->to.type) ? ggpu_type_unit (step->to.type) / codec->unit : 1,
        (guint8 *)values);
}
