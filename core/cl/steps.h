/* Turns the steps of a plan into launches. */
#pragma once

#include "cl/batch.h"
#include "plan/region.h"
#include "tiles/piece.h"

/* A plan of at least one step, with images on the device. */
typedef struct
{
  const GgpuPlan *plan;
  const GeglRectangle *regions;

  /* Each holds at least its region. If the batch owns one's memory, later steps may reuse that,
   * unless it is borrowed. */
  GgpuClImage sources[GGPU_N_SOURCES];
  const GgpuClImage *output; /* Optional. */
  GeglRectangle bounds;      /* The picture's. */

  double *totals;   /* If the last step is a reduction: what its totals are merged into. */
  double *measured; /* Optional: where to store what other reductions find. */

  GgpuProgress progress; /* Only for a batch that is not dry. */
} GgpuClPlan;

/* Queues the steps, and returns the output: the given one, or else memory of the batch. A reduction
 * waits for the device. */
GgpuClImage ggpu_cl_run_plan (GgpuBatch *batch, const GgpuClPlan *work);
