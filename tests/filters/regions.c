/* Sources of every extent, invalidation, and the ways in which hosts ask for pixels. */
#include "reference/reference.h"
#include "support/support.h"

/* None reaches further than this. */
static const int reach = 8;

static const GgpuTestFilter filters[] = {
  { "min", "gpu-min shape=custom footprint='1 0 0 0 1; 1 1 0 0 0' anchor-x=0 anchor-y=1" },
  { "max", "gpu-max radius=1" },
  { "morphology", "gpu-morphology mode=top-hat radius=2" },
  { "median", "gpu-median radius=1" },
  { "boxblur", "gpu-boxblur radius=4 radius-y=6" },
  { "gaussian", "gpu-gaussian" },
  { "filter2d", "gpu-filter2d kernel='1 2; 3 -1' anchor-x=0 anchor-y=1 flip=true normalize=true" },
  { "laplacian", "gpu-laplacian scale=0.1 delta=0.5" },
  { "sobel", "gpu-sobel scale=0.2" },
  { "unsharp", "gpu-unsharp" },
  { "guided", "gpu-guided radius=4" },
};

static const char *const borders[] = { "clamp", "reflect", "reflect-101", "wrap", "constant" };

static GgpuTestImage *
image_new (const GeglRectangle *extent, guint32 seed)
{
  return ggpu_test_image_new_seeded (babl_format ("R'G'B'A u8"), extent, GGPU_TEST_NOISE, seed);
}

static char *
filter_with_border (gconstpointer row, const char *border)
{
  return g_strconcat (((const GgpuTestFilter *)row)->filter, " border=", border, NULL);
}

static void
test_empty (gconstpointer row)
{
  g_autoptr (GgpuTestImage) empty = image_new (GEGL_RECTANGLE (3, 4, 0, 0), 0);
  g_autofree char *filter = filter_with_border (row, "constant border-color=red");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *sources[]
      = { NULL, ggpu_test_add_image (graph, empty), ggpu_test_add_buffer (graph, NULL) };

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      GeglNode *node = ggpu_test_add_chain (graph, sources[i], filter);
      GeglRectangle box = gegl_node_get_bounding_box (node);
      g_autoptr (GgpuTestImage) output = ggpu_test_render (node, GEGL_RECTANGLE (0, 0, 9, 9));

      g_assert_true (gegl_rectangle_is_empty (&box));
      ggpu_test_assert_zeros (output);
    }
}

static void
test_infinite (gconstpointer row)
{
  static const GeglRectangle rects[] = { { -11, -9, 23, 19 }, { 1 << 29, -(1 << 29), 17, 13 } };

  for (gsize i = 0; i < G_N_ELEMENTS (borders); i++)
    {
      const GeglRectangle *rect = &rects[i % 2];
      GeglRectangle around
          = { rect->x - reach, rect->y - reach, rect->width + 2 * reach, rect->height + 2 * reach };
      g_autofree char *filter = filter_with_border (row, borders[i]);
      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *source = ggpu_test_add_chain (
          graph, NULL,
          "checkerboard x=7 y=5 color1=#e0408f color2=#2090c080 \"format=R'G'B'A u8\"");
      GeglNode *node = ggpu_test_add_chain (graph, source, filter);
      GeglRectangle box = gegl_node_get_bounding_box (node);
      g_autoptr (GgpuTestImage) input = ggpu_test_render (source, &around);
      g_autoptr (GgpuTestImage) output = ggpu_test_render (node, rect);

      g_ptr_array_unref (ggpu_test_take_checked_requests ());
      g_assert_true (gegl_rectangle_is_infinite_plane (&box));
      ref_assert_filtered (input, filter, output);
    }
}

/* The pixels around the crop stay in the buffer, and must not be seen. */
static void
test_crop (gconstpointer row)
{
  g_autoptr (GgpuTestImage) whole = image_new (GEGL_RECTANGLE (-20, -20, 70, 60), 1);
  g_autoptr (GgpuTestImage) part = image_new (GEGL_RECTANGLE (-5, 3, 24, 17), 2);

  ggpu_test_image_paste (part, whole);
  for (gsize i = 0; i < G_N_ELEMENTS (borders); i++)
    {
      g_autofree char *filter = filter_with_border (row, borders[i]);
      g_autofree char *chain = g_strconcat ("crop x=-5 y=3 width=24 height=17 ", filter, NULL);
      g_autoptr (GgpuTestImage) output = ggpu_test_filter (whole, chain);

      g_assert_true (gegl_rectangle_equal (&output->extent, &part->extent));
      ref_assert_filtered (part, filter, output);
    }
}

/* A selection in GIMP, like gegl:translate, shifts a buffer against its tiles. */
static void
test_tile_layout (gconstpointer row)
{
  static const struct
  {
    int shift_x;
    int shift_y;
    int tile_width;
    int tile_height;
  } layouts[]
      = { { 4, 3, 128, 128 }, { -131, 70, 128, 64 }, { 0, 0, 50, 30 }, { 17, -9, 300, 150 } };
  const char *filter = ((const GgpuTestFilter *)row)->filter;
  g_autoptr (GgpuTestImage) input = image_new (GEGL_RECTANGLE (0, 0, 300, 150), 1);

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    {
      g_autoptr (GeglBuffer) buffer = g_object_new (
          GEGL_TYPE_BUFFER, "x", 0, "y", 0, "width", 300, "height", 150, "format", input->format,
          "tile-width", layouts[i].tile_width, "tile-height", layouts[i].tile_height, NULL);
      g_autofree char *chain = g_strdup_printf ("translate x=%d y=%d %s", layouts[i].shift_x,
                                                layouts[i].shift_y, filter);
      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), chain);
      GgpuTestImage moved = *input;

      ggpu_test_image_write (input, buffer);
      moved.extent.x = layouts[i].shift_x;
      moved.extent.y = layouts[i].shift_y;

      g_autoptr (GgpuTestImage) whole = ggpu_test_render (node, NULL);
      g_autoptr (GgpuTestImage) pieces = ggpu_test_render_in_pieces (node, 170, 101);

      g_ptr_array_unref (ggpu_test_take_checked_requests ());
      ref_assert_filtered (&moved, filter, whole);
      ref_assert_filtered (&moved, filter, pieces);
    }
}

static void
test_request_beyond_the_picture (gconstpointer row)
{
  g_autoptr (GgpuTestImage) input = image_new (GEGL_RECTANGLE (5, -7, 24, 17), 1);
  g_autoptr (GgpuTestImage) inside = image_new (&input->extent, 2);
  g_autoptr (GgpuTestImage) zeros = ggpu_test_image_new (input->format, &input->extent);
  g_autofree char *filter = filter_with_border (row, "wrap");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter);
  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, GEGL_RECTANGLE (-10, -20, 60, 50));
  g_autoptr (GgpuTestImage) far = ggpu_test_render (node, GEGL_RECTANGLE (500, 0, 9, 9));

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_image_paste (inside, output);
  ref_assert_filtered (input, filter, inside);
  ggpu_test_image_paste (output, zeros);
  ggpu_test_assert_zeros (output);
  ggpu_test_assert_zeros (far);
}

static void
on_invalidated (GeglNode *node, const GeglRectangle *rect, GeglRectangle *all)
{
  gegl_rectangle_bounding_box (all, all, rect);
}

/* A host draws again only what the node reports, so that is all that this test draws. Under wrap it
 * takes in the far edges. */
static void
test_invalidation (gconstpointer row)
{
  static const GeglRectangle edits[]
      = { { 30, 20, 3, 2 }, { 10, 5, 2, 2 }, { 58, 43, 2, 2 }, { 11, 25, 1, 3 } };

  for (gsize i = 0; i < G_N_ELEMENTS (borders); i++)
    {
      g_autoptr (GgpuTestImage) input = image_new (GEGL_RECTANGLE (10, 5, 50, 40), 1);
      g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (input);
      g_autofree char *filter = filter_with_border (row, borders[i]);
      GeglRectangle dirty;
      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), filter);
      g_autoptr (GgpuTestImage) screen = ggpu_test_render_cached (node);
      gulong handler = g_signal_connect (node, "invalidated", G_CALLBACK (on_invalidated), &dirty);

      for (gsize e = 0; e < G_N_ELEMENTS (edits); e++)
        {
          g_autoptr (GgpuTestImage) patch = image_new (&edits[e], 2 + e);

          dirty = (GeglRectangle){ 0 };
          ggpu_test_image_paste (input, patch);
          ggpu_test_image_write (patch, buffer);
          if (e == 0)
            g_assert_cmpint (MAX (dirty.width, dirty.height), <=, 3 + 2 * reach);

          g_autoptr (GgpuTestImage) redrawn = ggpu_test_render (node, &dirty);
          g_autoptr (GgpuTestImage) cached = ggpu_test_render_cached (node);

          ggpu_test_image_paste (screen, redrawn);
          ref_assert_filtered (input, filter, screen);
          ref_assert_filtered (input, filter, cached);
        }
      g_signal_handler_disconnect (node, handler);
      g_ptr_array_unref (ggpu_test_take_checked_requests ());
    }
}

/* The border moves with the edge, also where no pixel of the source has changed. */
static void
test_source_changes_size (gconstpointer row)
{
  static const int widths[] = { 150, 40, 170, 169 };
  g_autoptr (GgpuTestImage) whole = image_new (GEGL_RECTANGLE (0, 0, 180, 12), 1);
  g_autofree char *filter = filter_with_border (row, "wrap");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *crop
      = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, whole), "crop width=9 height=12");
  GeglNode *node = ggpu_test_add_chain (graph, crop, filter);

  for (gsize i = 0; i < G_N_ELEMENTS (widths); i++)
    {
      gegl_node_set (crop, "width", (double)widths[i], NULL);

      g_autoptr (GgpuTestImage) output = ggpu_test_render_cached (node);
      g_autoptr (GgpuTestImage) input = ggpu_test_render (crop, NULL);

      g_assert_cmpint (output->extent.width, ==, widths[i]);
      ref_assert_filtered (input, filter, output);
    }
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
}

static void
test_source_changes_format (void)
{
  static const char *const formats[] = { "R'G'B'A u8", "Y float", "R'G'B'A u8" };
  const char *filter = "gpu-boxblur radius=1";
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source = ggpu_test_add_buffer (graph, NULL);
  GeglNode *node = ggpu_test_add_chain (graph, source, filter);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
          babl_format (formats[i]), GEGL_RECTANGLE (0, 0, 20, 12), GGPU_TEST_NOISE, i);
      g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (input);

      gegl_node_set (source, "buffer", buffer, NULL);

      g_autoptr (GgpuTestImage) output = ggpu_test_render_cached (node);

      ref_assert_filtered (input, filter, output);
    }
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
}

/* A zoomed-out preview is the full result made small, and leaves nothing wrong in a cache. */
static void
test_mipmap (gconstpointer row)
{
  const char *filter = ((const GgpuTestFilter *)row)->filter;
  g_autoptr (GgpuTestImage) input = image_new (GEGL_RECTANGLE (0, 0, 128, 64), 1);
  g_autoptr (GgpuTestImage) full = ggpu_test_filter (input, filter);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (full);

  g_object_set (gegl_config (), "mipmap-rendering", TRUE, NULL);
  for (int level = 1; level <= 2; level++)
    {
      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter);
      GeglRectangle rect = { 4, 2, 24, 12 };
      guint8 expected[12][24][4];
      guint8 preview[12][24][4];

      gegl_buffer_get (buffer, &rect, 1.0 / (1 << level), full->format, expected,
                       GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
      gegl_node_blit (node, 1.0 / (1 << level), &rect, full->format, preview, GEGL_AUTO_ROWSTRIDE,
                      level == 1 ? GEGL_BLIT_DEFAULT : GEGL_BLIT_CACHE);

      /* Other rectangles may round a sum the other way. */
      for (gsize i = 0; i < sizeof preview; i++)
        g_assert_cmpint (ABS (((guint8 *)preview)[i] - ((guint8 *)expected)[i]), <=, 1);

      g_autoptr (GgpuTestImage) afterwards = ggpu_test_render_cached (node);

      ref_assert_filtered (input, filter, afterwards);
    }
  g_object_set (gegl_config (), "mipmap-rendering", FALSE, NULL);
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
}

static const GgpuTestFilter wide_filters[] = {
  { "min", "gpu-min radius=90 radius-y=0" },
  { "boxblur", "gpu-boxblur radius=70 border=wrap" },
};

/* Chunk by chunk, each pixel would be read many times. */
static void
test_large_halo (gconstpointer row)
{
  const char *filter = ((const GgpuTestFilter *)row)->filter;
  g_autoptr (GgpuTestImage) input = image_new (GEGL_RECTANGLE (0, 0, 260, 130), 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter);

  g_ptr_array_unref (ggpu_test_take_requests ());

  g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 48, 48);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  ref_assert_filtered (input, filter, output);
  g_assert_cmpuint (requests->len, ==, 1);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/empty-source", filters, test_empty);
  ggpu_test_add_rows ("/infinite-source", filters, test_infinite);
  ggpu_test_add_rows ("/crop-isolates", filters, test_crop);
  ggpu_test_add_rows ("/tile-layout", filters, test_tile_layout);
  ggpu_test_add_rows ("/request-beyond-the-picture", filters, test_request_beyond_the_picture);
  ggpu_test_add_rows ("/invalidation", filters, test_invalidation);
  ggpu_test_add_rows ("/source-changes-size", filters, test_source_changes_size);
  g_test_add_func ("/source-changes-format", test_source_changes_format);
  ggpu_test_add_rows ("/mipmap", filters, test_mipmap);
  ggpu_test_add_rows ("/large-halo-in-chunks", wide_filters, test_large_halo);
  return ggpu_test_main ();
}
