/* What the sweeps share. A trial is one run of some work with one failing OpenCL call. */
#pragma once

#include "job.h"
#include "scenario.h"

typedef struct
{
  /* Does the work, and returns what is wrong with its outcome, or NULL. `fault->nth` is 0 in a run
   * that must succeed. Such runs use other pixels, so that none finds its result in a pool. */
  char *(*attempt) (gpointer data, const LayerFault *fault);
  gpointer data;
  gboolean (*wants) (LayerCall call);
} Sweep;

/* In a scenario: fails each wanted call in each way. After each trial the next run must succeed,
 * and no event may be left. Returns the number of trials. */
int sweep_in_process (const Sweep *sweep);

/* Runs a scenario with no fault, and then once for each wanted call that it made, with that call
 * failing. `prepare` runs before each, in this process, and may be NULL. */
void sweep_in_scenarios (const Scenario *scenario, gboolean (*wants) (LayerCall call),
                         void (*prepare) (void));

/* In such a scenario, around the work. The first sets the trial's fault, and the second fails
 * unless it struck and no event is left. */
const LayerFault *trial_begin (void);
LayerCounts trial_end (void);

/* Runs `attempt`, and fails with its problem and the fault's name. */
void sweep_attempt (const Sweep *sweep, const LayerFault *fault);

/* Calls that a request makes whatever went before it. Pools and caches spare it the others. */
gboolean call_is_per_request (LayerCall call);

/* Calls that find, make or describe something. */
gboolean call_is_preparation (LayerCall call);

const char *fault_name_status (const LayerFault *fault);

/* Makes the module drop its device, by failing `call` in three runs of `job`. No object may be left
 * then, so this finds every leak of the process. */
void device_drop (const Job *job, LayerCall call);
