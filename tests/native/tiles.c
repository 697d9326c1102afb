/* What the case table's pictures are too small for: the C path reads and writes tiles in place, a
 * row of them at a time, and many threads share a tall window's totals. */
#include "reference/reference.h"
#include "support/support.h"

typedef struct
{
  const char *name;
  const char *filter;
  const char *format;
  GeglRectangle extent;
  struct
  {
    int width;
    int height;
  } tile; /* The input's. */
} Picture;

/* clang-format off */
static const Picture pictures[] = {
  { "streamed", "gpu-laplacian border=reflect", "RGBA float", { 0, 0, 1031, 523 }, { 128, 128 } },
  { "streamed-off-the-grid", "gpu-min radius=1 alpha=keep", "RGB double", { -37, 5, 701, 523 }, { 128, 64 } },
  { "mirror-over-small-tiles", "gpu-boxblur radius=40 radius-y=1 border=reflect-101", "R'G'B' u8", { -9, 3, 97, 31 }, { 7, 5 } },
  { "centre-over-small-tiles", "gpu-sobel precision=float", "R'G'B'A u16", { 3, -9, 97, 31 }, { 13, 3 } },
  { "holes-over-small-tiles", "gpu-max shape=custom footprint='1 0 1'", "R'G'B'A u8", { 3, 9, 97, 31 }, { 13, 3 } },
  { "rows-of-tiles", "gpu-boxblur radius=1 radius-y=90 border=reflect", "RGBA float", { 5, -70, 450, 700 }, { 128, 64 } },
  { "shared-totals", "gpu-min radius=1 radius-y=200 border=wrap", "Y'A u8", { 0, 17, 9, 3001 }, { 128, 128 } },
};
/* clang-format on */

static void
test_picture (gconstpointer data)
{
  const Picture *picture = data;
  const GeglRectangle *extent = &picture->extent;
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      ggpu_test_format (picture->format), extent, GGPU_TEST_SLOPES | GGPU_TEST_HOLES, 1);
  g_autoptr (GeglBuffer) buffer
      = g_object_new (GEGL_TYPE_BUFFER, "x", extent->x, "y", extent->y, "width", extent->width,
                      "height", extent->height, "tile-width", picture->tile.width, "tile-height",
                      picture->tile.height, "format", input->format, NULL);
  g_autoptr (GeglNode) graph = gegl_node_new ();

  ggpu_test_image_write (input, buffer);

  g_autoptr (GgpuTestImage) output = ggpu_test_render (
      ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), picture->filter), NULL);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ref_assert_filtered (input, picture->filter, output);
}

/* Large images between fusions are freed while they are read. Those of small pieces are not. */
/* clang-format off */
static const Picture large_pictures[] = {
  { "fft", "gpu-deconvolve psf=disc size=6 iterations=2 border=reflect", "Y float", { -37, 5, 1100, 2000 } },
  { "iterations", "gpu-deconvolve iterations=4", "Y float", { 0, 0, 1100, 2000 } },
  { "wrap", "gpu-deconvolve iterations=4 border=wrap", "RGB float", { 0, 0, 600, 1200 } },
  { "totals", "gpu-guided radius=90 border=reflect", "RGB float", { 3, -70, 500, 1200 } },
};
/* clang-format on */

static void
test_large_picture (gconstpointer data)
{
  const Picture *picture = data;
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      ggpu_test_format (picture->format), &picture->extent, GGPU_TEST_NOISE, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), picture->filter);

  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

  g_autoptr (GgpuTestImage) whole = ggpu_test_render (node, NULL);
  g_autoptr (GgpuTestImage) pieces = ggpu_test_render_in_pieces (node, 1100, 300);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_assert_images (whole, pieces, 1e-4);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_object_set (gegl_config (), "threads", 16, NULL);
  ggpu_test_add_rows ("/tiles", pictures, test_picture);
  if (g_test_slow ())
    ggpu_test_add_rows ("/tiles/large", large_pictures, test_large_picture);
  return ggpu_test_main ();
}
