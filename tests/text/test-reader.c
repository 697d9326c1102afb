#include "forms.h"
#include "reader-tests.h"

static void
test_form (gconstpointer data)
{
  const Form *form = data;
  GError *error = NULL;
  GgpuMatrix *matrix = ggpu_matrix_from_text (form->text, (gssize)form->length, &error);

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
  return ggpu_matrix_from_text (text->str, -1, error);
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
  g_test_init (&argc, &argv, NULL);
  forms_add_tests ("/text/tools/", forms_of_tools, test_form);
  forms_add_tests ("/text/related/", forms_related, test_form);
  forms_add_tests ("/text/refused/", forms_refused, test_form);
  g_test_add_func ("/text/largest", test_largest);
  add_round_trip_tests ();
  add_npy_tests ();
  add_file_tests ();
  return g_test_run ();
}
