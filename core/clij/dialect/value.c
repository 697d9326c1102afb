#include "clij/dialect/value.h"

#include "util/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static const char *const kind_names[] = {
  [GEGL_GPU_ARG_KIND_NUMBERS] = "numbers",   [GEGL_GPU_ARG_KIND_TEXT] = "text",
  [GEGL_GPU_ARG_KIND_BYTES] = "bytes",       [GEGL_GPU_ARG_KIND_IMAGE] = "an image",
  [GEGL_GPU_ARG_KIND_SAMPLER] = "a sampler", [GEGL_GPU_ARG_KIND_LOCAL] = "local memory",
};

static gboolean
sampler_check (gsize sampler, GError **error)
{
  if (sampler >= GGPU_N_SAMPLERS)
    return ggpu_fail (error, "its sampler has unknown flags");
  if ((sampler & GEGL_GPU_SAMPLER_REPEAT) && !(sampler & GEGL_GPU_SAMPLER_NORMALIZED))
    return ggpu_fail (error, "a sampler that repeats or mirrors needs normalised positions");
  return TRUE;
}

gboolean
ggpu_argument_check (const GeglGpuArg *arg, GError **error)
{
  const gboolean is_sized
      = arg->kind == GEGL_GPU_ARG_KIND_BYTES || arg->kind == GEGL_GPU_ARG_KIND_LOCAL;
  const gboolean is_numbers = arg->kind == GEGL_GPU_ARG_KIND_NUMBERS;

  if ((guint)arg->kind >= G_N_ELEMENTS (kind_names))
    return ggpu_fail (error, "its kind, %d, is unknown", arg->kind);
  if (arg->kind == GEGL_GPU_ARG_KIND_SAMPLER)
    return sampler_check (arg->size, error);
  if (!arg->data && arg->kind != GEGL_GPU_ARG_KIND_LOCAL)
    return ggpu_fail (error, "its data is NULL");
  if (is_sized && (arg->size == 0 || arg->size > G_MAXINT))
    return ggpu_fail (error, "its size is 0, or over 2 GiB");
  if (is_numbers && (guint)arg->type >= GGPU_N_NUMBER_TYPES)
    return ggpu_fail (error, "its type, %d, is unknown", arg->type);
  if (is_numbers && (arg->rows < 1 || arg->columns < 1 || arg->rows > G_MAXINT / 8 / arg->columns))
    return ggpu_fail (error, "it can't have %d×%d numbers", arg->rows, arg->columns);
  return TRUE;
}

gsize
ggpu_argument_size (const GeglGpuArg *arg)
{
  if (arg->kind == GEGL_GPU_ARG_KIND_NUMBERS)
    return (gsize)arg->rows * arg->columns * ggpu_number_type (arg->type)->size;
  return arg->kind == GEGL_GPU_ARG_KIND_TEXT ? strlen (arg->data) + 1 : arg->size;
}

static gboolean
parameter_takes (const GgpuParameter *parameter, GeglGpuArgKind kind)
{
  const gboolean is_table = parameter->kind == GGPU_PARAMETER_POINTER && !parameter->is_output;

  switch (kind)
    {
    case GEGL_GPU_ARG_KIND_NUMBERS:
      return parameter->kind == GGPU_PARAMETER_NUMBER || is_table;
    case GEGL_GPU_ARG_KIND_TEXT:
      return parameter->kind == GGPU_PARAMETER_NUMBER;
    case GEGL_GPU_ARG_KIND_BYTES:
      return parameter->kind == GGPU_PARAMETER_STRUCT || is_table;
    case GEGL_GPU_ARG_KIND_IMAGE:
      return parameter->kind == GGPU_PARAMETER_POINTER || ggpu_parameter_is_image (parameter);
    case GEGL_GPU_ARG_KIND_SAMPLER:
      return parameter->kind == GGPU_PARAMETER_SAMPLER;
    default:
      return parameter->kind == GGPU_PARAMETER_LOCAL;
    }
}

gboolean
ggpu_argument_check_kind (const GeglGpuArg *arg, const GgpuParameter *parameter, GError **error)
{
  return parameter_takes (parameter, arg->kind)
         || ggpu_fail (error, "it can't take %s", kind_names[arg->kind]);
}

/* A 3-vector takes the room of four. */
static gsize
parameter_size (const GgpuParameter *parameter)
{
  return (gsize)ggpu_number_type (parameter->type)->size
         * (parameter->length == 3 ? 4 : parameter->length);
}

static GBytes *
value_from_text (const char *text, const GgpuParameter *parameter, GError **error)
{
  const GgpuNumberType *type = ggpu_number_type (parameter->type);
  g_auto (GStrv) numbers = g_strsplit (text, ",", GGPU_MAX_VECTOR + 1);
  guint8 value[GGPU_MAX_VECTOR * sizeof (double)] = { 0 };
  gboolean good = (int)g_strv_length (numbers) == parameter->length;

  for (int i = 0; good && i < parameter->length; i++)
    good = ggpu_number_from_text (parameter->type, g_strstrip (numbers[i]), value + i * type->size);
  if (good)
    return g_bytes_new (value, parameter_size (parameter));

  g_autofree char *shown = g_utf8_make_valid (text, MIN ((gssize)strlen (text), 60));
  if (parameter->length == 1)
    ggpu_fail (error, _ ("“%s” is not a number of the type %s"), shown, type->name);
  else
    ggpu_fail (error, _ ("“%s” is not %d numbers of the type %s, with commas between"), shown,
               parameter->length, type->name);
  return NULL;
}

/* The numbers from one row of `arg` to the next in a vector of `length`, or 0 if it doesn't fit. */
static int
find_row_stride (const GeglGpuArg *arg, int length)
{
  const int side = MAX (arg->rows, arg->columns) <= 2 ? 2 : 4;
  const int shortest = length > 4 ? length / 2 + 1 : length;

  if (arg->rows == 1)
    return arg->columns >= shortest && arg->columns <= length ? length : 0;
  return MAX (arg->rows, arg->columns) <= side && side * side == length ? side : 0;
}

static GBytes *
value_from_numbers (const GeglGpuArg *arg, const GgpuParameter *parameter, gboolean double_as_float,
                    GError **error)
{
  const gboolean is_table = parameter->kind == GGPU_PARAMETER_POINTER;
  const GeglGpuType type = parameter->length ? parameter->type : arg->type;
  const gboolean narrows = arg->type == GEGL_GPU_TYPE_DOUBLE && type == GEGL_GPU_TYPE_FLOAT;
  const gsize size = ggpu_number_type (type)->size;
  const int stride = is_table ? arg->columns : find_row_stride (arg, parameter->length);

  if (arg->type != type && !(narrows && double_as_float))
    {
      ggpu_fail (error, "it takes %s, not %s%s", ggpu_number_type (type)->name,
                 ggpu_number_type (arg->type)->name, narrows ? " (see double_as_float)" : "");
      return NULL;
    }
  if (stride == 0)
    {
      ggpu_fail (error, "it can't take %d×%d numbers", arg->rows, arg->columns);
      return NULL;
    }

  const gsize count = (gsize)arg->rows * arg->columns;
  const gsize total = is_table ? count * size : parameter_size (parameter);
  guint8 *value = g_malloc0 (total);

  for (gsize i = 0; i < count; i++)
    {
      const float narrow = narrows ? (float)ggpu_number_to_double (arg->type, arg->data, i) : 0;

      memcpy (value + (i / arg->columns * stride + i % arg->columns) * size,
              narrows ? (const guint8 *)&narrow : (const guint8 *)arg->data + i * size, size);
    }
  return g_bytes_new_take (value, total);
}

GBytes *
ggpu_value_new (const GeglGpuArg *arg, const GgpuParameter *parameter, gboolean double_as_float,
                GError **error)
{
  if (arg->kind == GEGL_GPU_ARG_KIND_TEXT)
    return value_from_text (arg->data, parameter, error);
  if (arg->kind == GEGL_GPU_ARG_KIND_NUMBERS)
    return value_from_numbers (arg, parameter, double_as_float, error);
  return g_bytes_new (arg->data, arg->size);
}
