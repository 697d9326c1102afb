#include "native/rows/curves.h"

#include <math.h>
#include <string.h>

#define POWER_TOLERANCE 1e-6

/* Interpolates ((1 + t) ^ exponent - 1) / t at Chebyshev's nodes, by Newton's differences. */
static void
power_fit (GgpuPower *power, double exponent)
{
  double nodes[GGPU_POWER_TERMS];
  double terms[GGPU_POWER_TERMS];

  for (int i = 0; i < GGPU_POWER_TERMS; i++)
    {
      nodes[i] = 0.5 + 0.5 * cos (G_PI * (i + 0.5) / GGPU_POWER_TERMS);
      terms[i] = (pow (1 + nodes[i], exponent) - 1) / nodes[i];
    }
  for (int order = 1; order < GGPU_POWER_TERMS; order++)
    for (int i = GGPU_POWER_TERMS - 1; i >= order; i--)
      terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
  for (int node = GGPU_POWER_TERMS - 2; node >= 0; node--)
    for (int i = node; i < GGPU_POWER_TERMS - 1; i++)
      terms[i] -= nodes[node] * terms[i + 1];
  for (int i = 0; i < GGPU_POWER_TERMS; i++)
    power->terms[i] = (float)terms[i];
}

static gboolean
power_is_close (const GgpuPower *power, double exponent)
{
  for (int sample = 0; sample <= 64; sample++)
    {
      double t = sample / 64.0;
      double sum = 0;

      for (int i = GGPU_POWER_TERMS - 1; i >= 0; i--)
        sum = (sum + power->terms[i]) * t;
      if (fabs ((1 + sum) / pow (1 + t, exponent) - 1) > POWER_TOLERANCE * MIN (1, 2 * exponent))
        return FALSE;
    }
  return TRUE;
}

/* One of the curves is linear. */
static gpointer
power_new (const GgpuCurve *from, const GgpuCurve *to)
{
  const GgpuCurve *curve = from->kind == GGPU_CURVE_LINEAR ? to : from;
  double gamma = curve->kind == GGPU_CURVE_SRGB ? 2.4 : curve->gamma;
  double exponent = curve == from ? gamma : 1 / gamma;
  GgpuPower power = { 0 };

  power_fit (&power, exponent);
  for (int e = 1; e < 255; e++)
    power.octaves[e] = (float)exp2 ((e - 127) * exponent);
  power.octaves[255] = INFINITY;
  for (int i = 0; i < 8; i++)
    {
      int e = 103 + 8 * i;

      power.coarse[e / 8 % 8] = power.octaves[e];
      power.fine[i] = power.octaves[120 + i];
    }
  return power_is_close (&power, exponent) ? g_memdup2 (&power, sizeof power) : NULL;
}

GgpuVectorCurve
ggpu_vector_curve_get (const GgpuCurve *curve, gboolean to_linear)
{
  const GgpuCurve *linear = ggpu_curve_linear ();
  GgpuVectorCurve transfer = { curve, to_linear, NULL };

  if (curve->kind == GGPU_CURVE_SRGB || curve->kind == GGPU_CURVE_GAMMA)
    transfer.power = to_linear ? ggpu_curve_intern_table (power_new, curve, linear)
                               : ggpu_curve_intern_table (power_new, linear, curve);
  return transfer;
}

/* The bits of the float from which on `level` is the nearest. */
static gint64
level_threshold (const GgpuCurve *light, const GgpuCurve *to, int channel, int level)
{
  if (level > G_MAXUINT8)
    return G_MAXINT64;

  float value = (float)ggpu_curve_from_linear (
      light, channel, ggpu_curve_to_linear (to, channel, (level - 0.5) / G_MAXUINT8));
  gint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

static gboolean
quantiser_fill (guint32 *entries, const GgpuCurve *light, const GgpuCurve *to, int channel)
{
  int level = 0;
  gint64 next = level_threshold (light, to, channel, 1);

  for (gint64 entry = 0; entry < GGPU_QUANTISER_ENTRIES; entry++)
    {
      gint64 start = (GGPU_QUANTISER_FIRST + entry) << GGPU_QUANTISER_SHIFT;
      gint64 end = start + (1 << GGPU_QUANTISER_SHIFT);

      if (next < start)
        return FALSE;
      entries[entry] = (guint32)((level << GGPU_QUANTISER_SHIFT) + (end - MIN (next, end)) - start);
      if (next < end)
        next = level_threshold (light, to, channel, ++level + 1);
    }
  return level == G_MAXUINT8;
}

static gpointer
quantiser_new (const GgpuCurve *light, const GgpuCurve *to)
{
  g_autofree guint32 *entries = g_new (guint32, (gsize)3 * GGPU_QUANTISER_ENTRIES);

  for (int c = 0; c < 3; c++)
    if (!quantiser_fill (entries + (gsize)c * GGPU_QUANTISER_ENTRIES, light, to, c))
      return NULL;
  return g_steal_pointer (&entries);
}

const guint32 *
ggpu_quantiser_get (const GgpuCurve *light, const GgpuCurve *to)
{
  return ggpu_curve_intern_table (quantiser_new, light, to);
}
