#include "job.h"

#include "scenario.h"

#include <string.h>

const JobSpec job_chain = { "gpu-filter2d kernel='1 2 0; 3 1 1; 0 2 5' normalize=true",
                            "R'G'B'A u8", 70, 50, .before = "gpu-min radius=2" };

const JobSpec job_fft
    = { "gpu-filter2d normalize=true", "Y float", 7, 5, .dense_side = 85, .is_fft = TRUE };

const JobSpec job_family[] = {
  { "gpu-min radius=2", "R'G'B'A u8", 70, 50 },
  { "gpu-max radius=40 radius-y=3", "R'G'B'A u8", 150, 40 },
  { "gpu-min radius=7 shape=disc", "R'G'B'A u8", 70, 50 },
  { "gpu-morphology mode=gradient", "R'G'B'A u8", 70, 50 },
  { "gpu-median radius=1", "R'G'B'A u8", 70, 50 },
  { "gpu-median radius=9", "R'G'B'A u8", 40, 30 },
  { "gpu-boxblur radius=30 radius-y=5", "R'G'B'A u8", 70, 50 },
  { "gpu-gaussian sigma=3", "R'G'B'A u8", 70, 50 },
  { "gpu-laplacian", "R'G'B'A u8", 70, 50 },
  { "gpu-sobel", "R'G'B'A u8", 70, 50 },
  { "gpu-filter2d kernel='1 2 0; 3 1 1; 0 2 5' normalize=true", "R'G'B'A u8", 70, 50 },
  { NULL },
};

/* A rank filter's ranges hold one value each. */
static GgpuTestImage *
image_new_ranked (const GgpuTestImage *input, const char *filter)
{
  g_autofree RefResult *result = ref_filter (input, filter, REF_LEEWAY_NONE);
  GgpuTestImage *image = ggpu_test_image_new (result->format, &result->extent);

  for (gsize i = 0; i < ggpu_test_image_size (image); i++)
    image->values[i] = result->ranges[i].low;
  return image;
}

static char *
spec_filter (const JobSpec *spec)
{
  const int side = spec->dense_side;
  g_autoptr (GRand) rand = g_rand_new_with_seed (side);
  GString *filter = g_string_new (spec->filter);

  for (int i = 0; i < side * side; i++)
    g_string_append_printf (filter, "%s%d%s",
                            i == 0     ? " kernel='"
                            : i % side ? " "
                                       : ";",
                            g_rand_int_range (rand, 1, 10), i == side * side - 1 ? "'" : "");
  return g_string_free (filter, FALSE);
}

Job *
job_new (const JobSpec *spec, guint32 seed)
{
  Job *job = g_new0 (Job, 1);
  g_autoptr (GgpuTestImage) middle = NULL;
  g_autofree char *filter = spec_filter (spec);

  job->chain = g_strjoin (" ", spec->before ? spec->before : "", filter, NULL);
  job->is_fft = spec->is_fft;
  job->input = ggpu_test_image_new_seeded (ggpu_test_format (spec->format),
                                           GEGL_RECTANGLE (0, 0, spec->width, spec->height),
                                           GGPU_TEST_NOISE, seed);
  if (spec->before)
    middle = image_new_ranked (job->input, spec->before);
  if (spec->has_aux)
    job->aux = ggpu_test_image_new_seeded (job->input->format, &job->input->extent, GGPU_TEST_NOISE,
                                           seed + 100);
  job->expected = ref_filter_with_aux (middle ? middle : job->input, job->aux, filter,
                                       job->is_fft ? REF_LEEWAY_BLOCK_MAGNITUDE : REF_LEEWAY_NONE);
  return job;
}

void
job_free (Job *job)
{
  g_free (job->chain);
  ggpu_test_image_free (job->input);
  g_clear_pointer (&job->aux, ggpu_test_image_free);
  g_free (job->expected);
  g_free (job);
}

void
job_check (const Job *job, GeglNode *node)
{
  g_autoptr (GgpuTestImage) output
      = node ? ggpu_test_render (node, NULL)
             : ggpu_test_apply_with_aux (job->input, job->aux, job->chain);
  g_autofree char *problem = ref_result_judge (job->expected, output);

  if (problem)
    g_error ("%.200s: %s", job->chain, problem);
}

JobReport
job_take_report (void)
{
  g_autoptr (GPtrArray) requests = ggpu_test_take_requests ();
  JobReport report = { .requests = (int)requests->len };
  const char *transfer = g_strcmp0 (g_getenv ("GEGL_GPU_STAGING"), "1") == 0 ? " transfer=staged "
                                                                             : " transfer=mapped ";

  for (guint i = 0; i < requests->len; i++)
    {
      const GgpuTestRequest *request = requests->pdata[i];

      if (!g_str_equal (request->backend, "native"))
        g_assert_nonnull (strstr (request->line, transfer));
      report.on_device += g_str_equal (request->backend, "opencl");
      report.on_processor += g_str_equal (request->backend, "native");
      report.by_fft += strstr (request->algorithm, "fft") != NULL;
      report.pieces += request->pieces;
      report.bands += request->bands;
      report.compiles += request->compiles;
      report.seconds += g_ascii_strtod (strrchr (request->line, '=') + 1, NULL) / 1e3;
    }
  return report;
}

void
job_assert_back_end (JobReport report)
{
  gboolean native = g_str_equal (ggpu_test_backend (), "native");

  g_assert_cmpint (report.requests, >, 0);
  if ((native ? report.on_processor : report.on_device) == report.requests)
    return;
  scenario_take_warnings (0, "");
  g_error ("a request didn't run on the back end %s", ggpu_test_backend ());
}

JobReport
job_run (const Job *job)
{
  job_check (job, NULL);

  JobReport report = job_take_report ();

  g_assert_cmpint (report.requests, ==, 1);
  return report;
}

JobReport
job_run_spec (const JobSpec *spec)
{
  g_autoptr (Job) job = job_new (spec, 1);

  return job_run (job);
}

static void
job_run_on (const JobSpec *spec, gboolean on_device)
{
  JobReport report = job_run_spec (spec);

  if (!(on_device ? report.on_device : report.on_processor))
    {
      scenario_take_warnings (0, "");
      g_error ("%s ran on the wrong back end", spec->filter);
    }
  g_assert_cmpint (report.by_fft, ==, spec->is_fft);
}

void
job_run_family (gboolean on_device)
{
  for (const JobSpec *spec = job_family; spec->filter; spec++)
    job_run_on (spec, on_device);
  job_run_on (&job_fft, on_device);
}

/* A flat picture needs no reference. */
JobReport
job_run_heavy (void)
{
  const Babl *format = babl_format ("R'G'B'A u8");
  const GeglRectangle extent = { 0, 0, 1024, 1024 };
  const guint32 grey = 0x80808080;
  gsize n_pixels = (gsize)extent.width * extent.height;
  g_autofree guint32 *pixels = g_new0 (guint32, n_pixels);
  g_autoptr (GeglBuffer) buffer = gegl_buffer_new (&extent, format);
  g_autoptr (GeglNode) graph = gegl_node_new ();

  gegl_buffer_set_color_from_pixel (buffer, &extent, &grey, format);
  gegl_node_blit (
      ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), "gpu-gaussian sigma=3"), 1,
      &extent, format, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_BLIT_DEFAULT);
  for (gsize i = 0; i < n_pixels; i++)
    if (pixels[i] != grey)
      g_error ("pixel %zu of a flat picture became %08x", i, pixels[i]);
  return job_take_report ();
}

void
job_work_until_auto_starts (void)
{
  for (double seconds = 0; seconds < 1.2;)
    {
      JobReport report = job_run_heavy ();

      g_assert_cmpint (report.on_processor, ==, report.requests);
      seconds += report.seconds;
    }
}

JobReport
job_run_unchecked (const char *filter, const char *format, int side)
{
  g_autoptr (GeglBuffer) buffer
      = gegl_buffer_new (GEGL_RECTANGLE (0, 0, side, side), babl_format (format));
  g_autoptr (GeglNode) graph = gegl_node_new ();

  gegl_node_blit_buffer (ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), filter),
                         NULL, gegl_buffer_get_extent (buffer), 0, GEGL_ABYSS_NONE);
  return job_take_report ();
}

JobReport
job_run_costly (void)
{
  return job_run_unchecked ("gpu-bilateral sigma=8", "R'G'B'A u8", 320);
}

void
job_work_until_on_mock (void)
{
  while (!job_run_costly ().on_device)
    g_usleep (layer->get_counts ().calls[CALL_GetPlatformIDs] > 0 ? G_USEC_PER_SEC / 5 : 0);
}
