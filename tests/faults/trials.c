#include "trials.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* The product retries after a lack of memory, and gives up after any other error. */
static const int statuses[] = { CL_OUT_OF_RESOURCES, CL_INVALID_OPERATION };

static const LayerFault no_fault;

/* The scenarios inherit the first, and the one with no fault fills the second. */
static LayerFault trial_fault;
static LayerCounts *trial_census;

gboolean
call_is_per_request (LayerCall call)
{
  return call == CALL_SetKernelArg
         || (call >= CALL_EnqueueWriteBuffer && call <= CALL_ReleaseEvent);
}

gboolean
call_is_preparation (LayerCall call)
{
  return call < CALL_SetKernelArg || call == CALL_EnqueueMapBuffer;
}

static gboolean
call_may_fail_late (LayerCall call)
{
  return call >= CALL_EnqueueUnmapMemObject && call <= CALL_EnqueueReadBufferRect;
}

/* Both statuses for each call, or else the two in turn. */
static GArray *
faults_list (const LayerCounts *census, gboolean (*wants) (LayerCall call), gboolean both)
{
  GArray *faults = g_array_new (FALSE, FALSE, sizeof (LayerFault));

  for (LayerCall call = 0; call < N_CALLS; call++)
    for (int nth = 1; wants (call) && nth <= census->calls[call]; nth++)
      for (int late = FALSE; late <= call_may_fail_late (call); late++)
        for (int i = 0; i <= both; i++)
          g_array_append_vals (
              faults, &(LayerFault){ call, nth, statuses[(nth + late + i) % 2], .late = late }, 1);
  g_assert_cmpuint (faults->len, >, 0);
  return faults;
}

static char *
fault_describe (const LayerFault *fault)
{
#define NAME(name) "cl" #name,
  static const char *const names[] = { LAYER_CALLS (NAME) };
#undef NAME

  return fault->nth == 0 ? g_strdup ("no fault")
                         : g_strdup_printf ("%s number %d giving %d%s", names[fault->call],
                                            fault->nth, fault->status, fault->late ? " late" : "");
}

const char *
fault_name_status (const LayerFault *fault)
{
  return fault->status == CL_OUT_OF_RESOURCES ? "CL_OUT_OF_RESOURCES" : "CL_INVALID_OPERATION";
}

void
sweep_attempt (const Sweep *sweep, const LayerFault *fault)
{
  g_autofree char *problem = sweep->attempt (sweep->data, fault);

  if (problem)
    g_error ("%s %s: %s", fault->nth ? "with" : "after", fault_describe (&trial_fault), problem);
}

const LayerFault *
trial_begin (void)
{
  layer->set_fault (&trial_fault);
  return &trial_fault;
}

LayerCounts
trial_end (void)
{
  const LayerCounts counts = layer->get_counts ();

  /* How often the product asks whether a command has ended depends on the device's pace. */
  gboolean is_spared
      = trial_fault.call == CALL_GetEventInfo && counts.calls[CALL_GetEventInfo] < trial_fault.nth;

  if (counts.faults != (trial_fault.nth > 0 && !is_spared) || counts.events != 0)
    g_error ("with %s: it struck %d times, and %d events are left", fault_describe (&trial_fault),
             counts.faults, counts.events);
  if (trial_fault.nth == 0 && trial_census)
    *trial_census = counts;
  layer->set_fault (&no_fault);
  return counts;
}

int
sweep_in_process (const Sweep *sweep)
{
  /* The first run fills the pools. */
  trial_fault = no_fault;
  sweep_attempt (sweep, trial_begin ());
  sweep_attempt (sweep, trial_begin ());

  const LayerCounts census = trial_end ();
  g_autoptr (GArray) faults = faults_list (&census, sweep->wants, TRUE);

  for (guint i = 0; i < faults->len; i++)
    {
      trial_fault = g_array_index (faults, LayerFault, i);
      sweep_attempt (sweep, trial_begin ());
      trial_end ();
      sweep_attempt (sweep, &no_fault);
    }
  return (int)faults->len;
}

static void
trial_fork (const Scenario *scenario, const LayerFault *fault, void (*prepare) (void))
{
  g_autofree char *description = fault_describe (fault);

  trial_fault = *fault;
  if (prepare)
    prepare ();
  if (!scenario_wait (scenario_start (scenario)))
    g_test_message ("failed with %s", description);
}

void
sweep_in_scenarios (const Scenario *scenario, gboolean (*wants) (LayerCall call),
                    void (*prepare) (void))
{
  trial_census = scenarios_share (sizeof *trial_census);
  scenarios_load_driver ();

  /* The first run fills the cache. */
  for (int i = 0; i < 2; i++)
    trial_fork (scenario, &no_fault, prepare);

  g_autoptr (GArray) faults = faults_list (trial_census, wants, FALSE);

  for (guint i = 0; i < faults->len; i++)
    trial_fork (scenario, &g_array_index (faults, LayerFault, i), prepare);
  g_test_message ("%u faults", faults->len);
}

void
device_drop (const Job *job, LayerCall call)
{
  layer->set_fault (&(LayerFault){ call, 1, CL_INVALID_OPERATION, TRUE });
  for (int i = 0; i < 3; i++)
    g_assert_true (job_run (job).on_processor);
  g_assert_cmpint (layer->get_counts ().objects, ==, 0);
}
