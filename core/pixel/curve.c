#include "pixel/curve.h"

#include <math.h>

/* The least rise between two knots. It keeps a table invertible where a profile is flat. */
#define LEAST_RISE 1e-30F

/* Twice the rounding error of a long sum of floats, as a share of its value. */
#define PLATEAU_RISE 3e-6F

typedef struct
{
  GgpuCurveTableNew table_new;
  const GgpuCurve *from;
  const GgpuCurve *to;
  gpointer table;
} Interned;

static GMutex intern_mutex;
static GHashTable *curves_by_space;
static GSList *tables;

const GgpuCurve *
ggpu_curve_linear (void)
{
  static const GgpuCurve curve = { .kind = GGPU_CURVE_LINEAR };

  return &curve;
}

const GgpuCurve *
ggpu_curve_srgb (void)
{
  static const GgpuCurve curve = { .kind = GGPU_CURVE_SRGB };

  return &curve;
}

/* The stored number at a knot's index, which may be a fraction. */
static double
knot_to_stored (double index)
{
  if (index <= GGPU_CURVE_UNIT)
    return index / GGPU_CURVE_UNIT;

  double octaves = (index - GGPU_CURVE_UNIT) / GGPU_CURVE_OCTAVE;
  int octave = (int)MIN (octaves, GGPU_CURVE_OCTAVES - 1);

  return ldexp (1 + octaves - octave, octave);
}

static double
stored_to_knot (double value)
{
  if (value <= 1)
    return value * GGPU_CURVE_UNIT;

  int octave = MIN (ilogb (value), GGPU_CURVE_OCTAVES - 1);

  return GGPU_CURVE_UNIT + (ldexp (value, -octave) - 1 + octave) * GGPU_CURVE_OCTAVE;
}

/* Takes `count` stored numbers through babl, into 3 planes. */
static void
space_sample (const Babl *space, const double *stored, int count, float *planes)
{
  gboolean grey = babl_space_is_gray (space);
  int channels = grey ? 1 : 3;
  g_autofree double *in = g_new (double, (gsize)count *channels);
  g_autofree double *out = g_new (double, (gsize)count *channels);

  for (int i = 0; i < count * channels; i++)
    in[i] = stored[i / channels];
  babl_process (babl_fish (babl_format_with_space (grey ? "Y' double" : "R'G'B' double", space),
                           babl_format_with_space (grey ? "Y double" : "RGB double", space)),
                in, out, count);
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < count; i++)
      planes[c * count + i] = (float)out[i * channels + c % channels];
}

/* Where babl clips at 1, continues with the power law that has the curve's last slope. */
static void
knots_continue (float *knots)
{
  int below = GGPU_CURVE_UNIT - GGPU_CURVE_UNIT / 64;
  double white = knots[GGPU_CURVE_UNIT];
  double power = log (knots[below] / white) / log (knot_to_stored (below));

  if (knots[GGPU_CURVE_KNOTS - 1] > 2 * white)
    return;
  power = fmin (fmax (power, 0.25), 4);
  for (int i = GGPU_CURVE_UNIT + 1; i < GGPU_CURVE_KNOTS; i++)
    knots[i] = (float)(white * pow (knot_to_stored (i), power));
}

static void
knots_make_rising (float *knots)
{
  for (int i = 1; i < GGPU_CURVE_KNOTS; i++)
    knots[i] = fmaxf (knots[i], nextafterf (knots[i - 1] + LEAST_RISE, INFINITY));
}

static gboolean
knots_have_plateau (const float *knots)
{
  for (int i = 0; i < GGPU_CURVE_UNIT; i++)
    if (knots[i + 1] - knots[i] < PLATEAU_RISE * knots[i])
      return TRUE;
  return FALSE;
}

static GgpuCurve *
curve_new_table (const Babl *space)
{
  GgpuCurve *curve = g_new0 (GgpuCurve, 1);
  float *table = g_new (float, (gsize)3 * GGPU_CURVE_KNOTS);
  g_autofree double *stored = g_new (double, GGPU_CURVE_KNOTS);
  float at_minus_one[3];

  for (int i = 0; i < GGPU_CURVE_KNOTS; i++)
    stored[i] = knot_to_stored (i);
  space_sample (space, stored, GGPU_CURVE_KNOTS, table);
  space_sample (space, &(double){ -1 }, 1, at_minus_one);
  for (gsize c = 0; c < 3; c++)
    {
      knots_continue (table + c * GGPU_CURVE_KNOTS);
      knots_make_rising (table + c * GGPU_CURVE_KNOTS);
      curve->has_plateau |= knots_have_plateau (table + c * GGPU_CURVE_KNOTS);
    }
  curve->kind = GGPU_CURVE_TABLE;
  curve->table = table;
  curve->toe = fmax (table[0] - at_minus_one[0], 0);
  return curve;
}

static const GgpuCurve *
curve_new_for_space (const Babl *space)
{
  const Babl *trc[3];
  double xy[8];
  double gamma = babl_space_get_gamma (space);

  babl_space_get (space, xy, xy + 1, xy + 2, xy + 3, xy + 4, xy + 5, xy + 6, xy + 7, trc, trc + 1,
                  trc + 2);

  gboolean alike = trc[0] == trc[1] && trc[1] == trc[2];

  if (babl_space_is_cmyk (space) || (alike && trc[0] == babl_trc ("sRGB")))
    return ggpu_curve_srgb ();
  if (gamma == 1 || (alike && trc[0] == babl_trc ("linear")))
    return ggpu_curve_linear ();
  if (gamma > 0)
    return g_memdup2 (&(GgpuCurve){ .kind = GGPU_CURVE_GAMMA, .gamma = gamma }, sizeof (GgpuCurve));
  return curve_new_table (space);
}

const GgpuCurve *
ggpu_curve_of_space (const Babl *space)
{
  g_mutex_lock (&intern_mutex);
  if (!curves_by_space)
    curves_by_space = g_hash_table_new (NULL, NULL);

  const GgpuCurve *curve = g_hash_table_lookup (curves_by_space, space);

  if (!curve)
    {
      curve = curve_new_for_space (space);
      g_hash_table_insert (curves_by_space, (gpointer)space, (gpointer)curve);
    }
  g_mutex_unlock (&intern_mutex);
  return curve;
}

static double
knots_evaluate (const float *knots, double value)
{
  double index = stored_to_knot (value);
  int i = (int)MIN (index, GGPU_CURVE_KNOTS - 2);

  return knots[i] + (index - i) * ((double)knots[i + 1] - knots[i]);
}

static double
knots_invert (const float *knots, double value)
{
  int low = 0;
  int high = GGPU_CURVE_KNOTS - 1;

  while (high - low > 1)
    {
      int middle = (low + high) / 2;

      if (knots[middle] <= value)
        low = middle;
      else
        high = middle;
    }
  return knot_to_stored (low + (value - knots[low]) / ((double)knots[high] - knots[low]));
}

static double
table_to_linear (const GgpuCurve *curve, int channel, double value)
{
  const float *knots = curve->table + (gsize)channel * GGPU_CURVE_KNOTS;

  if (value >= 0)
    return knots_evaluate (knots, value);
  if (curve->toe > 0)
    return knots[0] + curve->toe * value;
  return 2.0 * knots[0] - knots_evaluate (knots, -value);
}

static double
table_from_linear (const GgpuCurve *curve, int channel, double value)
{
  const float *knots = curve->table + (gsize)channel * GGPU_CURVE_KNOTS;

  if (value >= knots[0])
    return knots_invert (knots, value);
  if (curve->toe > 0)
    return (value - knots[0]) / curve->toe;
  return -knots_invert (knots, 2.0 * knots[0] - value);
}

double
ggpu_curve_to_linear (const GgpuCurve *curve, int channel, double value)
{
  if (!isfinite (value))
    return value;
  switch (curve->kind)
    {
    case GGPU_CURVE_SRGB:
      return value > 0.04045 ? pow ((value + 0.055) / 1.055, 2.4) : value / 12.92;
    case GGPU_CURVE_GAMMA:
      return copysign (pow (fabs (value), curve->gamma), value);
    case GGPU_CURVE_TABLE:
      return table_to_linear (curve, channel, value);
    default:
      return value;
    }
}

double
ggpu_curve_from_linear (const GgpuCurve *curve, int channel, double value)
{
  if (!isfinite (value))
    return value;
  switch (curve->kind)
    {
    case GGPU_CURVE_SRGB:
      return value > 0.003130804954 ? 1.055 * pow (value, 1 / 2.4) - 0.055 : value * 12.92;
    case GGPU_CURVE_GAMMA:
      return copysign (pow (fabs (value), 1 / curve->gamma), value);
    case GGPU_CURVE_TABLE:
      return table_from_linear (curve, channel, value);
    default:
      return value;
    }
}

gconstpointer
ggpu_curve_intern_table (GgpuCurveTableNew table_new, const GgpuCurve *from, const GgpuCurve *to)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&intern_mutex);

  for (const GSList *link = tables; link; link = link->next)
    {
      const Interned *known = link->data;

      if (known->table_new == table_new && known->from == from && known->to == to)
        return known->table;
    }

  Interned fresh = { table_new, from, to, table_new (from, to) };

  tables = g_slist_prepend (tables, g_memdup2 (&fresh, sizeof fresh));
  return fresh.table;
}

static float *
levels_new (const GgpuCurve *from, const GgpuCurve *to, int levels)
{
  float *values = g_new (float, (gsize)3 * levels);

  for (int c = 0; c < 3; c++)
    for (int i = 0; i < levels; i++)
      values[c * levels + i] = c > 0 && !from->table && !to->table
                                   ? values[i]
                                   : (float)ggpu_curve_from_linear (
                                       to, c, ggpu_curve_to_linear (from, c, i / (levels - 1.0)));
  return values;
}

static gpointer
levels_new_u8 (const GgpuCurve *from, const GgpuCurve *to)
{
  return levels_new (from, to, G_MAXUINT8 + 1);
}

static gpointer
levels_new_u16 (const GgpuCurve *from, const GgpuCurve *to)
{
  return levels_new (from, to, G_MAXUINT16 + 1);
}

const float *
ggpu_curve_lookup_table (const GgpuCurve *from, const GgpuCurve *to, int levels)
{
  return ggpu_curve_intern_table (levels > G_MAXUINT8 + 1 ? levels_new_u16 : levels_new_u8, from,
                                  to);
}
