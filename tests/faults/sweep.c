/* Fails each OpenCL call of a filter in turn. The pixels stay right, the user is told once, and
 * nothing leaks. */
#include "cl/loader.h"
#include "trials.h"

#include <string.h>

typedef struct
{
  Job *job;
  Job *other; /* The same with other pixels. */
  gboolean is_cold;
} Twins;

static Twins
twins_new (const JobSpec *spec)
{
  return (Twins){ job_new (spec, 1), job_new (spec, 2) };
}

static void
twins_clear (Twins *twins)
{
  job_free (twins->job);
  job_free (twins->other);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Twins, twins_clear)

/* Calls whose failure may cost nothing but a statistic, a limit's default or a cached binary. */
static gboolean
call_may_fail_unnoticed (LayerCall call)
{
  return call >= CALL_GetEventInfo || call == CALL_GetDeviceInfo || call == CALL_GetProgramInfo
         || call == CALL_CreateProgramWithBinary || call == CALL_BuildProgram;
}

/* The fault strikes while the device starts or serves its first request. */
static void
run_first_request (gconstpointer data)
{
  const Twins *twins = data;
  LayerFault fault = *trial_begin ();

  if (fault.call == CALL_BuildProgram && fault.nth % 2)
    {
      fault.status = CL_BUILD_PROGRAM_FAILURE;
      layer->set_fault (&fault);
    }

  JobReport first = job_run (twins->job);
  LayerCounts counts = trial_end ();
  guint told = scenario_count_warnings ();

  if (fault.nth == 0 && twins->is_cold)
    g_assert_cmpint (counts.calls[CALL_CreateProgramWithSource], >, 0);
  if (told == 0)
    {
      g_assert_true (first.on_device);
      g_assert_true (fault.nth == 0 || call_may_fail_unnoticed (fault.call));
    }

  gboolean started = job_run (twins->other).on_device;

  g_assert_true (started || counts.objects == 0);
  scenario_take_warnings (MIN (told, 1), "");
  device_drop (twins->job, CALL_EnqueueNDRangeKernel);
  scenario_take_warnings (started ? 2 - told : 0, "keeps failing");
}

static gboolean
call_is_any (LayerCall call)
{
  return TRUE;
}

/* A run from a cold cache differs from one from a warm cache only in these. */
static gboolean
call_is_about_programs (LayerCall call)
{
  return call >= CALL_CreateProgramWithSource && call <= CALL_GetProgramBuildInfo;
}

static void
test_first_request (gconstpointer cold)
{
  g_auto (Twins) twins = twins_new (&job_chain);

  twins.is_cold = cold != NULL;
  sweep_in_scenarios (&(Scenario){ run_first_request, &twins, .traits = "renamed", .threads = 1 },
                      cold ? call_is_about_programs : call_is_any,
                      cold ? scenarios_clear_cache : NULL);
}

/* The FFT has a program, kernels, buffers and tables of its own. */
static gboolean
call_makes_object (LayerCall call)
{
  return (call >= CALL_CreateBuffer && call < CALL_SetKernelArg) || call == CALL_EnqueueWriteBuffer;
}

static void
test_first_fft (void)
{
  g_auto (Twins) twins = twins_new (&job_fft);

  sweep_in_scenarios (&(Scenario){ run_first_request, &twins, .threads = 1 }, call_makes_object,
                      NULL);
}

/* With BANDS_BUDGET it crosses the device in three bands. */
#define BANDS_BUDGET "GEGL_GPU_MEMORY=1"

static JobSpec
spec_for_bands (void)
{
  JobSpec spec = job_chain;

  spec.width = 128;
  spec.height = 384;
  return spec;
}

/* Bands need more queues, slots and buffers. */
static gboolean
call_fills_pool (LayerCall call)
{
  return call == CALL_CreateCommandQueue || call == CALL_CreateBuffer
         || call == CALL_EnqueueMapBuffer;
}

static void
test_first_bands (void)
{
  const JobSpec spec = spec_for_bands ();
  g_auto (Twins) twins = twins_new (&spec);

  sweep_in_scenarios (
      &(Scenario){ run_first_request, &twins, .variable = BANDS_BUDGET, .threads = 1 },
      call_fills_pool, NULL);
}

static char *
twins_attempt (gpointer data, const LayerFault *fault)
{
  const Twins *twins = data;
  const Job *job = fault->nth ? twins->job : twins->other;
  g_autoptr (GgpuTestImage) output = ggpu_test_apply_with_aux (job->input, job->aux, job->chain);
  g_autofree char *problem = ref_result_judge (job->expected, output);
  const JobReport report = job_take_report ();

  if (fault->nth == 0 && (report.requests != 1 || !report.on_device))
    return g_strdup_printf ("%.60s didn't run on the device", job->chain);
  if (fault->nth == 0 && report.by_fft != job->is_fft)
    return g_strdup_printf ("%.60s ran by another algorithm", job->chain);
  return problem ? g_strdup_printf ("%.60s: %s", job->chain, problem) : NULL;
}

static int
job_sweep_calls (const JobSpec *spec, gboolean (*wants) (LayerCall call))
{
  g_auto (Twins) twins = twins_new (spec);

  return sweep_in_process (&(Sweep){ twins_attempt, &twins, wants });
}

static int
job_sweep (const JobSpec *spec)
{
  return job_sweep_calls (spec, call_is_per_request);
}

static void
sweep_finish (int n_trials)
{
  g_autoptr (Job) job = job_new (&job_chain, 1);

  g_test_message ("%d faults", n_trials);
  scenario_take_warnings (1, "failed");
  device_drop (job, CALL_EnqueueNDRangeKernel);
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

/* Filters that are made of several steps. */
static const JobSpec composed_jobs[] = {
  { "gpu-unsharp", "R'G'B'A u8", 19, 7 },
  { "gpu-guided radius=2", "R'G'B'A u8", 19, 7 },
  { "gpu-guided2 radius=2", "R'G'B'A u8", 19, 7, .has_aux = TRUE },
  { "gpu-motionblur length=20 angle=30", "R'G'B'A u8", 40, 30 },
  { "gpu-lensblur radius=2 highlights=1", "R'G'B'A u8", 40, 30 },
  { "gpu-outline", "R'G'B'A u8", 40, 30 },
  { "gpu-denoise noise=0.2", "Y' u8", 8, 8 },
  { "gpu-bilateral sigma=1", "R'G'B'A u8", 40, 30 },
  { "gpu-deconvolve iterations=2", "R'G'B'A u8", 40, 30 },
  { "gpu-despeckle", "R'G'B'A u8", 40, 30 },
  { "gpu-dehaze radius=1", "R'G'B'A u8", 19, 7 },
};

/* The other sweeps fail the arguments and the events' bookkeeping, which every step shares. */
static gboolean
call_runs_work (LayerCall call)
{
  return call >= CALL_EnqueueWriteBuffer && call <= CALL_WaitForEvents;
}

static void
run_composed (gconstpointer spec)
{
  sweep_finish (job_sweep_calls (spec, call_runs_work));
}

static void
test_composed (gconstpointer spec)
{
  scenario_run (&(Scenario){ run_composed, spec });
}

static void
run_fft (gconstpointer unused)
{
  sweep_finish (job_sweep (&job_fft));
}

/* Large enough for several pieces, each of which several threads move. */
static void
run_pieces (gconstpointer unused)
{
  const JobSpec spec = { "gpu-min radius=1 radius-y=0", "RGBA double", 384, 200 };

  g_assert_cmpint (job_run_spec (&spec).pieces, >, 1);
  sweep_finish (job_sweep (&spec));
}

static void
run_bands (gconstpointer unused)
{
  const JobSpec spec = spec_for_bands ();
  const JobReport report = job_run_spec (&spec);

  g_assert_cmpint (report.pieces, ==, 1);
  g_assert_cmpint (report.bands, ==, 3);
  sweep_finish (job_sweep (&spec));
}

static gboolean
call_maps (LayerCall call)
{
  return call == CALL_EnqueueMapBuffer || call == CALL_EnqueueUnmapMemObject;
}

static gboolean
call_maps_or_runs_work (LayerCall call)
{
  return call_maps (call) || call_runs_work (call);
}

static void
run_mapped_bands (gconstpointer unused)
{
  const JobSpec spec = spec_for_bands ();

  g_assert_cmpint (job_run_spec (&spec).bands, ==, 3);
  g_assert_cmpint (layer->get_counts ().calls[CALL_EnqueueWriteBufferRect], ==, 0);
  g_assert_cmpint (layer->get_counts ().calls[CALL_EnqueueReadBufferRect], ==, 0);
  sweep_finish (job_sweep_calls (&spec, call_maps_or_runs_work));
}

static void
run_mapped_aux (gconstpointer unused)
{
  const JobSpec *spec = composed_jobs;

  while (!spec->has_aux)
    spec++;
  sweep_finish (job_sweep_calls (spec, call_maps));
}

/* A call that the layer lacks would escape the sweeps. */
static void
test_layer_is_complete (void)
{
#define NAME(name) #name,
  static const char *const called[] = { GGPU_CL_FUNCTIONS (NAME) };
  static const char *const wrapped[] = { LAYER_CALLS (NAME) NULL };
#undef NAME

  for (gsize i = 0; i < G_N_ELEMENTS (called); i++)
    if (!g_strv_contains (wrapped, called[i]))
      g_test_fail_printf ("the layer doesn't wrap cl%s", called[i]);
}

void
sweep_tests_add (void)
{
  static const ScenarioTest tests[] = {
    { "/sweep-warm/filters", { run_family } },
    { "/sweep-warm/fft", { run_fft } },
    { "/sweep-warm/bands", { run_bands, .variable = BANDS_BUDGET } },
    { "/sweep-warm/mapped", { run_mapped_bands, .variable = BANDS_BUDGET, .is_mapped = TRUE } },
    { "/sweep-composed/mapped", { run_mapped_aux, .is_mapped = TRUE } },
    { "/sweep-warm/pieces", { run_pieces, .variable = "GEGL_GPU_MEMORY=4" } },
  };

  g_test_add_func ("/sweep-warm/layer-is-complete", test_layer_is_complete);
  scenarios_add (tests, G_N_ELEMENTS (tests));
  for (gsize i = 0; i < G_N_ELEMENTS (composed_jobs); i++)
    {
      const char *filter = composed_jobs[i].filter;
      g_autofree char *path
          = g_strdup_printf ("/sweep-composed/%.*s", (int)strcspn (filter, " "), filter);

      g_test_add_data_func (path, &composed_jobs[i], test_composed);
    }
  g_test_add_data_func ("/sweep-start/cached", NULL, test_first_request);
  g_test_add_data_func ("/sweep-start/compiling", "cold", test_first_request);
  g_test_add_func ("/sweep-start/fft", test_first_fft);
  g_test_add_func ("/sweep-start/bands", test_first_bands);
}
