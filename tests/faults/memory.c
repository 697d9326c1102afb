/* Pictures and windows that are larger than the device's memory, or than 4 GiB. */
#include "job.h"
#include "scenario.h"

#define MIB ((guint64)1 << 20)

static void
assert_budget_kept (guint64 mebibytes)
{
  g_assert_cmpuint (layer->get_counts ().most_bytes, >, 0);
  g_assert_cmpuint (layer->get_counts ().most_bytes, <=, mebibytes * MIB);
}

static void
run_in_4_mib (gconstpointer unused)
{
  static const JobSpec specs[] = {
    { "gpu-filter2d kernel='1 2 0; 3 1 1; 0 2 5' normalize=true", "R'G'B'A u8", 900, 600,
      .before = "gpu-min radius=1" },
    { "gpu-max radius=2 radius-y=1 border=wrap", "RGBA float", 500, 400 },
    { "gpu-boxblur radius=1 radius-y=3 border=reflect", "RGBA float", 500, 400 },
    { "gpu-median radius=1", "RGBA float", 500, 300 },
    { "gpu-morphology mode=top-hat radius=1", "RGBA float", 400, 300 },
    { "gpu-max radius=2 radius-y=1", "RGBA float", 150000, 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (specs); i++)
    {
      JobReport report = job_run_spec (&specs[i]);

      job_assert_back_end (report);
      g_assert_true (report.on_processor || report.pieces > 1);
    }
  if (g_str_equal (ggpu_test_backend (), "opencl"))
    assert_budget_kept (4);
}

static void
run_mapped_in_4_mib (gconstpointer unused)
{
  const JobReport report = job_run_spec (
      &(JobSpec){ "gpu-max radius=2 radius-y=1 border=wrap", "RGBA float", 500, 400 });

  g_assert_true (report.on_device);
  g_assert_cmpint (report.pieces, >, 1);
  assert_budget_kept (4);
}

static void
run_bad_budget (gconstpointer unused)
{
  g_assert_true (job_run_spec (&job_chain).on_device);
  scenario_take_warnings (1, "GEGL_GPU_MEMORY");
}

/* Black, with white specks. GEGL stores only their tiles, and gpu-max makes squares of them. */
typedef struct
{
  const char *format;
  int side;
  int radius;
  const char *border;
  GeglRectangle request;
  int specks[3][2];
} Specks;

static gboolean
specks_reach (const Specks *specks, int x, int y)
{
  int period = g_str_equal (specks->border, "wrap") ? specks->side : G_MAXINT;

  for (gsize i = 0; i < G_N_ELEMENTS (specks->specks); i++)
    {
      int dx = ABS (x - specks->specks[i][0]);
      int dy = ABS (y - specks->specks[i][1]);

      if (MIN (dx, period - dx) <= specks->radius && MIN (dy, period - dy) <= specks->radius)
        return TRUE;
    }
  return FALSE;
}

static void
specks_assert_row (const Specks *specks, GeglBuffer *output, int y)
{
  const GeglRectangle row = { specks->request.x, y, specks->request.width, 1 };
  const Babl *format = babl_format (specks->format);
  g_autoptr (GgpuTestImage) image = ggpu_test_image_new_from_buffer (output, &row, format);

  for (int x = row.x; x < row.x + row.width; x++)
    if (*ggpu_test_image_at (image, x, y) != specks_reach (specks, x, y))
      g_error ("the pixel at %d, %d is %.17g", x, y, *ggpu_test_image_at (image, x, y));
}

static JobReport
specks_run (const Specks *specks)
{
  const GeglRectangle *request = &specks->request;
  double white; /* Room for one stored number. A conversion by babl needn't give exactly 1. */
  g_autoptr (GeglBuffer) input = gegl_buffer_new (GEGL_RECTANGLE (0, 0, specks->side, specks->side),
                                                  babl_format (specks->format));
  g_autoptr (GeglBuffer) output = gegl_buffer_new (request, babl_format (specks->format));
  g_autoptr (GeglNode) graph = gegl_node_new ();
  g_autofree char *filter
      = g_strdup_printf ("gpu-max radius=%d border=%s", specks->radius, specks->border);
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, input), filter);

  ggpu_test_encode (babl_format (specks->format), &(double){ 1 }, &white, 1);
  gegl_node_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (specks->specks); i++)
    gegl_buffer_set (input, GEGL_RECTANGLE (specks->specks[i][0], specks->specks[i][1], 1, 1), 0,
                     NULL, &white, GEGL_AUTO_ROWSTRIDE);
  gegl_node_blit_buffer (node, output, request, 0, GEGL_ABYSS_NONE);
  for (int y = request->y; y < request->y + request->height; y++)
    specks_assert_row (specks, output, y);
  return job_take_report ();
}

static void
run_window_too_large (gconstpointer unused)
{
  const Specks specks
      = { "Y float", 1400, 400, "clamp", { 600, 600, 200, 200 }, { { 250, 280 }, { 1150, 1100 } } };

  for (int i = 0; i < 4; i++)
    g_assert_true (specks_run (&specks).on_processor);
  scenario_take_warnings (1, "GEGL_GPU_MEMORY");
  g_assert_true (job_run_spec (&job_chain).on_device);
  assert_budget_kept (1);
}

static void
run_huge_radius (gconstpointer unused)
{
  static const JobSpec blurs[] = {
    { "gpu-boxblur radius=1000", "RGBA float", 16, 16 },
    { "gpu-gaussian sigma=250", "RGBA float", 16, 16 },
  };

  g_assert_true (
      specks_run (&(Specks){ "Y float", 16, 1000, "clamp", { 0, 0, 16, 16 } }).on_device);
  g_assert_true (specks_run (&(Specks){ "Y float", 16, 1000, "wrap", { 0, 0, 16, 16 } }).on_device);
  for (gsize i = 0; i < G_N_ELEMENTS (blurs); i++)
    g_assert_true (job_run_spec (&blurs[i]).on_device);
  assert_budget_kept (4);
}

/* The last pixels of 4 TB. */
static void
run_far_corner (gconstpointer unused)
{
  enum
  {
    SIDE = 1000000
  };
  Specks specks = { "Y float",
                    SIDE,
                    5,
                    "clamp",
                    { SIDE - 300, SIDE - 200, 300, 200 },
                    { { SIDE - 302, SIDE - 100 }, { SIDE - 3, SIDE - 2 }, { 1, SIDE - 50 } } };

  job_assert_back_end (specks_run (&specks));
  specks.border = "wrap";
  job_assert_back_end (specks_run (&specks));
}

/* One request for 4.3 GiB. */
static void
run_huge_request (gconstpointer unused)
{
  enum
  {
    SIDE = 24000
  };

  g_object_set (gegl_config (), "tile-cache-size", 16384 * MIB, NULL);
  job_assert_back_end (
      specks_run (&(Specks){ "Y double",
                             SIDE,
                             2,
                             "clamp",
                             { 0, 0, SIDE, SIDE },
                             { { 5, 7 }, { 12000, SIDE / 2 }, { SIDE - 2, SIDE - 4 } } }));
}

void
memory_tests_add (void)
{
  static const ScenarioTest tests[] = {
    { "/memory/4-mib", { run_in_4_mib, .variable = "GEGL_GPU_MEMORY=4" } },
    { "/memory/4-mib-mapped",
      { run_mapped_in_4_mib, .variable = "GEGL_GPU_MEMORY=4", .is_mapped = TRUE } },
    { "/memory/4-mib-native",
      { run_in_4_mib, .device = "native", .variable = "GEGL_GPU_MEMORY=4" } },
    { "/memory/bad-budget", { run_bad_budget, .variable = "GEGL_GPU_MEMORY=lots" } },
    { "/memory/window-too-large", { run_window_too_large, .variable = "GEGL_GPU_MEMORY=1" } },
    { "/memory/huge-radius", { run_huge_radius } },
    { "/memory/far-corner-opencl", { run_far_corner } },
    { "/memory/far-corner-native", { run_far_corner, .device = "native" } },
  };
  static const ScenarioTest slow_tests[] = {
    { "/huge/opencl", { run_huge_request } },
    { "/huge/native", { run_huge_request, .device = "native" } },
  };

  scenarios_add (tests, G_N_ELEMENTS (tests));
  if (g_test_slow ())
    scenarios_add (slow_tests, G_N_ELEMENTS (slow_tests));
}
