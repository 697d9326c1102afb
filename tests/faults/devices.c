/* Machines with no device, a bad one, or a small one. */
#include "job.h"
#include "scenario.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* `words` are those of the one warning, or NULL if there must be none. */
static void
run_on_processor (gconstpointer words)
{
  job_run_family (FALSE);
  scenario_take_warnings (words != NULL, words);
  g_assert_true (!layer || layer->get_counts ().objects == 0);
}

static void
run_auto_on_processor (gconstpointer words)
{
  do
    job_work_until_auto_starts ();
  while ((words && scenario_count_warnings () == 0)
         || layer->get_counts ().calls[CALL_GetPlatformIDs] == 0);
  run_on_processor (words);
}

static void
run_with_broken_driver (gconstpointer unused)
{
  g_autofree char *file = ggpu_test_scratch_path ("broken.icd");

  g_assert_true (g_file_set_contents (file, "libabsent-opencl.so.1\n", -1, NULL));
  g_setenv ("OCL_ICD_VENDORS", file, TRUE);
  run_on_processor ("can't be loaded: libabsent-opencl.so.1: cannot open shared object");
}

static void
run_on_device (gconstpointer words)
{
  g_assert_true (job_run_spec (&job_chain).on_device);
  scenario_take_warnings (words != NULL, words);
}

static void
run_native (gconstpointer unused)
{
  job_run_family (FALSE);
  g_assert_cmpint (layer->get_counts ().calls[CALL_GetPlatformIDs], ==, 0);
}

static void
run_small (gconstpointer unused)
{
  static const JobSpec wide[] = {
    { "gpu-gaussian sigma=15 sigma-y=1", "RGBA float", 90, 40 },
    { "gpu-min radius=25 shape=disc", "RGBA float", 40, 30 },
    { "gpu-median radius=6", "RGBA float", 30, 20 },
  };

  job_run_family (TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (wide); i++)
    g_assert_true (job_run_spec (&wide[i]).on_device);
}

static void
run_without_doubles (gconstpointer unused)
{
  for (int i = 0; i < 4; i++)
    g_assert_true (job_run_spec (&(JobSpec){ "gpu-boxblur", "Y double", 30, 20 }).on_processor);
  job_run_spec (&(JobSpec){ "gpu-boxblur", "Y u32", 30, 20 });
  job_run_spec (&(JobSpec){ "gpu-min", "Y double", 30, 20 });
  job_run_spec (&(JobSpec){ "gpu-median", "Y double", 30, 20 });
  scenario_take_warnings (1, "double");
  run_on_device (NULL);
}

/* Such a device gets a dense kernel's weights as an argument. */
static void
run_nvidia (gconstpointer unused)
{
  static const int sides[] = { 7, 15, 17 };

  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++)
    job_assert_back_end (job_run_spec (
        &(JobSpec){ "gpu-filter2d normalize=true", "RGBA float", 70, 50, .dense_side = sides[i] }));
}

/* Launches are cut into bands that are too short to trip a display's watchdog. */
static void
run_slow (gconstpointer unused)
{
  for (const JobSpec *spec = job_family; spec->filter; spec++)
    {
      JobSpec tall = *spec;

      tall.height = 200;
      job_assert_back_end (job_run_spec (&tall));
    }
  g_assert_cmpint (layer->get_counts ().bands, >, 0);
}

/* On a GPU, a sweep of quick chunks may grow to one cached request for the whole picture. */
static void
run_edit_in_mid_sweep (gconstpointer unused)
{
  const JobSpec spec = { "gpu-min radius=2", "R'G'B'A u8", 256, 256 };
  g_autoptr (Job) before = job_new (&spec, 1);
  g_autoptr (Job) after = job_new (&spec, 2);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (before->input);
  g_autoptr (GeglBuffer) edit = ggpu_test_image_to_buffer (after->input);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), spec.filter);

  for (int i = 0; i < 8 + 16; i++)
    {
      if (i == 8)
        gegl_buffer_copy (edit, NULL, GEGL_ABYSS_NONE, buffer, NULL);

      g_autoptr (GgpuTestImage) chunk
          = ggpu_test_render (node, GEGL_RECTANGLE (i % 4 * 64, i / 4 % 4 * 64, 64, 64));
      g_autofree char *problem = ref_result_judge ((i < 8 ? before : after)->expected, chunk);

      g_assert_cmpstr (problem, ==, NULL);
    }
  job_assert_back_end (job_take_report ());

  /* Only quick chunks are joined, so a busy machine may need another try. */
  for (int requests = 16, tries = 0; requests == 16; tries++)
    {
      g_assert_cmpint (tries, <, 100);
      gegl_buffer_copy (edit, NULL, GEGL_ABYSS_NONE, buffer, NULL);
      for (int i = 0; i < 16; i++)
        gegl_node_blit_buffer (node, NULL, GEGL_RECTANGLE (i % 4 * 64, i / 4 * 64, 64, 64), 0,
                               GEGL_ABYSS_NONE);
      requests = job_take_report ().requests;
    }
}

static void
run_short_once (gconstpointer unused)
{
  g_autoptr (Job) job = job_new (&job_chain, 2);

  run_on_device (NULL);
  layer->set_fault (&(LayerFault){ CALL_EnqueueNDRangeKernel, 1, CL_OUT_OF_RESOURCES });

  JobReport report = job_run (job);

  g_assert_true (report.on_device);
  g_assert_cmpint (report.pieces, >, 1);
  run_on_device ("CL_OUT_OF_RESOURCES");
}

static void
run_failing (gconstpointer fault)
{
  g_autoptr (Job) job = job_new (&job_chain, 2);

  /* A success between failures starts the count again. */
  for (int round = 0; round < 2; round++)
    {
      layer->set_fault (&(LayerFault){ 0 });
      run_on_device (round == 1 ? "failed" : NULL);
      layer->set_fault (fault);
      for (int i = 0; i < 2 + round; i++)
        g_assert_true (job_run (job).on_processor);
    }
  scenario_take_warnings (1, "keeps failing");
  layer->set_fault (&(LayerFault){ 0 });
  run_on_processor (NULL);
  g_assert_cmpmem (layer->get_counts ().calls, sizeof (int[N_CALLS]), (int[N_CALLS]){ 0 },
                   sizeof (int[N_CALLS]));
}

#define NO_DRIVER "OCL_ICD_VENDORS=/nonexistent"
#define NO_LOADER "GEGL_GPU_OPENCL_LIBRARY=/nonexistent/libOpenCL.so.1"

void
device_tests_add (void)
{
  static const LayerFault short_of_memory
      = { CALL_EnqueueWriteBufferRect, 1, CL_MEM_OBJECT_ALLOCATION_FAILURE, .lasting = TRUE };
  static const LayerFault hung
      = { CALL_EnqueueNDRangeKernel, 1, CL_OUT_OF_RESOURCES, .lasting = TRUE, .late = TRUE };
  static const ScenarioTest tests[] = {
    { "/devices/auto-no-gpu", { run_auto_on_processor, NULL, "auto" } },
    { "/devices/auto-wrong-answer", { run_auto_on_processor, "wrong answer", "auto", "gpu,idle" } },
    { "/devices/native", { run_native, NULL, "native" } },
    { "/devices/asked-no-driver", { run_on_processor, "no OpenCL driver", .variable = NO_DRIVER } },
    { "/devices/asked-broken-driver", { run_with_broken_driver } },
    { "/devices/asked-no-loader", { run_on_processor, "no OpenCL loader", .variable = NO_LOADER } },
    { "/devices/asked-not-a-loader",
      { run_on_processor, "lacks cl", .variable = "GEGL_GPU_OPENCL_LIBRARY=libm.so.6" } },
    { "/devices/asked-no-such-name", { run_on_processor, "Voodoo", "Voodoo" } },
    { "/devices/asked-no-such-index", { run_on_processor, "63", "63" } },
    { "/devices/asked-lame", { run_on_processor, "Lame GPU", "lame", "lame" } },
    { "/devices/asked-index", { run_on_device, NULL, "1", "lame" } },
    { "/devices/embedded-profile", { run_on_processor, "embedded profile", .traits = "embedded" } },
    { "/devices/probe-idle", { run_on_processor, "wrong answer", .traits = "idle" } },
    { "/devices/probe-inexact", { run_on_processor, "wrong answer", .traits = "inexact" } },
    { "/devices/broken-platforms-first", { run_on_device, .traits = "broken" } },
    { "/devices/lame-gpu-first", { run_on_device, "Lame GPU", .traits = "lame" } },
    { "/devices/short-of-memory-once", { run_short_once } },
    { "/devices/dropped-short-of-memory", { run_failing, &short_of_memory } },
    { "/devices/dropped-hung", { run_failing, &hung } },
    { "/devices/nvidia", { run_nvidia, .traits = "nvidia" } },
    { "/devices/slow", { run_slow, .traits = "slow" } },
    { "/devices/gpu-edit-in-mid-sweep", { run_edit_in_mid_sweep, .traits = "gpu" } },
    { "/small/filters", { run_small, .traits = "small" } },
    { "/small/doubles", { run_without_doubles, .traits = "small" } },
  };

  scenarios_add (tests, G_N_ELEMENTS (tests));
}
