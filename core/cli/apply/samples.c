#include "cli/apply/samples.h"

#include <math.h>

#define FOR_EACH_INTEGER(X) \
  X (UCHAR, guint8)         \
  X (CHAR, gint8)           \
  X (USHORT, guint16)       \
  X (SHORT, gint16)         \
  X (UINT, guint32)         \
  X (INT, gint32)

static const struct
{
  const char *name;
  double least;
  double unit;
  GgpuType working;
} types[] = {
  [VIPS_FORMAT_UCHAR] = { "8-bit integers", 0, G_MAXUINT8, GGPU_TYPE_U8 },
  [VIPS_FORMAT_CHAR] = { "8-bit signed integers", G_MININT8, G_MAXINT8, GGPU_TYPE_FLOAT },
  [VIPS_FORMAT_USHORT] = { "16-bit integers", 0, G_MAXUINT16, GGPU_TYPE_U16 },
  [VIPS_FORMAT_SHORT] = { "16-bit signed integers", G_MININT16, G_MAXINT16, GGPU_TYPE_FLOAT },
  [VIPS_FORMAT_UINT] = { "32-bit integers", 0, G_MAXUINT32, GGPU_TYPE_U32 },
  [VIPS_FORMAT_INT] = { "32-bit signed integers", G_MININT32, G_MAXINT32, GGPU_TYPE_DOUBLE },
  [VIPS_FORMAT_FLOAT] = { "32-bit floats", 0, 1, GGPU_TYPE_FLOAT },
  [VIPS_FORMAT_DOUBLE] = { "64-bit floats", 0, 1, GGPU_TYPE_DOUBLE },
};

GgpuSamples
ggpu_samples_of_type (VipsBandFormat type)
{
  return (GgpuSamples){ type, types[type].unit };
}

GgpuSamples
ggpu_samples_of_pixel (const GgpuPixel *pixel)
{
  static const VipsBandFormat by_type[] = {
    [GGPU_TYPE_U8] = VIPS_FORMAT_UCHAR,      [GGPU_TYPE_U16] = VIPS_FORMAT_USHORT,
    [GGPU_TYPE_U32] = VIPS_FORMAT_UINT,      [GGPU_TYPE_FLOAT] = VIPS_FORMAT_FLOAT,
    [GGPU_TYPE_DOUBLE] = VIPS_FORMAT_DOUBLE,
  };

  return ggpu_samples_of_type (by_type[pixel->type]);
}

GgpuType
ggpu_samples_working_type (GgpuSamples samples)
{
  return types[samples.type].working;
}

gboolean
ggpu_samples_equal (GgpuSamples a, GgpuSamples b)
{
  return a.type == b.type && a.unit == b.unit;
}

const char *
ggpu_samples_name (GgpuSamples samples)
{
  return types[samples.type].name;
}

void
ggpu_samples_load (GgpuSamples samples, const void *stored, gsize step, gsize count, double *values)
{
#define LOAD(name, Type)                  \
  if (samples.type == VIPS_FORMAT_##name) \
    for (gsize i = 0; i < count; i++)     \
      values[i] = ((const Type *)stored)[i * step] / samples.unit;

  FOR_EACH_INTEGER (LOAD)
  LOAD (FLOAT, float)
  LOAD (DOUBLE, double)
}

/* NaN becomes 0. */
static inline double
number_fit (double number, double least, double most, gboolean *is_clipped)
{
  number = rint (number);
  if (number >= least && number <= most)
    return number;
  *is_clipped = TRUE;
  return number > most ? most : number < least ? least : 0;
}

gboolean
ggpu_samples_store (GgpuSamples samples, const double *values, gsize count, void *stored,
                    gsize step)
{
  const double least = types[samples.type].least, most = types[samples.type].unit;
  gboolean is_clipped = FALSE;

#define STORE(name, Type, number)         \
  if (samples.type == VIPS_FORMAT_##name) \
    for (gsize i = 0; i < count; i++)     \
      ((Type *)stored)[i * step] = (Type)(number);
#define STORE_INTEGER(name, Type) \
  STORE (name, Type, number_fit (values[i] * samples.unit, least, most, &is_clipped))

  FOR_EACH_INTEGER (STORE_INTEGER)
  STORE (FLOAT, float, values[i] * samples.unit)
  STORE (DOUBLE, double, values[i] * samples.unit)
  return is_clipped;
}
