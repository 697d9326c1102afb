/* gegl.exe runs each built-in filter, with its defaults, and the reference judges the file. */
#include "reference/reference.h"
#include "windows-tests.h"

#include <string.h>

static void
picture_save (const GgpuTestImage *image, const char *path)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *save = gegl_node_new_child (graph, "operation", "gegl:ppm-save", "path", path, NULL);

  gegl_node_link (ggpu_test_add_image (graph, image), save);
  gegl_node_process (save);
}

/* A PPM file has no origin and no alpha, and an outline has both. */
static void
assert_colours (const GgpuTestImage *file, const RefResult *result)
{
  g_assert_cmpint (file->extent.width, ==, result->extent.width);
  g_assert_cmpint (file->extent.height, ==, result->extent.height);
  g_assert_cmpint (file->channels, ==, 3);
  for (gsize i = 0; i < ggpu_test_image_size (file); i++)
    if (!ref_range_holds (result->ranges[i / 3 * result->channels + i % 3], file->values[i]))
      g_error ("value %zu is wrong: %g", i, file->values[i]);
}

static void
test_filter (gconstpointer filter)
{
  g_autofree char *from = g_strconcat (filter, "-in.ppm", NULL);
  g_autofree char *to = g_strconcat (filter, "-out.ppm", NULL);
  g_autofree char *guide = g_strconcat ("path=", from, NULL);
  const gboolean has_guide = g_str_equal (filter, "gpu-guided2");
  const char *command[] = {
    "gegl", from, "-o", to, "--", filter, has_guide ? "aux=[" : NULL, "load", guide, "]", NULL,
  };
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      babl_format ("R'G'B' u16"), GEGL_RECTANGLE (0, 0, 131, 47), GGPU_TEST_SLOPES, 1);
  g_autofree char *messages = NULL;
  int status;

  picture_save (input, from);
  g_assert_true (g_spawn_sync (NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               &messages, &status, NULL));
  if (status != 0 || !strstr (messages, filter) || !strstr (messages, " backend=native "))
    g_error ("gegl ended with %d, and said: %s", status, messages);

  g_autoptr (GeglNode) graph = gegl_node_new ();
  g_autoptr (GgpuTestImage) output = ggpu_test_render (
      gegl_node_new_child (graph, "operation", "gegl:ppm-load", "path", to, NULL), NULL);
  g_autofree RefResult *result
      = ref_filter_with_aux (input, has_guide ? input : NULL, filter, REF_LEEWAY_NONE);

  assert_colours (output, result);
}

void
add_gegl_program_tests (void)
{
  guint count;
  g_autofree char **names = gegl_list_operations (&count);

  for (guint i = 0; i < count; i++)
    if (g_str_has_prefix (names[i], "ocl:gpu-") && !g_str_has_prefix (names[i], "ocl:gpu-kernel")
        && !g_str_has_prefix (names[i], "ocl:gpu-user-"))
      {
        char *filter = g_strdup (names[i] + strlen ("ocl:"));
        g_autofree char *path = g_strconcat ("/gegl/", filter, NULL);

        g_test_add_data_func_full (path, filter, test_filter, g_free);
      }
}
