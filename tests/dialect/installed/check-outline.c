/* check-outline INPUT OUTPUT: whether OUTPUT is what data/c-example/outline.c should make. */
#include "support/support.h"

static char **paths;

static GgpuTestImage *
picture_load (const char *path)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *load = gegl_node_new_child (graph, "operation", "gegl:load", "path", path, NULL);
  g_autoptr (GgpuTestImage) own = ggpu_test_render (load, NULL);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (own);

  return ggpu_test_image_new_from_buffer (buffer, NULL, babl_format ("R'G'B' u8"));
}

static double
find_rise (const GgpuTestImage *image, int x, int y, int channel)
{
  double top = 0;

  for (int row = MAX (y - 2, 0); row <= MIN (y + 2, image->extent.height - 1); row++)
    for (int column = MAX (x - 2, 0); column <= MIN (x + 2, image->extent.width - 1); column++)
      top = MAX (top, ggpu_test_image_at (image, column, row)[channel]);
  return top - ggpu_test_image_at (image, x, y)[channel];
}

static void
test_outline (void)
{
  g_autoptr (GgpuTestImage) input = picture_load (paths[1]);
  g_autoptr (GgpuTestImage) output = picture_load (paths[2]);
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new (input->format, &input->extent);

  g_assert_cmpint (input->extent.width, >, 100);
  for (int y = 0; y < input->extent.height; y++)
    for (int x = 0; x < input->extent.width; x++)
      for (int channel = 0; channel < 3; channel++)
        ggpu_test_image_at (expected, x, y)[channel]
            = ggpu_test_round (input->format, 1 - 3 * find_rise (input, x, y, channel));
  ggpu_test_assert_images (output, expected, 0);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_assert_cmpint (argc, ==, 3);
  paths = argv;
  g_test_add_func ("/outline", test_outline);
  return ggpu_test_main ();
}
