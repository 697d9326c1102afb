/* Several of our nodes in a row are one request, and give the pixels of separate ones. */
#include "support/support.h"

typedef struct
{
  const char *name;
  const char *filters;  /* With ` | ` between them. */
  const char *requests; /* A pattern for the operations of each debug line, between spaces. */
  double tolerance;     /* Where it isn't 0, the picture is in float. */
} Chain;

/* clang-format off */
static const Chain chains[] = {
  { "two", "gpu-min radius=1 | gpu-max radius=2", "gpu-min+gpu-max", 0 },
  { "four", "gpu-min radius=1 | gpu-median radius=1 | gpu-morphology radius=1 | gpu-max radius=1",
    "gpu-min+gpu-median+gpu-morphology+gpu-max", 0 },
  { "each-has-its-border", "gpu-max border=constant border-color=red | gpu-min border=reflect-101 "
    "| gpu-min shape=custom footprint='1 0 0' anchor-x=2 border=constant", "gpu-max+gpu-min+gpu-min", 0 },
  { "all-wrap", "gpu-max border=wrap | gpu-min radius=1 border=wrap", "gpu-max+gpu-min", 0 },
  { "one-wraps", "gpu-max | gpu-min radius=1 border=wrap | gpu-max radius=1", "*", 0 },
  { "identity-inside", "gpu-max | gpu-min radius=0 | gpu-min radius=1", "gpu-max+gpu-min+gpu-min", 0 },
  { "float-inside", "gpu-max radius=1 precision=float | gpu-min radius=1", "gpu-max+gpu-min", 0 },
  { "stock-inside", "gpu-min | gpu-max | invert-gamma | gpu-min | gpu-max",
    "gpu-min+gpu-max gpu-min+gpu-max", 0 },
  /* Each side may be off by the accuracy of three filters with weights that sum to 1. */
  { "linear", "gpu-boxblur radius=1 | gpu-gaussian sigma=1 border=reflect "
    "| gpu-laplacian scale=0.125 light=stored", "gpu-boxblur+gpu-gaussian+gpu-laplacian", 6e-5 },
};
/* clang-format on */

static GgpuTestImage *
image_new (const char *format, guint32 seed)
{
  return ggpu_test_image_new_seeded (babl_format (format), GEGL_RECTANGLE (-7, 11, 61, 47),
                                     GGPU_TEST_HOLES, seed);
}

/* Each filter in a graph of its own. */
static GgpuTestImage *
apply_separately (const GgpuTestImage *input, const char *filters)
{
  g_auto (GStrv) parts = g_strsplit (filters, " | ", -1);
  GgpuTestImage *image = ggpu_test_apply (input, parts[0]);

  for (char **part = parts + 1; *part; part++)
    {
      g_autoptr (GgpuTestImage) before = image;

      image = ggpu_test_apply (before, *part);
    }
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  return image;
}

static void
assert_requests (const char *pattern)
{
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  g_autoptr (GString) names = g_string_new ("");

  for (guint i = 0; i < requests->len; i++)
    g_string_append_printf (names, "%s%s", i ? " " : "",
                            ((GgpuTestRequest *)requests->pdata[i])->op);
  if (!g_pattern_match_simple (pattern, names->str))
    g_error ("the requests are \"%s\", not \"%s\"", names->str, pattern);
}

/* Frees `output`. */
static void
assert_as_separate (GgpuTestImage *output, const GgpuTestImage *input, const char *filters)
{
  g_autoptr (GgpuTestImage) expected = apply_separately (input, filters);

  ggpu_test_assert_images (output, expected, 0);
  ggpu_test_image_free (output);
}

static void
test_chain (gconstpointer data)
{
  const Chain *chain = data;
  g_autoptr (GgpuTestImage) input = image_new (chain->tolerance > 0 ? "Y float" : "R'G'B'A u8", 1);
  g_autoptr (GgpuTestImage) expected = apply_separately (input, chain->filters);
  g_autofree char *text = g_strdelimit (g_strdup (chain->filters), "|", ' ');
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *last = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), text);
  g_autoptr (GgpuTestImage) whole = ggpu_test_render (last, NULL);

  assert_requests (chain->requests);
  ggpu_test_assert_images (whole, expected, chain->tolerance);

  g_autoptr (GgpuTestImage) pieces = ggpu_test_render_in_pieces (last, 29, 23);

  assert_requests ("*");
  ggpu_test_assert_images (pieces, expected, chain->tolerance);
}

/* More steps than one plan holds. */
static void
test_long (void)
{
  g_autoptr (GString) filters = g_string_new ("gpu-min radius=1");

  for (int i = 0; i < 70; i++)
    g_string_append_printf (filters,
                            " | gpu-%s shape=custom footprint='1 1' anchor-x=%d border=wrap",
                            i % 2 ? "min" : "max", i % 5 == 0);
  test_chain (&(Chain){ "long", filters->str, "*+*", 0 });
}

/* A source and three of our nodes. */
typedef struct
{
  GgpuTestImage *input;
  GeglBuffer *buffer;
  GeglNode *graph;
  GeglNode *first;
  GeglNode *middle;
  GeglNode *last;
} Trio;

#define FIRST "gpu-min radius=1"
#define MIDDLE "gpu-max shape=custom footprint='1 1 1; 0 1 1'"
#define LAST "gpu-median radius=1"

static void
trio_set_up (Trio *trio, gconstpointer data)
{
  trio->input = image_new ("R'G'B'A u8", 1);
  trio->buffer = ggpu_test_image_to_buffer (trio->input);
  trio->graph = gegl_node_new ();
  trio->first
      = ggpu_test_add_chain (trio->graph, ggpu_test_add_buffer (trio->graph, trio->buffer), FIRST);
  trio->middle = ggpu_test_add_chain (trio->graph, trio->first, MIDDLE);
  trio->last = ggpu_test_add_chain (trio->graph, trio->middle, LAST);
}

static void
trio_tear_down (Trio *trio, gconstpointer data)
{
  g_autoptr (GgpuTestImage) source = ggpu_test_image_new_from_buffer (trio->buffer, NULL, NULL);

  ggpu_test_assert_images (source, trio->input, 0);
  g_object_unref (trio->graph);
  g_object_unref (trio->buffer);
  ggpu_test_image_free (trio->input);
}

static void
trio_assert (const Trio *trio, GeglNode *node, const char *filters)
{
  assert_as_separate (ggpu_test_render (node, NULL), trio->input, filters);
  assert_as_separate (ggpu_test_render_cached (node), trio->input, filters);
}

static void
test_read_in_the_middle (Trio *trio, gconstpointer data)
{
  trio_assert (trio, trio->last, FIRST " | " MIDDLE " | " LAST);
  trio_assert (trio, trio->middle, FIRST " | " MIDDLE);
  trio_assert (trio, trio->first, FIRST);
  gegl_node_set (trio->last, "radius", 2.0, NULL);
  trio_assert (trio, trio->last, FIRST " | " MIDDLE " | gpu-median radius=2");
}

static void
test_fork (Trio *trio, gconstpointer data)
{
  GeglNode *branch = ggpu_test_add_chain (trio->graph, trio->middle, "gpu-max radius=2");
  GeglNode *window = ggpu_test_add_chain (trio->graph, branch, "crop x=0 y=20 width=30 height=20");
  GeglNode *join = ggpu_test_add_chain (trio->graph, trio->last, "svg:src-over");
  g_autoptr (GgpuTestImage) below = apply_separately (trio->input, FIRST " | " MIDDLE " | " LAST);
  g_autoptr (GgpuTestImage) above = apply_separately (
      trio->input, FIRST " | " MIDDLE " | gpu-max radius=2 | crop x=0 y=20 width=30 height=20");
  GeglNode *twin
      = ggpu_test_add_chain (trio->graph, ggpu_test_add_image (trio->graph, below), "svg:src-over");

  gegl_node_connect_to (window, "output", join, "aux");
  gegl_node_connect_to (ggpu_test_add_image (trio->graph, above), "output", twin, "aux");

  g_autoptr (GgpuTestImage) output = ggpu_test_render (join, NULL);
  g_autoptr (GgpuTestImage) expected = ggpu_test_render (twin, NULL);

  assert_requests ("gpu-min+gpu-max *");
  ggpu_test_assert_images (output, expected, 0);
}

static void
test_passthrough (Trio *trio, gconstpointer data)
{
  trio_assert (trio, trio->last, FIRST " | " MIDDLE " | " LAST);
  gegl_node_set_passthrough (trio->middle, TRUE);
  trio_assert (trio, trio->last, FIRST " | " LAST);
  gegl_node_set_passthrough (trio->middle, FALSE);
  gegl_node_set_passthrough (trio->first, TRUE);
  trio_assert (trio, trio->last, MIDDLE " | " LAST);
  gegl_node_set_passthrough (trio->first, FALSE);
  gegl_node_set_passthrough (trio->last, TRUE);
  trio_assert (trio, ggpu_test_add_chain (trio->graph, trio->last, "nop"), FIRST " | " MIDDLE);
}

static void
test_bad_node (Trio *trio, gconstpointer data)
{
  ggpu_test_warnings_begin ();
  ggpu_test_node_set (trio->middle, "anchor-x=3");
  trio_assert (trio, trio->last, FIRST " | " LAST);

  g_auto (GStrv) warnings = ggpu_test_warnings_end ();

  g_assert_cmpuint (g_strv_length (warnings), ==, 1);
  ggpu_test_node_set (trio->middle, "anchor-x=-1");
  trio_assert (trio, trio->last, FIRST " | " MIDDLE " | " LAST);
}

/* A point operation writes into its input when it can. */
static void
test_in_place_after (Trio *trio, gconstpointer data)
{
  GeglNode *inverted = ggpu_test_add_chain (trio->graph, trio->last, "invert-gamma");

  for (int round = 0; round < 2; round++)
    {
      trio_assert (trio, inverted, FIRST " | " MIDDLE " | " LAST " | invert-gamma");
      trio_assert (trio, trio->last, FIRST " | " MIDDLE " | " LAST);
    }

  /* Now nothing stands between it and the source, which the tear-down checks. */
  ggpu_test_node_set (trio->first, "radius=0");
  ggpu_test_node_set (trio->middle, "footprint=1");
  ggpu_test_node_set (trio->last, "radius=0");
  trio_assert (trio, inverted, "gpu-min radius=0 | invert-gamma");
}

static void
test_upstream_edit (Trio *trio, gconstpointer data)
{
  g_autoptr (GgpuTestImage) patch = ggpu_test_image_new_seeded (
      trio->input->format, GEGL_RECTANGLE (30, 20, 5, 5), GGPU_TEST_OPAQUE, 2);
  g_autoptr (GeglBuffer) held = gegl_buffer_new (&trio->input->extent, trio->input->format);
  g_autoptr (GgpuTestImage) before = ggpu_test_render_cached (trio->last);

  gegl_node_blit_buffer (trio->last, held, NULL, 0, GEGL_ABYSS_NONE);
  ggpu_test_image_paste (trio->input, patch);
  ggpu_test_image_write (patch, trio->buffer);
  trio_assert (trio, trio->last, FIRST " | " MIDDLE " | " LAST);

  ggpu_test_node_set (trio->first, "radius=2");
  trio_assert (trio, trio->last, "gpu-min radius=2 | " MIDDLE " | " LAST);

  g_autoptr (GgpuTestImage) kept = ggpu_test_image_new_from_buffer (held, NULL, NULL);

  ggpu_test_assert_images (kept, before, 0);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/joined", chains, test_chain);
  g_test_add_func ("/joined/long", test_long);

#define ADD(path, function) g_test_add (path, Trio, NULL, trio_set_up, function, trio_tear_down)
  ADD ("/read-in-the-middle", test_read_in_the_middle);
  ADD ("/fork", test_fork);
  ADD ("/passthrough", test_passthrough);
  ADD ("/badly-set-node", test_bad_node);
  ADD ("/in-place-operation-after", test_in_place_after);
  ADD ("/upstream-edit", test_upstream_edit);
  return ggpu_test_main ();
}
