/* A libFuzzer target for the function FUZZED, which takes bytes and gives a kernel or a refusal. */
#include "matrix-io/check.h"
#include "matrix-io/formats.h"
#include "matrix-io/kernel-reader.h"

#include <math.h>
#include <string.h>

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t length);

/* A kernel must also survive being printed and read again. */
static void
check_kernel (const GgpuMatrix *matrix)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_assert_true (MIN (matrix->width, matrix->height) >= 1);
  g_assert_true (MAX (matrix->width, matrix->height) <= GGPU_MATRIX_MAX_SIDE);
  g_string_printf (text, "%dx%d:", matrix->width, matrix->height);
  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    {
      g_assert_true (isfinite (matrix->values[i]));
      g_string_append_c (text, ' ');
      g_string_append (text, g_ascii_dtostr (number, sizeof number, matrix->values[i]));
    }

  g_autoptr (GgpuMatrix) again = ggpu_matrix_from_text (text->str, -1, NULL);

  g_assert_true (again && again->width == matrix->width && again->height == matrix->height);
  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    g_assert_true (again->values[i] == matrix->values[i]);
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t length)
{
  if (length < 2) /* The readers of files count on a magic number. */
    return 0;

  g_autoptr (GError) error = NULL;
  g_autoptr (GString) file = g_string_new_len ((const char *)bytes, (gssize)length);
  g_autoptr (GgpuMatrix) matrix = FUZZED (file->str, length, &error);

  g_assert_true (!matrix != !error);
  if (matrix && ggpu_matrix_check_finite (matrix, &error))
    check_kernel (matrix);
  else
    g_assert_true (g_utf8_validate (error->message, -1, NULL) && !strchr (error->message, '\n'));
  ggpu_tiff_check (file->str, length, NULL);
  return 0;
}
