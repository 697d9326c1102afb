/* "auto" learns which of the C path and the GPU is faster, and which of two GPUs. The mocks differ
 * so much from the processor that a busy machine doesn't change the order. */
#include "job.h"
#include "scenario.h"

#include <gegl-gpu.h>

static int
count_calls (LayerCall call)
{
  return layer->get_counts ().calls[call];
}

/* Another kind than job_run_costly()'s, on which the mock takes a tenth of a second. */
static JobReport
run_hampered (void)
{
  scenario_set_pace ("2000");

  const JobReport report = job_run_unchecked ("gpu-bilateral sigma=4", "R'G'B'A u8", 112);

  scenario_set_pace ("0");
  return report;
}

static void
run_learning (gconstpointer unused)
{
  job_work_until_on_mock ();
  for (int i = 0; i < 2; i++)
    while (!run_hampered ().on_device)
      g_usleep (G_USEC_PER_SEC / 20);
  for (int i = 0; i < 20; i++)
    {
      g_assert_true (run_hampered ().on_processor);
      g_assert_true (job_run_costly ().on_device);
    }
}

static void
run_remembering (gconstpointer unused)
{
  while (count_calls (CALL_GetDeviceInfo) == 0)
    g_assert_true (run_hampered ().on_processor);
  for (int i = 0; i < 20; i++)
    {
      g_assert_true (run_hampered ().on_processor);
      g_usleep (G_USEC_PER_SEC / 100);
    }
  g_assert_cmpint (count_calls (CALL_CreateContext), ==, 0);
  job_work_until_on_mock ();
  g_assert_true (run_hampered ().on_processor);
}

static void
assert_devices_says (const char *traits, const char *pattern)
{
  g_autofree char *command
      = g_test_build_filename (G_TEST_BUILT, "..", "core", "cli", "gegl-gpu", NULL);
  g_autofree char *library
      = g_test_build_filename (G_TEST_BUILT, "faults", "opencl-layer.so", NULL);
  g_autofree char *cache = g_path_get_dirname (scenarios_cache_folder ());
  g_auto (GStrv) variables = g_get_environ ();
  g_autofree char *output = NULL;

  variables = g_environ_setenv (variables, "XDG_CACHE_HOME", cache, TRUE);
  variables = g_environ_setenv (variables, "GEGL_GPU_OPENCL_LIBRARY", library, TRUE);
  variables = g_environ_setenv (variables, "GEGL_GPU_TEST_LAYER", traits, TRUE);
  variables = g_environ_setenv (variables, "GEGL_GPU_STAGING", "1", TRUE);
  g_assert_true (g_spawn_sync (NULL, (char *[]){ command, "devices", NULL }, variables, 0, NULL,
                               NULL, &output, NULL, NULL, NULL));
  if (!g_regex_match_simple (pattern, output, G_REGEX_DOTALL, 0))
    g_error ("gegl-gpu devices printed:\n%s", output);
}

static void
test_kinds (void)
{
  Scenario scenario = { run_learning, NULL, "auto", "gpu", "GEGL_GPU_TEST_PACE=0", .threads = 1 };

  scenarios_load_driver ();
  scenario_run (&scenario);
  scenario.run = run_remembering;
  scenario.remembers = TRUE;
  scenario_run (&scenario);
  assert_devices_says ("gpu", "Speed: +\\d.*Learnt: .*\\d \\+ [0-9.]+ +[0-9.]+ \\+ \\d{4,}\\.[^\n]*"
                              " 1  gpu-bilateral, R'G'B'A u8\n");
  assert_devices_says ("gpu,updated", "not measured yet.*nothing yet");
}

static void
run_on_faster_gpu (gconstpointer n_starts)
{
  g_autoptr (Job) job = job_new (job_family, 1);

  job_check (job, NULL);

  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  g_assert_cmpstr (((const GgpuTestRequest *)requests->pdata[0])->device, !=, "Boastful GPU");
  g_assert_cmpint (count_calls (CALL_CreateContext), ==, GPOINTER_TO_INT (n_starts));
}

static void
run_library_on_faster_gpu (gconstpointer unused)
{
  g_setenv ("GEGL_GPU_DEVICE", "auto", TRUE);

  g_autoptr (GeglGpuDevice) device = gegl_gpu_device_open (NULL, NULL);

  g_assert_cmpstr (gegl_gpu_list_devices (NULL)[0]->name, ==, "Boastful GPU");
  g_assert_cmpint (gegl_gpu_device_get_info (device)->index, ==, 1);
}

/* By its size, this would be one launch. */
static void
run_in_slices (gconstpointer unused)
{
  JobSpec tall = *job_family;

  tall.height = 200;
  g_assert_true (job_run_spec (&tall).on_device);
  g_assert_cmpint (layer->get_counts ().bands, >, 0);
}

static void
test_two_gpus (void)
{
  const char *traits = "gpu,boastful";
  const char *two = "POCL_DEVICES=pthread pthread";

  scenarios_load_driver ();
  scenarios_clear_cache ();
  scenario_run (&(Scenario){ run_library_on_faster_gpu, NULL, NULL, traits, two });
  scenarios_clear_cache ();
  scenario_run (&(Scenario){ run_on_faster_gpu, GINT_TO_POINTER (3), NULL, traits, two });
  scenario_run (&(Scenario){ run_on_faster_gpu, GINT_TO_POINTER (1), NULL, traits, two });
  scenario_run (&(Scenario){ run_in_slices, NULL, "Boastful", traits, two });
}

void
choice_tests_add (void)
{
  g_test_add_func ("/choice/kinds", test_kinds);
  g_test_add_func ("/choice/two-gpus", test_two_gpus);
}
