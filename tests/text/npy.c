#include "reader-tests.h"

#include <string.h>

typedef struct
{
  const char *name;
  const char *type;
  const char *order;
  const char *shape;
  const char *values; /* In hexadecimal. */
  const char *kernel;
  const char *cause;
} Array;

#define SIX "010203040506"

static const Array arrays[] = {
  { "rows", "'|u1'", "False", "(2, 3)", SIX, "1 2 3; 4 5 6", NULL },
  { "columns", "'|u1'", "True", "(2, 3)", SIX, "1 3 5; 2 4 6", NULL },
  { "one-axis", "'|u1'", "False", "(6,)", SIX, "1 2 3 4 5 6", NULL },
  { "one-column", "'|u1'", "False", "(6, 1)", SIX, "1; 2; 3; 4; 5; 6", NULL },
  { "scalar", "'|u1'", "False", "()", "07", "7", NULL },
  { "batch", "'|u1'", "False", "(1, 1, 2, 3)", SIX, "1 2 3; 4 5 6", NULL },
  { "channel", "'|u1'", "True", "(3, 2, 1)", SIX, "1 4; 2 5; 3 6", NULL },
  { "python-2", "'|u1'", "False", "(2L, 3L)", SIX, "1 2 3; 4 5 6", NULL },
  { "bool", "'|b1'", "False", "(3,)", "0001ff", "0 1 1", NULL },
  { "int8", "'|i1'", "False", "(3,)", "ff807f", "-1 -128 127", NULL },
  { "int16", "'<i2'", "False", "(2,)", "feff0001", "-2 256", NULL },
  { "int32-big", "'>i4'", "False", "(2,)", "fffffffd00010000", "-3 65536", NULL },
  { "int64", "'<i8'", "False", "(1,)", "0000000000000080", "-9223372036854775808", NULL },
  { "uint16", "'<u2'", "False", "(1,)", "feff", "65534", NULL },
  { "uint32", "'<u4'", "False", "(1,)", "ffffffff", "4294967295", NULL },
  { "uint64", "'>u8'", "False", "(1,)", "8000000000000000", "9223372036854775808", NULL },
  { "float16", "'<f2'", "False", "(3,)", "003e00c00100", "1.5 -2 5.9604644775390625e-8", NULL },
  { "float32", "'<f4'", "False", "(2,)", "0000803e000040c0", "0.25 -3", NULL },
  { "float64-big", "'>f8'", "False", "(1,)", "3fb999999999999a", "0.1", NULL },
  { "nan", "'<f4'", "False", "(2, 1)", "000000000000c07f", NULL,
    "row 2, column 1 is not a finite" },
  { "half-infinity", "'<f2'", "False", "(1,)", "007c", NULL, "not a finite" },
  { "complex", "'<c8'", "False", "(1,)", SIX SIX, NULL, "type is not" },
  { "objects", "'|O'", "False", "(1,)", SIX SIX, NULL, "type is not" },
  { "long-double", "'<f16'", "False", "(1,)", SIX SIX SIX, NULL, "type is not" },
  { "records", "[('a', '<f4')]", "False", "(1,)", SIX, NULL, "type is not" },
  { "three-axes", "'|u1'", "False", "(2, 2, 2)", SIX SIX, NULL, "more than two axes" },
  { "empty", "'|u1'", "False", "(0, 3)", "", NULL, "no values" },
  { "too-wide", "'|u1'", "False", "(2, 1024)", SIX, NULL, "is 1024x2, but a side" },
  { "cut-short", "'<u2'", "False", "(2, 2)", SIX, NULL, "ends before" },
  { "negative", "'|u1'", "False", "(-2, 3)", SIX, NULL, "damaged" },
  { "no-order", "'|u1'", "Maybe", "(2, 3)", SIX, NULL, "damaged" },
};

static GString *
array_encode (const Array *array, int version)
{
  g_autofree char *header
      = g_strdup_printf ("{'descr': %s, 'fortran_order': %s, 'shape': %s, }  \n", array->type,
                         array->order, array->shape);
  const char fields[] = { (char)version, 0, (char)strlen (header), 0, 0, 0 };
  GString *file = g_string_new ("\x93NUMPY");

  g_string_append_len (file, fields, version == 1 ? 4 : 6);
  g_string_append (file, header);
  for (const char *digits = array->values; *digits; digits += 2)
    g_string_append_c (file,
                       g_ascii_xdigit_value (digits[0]) << 4 | g_ascii_xdigit_value (digits[1]));
  return file;
}

static GgpuMatrix *
read_start (const GString *file, gsize length, GError **error)
{
  return ggpu_matrix_from_file (scratch_file ("array", file->str, (gssize)length), error);
}

static void
test_array (gconstpointer data)
{
  const Array *array = data;

  for (int version = 1; version <= 3; version++)
    {
      g_autoptr (GString) file = array_encode (array, version);
      GError *error = NULL;
      GgpuMatrix *matrix = read_start (file, file->len, &error);

      if (array->kernel)
        assert_kernel (matrix, &error, array->kernel, 0);
      else
        assert_refusal (matrix, &error, array->cause);
    }
}

static void
test_damage (void)
{
  g_autoptr (GString) file = array_encode (&arrays[0], 2);
  g_autoptr (GString) future = array_encode (&arrays[0], 4);
  GError *error = NULL;

  for (gsize length = 6; length < file->len; length++)
    assert_refusal (read_start (file, length, &error), &error,
                    length < file->len - 6 ? "header is damaged" : "ends before");
  assert_refusal (read_start (future, future->len, &error), &error, "version 4");
}

void
add_npy_tests (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    {
      g_autofree char *path = g_strconcat ("/npy/", arrays[i].name, NULL);

      g_test_add_data_func (path, &arrays[i], test_array);
    }
  g_test_add_func ("/npy/damage", test_damage);
}
