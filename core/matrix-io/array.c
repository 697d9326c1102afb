#include "matrix-io/array.h"

#include "matrix-io/check.h"
#include "pixel/half.h"
#include "util/error.h"

#include <glib/gi18n-lib.h>

guint64
ggpu_bits_load (const char *bytes, int size, gboolean big_endian)
{
  guint64 bits = 0;

  for (int i = 0; i < size; i++)
    bits = bits << 8 | (guchar)bytes[big_endian ? i : size - 1 - i];
  return bits;
}

static double
load_value (const GgpuArray *array, const char *bytes)
{
  guint64 bits = ggpu_bits_load (bytes, array->size, array->big_endian);
  guint64 sign = (guint64)1 << (8 * array->size - 1);
  union
  {
    guint32 bits;
    float value;
  } narrow = { (guint32)bits };
  union
  {
    guint64 bits;
    double value;
  } wide = { bits };

  switch (array->kind)
    {
    case 'b':
      return bits != 0;
    case 'i':
      return bits & sign ? -(double)((~bits & (sign - 1)) + 1) : (double)bits;
    case 'u':
      return (double)bits;
    default:
      return array->size == 2   ? ggpu_half_to_float ((guint16)bits)
             : array->size == 4 ? narrow.value
                                : wide.value;
    }
}

gboolean
ggpu_array_add_axis (GgpuArray *array, int side, GError **error)
{
  if (array->height == 1)
    array->height = array->width;
  else if (side == 1)
    return TRUE;
  else if (array->width != 1)
    return ggpu_fail (error, _ ("the array has more than two axes"));
  array->width = side;
  return TRUE;
}

GgpuMatrix *
ggpu_array_read (const GgpuArray *array, const char *bytes, gsize length, GError **error)
{
  if (!ggpu_matrix_check_size (array->width, array->height, error))
    return NULL;

  g_autoptr (GgpuMatrix) matrix = ggpu_matrix_new (array->width, array->height);

  if (length / array->size < ggpu_matrix_size (matrix))
    {
      ggpu_fail (error, _ ("the file ends before the array does"));
      return NULL;
    }
  for (gsize y = 0; y < (gsize)array->height; y++)
    for (gsize x = 0; x < (gsize)array->width; x++)
      {
        gsize index = array->column_major ? x * array->height + y : y * array->width + x;

        matrix->values[y * array->width + x] = load_value (array, bytes + index * array->size);
      }
  return g_steal_pointer (&matrix);
}
