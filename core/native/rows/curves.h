/* Tone curves in forms that vectors of floats can evaluate. */
#pragma once

#include "pixel/curve.h"

enum
{
  GGPU_POWER_TERMS = 6,

  /* A quantiser has an entry for each value of a float's top bits, from 2 ^ -OCTAVES to 1. */
  GGPU_QUANTISER_SHIFT = 15,
  GGPU_QUANTISER_OCTAVES = 28,
  GGPU_QUANTISER_FIRST = (127 - GGPU_QUANTISER_OCTAVES) << (23 - GGPU_QUANTISER_SHIFT),
  GGPU_QUANTISER_ENTRIES = (GGPU_QUANTISER_OCTAVES << (23 - GGPU_QUANTISER_SHIFT)) + 1,
};

/* (2 ^ e * (1 + t)) ^ exponent = octaves[127 + e] * (1 + terms[0] * t + terms[1] * t * t + ...),
 * to a few units in a float's last place. */
typedef struct
{
  float terms[GGPU_POWER_TERMS];
  float octaves[256];

  /* From 1 / GGPU_POWER_NEAR to GGPU_POWER_NEAR, octaves[i] = coarse[i / 8 % 8] * fine[i % 8]. */
  float coarse[8];
  float fine[8];
} GgpuPower;

#define GGPU_POWER_NEAR 0x1p31F

/* One direction of a curve. Without `power`, only ggpu_curve_*() can evaluate it. */
typedef struct
{
  const GgpuCurve *curve;
  gboolean to_linear;
  const GgpuPower *power;
} GgpuVectorCurve;

GgpuVectorCurve ggpu_vector_curve_get (const GgpuCurve *curve, gboolean to_linear);

/* Takes a float from the curve `light` to the nearest 8-bit level of `to`, exactly, with one
 * look-up. For `bits` within the table's range, the level is
 *
 *   (bits + entries[channel][(bits >> SHIFT) - FIRST]) >> SHIFT
 *
 * NULL if the levels lie too close for that. The table lives for ever. */
const guint32 *ggpu_quantiser_get (const GgpuCurve *light, const GgpuCurve *to);
