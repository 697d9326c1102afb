/* IEEE half floats, for processors that have no instructions for them. */
#pragma once

#include <glib.h>
#include <math.h>
#include <string.h>

static inline float
ggpu_half_to_float (guint16 half)
{
  guint32 magnitude = half & 0x7fff;
  guint32 bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
  float value;

  memcpy (&value, &bits, sizeof value);
  if (magnitude < 0x400)
    value = (float)magnitude * 0x1p-24F;
  return half & 0x8000 ? -value : value;
}

/* Rounds to the nearest, and ties to even. */
static inline guint16
ggpu_half_from_float (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);

  guint32 sign = bits >> 16 & 0x8000;

  bits &= 0x7fffffff;
  if (isnan (value))
    return sign | 0x7e00;
  if (fabsf (value) >= 65520)
    return sign | 0x7c00;
  if (fabsf (value) < 0x1p-14F)
    return sign | (guint16)lrintf (fabsf (value) * 0x1p24F);
  return sign | (bits - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
}
