/* What every restoring filter promises. */
#include "restoring.h"

#include <string.h>

typedef struct
{
  const char *name;
  const char *filter;
  int reach;
  gboolean has_aux;
  gboolean changes_flat;
} Row;

/* In the pictures' own light, so that all of these tests share their programs. */
static const Row rows[] = {
  { "unsharp", "gpu-unsharp light=linear amount=3 threshold=0.02", 8 },
  { "high-pass", "gpu-unsharp light=linear mode=high-pass", 8, .changes_flat = TRUE },
  { "bilateral", "gpu-bilateral light=linear sigma=1.5 tolerance=0.2", 3 },
  { "deconvolve", "gpu-deconvolve light=linear size=0.6 iterations=3", 14 },
  { "despeckle", "gpu-despeckle light=linear", 1 },
  { "guided", "gpu-guided light=linear radius=3 detail=2.5", 6 },
  { "guided2", "gpu-guided2 light=linear radius=3", 6, .has_aux = TRUE },
  { "denoise", "gpu-denoise light=linear noise=0.1", 72 }, /* Whole periods of its grid. */
  { "dehaze", "gpu-dehaze radius=1 auto-color=false haze-color=#d0e0ff", 10, .changes_flat = TRUE },
};

static const GeglRectangle usual = { -7, 11, 61, 47 };

static GgpuTestImage *
aux_new (const Row *row, const GeglRectangle *extent)
{
  return row->has_aux ? picture_new (extent, GGPU_TEST_OPAQUE | GGPU_TEST_SLOPES, 9) : NULL;
}

static GgpuTestImage *
row_apply (const Row *row, const GgpuTestImage *input)
{
  g_autoptr (GgpuTestImage) aux = aux_new (row, &input->extent);

  return ggpu_test_apply_with_aux (input, aux, row->filter);
}

static void
row_assert (const Row *row, const GgpuTestImage *input)
{
  g_autoptr (GgpuTestImage) aux = aux_new (row, &input->extent);

  assert_filtered (input, aux, row->filter, REF_LEEWAY_NONE, row_apply (row, input));
}

/* Not by a single bit. */
static void
test_hidden_colour_never_shows (gconstpointer row)
{
  static const double hidden[] = { 0, 1, -1e30, NAN, INFINITY };
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 1);
  g_autoptr (GgpuTestImage) expected = row_apply (row, input);

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    if (i % 4 < 3 && input->values[i | 3] == 0)
      expected->values[i] = input->values[i] = (float)hidden[i / 4 % G_N_ELEMENTS (hidden)];

  g_autoptr (GgpuTestImage) output = row_apply (row, input);

  ggpu_test_assert_images (output, expected, 0);
  row_assert (row, input);
}

static void
test_non_finite_stays_put (gconstpointer row)
{
  g_autoptr (GgpuTestImage) input
      = picture_new (&usual, GGPU_TEST_OPAQUE | GGPU_TEST_NAN | GGPU_TEST_INFINITY, 2);

  ggpu_test_image_at (input, usual.x, usual.y)[1] = NAN;
  row_assert (row, input);

  /* Whole windows with nothing else in them. */
  for (gsize i = 0; i < ggpu_test_image_size (input) * 2 / 3; i += 4)
    input->values[i] = i % 8 ? NAN : INFINITY;
  row_assert (row, input);
}

/* Their squares overflow, so the formulas need not hold near them. */
static void
test_vast_values_stay_finite (gconstpointer row)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_OPAQUE, 2);

  for (gsize i = 0; i < ggpu_test_image_size (input) / 2; i += 4 * 13)
    input->values[i + i % 3] = i % 8 ? 0x1p100 : -0x1p127;

  g_autoptr (GgpuTestImage) output = row_apply (row, input);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  for (gsize i = 0; i < ggpu_test_image_size (output); i++)
    if (!isfinite (output->values[i]))
      g_test_fail_printf ("value %zu is %g", i, output->values[i]);
}

static void
test_odd_alpha (gconstpointer row)
{
  static const double alphas[] = { NAN, INFINITY, -INFINITY, -0.5, 7, 0x1p-20 };
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 3);

  for (gsize i = 3; i < ggpu_test_image_size (input); i += 4 * 11)
    input->values[i] = alphas[i / 44 % G_N_ELEMENTS (alphas)];
  row_assert (row, input);
}

static void
test_nothing_visible (gconstpointer row)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_NOISE, 4);

  for (gsize i = 3; i < ggpu_test_image_size (input); i += 4)
    input->values[i] = 0;
  row_assert (row, input);
}

/* Under any alpha, and with any guide. */
static void
test_flat_stays_flat (gconstpointer data)
{
  Row as_usual = *(const Row *)data;
  g_autofree char *filter = g_strconcat (as_usual.filter, " light=auto", NULL);
  const char *format = g_str_equal (ggpu_test_backend (), "native") ? "R'G'B'A u16" : "R'G'B'A u8";

  as_usual.filter = filter;
  for (guint32 seed = 0; seed < 4; seed++)
    {
      g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
          babl_format (format), &usual, seed % 2 ? GGPU_TEST_HOLES : GGPU_TEST_OPAQUE, seed);

      for (gsize i = 4; i < ggpu_test_image_size (input); i += 4)
        memcpy (input->values + i, input->values, 3 * sizeof (double));

      g_autoptr (GgpuTestImage) output = row_apply (&as_usual, input);

      ggpu_test_assert_images (output, input, 0);
    }
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
}

/* Its images take more than the 4 MiB of the device. Only one patch has anything
 * transparent. */
static void
test_pieces (gconstpointer data)
{
  const Row *row = data;
  const GeglRectangle wide = { -70, 33, 431, 331 };
  const GeglRectangle tall = { 40, -117, 121, 331 };
  const GeglRectangle extent = row->reach < 40 ? wide : tall; /* Cheaper, and has two bands. */
  const GeglRectangle corner = { extent.x + extent.width - 101, extent.y, 101, 70 };
  g_autoptr (GgpuTestImage) input = picture_new (&extent, GGPU_TEST_OPAQUE | GGPU_TEST_SLOPES, 5);
  g_autoptr (GgpuTestImage) holes
      = picture_new (GEGL_RECTANGLE (90, 160, 71, 54), GGPU_TEST_HOLES | GGPU_TEST_NAN, 6);
  g_autoptr (GgpuTestImage) aux = aux_new (row, &extent);
  g_autofree char *operation
      = g_strdup_printf ("ocl:%.*s", (int)strcspn (row->filter, " "), row->filter);
  g_autofree char *filter = g_strconcat (
      row->filter, gegl_operation_find_property (operation, "border") ? " border=wrap" : "", NULL);
  g_autoptr (GeglNode) graph = gegl_node_new ();

  ggpu_test_image_paste (input, holes);

  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter);

  ggpu_test_add_aux (graph, node, aux);
  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

  g_autofree RefResult *result = ref_filter_with_aux (input, aux, filter, REF_LEEWAY_NONE);
  g_autoptr (GgpuTestImage) whole = ggpu_test_render (node, NULL);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  g_autoptr (GgpuTestImage) part = ggpu_test_render (node, &corner);
  const GgpuTestRequest *request = requests->pdata[requests->len - 1];

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  g_assert_cmpstr (ref_result_judge (result, whole), ==, NULL);
  g_assert_cmpstr (ref_result_judge (result, part), ==, NULL);
  if (g_str_equal (ggpu_test_backend (), "opencl"))
    g_assert_cmpint (request->bands, >, 1);
}

static void
test_infinite_plane (gconstpointer data)
{
  const Row *row = data;
  const GeglRectangle rect = { 1 << 29, -(1 << 29), 17, 13 };
  const GeglRectangle around = { rect.x - row->reach, rect.y - row->reach,
                                 rect.width + 2 * row->reach, rect.height + 2 * row->reach };
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source = graph_add_plane (graph);
  GeglNode *node = ggpu_test_add_chain (graph, source, row->filter);
  g_autoptr (GgpuTestImage) input = ggpu_test_render (source, &around);

  if (row->has_aux)
    gegl_node_connect_to (graph_add_plane (graph), "output", node, "aux");
  assert_filtered (input, input, row->filter, REF_LEEWAY_NONE, ggpu_test_render (node, &rect));
}

/* The filters on either side are exact, so the reference judges the whole chain: a minimum comes
 * before, and a shift to the left after. */
static void
test_in_a_chain (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES | GGPU_TEST_SLOPES, 7);
  g_autoptr (GgpuTestImage) middle = ggpu_test_filter (input, "gpu-min radius=1");
  g_autoptr (GgpuTestImage) aux = aux_new (row, &usual);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *before
      = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), "gpu-min radius=1");
  GeglNode *node = ggpu_test_add_chain (graph, before, row->filter);
  GeglNode *after
      = ggpu_test_add_chain (graph, node, "gpu-max shape=custom footprint='0 0 1' alpha=separate");
  const GeglRectangle shifted = { usual.x, usual.y, usual.width - 1, usual.height };

  ggpu_test_add_aux (graph, node, aux);

  GgpuTestImage *output = ggpu_test_render (after, &shifted);

  output->extent.x++;
  assert_filtered (middle, aux, row->filter, REF_LEEWAY_NONE, output);
}

/* Two nodes of one filter give what they give in separate graphs. */
static void
test_twice (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES | GGPU_TEST_SLOPES, 8);
  g_autoptr (GgpuTestImage) middle = row_apply (row, input);
  g_autoptr (GgpuTestImage) aux = aux_new (row, &usual);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_image (graph, input);

  for (int i = 0; i < 2; i++)
    {
      node = ggpu_test_add_chain (graph, node, row->filter);
      ggpu_test_add_aux (graph, node, aux);
    }
  assert_filtered (middle, aux, row->filter, REF_LEEWAY_NONE, ggpu_test_render (node, NULL));
}

void
add_promise_tests (void)
{
  ggpu_test_add_rows ("/hidden-colour-never-shows", rows, test_hidden_colour_never_shows);
  ggpu_test_add_rows ("/non-finite-stays-put", rows, test_non_finite_stays_put);
  ggpu_test_add_rows ("/vast-values-stay-finite", rows, test_vast_values_stay_finite);
  ggpu_test_add_rows ("/odd-alpha", rows, test_odd_alpha);
  ggpu_test_add_rows ("/nothing-visible", rows, test_nothing_visible);
  ggpu_test_add_rows ("/pieces", rows, test_pieces);
  ggpu_test_add_rows ("/infinite-plane", rows, test_infinite_plane);
  ggpu_test_add_rows ("/in-a-chain", rows, test_in_a_chain);
  ggpu_test_add_rows ("/twice", rows, test_twice);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (!rows[i].changes_flat)
      ggpu_test_add_array ("/flat-stays-flat", &rows[i], 1, sizeof *rows, test_flat_stays_flat);
}
