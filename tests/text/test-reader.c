#include "error.h"
#include "forms.h"
#include "reader-tests.h"

#include <gegl.h>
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

static void
test_form (gconstpointer data)
{
  const Form *form = data;
  GError *error = NULL;
  GgpuMatrix *matrix = ggpu_kernel_from_text (form->text, (gssize)form->length, &error);

  if (form->kernel)
    assert_kernel (matrix, &error, form->kernel, 0);
  else
    assert_refusal (matrix, &error, form->cause);
}

static GgpuMatrix *
read_ones (int width, int height, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 1; i <= width * height; i++)
    g_string_append (text, i % width ? "1 " : "1\n");
  return ggpu_kernel_from_text (text->str, -1, error);
}

static void
test_largest (void)
{
  GError *error = NULL;
  g_autoptr (GgpuMatrix) matrix = read_ones (1023, 1023, &error);

  g_assert_no_error (error);
  g_assert_cmpint (matrix->width, ==, 1023);
  g_assert_cmpfloat (ggpu_matrix_sum (matrix), ==, 1023 * 1023);
  assert_refusal (read_ones (1024, 2, &error), &error, "is 1024x2, but a side can be at most 1023");
  assert_refusal (read_ones (2, 1024, &error), &error, "is 2x1024");
  assert_refusal (read_ones (2000, 600, &error), &error, "line 525: there are too many values");
}

int
main (int argc, char **argv)
{
  g_object_set (gegl_config (), "swap", "RAM", NULL);
  gegl_init (NULL, NULL);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  forms_add_tests ("/text/tools/", forms_of_tools, test_form);
  forms_add_tests ("/text/related/", forms_related, test_form);
  forms_add_tests ("/text/refused/", forms_refused, test_form);
  g_test_add_func ("/text/largest", test_largest);
  add_round_trip_tests ();
  add_npy_tests ();
  add_file_tests ();
  add_image_tests ();

  int status = g_test_run ();

  gegl_exit ();
  return status;
}
