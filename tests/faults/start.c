/* Under "auto" a GPU starts in the background, and the processor works meanwhile. */
#include "job.h"
#include "scenario.h"

#include <stdlib.h>

/* Works until the device's start has reached `call`, where it stays. */
static void
start_and_hold (LayerCall call)
{
  layer->hold (call);
  while (layer->get_counts ().calls[call] == 0)
    {
      JobReport report = job_run_heavy ();

      g_assert_cmpint (report.on_processor, ==, report.requests);
    }
}

static void
run_little_work (gconstpointer unused)
{
  g_assert_true (job_run_spec (&job_chain).on_processor);
  g_usleep (G_USEC_PER_SEC / 10);
  g_assert_cmpint (layer->get_counts ().calls[CALL_GetPlatformIDs], ==, 0);
}

/* Every graph is destroyed while the device is starting, but for one. */
static void
run_take_over (gconstpointer unused)
{
  g_autoptr (Job) job = job_new (&job_chain, 2);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, job->input), job->chain);

  start_and_hold (CALL_CreateContext);
  job_check (job, node);
  g_assert_true (job_take_report ().on_processor);
  job_run_family (FALSE);
  layer->hold (N_CALLS);
  do
    {
      g_usleep (G_USEC_PER_SEC / 50);
      job_check (job, node);
    }
  while (!job_take_report ().on_device);
  g_assert_cmpint (layer->get_counts ().calls[CALL_CreateContext], ==, 1);
}

/* A filter whose program isn't there yet doesn't wait for the compiler. */
static void
run_background_compile (gconstpointer unused)
{
  g_autoptr (Job) job
      = job_new (&(JobSpec){ "gpu-max radius=2 radius-y=1", "RGBA float", 70, 50 }, 1);

  job_work_until_on_mock ();
  layer->set_fault (&(LayerFault){ 0 });
  layer->hold (CALL_BuildProgram);
  while (layer->get_counts ().calls[CALL_BuildProgram] == 0)
    g_assert_true (job_run (job).on_processor);
  g_assert_true (job_run (job).on_processor);
  g_assert_true (job_run_costly ().on_device);
  scenario_set_pace ("");
  layer->hold (N_CALLS);
  while (!job_run (job).on_device)
    g_usleep (G_USEC_PER_SEC / 50);
}

/* The driver is at work in `call` while the process runs its destructors. */
static void
run_exit (gconstpointer call)
{
  start_and_hold (GPOINTER_TO_INT (call));
  layer->hold (N_CALLS);
  g_usleep (2000);
  gegl_exit ();
}

static int has_answered;

static gpointer
driver_answer_soon (gpointer unused)
{
  g_usleep (G_USEC_PER_SEC / 2);
  g_atomic_int_set (&has_answered, TRUE);
  layer->hold (N_CALLS);
  return NULL;
}

static void
driver_destruct (void)
{
  g_assert_true (g_atomic_int_get (&has_answered));
}

/* The wait at exit is bounded, but work that has lasted longer than that bound still gets it. */
static void
run_exit_after_long_work (gconstpointer call)
{
  g_assert_cmpint (atexit (driver_destruct), ==, 0);
  start_and_hold (GPOINTER_TO_INT (call));
  g_usleep (21 * G_TIME_SPAN_SECOND);
  gegl_exit ();
  g_thread_unref (g_thread_new ("driver", driver_answer_soon, NULL));
}

static gpointer
thread_start (gpointer call)
{
  start_and_hold (GPOINTER_TO_INT (call));
  return NULL;
}

/* A host's rendering thread ends, and later the host. The driver never answers. */
static void
run_exit_with_hung_driver (gconstpointer call)
{
  g_thread_join (g_thread_new ("render", thread_start, (gpointer)call));
  gegl_exit ();
}

void
start_tests_add (void)
{
#define CALL(name) GINT_TO_POINTER (CALL_##name)
  static const ScenarioTest tests[] = {
    { "/start/not-for-little-work", { run_little_work, NULL, "auto", "gpu" } },
    { "/start/takes-over", { run_take_over, NULL, "auto", "gpu" } },
    { "/start/compiles-in-background",
      { run_background_compile, NULL, "auto", "gpu", "GEGL_GPU_TEST_PACE=0" } },
    { "/start/exit-loading-driver", { run_exit, CALL (GetPlatformIDs), "auto", "gpu" } },
    { "/start/exit-finding-devices", { run_exit, CALL (GetDeviceIDs), "auto", "gpu" } },
    { "/start/exit-compiling", { run_exit, CALL (BuildProgram), "auto", "gpu" } },
    { "/start/exit-probing", { run_exit, CALL (EnqueueNDRangeKernel), "auto", "gpu" } },
    { "/hung-driver/recovers", { run_exit_after_long_work, CALL (BuildProgram), "auto", "gpu" } },
    { "/hung-driver/exit", { run_exit_with_hung_driver, CALL (CreateContext), "auto", "gpu" } },
  };
#undef CALL

  scenarios_add (tests, G_N_ELEMENTS (tests));
}
