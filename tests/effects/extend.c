/* An output that is larger than its input, in a graph. */
#include "effects.h"

typedef struct
{
  const char *name;
  const char *first;
  const char *second;
  guint n_requests;
} Chain;

static const Chain chains[] = {
  { "last-grows", "gpu-min radius=1 border=reflect", "gpu-max radius=3 extend=true", 1 },
  { "first-grows", "gpu-max radius=3 extend=true", "gpu-min radius=2 border=reflect", 2 },
  { "both-grow", "gpu-outline color=red", "gpu-outline radius=2 color=blue", 2 },
  { "first-wraps", "gpu-min border=wrap", "gpu-max extend=true border=wrap", 2 },
};

static GgpuTestImage *
image_new (guint32 seed)
{
  return ggpu_test_image_new_seeded (babl_format ("R'G'B'A u8"), GEGL_RECTANGLE (-7, 11, 41, 27),
                                     GGPU_TEST_HOLES, seed);
}

static guint
requests_count (void)
{
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  return requests->len;
}

static void
test_chain (gconstpointer data)
{
  const Chain *chain = data;
  g_autofree char *both = g_strjoin (" ", chain->first, chain->second, NULL);
  g_autoptr (GgpuTestImage) image = image_new (1);
  g_autoptr (GgpuTestImage) between = ggpu_test_filter (image, chain->first);
  g_autoptr (GgpuTestImage) expected = ggpu_test_filter (between, chain->second);
  g_autoptr (GgpuTestImage) result = ggpu_test_apply (image, both);

  g_assert_cmpuint (requests_count (), ==, chain->n_requests);
  ggpu_test_assert_images (result, expected, 0);
}

static void
assert_cache_holds (GeglNode *node, const GgpuTestImage *image, const char *filter)
{
  g_autoptr (GgpuTestImage) result = ggpu_test_render_cached (node);
  g_autoptr (GgpuTestImage) expected = ggpu_test_filter (image, filter);

  ggpu_test_assert_images (result, expected, 0);
}

/* A stroke in a corner reaches past the edges, and so does a wider window. */
static void
test_cache_follows (void)
{
  g_autoptr (GgpuTestImage) image = image_new (2);
  g_autoptr (GgpuTestImage) stroke = ggpu_test_image_new_seeded (
      image->format, GEGL_RECTANGLE (-7, 11, 2, 2), GGPU_TEST_OPAQUE, 3);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (image);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), "gpu-max");

  assert_cache_holds (node, image, "gpu-max");
  ggpu_test_node_set (node, "extend=true radius=20");
  assert_cache_holds (node, image, "gpu-max extend=true radius=20");
  ggpu_test_node_set (node, "radius=1");
  assert_cache_holds (node, image, "gpu-max extend=true radius=1");
  ggpu_test_image_write (stroke, buffer);
  ggpu_test_image_paste (image, stroke);
  assert_cache_holds (node, image, "gpu-max extend=true radius=1");
}

static void
test_infinite_plane (void)
{
  const GeglRectangle rect = { -9, 5, 33, 21 };
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *extended = ggpu_test_add_chain (graph, NULL, "checkerboard x=7 gpu-max extend=true");
  GeglNode *plain = ggpu_test_add_chain (graph, NULL, "checkerboard x=7 gpu-max");
  const GeglRectangle bounds = gegl_node_get_bounding_box (extended);
  g_autoptr (GgpuTestImage) result = ggpu_test_render (extended, &rect);
  g_autoptr (GgpuTestImage) expected = ggpu_test_render (plain, &rect);

  g_assert_true (gegl_rectangle_is_infinite_plane (&bounds));
  g_assert_cmpuint (requests_count (), ==, 2);
  ggpu_test_assert_images (result, expected, 0);
}

static void
test_empty (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  const GeglRectangle bounds
      = gegl_node_get_bounding_box (ggpu_test_add_chain (graph, NULL, "gpu-outline"));

  g_assert_true (gegl_rectangle_is_empty (&bounds));
}

static void
test_bad_settings (void)
{
  g_autoptr (GgpuTestImage) image = ggpu_test_image_new_from_text (babl_format ("Y' u8"), "1 2 3");

  g_test_expect_message ("gegl-gpu", G_LOG_LEVEL_WARNING, "*");

  g_autoptr (GgpuTestImage) result = ggpu_test_apply (image, "gpu-filter2d kernel=x extend=true");

  g_test_assert_expected_messages ();
  ggpu_test_assert_images (result, image, 0);
}

void
add_extend_tests (void)
{
  ggpu_test_add_rows ("/extend/chain", chains, test_chain);
  g_test_add_func ("/extend/cache-follows", test_cache_follows);
  g_test_add_func ("/extend/infinite-plane", test_infinite_plane);
  g_test_add_func ("/extend/empty", test_empty);
  g_test_add_func ("/extend/bad-settings", test_bad_settings);
}
