/* A large request crosses the device in bands, and no seam shows. */
#include "reference/reference.h"
#include "support/support.h"

/* With this budget a band has a megabyte, and the picture has three. */
#define BUDGET_MIB "16"
static const GeglRectangle extent = { -70, -201, 150, 1400 };
static const GeglRectangle part = { -61, -150, 137, 1000 };

typedef struct
{
  const char *name;
  const char *filter;
  const char *algorithm;
  int bands;
} Row;

/* clang-format off */
static const Row rows[] = {
  { "stencil", "gpu-filter2d kernel='1 2 0; -1 3 1; 0 1 -2' border=reflect-101", "stencil", 3 },
  { "tiles", "gpu-filter2d kernel='3 1 4; 1 5 9; 2 6 5; 3 5 8; 9 7 9; 3 2 3; 8 4 6' border=constant", "*", 3 },
  { "fused", "gpu-boxblur radius=3 border=wrap", "fused", 3 },
  { "blocks", "gpu-boxblur radius=20 border=reflect", "blocks", 3 },
  { "chords", "gpu-min shape=disc radius=3 border=constant border-color=red", "chords", 3 },
  { "chords-lopsided", "gpu-max shape=custom footprint='1 0; 0 1; 1 1; 0 0; 1 0; 0 1' anchor-y=0 border=reflect", "chords", 3 },
  { "chords-wrapped", "gpu-min shape=diamond radius=3 border=wrap", "chords", 3 },
  { "input-read-twice", "gpu-morphology mode=top-hat shape=square radius=1", "*+subtract", 3 },
  { "percentile", "gpu-median radius=1", "*", 3 },
};
/* clang-format on */

/* `bands` are those of each piece. */
static void
assert_request (const char *algorithm, int bands)
{
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  const GgpuTestRequest *request = requests->pdata[0];

  g_assert_cmpuint (requests->len, ==, 1);
  g_assert_cmpint (request->bands, ==, bands * request->pieces);
  if (!g_pattern_match_simple (algorithm, request->algorithm))
    g_error ("the algorithm is %s, not %s", request->algorithm, algorithm);
}

static GgpuTestImage *
image_new (const char *format)
{
  return ggpu_test_image_new_seeded (babl_format (format), &extent, GGPU_TEST_HOLES, 7);
}

static void
test_row (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GgpuTestImage) input = image_new ("RGBA float");
  g_autoptr (GgpuTestImage) output = ggpu_test_apply (input, row->filter);

  assert_request (row->algorithm, row->bands);
  ref_assert_filtered (input, row->filter, output);
}

static void
assert_near_one_band (const char *format, const char *chain, const GeglRectangle *rect,
                      const char *algorithm, int bands, double tolerance)
{
  g_autoptr (GgpuTestImage) input = image_new (format);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source = ggpu_test_add_image (graph, input);
  g_autoptr (GgpuTestImage) banded
      = ggpu_test_render (ggpu_test_add_chain (graph, source, chain), rect);

  assert_request (algorithm, bands);
  g_setenv ("GEGL_GPU_OVERLAP", "0", TRUE);

  g_autoptr (GgpuTestImage) whole
      = ggpu_test_render (ggpu_test_add_chain (graph, source, chain), rect);

  g_unsetenv ("GEGL_GPU_OVERLAP");
  assert_request (algorithm, 1);
  ggpu_test_assert_images (banded, whole, tolerance);
}

/* Rank filters are exact, so one band gives the very same pixels. */
static void
assert_as_in_one_band (const char *chain, const GeglRectangle *rect, int bands)
{
  assert_near_one_band ("RGBA float", chain, rect, "*", bands, 0);
}

static void
test_chain (void)
{
  assert_as_in_one_band ("gpu-max radius=4 border=reflect gpu-min shape=diamond radius=3", &part,
                         2);
}

/* Large enough that a GPU takes the FFT too. The weights have no low rank and a sum below 1, and
 * each side may be off by the accuracy. Floats would need more than the budget, for the FFT's care
 * of extreme values. */
static void
test_fft (void)
{
  const int width = 201;
  const int height = 63;
  g_autoptr (GString) filter
      = g_string_new ("gpu-filter2d alpha=separate precision=float kernel='");

  for (int i = 0; i < width * height; i++)
    g_string_append_printf (filter, "%s%de-6", i > 0 && i % width == 0 ? ";" : " ",
                            1 + i * i % 149);
  g_string_append_c (filter, '\'');
  assert_near_one_band ("RGBA u16", filter->str, &part, "fft", 2, 2e-5);
}

static void
test_part (void)
{
  assert_as_in_one_band ("gpu-min shape=disc radius=4", &part, 2);
  assert_as_in_one_band ("gpu-min shape=disc radius=4 border=wrap", &part, 2);
}

static void
test_tall_windows (void)
{
  assert_as_in_one_band ("gpu-min radius=1 radius-y=230 border=reflect", NULL, 3);
  assert_as_in_one_band ("gpu-min radius=1 radius-y=250 border=wrap", NULL, 2);
  assert_as_in_one_band ("gpu-min radius=1 radius-y=350 border=wrap", NULL, 1);
}

int
main (int argc, char **argv)
{
  g_setenv ("GEGL_GPU_MEMORY", BUDGET_MIB, TRUE);
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/reference", rows, test_row);
  g_test_add_func ("/one-band/chain", test_chain);
  g_test_add_func ("/one-band/part", test_part);
  g_test_add_func ("/one-band/tall-windows", test_tall_windows);
  g_test_add_func ("/one-band/fft", test_fft);
  return ggpu_test_main ();
}
