#include "native/rows/tone.h"

#include "native/vector.h"

#define SRGB_SLOPE 12.92F
#define SRGB_SCALE 1.055F

enum
{
  BUNDLE = 4 /* Vectors that go through each stage together, since the stages wait on each other. */
};

#define FOR_EACH_IN_BUNDLE(k, n) _Pragma ("GCC unroll 4") for (gssize k = 0; k < (n); k++)

typedef enum
{
  FORM_GAMMA,
  FORM_SRGB_TO_LINEAR,
  FORM_SRGB_FROM_LINEAR,
} Form;

#ifdef GGPU_ISA_NEON
/* Of eight floats, those that the low three bits of `index` name. */
GGPU_INLINE GgpuFloats
floats_permute (const float *eight, GgpuInts index)
{
  return (GgpuFloats)vqtbl2q_u8 (vld1q_u8_x2 ((const guint8 *)eight),
                                 (uint8x16_t)((index & 7) * 0x04040404 + 0x03020100));
}
#endif

/* Two permutations cost far less than a gather, and serve unless a lane `is_far`. */
GGPU_INLINE GgpuFloats
power_find_octaves (const GgpuPower *power, GgpuInts bits, gboolean is_far)
{
#ifdef GGPU_ISA_AVX2
  if (!is_far)
    return _mm256_permutevar8x32_ps (_mm256_loadu_ps (power->fine), (__m256i)(bits >> 23))
           * _mm256_permutevar8x32_ps (_mm256_loadu_ps (power->coarse), (__m256i)(bits >> 26));
#elif defined GGPU_ISA_NEON
  if (!is_far)
    return floats_permute (power->fine, bits >> 23) * floats_permute (power->coarse, bits >> 26);
#endif
  return (GgpuFloats)ggpu_ints_gather (power->octaves, bits >> 23 & 0xff);
}

/* Raises the magnitudes of `n` vectors. NaN gives any number. */
GGPU_INLINE void
bundle_raise (GgpuFloats *v, int n, const GgpuPower *power, gboolean is_far)
{
  GgpuFloats t[BUNDLE];
  GgpuFloats sum[BUNDLE];

  FOR_EACH_IN_BUNDLE (k, n)
  {
    t[k] = (GgpuFloats)(((GgpuInts)v[k] & 0x7fffff) | 0x3f800000) - 1;
    sum[k] = ggpu_floats_of (power->terms[GGPU_POWER_TERMS - 1]);
  }
  /* Unrolled, this loop lets the compiler put the vectors one after another again. */
#pragma GCC unroll 1
  for (int i = GGPU_POWER_TERMS - 2; i >= 0; i--)
    FOR_EACH_IN_BUNDLE (k, n)
  sum[k] = sum[k] * t[k] + power->terms[i];
  FOR_EACH_IN_BUNDLE (k, n)
  v[k] = (sum[k] * t[k] + 1) * power_find_octaves (power, (GgpuInts)v[k], is_far);
}

/* The part of a curve that is no power: numbers up to `end` are multiplied by `slope`. For alpha
 * that is all of it. */
typedef struct
{
  GgpuFloats end;
  GgpuFloats slope;
} Toe;

GGPU_INLINE Toe
toe_new (GgpuInts is_alpha, Form form)
{
  float end = form == FORM_GAMMA ? 0 : form == FORM_SRGB_TO_LINEAR ? 0.04045F : 0.003130805F;
  float slope = form == FORM_SRGB_TO_LINEAR ? 1 / SRGB_SLOPE : SRGB_SLOPE;

  return (Toe){ ggpu_floats_select (is_alpha, ggpu_floats_of (INFINITY), ggpu_floats_of (end)),
                ggpu_floats_select (is_alpha, ggpu_floats_of (1), ggpu_floats_of (slope)) };
}

GGPU_INLINE GgpuInts
floats_are_far (GgpuFloats v, Form form)
{
  GgpuFloats size = ggpu_floats_abs (v);

  if (form != FORM_GAMMA)
    return (form == FORM_SRGB_FROM_LINEAR ? size : v) > GGPU_POWER_NEAR;
  return (size > GGPU_POWER_NEAR) | ((size > 0) & (size < 1 / GGPU_POWER_NEAR));
}

/* The constants are arranged so that 1 stays exactly 1. */
GGPU_INLINE GgpuFloats
floats_before_power (GgpuFloats v, Form form)
{
  if (form == FORM_SRGB_TO_LINEAR)
    return v * (1 / SRGB_SCALE) + (1 - 1 / SRGB_SCALE);
  return v;
}

GGPU_INLINE GgpuFloats
floats_after_power (GgpuFloats v, GgpuFloats raised, const Toe *toe, Form form)
{
  if (form == FORM_GAMMA)
    return ggpu_floats_select (ggpu_floats_abs (v) > toe->end,
                               (GgpuFloats)((GgpuInts)raised | ((GgpuInts)v & G_MININT32)), v);
  if (form == FORM_SRGB_FROM_LINEAR)
    raised = raised * SRGB_SCALE - (SRGB_SCALE - 1);
  return ggpu_floats_select (v > toe->end, raised, v * toe->slope);
}

/* Keeps the toe of a finite colour finite. */
GGPU_INLINE GgpuFloats
floats_limit (GgpuFloats v, const Toe *toe)
{
  return ggpu_floats_select ((v < GGPU_CURVE_LEAST_FLOAT) & (v > -INFINITY) & (toe->slope > 1),
                             ggpu_floats_of (GGPU_CURVE_LEAST_FLOAT), v);
}

/* For `n` vectors that lie `period` values apart. */
GGPU_INLINE void
bundle_transfer (const float *from, gssize ahead, float *to, int n, int period,
                 const GgpuPower *power, const Toe *toe, Form form)
{
  GgpuFloats raised[BUNDLE];
  GgpuInts far = { 0 };

  FOR_EACH_IN_BUNDLE (k, n)
  {
    GgpuFloats v = GGPU_AT (const GgpuFloats, from + k * period);

    if (k % 2 == 0)
      ggpu_prefetch (from + k * period, ahead);
    far |= floats_are_far (v, form);
    raised[k] = floats_before_power (v, form);
  }
  if (G_UNLIKELY (ggpu_bytes_any ((GgpuBytes)far)))
    {
      bundle_raise (raised, n, power, TRUE);
      if (form == FORM_SRGB_FROM_LINEAR)
        {
          FOR_EACH_IN_BUNDLE (k, n)
          GGPU_AT (GgpuFloats, to + k * period)
              = floats_limit (GGPU_AT (const GgpuFloats, from + k * period), toe);
          from = to;
        }
    }
  else
    bundle_raise (raised, n, power, FALSE);
  FOR_EACH_IN_BUNDLE (k, n)
  GGPU_AT (GgpuFloats, to + k * period)
      = floats_after_power (GGPU_AT (const GgpuFloats, from + k * period), raised[k], toe, form);
}

GGPU_INLINE void
colour_raise (const GgpuCodec *codec, const GgpuPower *power, const float *from, gssize ahead,
              int count, float *to, Form form)
{
  for (int lane = 0, period = ggpu_codec_period (codec); lane < period; lane += GGPU_LANES)
    {
      Toe toe = toe_new (GGPU_AT (const GgpuInts, codec->alpha_lanes + lane), form);
      int i = lane;

      for (; i + (BUNDLE - 1) * period < count; i += BUNDLE * period)
        bundle_transfer (from + i, ahead, to + i, BUNDLE, period, power, &toe, form);
      for (; i < count; i += period)
        bundle_transfer (from + i, ahead, to + i, 1, period, power, &toe, form);
    }
}

static void
colour_transfer_singly (const GgpuCodec *codec, const GgpuVectorCurve *transfer, const float *from,
                        int count, float *to)
{
  int colours = codec->channels - codec->step->from.has_alpha;

  memmove (to, from, count * sizeof (float));
  for (int i = 0; i < count; i += codec->channels)
    for (int c = 0; c < colours; c++)
      to[i + c] = (float)(transfer->to_linear ? ggpu_curve_to_linear : ggpu_curve_from_linear) (
          transfer->curve, c, to[i + c]);
}

void
ggpu_tone_convert (const GgpuCodec *codec, const GgpuVectorCurve *transfers, const float *from,
                   gssize ahead, int count, float *to)
{
  for (const GgpuVectorCurve *transfer = transfers; transfer < transfers + 2; transfer++)
    {
      if (transfer->curve->kind == GGPU_CURVE_LINEAR)
        continue;
      if (!transfer->power)
        colour_transfer_singly (codec, transfer, from, count, to);
      else if (transfer->curve->kind == GGPU_CURVE_GAMMA)
        colour_raise (codec, transfer->power, from, ahead, count, to, FORM_GAMMA);
      else if (transfer->to_linear)
        colour_raise (codec, transfer->power, from, ahead, count, to, FORM_SRGB_TO_LINEAR);
      else
        colour_raise (codec, transfer->power, from, ahead, count, to, FORM_SRGB_FROM_LINEAR);
      from = to;
      ahead = 0;
    }
}
