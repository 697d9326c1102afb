/* What the methods of the percentile primitive share. */
#pragma once

#include "cl/primitives/pass.h"
#include "plan/percentile-window.h"

typedef struct
{
  const GgpuPass *pass;
  GgpuProgram *program;
  const GgpuPercentileWindow *window;
  int key_size;
} GgpuPercentileJob;

static inline GgpuArg
ggpu_percentile_table (const GgpuPercentileJob *job, gconstpointer shorts, int count)
{
  return ggpu_arg_memory (ggpu_batch_table (job->pass->batch, shorts, count * sizeof (cl_short)));
}

void ggpu_percentile_by_ranks (const GgpuPercentileJob *job);
