#include "support/formats.h"

#include "support/spaces.h"

#include <math.h>

typedef enum
{
  TYPE_U8,
  TYPE_U16,
  TYPE_U32,
  TYPE_HALF,
  TYPE_FLOAT,
  TYPE_DOUBLE,
} Type;

static const double type_levels[] = { G_MAXUINT8, G_MAXUINT16, G_MAXUINT32, 0, 0, 0 };

static const Babl *
palette_format (gboolean alpha)
{
  static const Babl *formats[2];

  if (!formats[0])
    {
      guint8 colors[256][3];

      for (int i = 0; i < 256; i++)
        for (int c = 0; c < 3; c++)
          colors[i][c] = (guint8)(i * (37 + 54 * c) + 90 * c);
      babl_new_palette ("test-palette", &formats[0], &formats[1]);
      babl_palette_set_palette (formats[0], babl_format ("R'G'B' u8"), colors, 256);
    }
  return formats[alpha];
}

const Babl *
ggpu_test_format (const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name, "@", 2);

  if (g_str_has_prefix (name, "palette"))
    return palette_format (g_str_has_suffix (name, "alpha"));
  if (!babl_format_exists (parts[0]))
    g_error ("babl has no format \"%s\"", parts[0]);
  return babl_format_with_space (parts[0], parts[1] ? ggpu_test_space (parts[1]) : NULL);
}

const char *
ggpu_test_type_name (const Babl *format)
{
  return babl_get_name (babl_format_get_type (format, 0));
}

static Type
type_of (const Babl *format)
{
  static const char *const names[] = { "u8", "u16", "u32", "half", "float", "double" };
  static _Thread_local const Babl *last_format;
  static _Thread_local Type last_type;

  if (format == last_format)
    return last_type;
  for (Type type = TYPE_U8; type <= TYPE_DOUBLE; type++)
    if (g_str_equal (names[type], ggpu_test_type_name (format)))
      {
        last_format = format;
        return last_type = type;
      }
  g_error ("the tests can't hold \"%s\"", babl_get_name (format));
}

double
ggpu_test_type_levels (const Babl *format)
{
  return type_levels[type_of (format)];
}

static double
half_to_double (guint16 half)
{
  int exponent = (half >> 10) & 31;
  int fraction = half & 1023;
  double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                     : exponent == 0 ? ldexp (fraction, -24)
                                     : ldexp (1024 + fraction, exponent - 25);

  return half & 0x8000 ? -magnitude : magnitude;
}

static guint16
half_from_double (double value)
{
  int sign = signbit (value) ? 0x8000 : 0;
  int exponent;

  if (isnan (value))
    return 0x7e00;
  if (fabs (value) >= 65520)
    return sign | 0x7c00;

  /* A fraction that rounds up to 2048 carries into the exponent by itself. */
  exponent = fabs (value) < 0x1p-14 ? -14 : ilogb (value);
  return sign | (((exponent + 14) << 10) + (int)rint (ldexp (fabs (value), 10 - exponent)));
}

static double
level_from_double (Type type, double value)
{
  return isnan (value) ? 0 : rint (CLAMP (value, 0, 1) * type_levels[type]);
}

double
ggpu_test_round (const Babl *format, double value)
{
  Type type = type_of (format);

  switch (type)
    {
    case TYPE_HALF:
      return half_to_double (half_from_double (value));
    case TYPE_FLOAT:
      return (float)value;
    case TYPE_DOUBLE:
      return value;
    default:
      return level_from_double (type, value) / type_levels[type];
    }
}

void
ggpu_test_decode (const Babl *format, const void *stored, double *values, gsize n)
{
  Type type = type_of (format);

  for (gsize i = 0; i < n; i++)
    values[i] = type == TYPE_U8      ? ((const guint8 *)stored)[i] / type_levels[type]
                : type == TYPE_U16   ? ((const guint16 *)stored)[i] / type_levels[type]
                : type == TYPE_U32   ? ((const guint32 *)stored)[i] / type_levels[type]
                : type == TYPE_HALF  ? half_to_double (((const guint16 *)stored)[i])
                : type == TYPE_FLOAT ? ((const float *)stored)[i]
                                     : ((const double *)stored)[i];
}

void
ggpu_test_encode (const Babl *format, const double *values, void *stored, gsize n)
{
  Type type = type_of (format);

  for (gsize i = 0; i < n; i++)
    if (type == TYPE_U8)
      ((guint8 *)stored)[i] = (guint8)level_from_double (type, values[i]);
    else if (type == TYPE_U16)
      ((guint16 *)stored)[i] = (guint16)level_from_double (type, values[i]);
    else if (type == TYPE_U32)
      ((guint32 *)stored)[i] = (guint32)level_from_double (type, values[i]);
    else if (type == TYPE_HALF)
      ((guint16 *)stored)[i] = half_from_double (values[i]);
    else if (type == TYPE_FLOAT)
      ((float *)stored)[i] = (float)values[i];
    else
      ((double *)stored)[i] = values[i];
}
