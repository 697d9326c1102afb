#include "support/formats.h"

#include <math.h>
#include <string.h>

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

static void
icc_add (GByteArray *icc, guint32 number)
{
  guint32 big_endian = GUINT32_TO_BE (number);

  g_byte_array_append (icc, (const guint8 *)&big_endian, 4);
}

static void
icc_add_name (GByteArray *icc, const char *name)
{
  g_byte_array_append (icc, (const guint8 *)name, 4);
}

static void
icc_add_fixed (GByteArray *icc, const double *numbers, int n)
{
  for (int i = 0; i < n; i++)
    icc_add (icc, (guint32)lround (numbers[i] * 65536));
}

static void
icc_add_curve (GByteArray *icc, gboolean table, int channel)
{
  static const double rec709[]
      = { 1 / 0.45, 1 / 1.0992968, 0.0992968 / 1.0992968, 1 / 4.5, 0.0812429 };
  static const int entries = 18;

  icc_add_name (icc, table ? "curv" : "para");
  icc_add (icc, 0);
  icc_add (icc, table ? entries : 3 << 16);
  if (!table)
    icc_add_fixed (icc, rec709, G_N_ELEMENTS (rec709));
  for (int i = 0; table && i < entries; i++)
    {
      double x = i / (entries - 1.0);
      guint16 level = (guint16)lround (65535 * (0.2 * x + 0.8 * pow (x, 2 + channel)));

      level = GUINT16_TO_BE (level);
      g_byte_array_append (icc, (const guint8 *)&level, 2);
    }
}

/* The least of an ICC profile that babl accepts. */
static const Babl *
space_new (gboolean table)
{
  static const char *const tags[] = { "rTRC", "gTRC", "bTRC", "rXYZ", "gXYZ", "bXYZ", "wtpt" };
  static const double points[][3] = { { 0.5151, 0.2412, 0.0011 },
                                      { 0.2920, 0.6922, 0.0419 },
                                      { 0.1571, 0.0666, 0.7819 },
                                      { 0.9642, 1.0, 0.8249 } };
  enum
  {
    N_TAGS = G_N_ELEMENTS (tags),
    SLOT = 256,
  };
  g_autoptr (GByteArray) icc = g_byte_array_new ();
  const char *error = NULL;
  const Babl *space;

  icc_add (icc, SLOT * (N_TAGS + 1));
  icc_add (icc, 0);
  icc_add (icc, 0x04000000);
  icc_add_name (icc, "mntr");
  icc_add_name (icc, "RGB ");
  icc_add_name (icc, "XYZ ");
  while (icc->len < 128)
    icc_add (icc, 0);
  icc_add (icc, N_TAGS);
  for (int t = 0; t < N_TAGS; t++)
    {
      icc_add_name (icc, tags[t]);
      icc_add (icc, SLOT * (t + 1));
      icc_add (icc, SLOT);
    }
  for (int t = 0; t <= N_TAGS; t++)
    {
      while (icc->len % SLOT != 0)
        icc_add (icc, 0);
      if (t < 3)
        icc_add_curve (icc, table, t);
      else if (t < N_TAGS)
        {
          icc_add_name (icc, "XYZ ");
          icc_add (icc, 0);
          icc_add_fixed (icc, points[t - 3], 3);
        }
    }

  space = babl_space_from_icc ((const char *)icc->data, (int)icc->len,
                               BABL_ICC_INTENT_RELATIVE_COLORIMETRIC, &error);
  g_assert_cmpstr (error, ==, NULL);
  return space;
}

static const Babl *
space_from_name (const char *name)
{
  static const Babl *own[2];
  gboolean table = g_str_equal (name, "table");

  if (!table && !g_str_equal (name, "parametric"))
    return babl_space (name);
  if (!own[table])
    own[table] = space_new (table);
  return own[table];
}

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
  return babl_format_with_space (parts[0], parts[1] ? space_from_name (parts[1]) : NULL);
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
