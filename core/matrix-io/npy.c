/* NumPy's .npy files. */
#include "matrix-io/array.h"
#include "matrix-io/formats.h"
#include "matrix-io/scanner.h"

#include <glib/gi18n-lib.h>

enum
{
  MAGIC_LENGTH = sizeof GGPU_NPY_MAGIC - 1,
  MOST_HEADER_BYTES = 1 << 16,
};

static gboolean
fail_damaged (GError **error)
{
  return ggpu_fail (error, _ ("the .npy header is damaged"));
}

/* What follows `'key':` in the header's dictionary, or "". */
static const char *
find_entry (const char *dictionary, const char *key)
{
  const char *at = strstr (dictionary, key);

  if (!at || !ggpu_is_one_of (at[strlen (key)], GGPU_QUOTES))
    return "";
  at = ggpu_skip (at + strlen (key) + 1, " ");
  return *at == ':' ? ggpu_skip (at + 1, " ") : "";
}

static gboolean
parse_type (const char *entry, GgpuArray *array, GError **error)
{
  static const char *const types[]
      = { "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8" };

  if (!*entry)
    return fail_damaged (error);
  if (ggpu_is_one_of (entry[0], GGPU_QUOTES) && ggpu_is_one_of (entry[1], "<>|="))
    for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
      if (g_str_has_prefix (entry + 2, types[i]) && entry[4] == entry[0])
        {
          array->kind = types[i][0];
          array->size = types[i][1] - '0';
          array->big_endian = entry[1] == '>' || (entry[1] != '<' && G_BYTE_ORDER == G_BIG_ENDIAN);
          return TRUE;
        }
  return ggpu_fail (error, _ ("the array's type is not bool, an integer, float16, float32 or "
                              "float64"));
}

static gboolean
parse_shape (const char *entry, GgpuArray *array, GError **error)
{
  const char *at = entry;

  array->width = array->height = 1;
  if (*at != '(')
    return fail_damaged (error);
  for (at = ggpu_skip (at + 1, " "); *at != ')'; at = ggpu_skip (at, "L, "))
    {
      int side = 0;

      if (!(at = ggpu_scan_side (at, &side)))
        return fail_damaged (error);
      if (!ggpu_array_add_axis (array, side, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
parse_header (const char *dictionary, GgpuArray *array, GError **error)
{
  const char *order = find_entry (dictionary, "fortran_order");

  array->column_major = g_str_has_prefix (order, "True");
  if (!array->column_major && !g_str_has_prefix (order, "False"))
    return fail_damaged (error);
  return parse_type (find_entry (dictionary, "descr"), array, error)
         && parse_shape (find_entry (dictionary, "shape"), array, error);
}

/* Sets `offset` to the start of the values. */
static gboolean
read_header (const char *bytes, gsize length, GgpuArray *array, gsize *offset, GError **error)
{
  if (length < MAGIC_LENGTH + 6)
    return fail_damaged (error);

  int version = (guchar)bytes[MAGIC_LENGTH];
  int size_bytes = version == 1 ? 2 : 4;
  gsize start = MAGIC_LENGTH + 2 + size_bytes;
  gsize size = ggpu_bits_load (bytes + MAGIC_LENGTH + 2, size_bytes, FALSE);

  if (version < 1 || version > 3)
    return ggpu_fail (error, _ ("version %d of .npy is not supported"), version);
  if (size > length - start || size > MOST_HEADER_BYTES)
    return fail_damaged (error);

  g_autofree char *dictionary = g_strndup (bytes + start, size);

  *offset = start + size;
  return parse_header (dictionary, array, error);
}

GgpuMatrix *
ggpu_matrix_from_npy (const char *bytes, gsize length, GError **error)
{
  GgpuArray array = { .size = 1 };
  gsize offset = 0;

  if (!read_header (bytes, length, &array, &offset, error))
    return NULL;
  return ggpu_array_read (&array, bytes + offset, length - offset, error);
}
