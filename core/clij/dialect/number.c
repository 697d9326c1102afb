#include "clij/dialect/number.h"

#include "pixel/half.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef union
{
  guint8 u8;
  gint8 s8;
  guint16 u16;
  gint16 s16;
  guint32 u32;
  gint32 s32;
  guint64 u64;
  gint64 s64;
  float f32;
  double f64;
} Number;

static const GgpuNumberType types[GGPU_N_NUMBER_TYPES] = {
  [GEGL_GPU_TYPE_U8] = { "u8", "uchar", 1, TRUE, FALSE },
  [GEGL_GPU_TYPE_S8] = { "s8", "char", 1, TRUE, TRUE },
  [GEGL_GPU_TYPE_U16] = { "u16", "ushort", 2, TRUE, FALSE },
  [GEGL_GPU_TYPE_S16] = { "s16", "short", 2, TRUE, TRUE },
  [GEGL_GPU_TYPE_U32] = { "u32", "uint", 4, TRUE, FALSE },
  [GEGL_GPU_TYPE_S32] = { "s32", "int", 4, TRUE, TRUE },
  [GEGL_GPU_TYPE_HALF] = { "half", "half", 2, FALSE, TRUE },
  [GEGL_GPU_TYPE_FLOAT] = { "float", "float", 4, FALSE, TRUE },
  [GEGL_GPU_TYPE_DOUBLE] = { "double", "double", 8, FALSE, TRUE },
  [GEGL_GPU_TYPE_U64] = { "u64", "ulong", 8, TRUE, FALSE },
  [GEGL_GPU_TYPE_S64] = { "s64", "long", 8, TRUE, TRUE },
};

const GgpuNumberType *
ggpu_number_type (GeglGpuType type)
{
  return &types[type];
}

gboolean
ggpu_number_type_from_name (const char *name, GeglGpuType *type, int *length)
{
  static const char *const lengths[] = { "", "2", "3", "4", "8", "16", NULL };

  for (int i = 0; i < GGPU_N_NUMBER_TYPES; i++)
    {
      if (!g_str_has_prefix (name, types[i].name))
        continue;

      const char *suffix = name + strlen (types[i].name);
      if (!g_strv_contains (lengths, suffix))
        continue;

      *type = i;
      *length = *suffix ? (int)g_ascii_strtoll (suffix, NULL, 10) : 1;
      return TRUE;
    }
  return FALSE;
}

static gboolean
integer_from_text (const GgpuNumberType *type, const char *text, Number *number)
{
  const guint64 all = G_MAXUINT64 >> (64 - 8 * type->size);
  const gint64 half = (gint64)(all / 2);
  Number wide;

  if (type->is_signed ? !g_ascii_string_to_signed (text, 10, -half - 1, half, &wide.s64, NULL)
                      : !g_ascii_string_to_unsigned (text, 10, 0, all, &wide.u64, NULL))
    return FALSE;

  if (type->size == 1)
    number->u8 = (guint8)wide.u64;
  else if (type->size == 2)
    number->u16 = (guint16)wide.u64;
  else if (type->size == 4)
    number->u32 = (guint32)wide.u64;
  else
    number->u64 = wide.u64;
  return TRUE;
}

/* Not through a float, which would round twice. A half's bits count steps of its last place, so a
 * carry runs on into the exponent. */
static guint16
half_from_double (double value)
{
  const int exponent = MAX (ilogb (value), -14);
  const int steps = (int)nearbyint (scalbn (fabs (value), 10 - exponent));

  return (guint16)((signbit (value) ? 0x8000 : 0) | (((exponent + 14) << 10) + steps));
}

static gboolean
real_from_text (GeglGpuType type, const char *text, Number *number)
{
  const double largest = type == GEGL_GPU_TYPE_HALF    ? 65504.0
                         : type == GEGL_GPU_TYPE_FLOAT ? FLT_MAX
                                                       : DBL_MAX;
  char *end;
  const double value = g_ascii_strtod (text, &end);

  if (end == text || *end || !(fabs (value) <= largest))
    return FALSE;

  if (type == GEGL_GPU_TYPE_HALF)
    number->u16 = half_from_double (value);
  else if (type == GEGL_GPU_TYPE_FLOAT)
    number->f32 = (float)value;
  else
    number->f64 = value;
  return TRUE;
}

gboolean
ggpu_number_from_text (GeglGpuType type, const char *text, void *number)
{
  Number read;

  if (types[type].is_integer ? !integer_from_text (&types[type], text, &read)
                             : !real_from_text (type, text, &read))
    return FALSE;

  memcpy (number, &read, types[type].size);
  return TRUE;
}

double
ggpu_number_to_double (GeglGpuType type, const void *numbers, gsize index)
{
  Number number = { .u64 = 0 };

  memcpy (&number, (const guint8 *)numbers + index * types[type].size, types[type].size);
  switch (type)
    {
    case GEGL_GPU_TYPE_U8:
      return number.u8;
    case GEGL_GPU_TYPE_S8:
      return number.s8;
    case GEGL_GPU_TYPE_U16:
      return number.u16;
    case GEGL_GPU_TYPE_S16:
      return number.s16;
    case GEGL_GPU_TYPE_U32:
      return number.u32;
    case GEGL_GPU_TYPE_S32:
      return number.s32;
    case GEGL_GPU_TYPE_U64:
      return (double)number.u64;
    case GEGL_GPU_TYPE_S64:
      return (double)number.s64;
    case GEGL_GPU_TYPE_HALF:
      return ggpu_half_to_float (number.u16);
    case GEGL_GPU_TYPE_FLOAT:
      return number.f32;
    default:
      return number.f64;
    }
}
