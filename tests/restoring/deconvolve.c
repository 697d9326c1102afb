/* What deconvolution is for, and what its length must not cost. */
#include "restoring.h"

#include <math.h>
#include <string.h>

#define LONG "gpu-deconvolve size=0.6 iterations=20"

static const GeglRectangle usual = { -7, 11, 61, 47 };

static GgpuTestImage *
grey_new (const GeglRectangle *extent)
{
  return ggpu_test_image_new (babl_format ("Y float"), extent);
}

/* A lopsided cone, so that a kernel which is not turned shows. */
static char *
cone_new (int radius)
{
  GString *text = g_string_new ("kernel='");

  for (int y = -radius; y <= radius; y++)
    for (int x = -radius; x <= radius; x++)
      g_string_append_printf (text, "%d%s",
                              (int)MAX (10 * (radius - hypot (x, y)) * (x > y ? 3 : 1), 0),
                              x < radius   ? " "
                              : y < radius ? ";"
                                           : "'");
  return g_string_free (text, FALSE);
}

typedef struct
{
  const char *name;
  int radius; /* Of the cone. */
  gboolean uses_fft;
} Stars;

static const Stars star_rows[] = { { "direct", 3, FALSE }, { "fft", 44, TRUE } };

static double
flux_around (const GgpuTestImage *image, int x, int y, int reach)
{
  double flux = 0;

  for (int dy = -reach; dy <= reach; dy++)
    for (int dx = -reach; dx <= reach; dx++)
      flux += *ggpu_test_image_at (image, x + dx, y + dy);
  return flux;
}

/* The sky is blurred by FFT too, so it starts with that one's rounding errors. All of them together
 * must stay within a float's rounding of the stars' flux. */
static void
test_stars (gconstpointer data)
{
  const Stars *row = data;
  const int reach = row->radius;
  const int places[] = { 2 * reach + 1, 6 * reach + 2 };
  const double fluxes[] = { 100, 2 };
  g_autoptr (GgpuTestImage) sky = grey_new (GEGL_RECTANGLE (0, 0, 8 * reach + 4, 4 * reach + 3));
  g_autofree char *kernel = cone_new (reach);
  g_autofree char *blur = g_strconcat ("gpu-filter2d flip=true normalize=true ", kernel, NULL);
  g_autofree char *undo = g_strconcat ("gpu-deconvolve psf=custom iterations=60 ", kernel, NULL);

  for (int i = 0; i < 2; i++)
    *ggpu_test_image_at (sky, places[i], places[0]) = fluxes[i];

  g_autoptr (GgpuTestImage) seen = ggpu_test_filter (sky, blur);
  g_autoptr (GgpuTestImage) restored = ggpu_test_apply (seen, undo);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  const GgpuTestRequest *request = requests->pdata[0];

  g_assert_cmpint (strstr (request->algorithm, "fft") != NULL, ==, row->uses_fft);
  for (int i = 0; i < 2; i++)
    {
      g_assert_cmpfloat_with_epsilon (flux_around (restored, places[i], places[0], reach),
                                      fluxes[i], 1e-3 * fluxes[i]);
      g_assert_cmpfloat (*ggpu_test_image_at (restored, places[i], places[0]), >,
                         5 * *ggpu_test_image_at (seen, places[i], places[0]));
    }

  double sky_flux = 0;

  for (int y = 0; y < sky->extent.height; y++)
    for (int x = 0; x < sky->extent.width; x++)
      if (ABS (y - places[0]) > reach || MIN (ABS (x - places[0]), ABS (x - places[1])) > reach)
        {
          sky_flux += fabs (*ggpu_test_image_at (restored, x, y));
          if (*ggpu_test_image_at (seen, x, y) <= 0)
            g_assert_cmpfloat (*ggpu_test_image_at (restored, x, y), ==, 0);
        }
  g_assert_cmpfloat (sky_flux, <=, 1e-6 * fluxes[0]);
}

typedef struct
{
  const char *name;
  const char *settings;
  const char *pattern;
} Refusal;

static const Refusal refusals[] = {
  { "empty", "kernel=", "*Kernel: *" },
  { "zeros", "kernel='0 0; 0 0'", "*Kernel has no weight above 0*" },
  { "negative", "kernel='-1 -2 0'", "*Kernel has no weight above 0*" },
  { "too-large", "kernel='1e308 1e308'", "*too large*" },
  { "missing-file", "kernel-file=no-such-psf.txt", "*no-such-psf.txt*" },
};

static void
test_refusal (gconstpointer data)
{
  const Refusal *row = data;
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  g_autofree char *filter = g_strconcat ("gpu-deconvolve psf=custom ", row->settings, NULL);

  assert_refuses (ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter), input,
                  row->pattern);
}

static void
test_file_of_zeros (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  g_autofree char *path = ggpu_test_scratch_path ("dark-psf.txt");
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input),
                                        "gpu-deconvolve psf=custom");

  g_assert_true (g_file_set_contents (path, "0 0 0\n", -1, NULL));
  gegl_node_set (node, "kernel-file", path, NULL);
  assert_refuses (node, input, "*dark-psf.txt has no weight above 0*");
}

static void
test_too_far_into_a_plane (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source = graph_add_plane (graph);
  g_autoptr (GgpuTestImage) input = ggpu_test_render (source, &usual);

  assert_refuses (ggpu_test_add_chain (graph, source, "gpu-deconvolve size=50 iterations=500"),
                  input, "*infinite*200000 pixels*");
}

static void
on_progress (GeglNode *node, double fraction, GArray *fractions)
{
  g_array_append_val (fractions, fraction);
}

/* The halo is wider than the picture, which is therefore one piece. */
static void
test_progress (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 2);
  g_autoptr (GArray) fractions = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), LONG);
  double last = 0;

  g_signal_connect (node, "progress", G_CALLBACK (on_progress), fractions);
  assert_filtered (input, NULL, LONG, REF_LEEWAY_NONE, ggpu_test_render (node, NULL));
  for (guint i = 0; i < fractions->len; i++)
    {
      double fraction = g_array_index (fractions, double, i);

      g_assert_true (fraction >= last && fraction <= last + 0.2);
      last = fraction;
    }
  g_assert_cmpfloat (last, ==, 1);
}

/* As a preview asks. Each request alone would read all of the picture. */
static void
test_small_requests_share_their_halo (gconstpointer with_file)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 3);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), LONG);
  g_autofree char *path = ggpu_test_scratch_path ("psf.txt");

  g_assert_true (g_file_set_contents (path, "1 2 3 2 1\n", -1, NULL));
  if (with_file)
    {
      ggpu_test_node_set (node, "psf=custom");
      gegl_node_set (node, "kernel-file", path, NULL);
    }

  GgpuTestImage *output = ggpu_test_render_in_pieces (node, 8, 8);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  g_autofree RefResult *result = ref_filter (
      input, with_file ? LONG " psf=custom 'kernel=1 2 3 2 1'" : LONG, REF_LEEWAY_NONE);

  g_assert_cmpuint (requests->len, <=, 2);
  g_assert_cmpstr (ref_result_judge (result, output), ==, NULL);
  ggpu_test_image_free (output);
}

void
add_deconvolve_tests (void)
{
  ggpu_test_add_rows ("/deconvolve/stars", star_rows, test_stars);
  g_test_add_func ("/deconvolve/progress", test_progress);
  g_test_add_data_func ("/deconvolve/small-requests/gaussian", NULL,
                        test_small_requests_share_their_halo);
  g_test_add_data_func ("/deconvolve/small-requests/file", "file",
                        test_small_requests_share_their_halo);
  ggpu_test_add_rows ("/deconvolve/refuses", refusals, test_refusal);
  g_test_add_func ("/deconvolve/refuses/file-of-zeros", test_file_of_zeros);
  g_test_add_func ("/deconvolve/refuses/too-far-into-a-plane", test_too_far_into_a_plane);
}
