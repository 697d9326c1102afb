/* What a live filter computes for a request, and when it lets go of what it has kept. */
#include "common.h"
#include "reference/reference.h"

static const GeglRectangle extent = { 0, 0, 900, 700 };

typedef struct
{
  const char *name;
  const char *filter;
  GeglRectangle first; /* What the host has seen before it paints, in chunks. */
  int chunk;
} Painting;

static const Painting paintings[] = {
  { "after-chunks", "gpu-boxblur radius=60", { 0, 0, 900, 700 }, 64 },
  { "after-one-request", "gpu-boxblur radius=60", { 0, 0, 900, 700 }, 900 },
  { "after-a-glimpse", "gpu-min radius=60", { 0, 0, 9, 9 }, 9 },
  { "under-a-chain", "gpu-max radius=50 gpu-min radius=50", { 0, 0, 900, 700 }, 64 },
};

static void
render_in_chunks (GeglNode *node, const GeglRectangle *rect, int side)
{
  for (int y = rect->y; y < rect->y + rect->height; y += side)
    for (int x = rect->x; x < rect->x + rect->width; x += side)
      {
        GeglRectangle chunk = { x, y, side, side };

        gegl_rectangle_intersect (&chunk, &chunk, rect);
        gegl_node_blit_buffer (node, NULL, &chunk, 0, GEGL_ABYSS_NONE);
      }
}

static void
on_invalidated (GeglNode *node, const GeglRectangle *rect, GeglRectangle *all)
{
  gegl_rectangle_bounding_box (all, all, rect);
}

/* An earlier filter that has kept nothing must also make the later one's halo. */
static void
test_painting (gconstpointer row)
{
  const Painting *painting = row;
  int margin = g_str_has_prefix (painting->filter, "gpu-max") ? 50 : 0;
  g_autoptr (GgpuTestImage) input = picture_new (&extent, 1);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (input);
  GeglRectangle affected;
  GeglRectangle made;
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node
      = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), painting->filter);

  render_in_chunks (node, &painting->first, painting->chunk);
  requests_take_pixels (&made);
  g_signal_connect (node, "invalidated", G_CALLBACK (on_invalidated), &affected);
  for (int i = 0; i < 6; i++)
    {
      g_autoptr (GgpuTestImage) dab = picture_new (GEGL_RECTANGLE (200 + 37 * i, 300, 20, 20), i);

      affected = (GeglRectangle){ 0 };
      ggpu_test_image_write (dab, buffer);
      render_in_chunks (node, &affected, i % 2 ? 64 : extent.width);

      double pixels = requests_take_pixels (&made);
      GeglRectangle most = { affected.x - margin, affected.y - margin, affected.width + 2 * margin,
                             affected.height + 2 * margin };

      g_assert_cmpint (affected.width, <=, 220);
      g_assert_true (gegl_rectangle_contains (&most, &made));
      g_assert_cmpfloat (pixels, <=, (margin ? 4.0 : 2.0) * most.width * most.height);
    }
}

/* Also behind a kernel from a file. */
static void
test_chunks_share_their_halo (void)
{
  g_autofree char *path = g_shell_quote (kernel_file_write (0));
  g_autofree char *from_file
      = g_strdup_printf ("gpu-filter2d kernel-file=%s gpu-boxblur radius=60", path);
  const char *filters[] = { "gpu-boxblur radius=60", from_file };
  g_autoptr (GgpuTestImage) input = picture_new (&extent, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GeglNode) graph = gegl_node_new ();

      render_in_chunks (ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filters[i]),
                        &extent, 32);

      g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

      /* Of 638 chunks. How many exactly depends on the machine's speed. */
      g_assert_cmpuint (requests->len, <, 320);
    }
}

static const GgpuTestFilter after_file[] = {
  { "wide", "gpu-boxblur radius=60" },
  { "wide-behind-stock", "invert-gamma gpu-boxblur radius=60" },
  { "two-wide", "gpu-max radius=60 gpu-boxblur radius=60" },
  { "statistics", "gpu-dehaze" },
};

static GeglNode *
add_file_and_chain (GeglNode *graph, const GgpuTestImage *input, int place, const char *rest)
{
  g_autofree char *path = g_shell_quote (kernel_file_write (place));
  g_autofree char *chain = g_strdup_printf ("gpu-filter2d kernel-file=%s %s", path, rest);

  return ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain);
}

static void
test_file_changes (gconstpointer row)
{
  const char *rest = ((const GgpuTestFilter *)row)->filter;
  g_autoptr (GgpuTestImage) input = picture_new (GEGL_RECTANGLE (0, 0, 200, 150), 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = add_file_and_chain (graph, input, 0, rest);

  ggpu_test_image_free (ggpu_test_render_in_pieces (node, 50, 50));

  /* A kernel that also dims the picture, which no blur can hide. */
  g_assert_true (g_file_set_contents (kernel_file_write (0), "0 0 0\n0 0.5 0\n0 0 0", -1, NULL));

  g_autofree char *chain = g_strconcat ("gpu-filter2d kernel='0 0 0; 0 0.5 0; 0 0 0' ", rest, NULL);
  g_autoptr (GgpuTestImage) actual = ggpu_test_render_in_pieces (node, 50, 50);
  g_autoptr (GgpuTestImage) expected = ggpu_test_filter (input, chain);

  ggpu_test_assert_images (actual, expected, 1.001 / 255);
}

/* GEGL's own cache asks us nothing, so this takes a main loop. */
static void
test_file_changes_before_a_cache (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (GEGL_RECTANGLE (0, 0, 40, 30), 1);
  GeglRectangle affected = { 0 };
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = add_file_and_chain (graph, input, 0, "cache");

  ggpu_test_image_free (ggpu_test_render_cached (node));
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_signal_connect (node, "invalidated", G_CALLBACK (on_invalidated), &affected);
  kernel_file_write (8);
  while (gegl_rectangle_is_empty (&affected))
    g_main_context_iteration (NULL, TRUE);

  g_autoptr (GgpuTestImage) actual = ggpu_test_render_cached (node);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ref_assert_filtered (input, "gpu-filter2d kernel='0 0 0; 0 0 0; 0 0 1'", actual);
}

static const GgpuTestFilter zoomed[] = {
  { "after-a-point-filter", "invert-linear gpu-boxblur radius=3" },
  { "chain", "invert-gamma gpu-max radius=1 gpu-min radius=2" },
  { "wide", "invert-gamma gpu-boxblur radius=60" },
  { "twice", "invert-gamma gpu-max radius=1 invert-gamma gpu-max radius=2" },
};

/* At a mipmap level, a point filter writes only that level. */
static void
test_mipmap (gconstpointer row)
{
  const char *chain = ((const GgpuTestFilter *)row)->filter;
  const GeglRectangle rect = { 4, 2, 40, 24 };
  g_autoptr (GgpuTestImage) input = picture_new (GEGL_RECTANGLE (0, 0, 200, 128), 1);
  g_autoptr (GgpuTestImage) full = ggpu_test_filter (input, chain);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (full);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain);

  g_object_set (gegl_config (), "mipmap-rendering", TRUE, NULL);
  for (int level = 1; level <= 2; level++)
    {
      guint8 expected[24 * 40 * 4];
      guint8 preview[sizeof expected];

      gegl_buffer_get (buffer, &rect, 1.0 / (1 << level), input->format, expected,
                       GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
      gegl_node_blit (node, 1.0 / (1 << level), &rect, input->format, preview, GEGL_AUTO_ROWSTRIDE,
                      GEGL_BLIT_DEFAULT);
      for (gsize i = 0; i < sizeof preview; i++)
        g_assert_cmpint (ABS (preview[i] - expected[i]), <=, 1);
    }
  g_object_set (gegl_config (), "mipmap-rendering", FALSE, NULL);

  g_autoptr (GgpuTestImage) afterwards = ggpu_test_render (node, NULL);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_assert_images (afterwards, full, 1.001 / 255);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/painting", paintings, test_painting);
  g_test_add_func ("/chunks-share-their-halo", test_chunks_share_their_halo);
  ggpu_test_add_rows ("/file-changes", after_file, test_file_changes);
  g_test_add_func ("/file-changes/before-a-cache", test_file_changes_before_a_cache);
  ggpu_test_add_rows ("/mipmap", zoomed, test_mipmap);
  return ggpu_test_main ();
}
