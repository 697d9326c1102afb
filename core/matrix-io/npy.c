#include "matrix-io/npy.h"

#include "matrix-io/check.h"
#include "matrix-io/scanner.h"
#include "pixel/half.h"

#include <glib/gi18n-lib.h>

#define MAGIC "\x93NUMPY"

enum
{
  MAGIC_LENGTH = sizeof MAGIC - 1
};

typedef struct
{
  char kind; /* 'b', 'i', 'u' or 'f' */
  int size;
  gboolean big_endian;
  gboolean column_major;
  int width;
  int height;
} Header;

gboolean
ggpu_npy_has_magic (const char *bytes, gsize length)
{
  return length >= MAGIC_LENGTH && memcmp (bytes, MAGIC, MAGIC_LENGTH) == 0;
}

static guint64
load_bits (const char *bytes, int size, gboolean big_endian)
{
  guint64 bits = 0;

  for (int i = 0; i < size; i++)
    bits = bits << 8 | (guchar)bytes[big_endian ? i : size - 1 - i];
  return bits;
}

static double
load_value (const Header *header, const char *bytes)
{
  guint64 bits = load_bits (bytes, header->size, header->big_endian);
  guint64 sign = (guint64)1 << (8 * header->size - 1);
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

  switch (header->kind)
    {
    case 'b':
      return bits != 0;
    case 'i':
      return bits & sign ? -(double)((~bits & (sign - 1)) + 1) : (double)bits;
    case 'u':
      return (double)bits;
    default:
      return header->size == 2   ? ggpu_half_to_float ((guint16)bits)
             : header->size == 4 ? narrow.value
                                 : wide.value;
    }
}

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
parse_type (const char *entry, Header *header, GError **error)
{
  static const char *const types[]
      = { "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8" };

  if (!*entry)
    return fail_damaged (error);
  if (ggpu_is_one_of (entry[0], GGPU_QUOTES) && ggpu_is_one_of (entry[1], "<>|="))
    for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
      if (g_str_has_prefix (entry + 2, types[i]) && entry[4] == entry[0])
        {
          header->kind = types[i][0];
          header->size = types[i][1] - '0';
          header->big_endian = entry[1] == '>' || (entry[1] != '<' && G_BYTE_ORDER == G_BIG_ENDIAN);
          return TRUE;
        }
  return ggpu_fail (error, _ ("the array's type is not bool, an integer, float16, float32 or "
                              "float64"));
}

/* One axis is a row. Beyond two, axes of length 1 are dropped, as in (1, 1, H, W) or (H, W, 1). */
static gboolean
parse_shape (const char *entry, Header *header, GError **error)
{
  const char *at = entry;

  header->width = header->height = 1;
  if (*at != '(')
    return fail_damaged (error);
  for (at = ggpu_skip (at + 1, " "); *at != ')'; at = ggpu_skip (at, "L, "))
    {
      int side = 0;

      if (!(at = ggpu_scan_side (at, &side)))
        return fail_damaged (error);
      if (header->height == 1)
        header->height = header->width;
      else if (side == 1)
        continue;
      else if (header->width != 1)
        return ggpu_fail (error, _ ("the array has more than two axes"));
      header->width = side;
    }
  return ggpu_matrix_check_size (header->width, header->height, error);
}

static gboolean
parse_header (const char *dictionary, Header *header, GError **error)
{
  const char *order = find_entry (dictionary, "fortran_order");

  header->column_major = g_str_has_prefix (order, "True");
  if (!header->column_major && !g_str_has_prefix (order, "False"))
    return fail_damaged (error);
  return parse_type (find_entry (dictionary, "descr"), header, error)
         && parse_shape (find_entry (dictionary, "shape"), header, error);
}

/* Sets `offset` to the start of the values. */
static gboolean
read_header (const char *bytes, gsize length, Header *header, gsize *offset, GError **error)
{
  if (!ggpu_npy_has_magic (bytes, length) || length < MAGIC_LENGTH + 6)
    return fail_damaged (error);

  int version = (guchar)bytes[MAGIC_LENGTH];
  int size_bytes = version == 1 ? 2 : 4;
  gsize start = MAGIC_LENGTH + 2 + size_bytes;
  gsize size = load_bits (bytes + MAGIC_LENGTH + 2, size_bytes, FALSE);

  if (version < 1 || version > 3)
    return ggpu_fail (error, _ ("version %d of .npy is not supported"), version);
  if (size > length - start || size > GGPU_NPY_MAX_HEADER)
    return fail_damaged (error);

  g_autofree char *dictionary = g_strndup (bytes + start, size);

  *offset = start + size;
  return parse_header (dictionary, header, error);
}

GgpuMatrix *
ggpu_matrix_from_npy (const char *bytes, gsize length, GError **error)
{
  Header header = { .size = 1 };
  gsize offset = 0;

  if (!read_header (bytes, length, &header, &offset, error))
    return NULL;

  g_autoptr (GgpuMatrix) matrix = ggpu_matrix_new (header.width, header.height);

  if ((length - offset) / header.size < ggpu_matrix_size (matrix))
    {
      ggpu_fail (error, _ ("the file ends before the array does"));
      return NULL;
    }
  for (gsize y = 0; y < (gsize)header.height; y++)
    for (gsize x = 0; x < (gsize)header.width; x++)
      {
        gsize index = header.column_major ? x * header.height + y : y * header.width + x;

        matrix->values[y * header.width + x]
            = load_value (&header, bytes + offset + index * header.size);
      }
  return ggpu_matrix_check_finite (matrix, error) ? g_steal_pointer (&matrix) : NULL;
}
