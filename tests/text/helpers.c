#include "forms.h"
#include "reader-tests.h"
#include "util/error.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static char *scratch_folder;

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

static void
scratch_remove (gpointer path)
{
  if (path == scratch_folder)
    scratch_folder = NULL;
  g_remove (path);
  g_free (path);
}

const char *
scratch_file (const char *name, const void *bytes, gssize length)
{
  if (!scratch_folder)
    {
      scratch_folder = g_dir_make_tmp ("gegl-gpu-XXXXXX", NULL);
      g_assert_nonnull (scratch_folder);
      g_test_queue_destroy (scratch_remove, scratch_folder);
    }

  char *path = g_build_filename (scratch_folder, name, NULL);

  g_test_queue_destroy (scratch_remove, path);
  if (!bytes)
    return path;

  /* In place, so a longer file keeps its end unless it is cut. */
  g_assert_true (g_file_set_contents_full (path, bytes, length, 0, 0600, NULL));
  g_assert_cmpint (truncate (path, length < 0 ? (off_t)strlen (bytes) : length), ==, 0);
  return path;
}
