/* The guided filters on data whose variance is hard to take, and the guide of gpu-guided2. */
#include "restoring.h"

static const GeglRectangle usual = { -7, 11, 45, 37 };

#define FIT "gpu-guided2 light=linear radius=2 tolerance=0.05"

/* A texture of the given height on `offset`, from column `first` on, and elsewhere on 0. */
static GgpuTestImage *
texture_new (double height, double offset, int first, guint32 seed)
{
  GgpuTestImage *image = picture_new (&usual, GGPU_TEST_OPAQUE | GGPU_TEST_SLOPES, seed);

  for (gsize i = 0; i < ggpu_test_image_size (image); i++)
    if (i % 4 < 3)
      image->values[i]
          = (float)(height * image->values[i] + ((int)(i / 4 % usual.width) >= first ? offset : 0));
  return image;
}

typedef struct
{
  const char *name;
  const char *filter;
  double offset;
  gboolean has_aux;
} Offset;

static const Offset offsets[] = {
  { "smooth", "gpu-guided light=stored radius=4 tolerance=0.02", 1000 },
  { "negative", "gpu-guided light=stored radius=12 tolerance=0.02", -1000 },
  { "both", "gpu-guided2 light=stored radius=4 tolerance=0.02", 1000, TRUE },
  { "guide", "gpu-guided2 light=stored radius=4 tolerance=0.02", 0, TRUE },
};

/* The usual bound would be the texture's whole height. A hundredth of it is 16 steps of a float. */
static void
test_offset (gconstpointer data)
{
  const Offset *row = data;
  const double height = 0.1;
  g_autoptr (GgpuTestImage) input = texture_new (height, row->offset, 0, 1);
  g_autoptr (GgpuTestImage) aux = row->has_aux ? texture_new (height, 1000, 0, 2) : NULL;
  g_autoptr (GgpuTestImage) output = ggpu_test_apply_with_aux (input, aux, row->filter);
  g_autofree RefResult *result = ref_filter_with_aux (input, aux, row->filter, REF_LEEWAY_NONE);
  g_autoptr (GgpuTestImage) exact = ggpu_test_image_new (result->format, &result->extent);

  for (gsize i = 0; i < ggpu_test_image_size (exact); i++)
    exact->values[i] = (result->ranges[i].low + result->ranges[i].high) / 2;
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_assert_images (output, exact, height / 100);
}

/* No one offset suits this picture. */
static void
test_two_levels (void)
{
  const char *filter = "gpu-guided light=stored radius=4 tolerance=0.2";
  g_autoptr (GgpuTestImage) input = texture_new (1, 1000, usual.width / 2, 1);

  assert_filtered (input, NULL, filter, REF_LEEWAY_NONE, ggpu_test_apply (input, filter));
}

typedef struct
{
  const char *name;
  const char *filter;
  double contrast; /* At which the variance's error shows most. */
  gboolean has_aux;
} Speck;

/* Floats serve the first of each pair, and only just. */
static const Speck specks[] = {
  { "small", "gpu-guided light=stored radius=8 tolerance=0.032", 0.3 },
  { "small-strict", "gpu-guided light=stored radius=8 tolerance=0.002", 0.02 },
  { "middle", "gpu-guided light=stored radius=16", 1 },
  { "middle-boosted", "gpu-guided light=stored radius=16 detail=10", 1 },
  { "tall", "gpu-guided light=stored radius=71", 1 },
  { "tall-strict", "gpu-guided light=stored radius=71 tolerance=0.01", 0.8 },
  { "wide", "gpu-guided light=stored radius=200", 1 },
  { "widest", "gpu-guided light=stored radius=1000 tolerance=0.002", 1 },
  { "fit", "gpu-guided2 light=stored", 1, TRUE },
  { "fit-strict", "gpu-guided2 light=stored radius=60 tolerance=0.01", 0.7, TRUE },
  { "haze", "gpu-dehaze auto-color=false", 1 },
};

static GgpuTestImage *
speck_new (double contrast, GRand *rand)
{
  GgpuTestImage *image = picture_new (GEGL_RECTANGLE (-2, -2, 5, 5), GGPU_TEST_OPAQUE, 1);

  for (int c = 0; c < 3; c++)
    {
      const float level = (float)g_rand_double_range (rand, 0.85, 1);

      for (gsize i = c; i < ggpu_test_image_size (image); i += 4)
        image->values[i] = level;
      ggpu_test_image_at (image, 0, 0)[c] = (float)(level * (1 - contrast));
    }
  return image;
}

/* A flat field's equal values round alike, so its sums err far more than a photograph's. */
static void
test_speck (gconstpointer data)
{
  const Speck *row = data;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 30; i++)
    {
      g_autoptr (GgpuTestImage) input = speck_new (row->has_aux ? 1 : row->contrast, rand);
      g_autoptr (GgpuTestImage) aux = row->has_aux ? speck_new (row->contrast, rand) : NULL;

      assert_filtered (input, aux, row->filter, REF_LEEWAY_NONE,
                       ggpu_test_apply_with_aux (input, aux, row->filter));
    }
}

typedef struct
{
  const char *name;
  GeglRectangle extent;
} Place;

static const Place places[] = {
  { "smaller", { 2, 20, 17, 9 } },    { "shifted", { 9, -2, 45, 37 } },
  { "larger", { -40, -9, 140, 90 } }, { "far-away", { 900, 20, 8, 30 } },
  { "one-pixel", { 0, 0, 1, 1 } },
};

static void
test_place (gconstpointer data)
{
  static const char *const filters[] = {
    FIT,
    FIT " border=reflect",
    FIT " border=reflect-101",
    FIT " border=wrap",
    FIT " border=constant",
    FIT " border=constant border-color=rgba(0.9,0.2,0.4,0.6)",
  };
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_SLOPES, 1);
  g_autoptr (GgpuTestImage) aux = picture_new (&((const Place *)data)->extent, GGPU_TEST_NOISE, 2);

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filters[i]);

      ggpu_test_add_aux (graph, node, aux);
      g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

      GgpuTestImage *whole = ggpu_test_render (node, NULL);

      g_assert_true (gegl_rectangle_equal (&whole->extent, &usual));
      assert_filtered (input, aux, filters[i], REF_LEEWAY_NONE, whole);
      assert_filtered (input, aux, filters[i], REF_LEEWAY_NONE,
                       ggpu_test_render_in_pieces (node, 25, 20));
    }
}

typedef struct
{
  const char *name;
  const char *format;
  const char *read_as; /* If not as itself. */
} Guide;

/* The first two run on OpenCL too. */
static const Guide guides[] = {
  { "grey", "Y' u8" },
  { "cmyk", "CMYKA u8", "RGBA float" },
  { "wide-gamut", "R'G'B' u16@ProPhoto" },
  { "premultiplied", "R'aG'aB'aA half" },
  { "double", "YA double" },
  { "lab", "CIE Lab float", "RGB float" },
  { "indexed", "palette", "R'G'B' u8" },
};

static void
test_guide_format (gconstpointer data)
{
  const Guide *guide = data;
  const Babl *read_as = ggpu_test_format (guide->read_as ? guide->read_as : guide->format);
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_SLOPES, 1);
  g_autoptr (GgpuTestImage) colors = picture_new (&usual, GGPU_TEST_HOLES, 2);
  g_autoptr (GeglBuffer) buffer = gegl_buffer_new (&usual, ggpu_test_format (guide->format));
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), FIT);

  ggpu_test_image_write (colors, buffer);
  gegl_node_connect_to (ggpu_test_add_buffer (graph, buffer), "output", node, "aux");

  g_autoptr (GgpuTestImage) aux = ggpu_test_image_new_from_buffer (buffer, NULL, read_as);

  assert_filtered (input, aux, FIT, REF_LEEWAY_NONE, ggpu_test_render (node, NULL));
}

static void
test_guide_is_missing (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 1);
  g_autoptr (GgpuTestImage) aux = picture_new (&usual, GGPU_TEST_NOISE, 2);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), FIT);
  gboolean has_error = TRUE;

  assert_refuses (node, input, "*aux*");
  ggpu_test_add_aux (graph, node, aux);
  assert_filtered (input, aux, FIT, REF_LEEWAY_NONE, ggpu_test_render (node, NULL));
  gegl_node_get (node, "has-error", &has_error, NULL);
  g_assert_false (has_error);
  gegl_node_disconnect (node, "aux");
  assert_refuses (node, input, "*aux*");
}

/* It has no edge to repeat. */
static void
test_guide_is_empty (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 1);
  g_autoptr (GgpuTestImage) aux = picture_new (GEGL_RECTANGLE (3, 20, 0, 0), GGPU_TEST_NOISE, 2);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), FIT);

  ggpu_test_add_aux (graph, node, aux);
  assert_refuses (node, input, "*aux*");
}

static void
test_guide_is_infinite (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_SLOPES, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), FIT);
  GeglNode *plane = graph_add_plane (graph);
  g_autoptr (GgpuTestImage) aux = ggpu_test_render (plane, &usual);

  gegl_node_connect_to (plane, "output", node, "aux");
  assert_filtered (input, aux, FIT, REF_LEEWAY_NONE, ggpu_test_render (node, NULL));
}

/* One of our nodes feeds both inputs, so it can't become a part of either's request. */
static void
test_guide_is_the_input (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_SLOPES, 1);
  g_autoptr (GgpuTestImage) middle = ggpu_test_filter (input, "gpu-min radius=1");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *before
      = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), "gpu-min radius=1");
  GeglNode *node = ggpu_test_add_chain (graph, before, FIT);

  gegl_node_connect_to (before, "output", node, "aux");
  assert_filtered (middle, middle, FIT, REF_LEEWAY_NONE, ggpu_test_render (node, NULL));
}

/* A host draws again only what the node reports. An edit at the edge of a small guide reaches
 * everything beyond that edge. */
static void
test_guide_changes (void)
{
  static const GeglRectangle edits[] = { { 9, 26, 2, 2 }, { 2, 20, 2, 2 }, { 17, 27, 2, 3 } };
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_OPAQUE, 1);
  g_autoptr (GgpuTestImage) aux = picture_new (GEGL_RECTANGLE (2, 20, 17, 15), GGPU_TEST_NOISE, 2);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (aux);
  GeglRectangle dirty;
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), FIT);

  gegl_node_connect_to (ggpu_test_add_buffer (graph, buffer), "output", node, "aux");

  g_autoptr (GgpuTestImage) screen = ggpu_test_render_cached (node);

  node_watch (node, &dirty);
  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GgpuTestImage) patch = picture_new (&edits[i], GGPU_TEST_OPAQUE, 3 + i);

      dirty = (GeglRectangle){ 0 };
      ggpu_test_image_paste (aux, patch);
      ggpu_test_image_write (patch, buffer);
      gegl_rectangle_intersect (&dirty, &dirty, &usual);

      g_autoptr (GgpuTestImage) redrawn = ggpu_test_render (node, &dirty);
      g_autofree RefResult *result = ref_filter_with_aux (input, aux, FIT, REF_LEEWAY_NONE);

      ggpu_test_image_paste (screen, redrawn);
      g_assert_cmpstr (ref_result_judge (result, screen), ==, NULL);
      assert_filtered (input, aux, FIT, REF_LEEWAY_NONE, ggpu_test_render_cached (node));
    }
}

void
add_guided_tests (void)
{
  gboolean is_native = g_str_equal (ggpu_test_backend (), "native");

  ggpu_test_add_rows ("/offset", offsets, test_offset);
  g_test_add_func ("/offset/two-levels", test_two_levels);
  ggpu_test_add_rows ("/speck", specks, test_speck);
  ggpu_test_add_rows ("/guide-place", places, test_place);
  ggpu_test_add_array ("/guide-format", guides, is_native ? G_N_ELEMENTS (guides) : 2,
                       sizeof *guides, test_guide_format);
  g_test_add_func ("/guide/missing", test_guide_is_missing);
  g_test_add_func ("/guide/empty", test_guide_is_empty);
  g_test_add_func ("/guide/infinite", test_guide_is_infinite);
  g_test_add_func ("/guide/is-the-input", test_guide_is_the_input);
  g_test_add_func ("/guide/changes", test_guide_changes);
}
