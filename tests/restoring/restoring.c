#include "restoring.h"

GgpuTestImage *
picture_new (const GeglRectangle *extent, GgpuTestContent content, guint32 seed)
{
  return ggpu_test_image_new_seeded (babl_format ("RGBA float"), extent, content, seed);
}

void
assert_filtered (const GgpuTestImage *input, const GgpuTestImage *aux, const char *filter,
                 RefLeeway leeway, GgpuTestImage *actual)
{
  g_autofree RefResult *result = ref_filter_with_aux (input, aux, filter, leeway);
  g_autofree char *fault = ref_result_judge (result, actual);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  if (fault)
    g_test_fail_printf ("%s on %s: %s", filter, babl_get_name (input->format), fault);
  ggpu_test_image_free (actual);
}

void
assert_refuses (GeglNode *node, const GgpuTestImage *input, const char *pattern)
{
  g_autofree char *error = NULL;

  ggpu_test_warnings_begin ();
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GgpuTestImage) output = ggpu_test_render (node, &input->extent);

      ggpu_test_assert_images (output, input, 0);
    }

  g_auto (GStrv) warnings = ggpu_test_warnings_end ();

  gegl_node_get (node, "error", &error, NULL);
  g_assert_cmpuint (g_strv_length (warnings), ==, 1);
  if (!g_pattern_match_simple (pattern, warnings[0]) || !g_pattern_match_simple (pattern, error))
    g_error ("\"%s\" and \"%s\" are not both %s", warnings[0], error, pattern);
}

GeglNode *
graph_add_plane (GeglNode *graph)
{
  return ggpu_test_add_chain (
      graph, NULL, "checkerboard x=7 y=5 color1=#e0408f color2=#2090c080 'format=RGBA float'");
}

static void
on_invalidated (GeglNode *node, const GeglRectangle *rect, GeglRectangle *dirty)
{
  gegl_rectangle_bounding_box (dirty, dirty, rect);
}

void
node_watch (GeglNode *node, GeglRectangle *dirty)
{
  *dirty = (GeglRectangle){ 0 };
  g_signal_connect (node, "invalidated", G_CALLBACK (on_invalidated), dirty);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  add_promise_tests ();
  add_guided_tests ();
  add_dehaze_tests ();
  add_deconvolve_tests ();
  add_despeckle_tests ();
  add_denoise_tests ();
  return ggpu_test_main ();
}
