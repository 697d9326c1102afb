#include "error.h"
#include "forms.h"
#include "reader-tests.h"

#include <string.h>

void
assert_kernel (GgpuMatrix *matrix, GError **error, const char *kernel, double tolerance)
{
  int width = 0;
  int height = 0;
  g_autofree double *values = kernel_parse (kernel, &width, &height);

  g_assert_no_error (*error);
  g_assert_cmpint (matrix->width, ==, width);
  g_assert_cmpint (matrix->height, ==, height);
  for (int i = 0; i < width * height; i++)
    if (matrix->values[i] != values[i])
      g_assert_cmpfloat_with_epsilon (matrix->values[i], values[i], tolerance);
  ggpu_matrix_unref (matrix);
}

void
assert_refusal (GgpuMatrix *matrix, GError **error, const char *cause)
{
  g_assert_null (matrix);
  g_assert_error (*error, GGPU_ERROR, GGPU_ERROR_SETTINGS);
  if (!strstr ((*error)->message, cause))
    g_assert_cmpstr ((*error)->message, ==, cause);
  g_clear_error (error);
}

const char *
scratch_file (const char *name, const void *bytes, gssize length)
{
  char *path = g_build_filename (g_get_user_runtime_dir (), name, NULL);

  g_test_queue_free (path);
  g_assert_cmpint (g_mkdir_with_parents (g_get_user_runtime_dir (), 0700), ==, 0);
  if (bytes)
    g_assert_true (g_file_set_contents_full (path, bytes, length, 0, 0600, NULL));
  return path;
}
