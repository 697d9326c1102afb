/* Fails each OpenCL call of a run in turn. The pixels stay right, the user is told once, and
 * nothing leaks. */
#include "job.h"
#include "scenario.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct
{
  Job *job;
  Job *other; /* The same with other pixels. */
  LayerFault fault;
  LayerCounts *census; /* Shared; a run with no fault fills it. */
} Trial;

/* Calls whose failure may cost nothing but a statistic, a limit's default or a cached binary. */
static gboolean
call_may_fail_unnoticed (LayerCall call)
{
  return call >= CALL_GetEventInfo || call == CALL_GetDeviceInfo || call == CALL_GetProgramInfo
         || call == CALL_CreateProgramWithBinary || call == CALL_BuildProgram;
}

static gboolean
call_may_fail_late (LayerCall call)
{
  return call >= CALL_EnqueueWriteBuffer && call <= CALL_EnqueueReadBufferRect;
}

/* The product retries after a lack of memory, and takes the C path after any other error. */
static const int statuses[] = { CL_OUT_OF_RESOURCES, CL_INVALID_OPERATION };

/* A dropped device must leave no object behind, so this finds every leak of the process. */
static void
device_drop (const Job *job)
{
  layer->set_fault (&(LayerFault){ CALL_EnqueueNDRangeKernel, 1, CL_INVALID_OPERATION, TRUE });
  for (int i = 0; i < 3; i++)
    g_assert_true (job_run (job).on_processor);
  g_assert_cmpint (layer->get_counts ().objects, ==, 0);
}

/* The fault strikes while the device starts or serves its first request. */
static void
trial_run_first (gconstpointer data)
{
  const Trial *trial = data;

  layer->set_fault (&trial->fault);

  JobReport first = job_run (trial->job);
  LayerCounts counts = layer->get_counts ();
  guint told = scenario_count_warnings ();

  g_assert_cmpint (counts.faults, ==, trial->fault.nth > 0);
  g_assert_cmpint (counts.events, ==, 0);
  if (trial->fault.nth == 0)
    *trial->census = counts;
  if (told == 0)
    {
      g_assert_true (first.on_device);
      g_assert_true (trial->fault.nth == 0 || call_may_fail_unnoticed (trial->fault.call));
    }

  gboolean started = job_run (trial->other).on_device;

  g_assert_true (started || counts.objects == 0);
  scenario_take_warnings (MIN (told, 1), "");
  device_drop (trial->job);
  scenario_take_warnings (started ? 2 - told : 0, "keeps failing");
}

static void
trial_fork (Trial *trial, const LayerFault *fault, gboolean cold)
{
  trial->fault = *fault;
  if (cold)
    scenarios_clear_cache ();
  if (!scenario_wait (scenario_start (
          &(Scenario){ trial_run_first, trial, .traits = "renamed", .threads = 1 })))
    g_test_message ("failed: LayerCall %d, number %d, status %d%s", fault->call, fault->nth,
                    fault->status, fault->late ? ", late" : "");
}

/* A run from a cold cache differs from one from a warm cache only in its calls about programs. */
static void
test_first_request (gconstpointer cold)
{
  g_autoptr (Job) job = job_new (&job_chain, 1);
  g_autoptr (Job) other = job_new (&job_chain, 2);
  Trial trial = { job, other, .census = scenarios_share (sizeof (LayerCounts)) };
  LayerCall first = cold ? CALL_CreateProgramWithSource : 0;
  LayerCall last = cold ? CALL_GetProgramBuildInfo : N_CALLS - 1;
  int n_trials = 0;

  /* The first run fills the cache. */
  for (int i = 0; i < 2; i++)
    trial_fork (&trial, &(LayerFault){ 0 }, cold != NULL);
  g_assert_cmpint (trial.census->calls[CALL_CreateProgramWithSource] > 0, ==, cold != NULL);
  for (LayerCall call = first; call <= last; call++)
    for (int nth = 1; nth <= trial.census->calls[call]; nth++)
      for (int late = FALSE; late <= call_may_fail_late (call); late++, n_trials++)
        {
          int status = call == CALL_BuildProgram && nth % 2 ? CL_BUILD_PROGRAM_FAILURE
                                                            : statuses[(nth + late) % 2];

          trial_fork (&trial, &(LayerFault){ call, nth, status, .late = late }, cold != NULL);
        }
  g_test_message ("%d faults", n_trials);
}

static void
trial_run_warm (const Trial *trial)
{
  const LayerFault *fault = &trial->fault;
  g_autoptr (GgpuTestImage) output = NULL;
  g_autofree char *problem = NULL;

  layer->set_fault (fault);
  output = ggpu_test_apply (trial->job->input, trial->job->chain);
  problem = ref_result_judge (trial->job->expected, output);
  if (problem)
    g_error ("%s, after %s number %d gave %d%s: %s", trial->job->chain,
             layer->name_call (fault->call), fault->nth, fault->status, fault->late ? " late" : "",
             problem);
  g_assert_cmpint (layer->get_counts ().faults, ==, 1);
  g_assert_cmpint (layer->get_counts ().events, ==, 0);
  job_take_report ();
  layer->set_fault (&(LayerFault){ 0 });
  g_assert_true (job_run (trial->other).on_device);
}

/* Pools make the number of these calls depend on what went before. The first request's sweep has
 * them. */
static gboolean
call_is_pooled (LayerCall call)
{
  return call < CALL_SetKernelArg || call == CALL_EnqueueMapBuffer
         || call == CALL_EnqueueUnmapMemObject || call > CALL_ReleaseEvent;
}

static int
job_sweep (const JobSpec *spec)
{
  g_autoptr (Job) job = job_new (spec, 1);
  g_autoptr (Job) other = job_new (spec, 2);
  int n_trials = 0;

  job_run (job);
  layer->set_fault (&(LayerFault){ 0 });
  g_assert_true (job_run (other).on_device);

  LayerCounts census = layer->get_counts ();

  for (LayerCall call = 0; call < N_CALLS; call++)
    for (int nth = 1; !call_is_pooled (call) && nth <= census.calls[call]; nth++)
      for (int kind = 0; kind < (call_may_fail_late (call) ? 4 : 2); kind++, n_trials++)
        trial_run_warm (
            &(Trial){ job, other, { call, nth, statuses[kind % 2], .late = kind >= 2 } });
  return n_trials;
}

static void
sweep_finish (int n_trials)
{
  g_autoptr (Job) job = job_new (&job_chain, 1);

  g_test_message ("%d faults", n_trials);
  scenario_take_warnings (1, "failed");
  device_drop (job);
  scenario_take_warnings (1, "keeps failing");
}

static void
run_family (gconstpointer unused)
{
  int n_trials = job_sweep (&job_chain);

  for (const JobSpec *spec = job_family; spec->filter; spec++)
    n_trials += job_sweep (spec);
  sweep_finish (n_trials);
}

/* Large enough for several pieces, each of which several threads move. */
static void
run_pieces (gconstpointer unused)
{
  const JobSpec spec = { "gpu-min radius=1 radius-y=0", "RGBA double", 384, 200 };

  g_assert_cmpint (job_run_spec (&spec).pieces, >, 1);
  sweep_finish (job_sweep (&spec));
}

void
sweep_tests_add (void)
{
  static const ScenarioTest tests[] = {
    { "/sweep-warm/filters", { run_family } },
    { "/sweep-warm/pieces", { run_pieces, .variable = "GEGL_GPU_MEMORY=4" } },
  };

  g_test_add_data_func ("/sweep-start/cached", NULL, test_first_request);
  g_test_add_data_func ("/sweep-start/compiling", "cold", test_first_request);
  scenarios_add (tests, G_N_ELEMENTS (tests));
}
