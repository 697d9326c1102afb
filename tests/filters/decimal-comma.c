/* A decimal comma reaches neither the kernel reader nor a device's compiler. A process of its own,
 * so that no program is compiled before the locale is set. */
#include "reference/reference.h"
#include "support/support.h"

#include <locale.h>

/* Few machines have a German locale installed, so this compiles one. */
static void
locale_make_german (void)
{
  g_autofree char *folder = ggpu_test_scratch_path ("");
  g_autofree char *path = ggpu_test_scratch_path ("de_DE");
  const char *command[] = { "localedef", "-i", "de_DE", "-f", "ISO-8859-1", path, NULL };
  g_autoptr (GError) error = NULL;

  if (setlocale (LC_NUMERIC, "de_DE.UTF-8"))
    return;
  g_spawn_sync (NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                &error);
  g_assert_no_error (error);
  g_setenv ("LOCPATH", folder, TRUE);
  g_assert_nonnull (setlocale (LC_NUMERIC, "de_DE"));
}

static void
test_weight (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y float"), "2");
  g_autoptr (GgpuTestImage) output
      = ggpu_test_filter (input, "gpu-filter2d kernel=0.5 light=stored");

  g_assert_cmpstr (localeconv ()->decimal_point, ==, ",");
  g_assert_cmpfloat_with_epsilon (output->values[0], 1, 1e-5);
}

static void
test_gamma (void)
{
  const char *filter = "gpu-filter2d kernel='0.25 0.5 0.25' scale=0.75 delta=0.125";
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      ggpu_test_format ("R'G'B'A float@ProPhoto"), GEGL_RECTANGLE (0, 0, 9, 7), GGPU_TEST_HOLES, 1);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filter);

  ref_assert_filtered (input, filter, output);
}

int
main (int argc, char **argv)
{
  locale_make_german ();
  ggpu_test_init (&argc, &argv);
  g_test_add_func ("/decimal-comma/weight", test_weight);
  g_test_add_func ("/decimal-comma/gamma", test_gamma);
  return ggpu_test_main ();
}
