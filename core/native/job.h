/* A job: one fusion of a schedule, from GEGL's tiles to GEGL's tiles. Each thread takes a block
 * through all of its steps, so what lies between them stays in the cache. */
#pragma once

#include "native/method.h"
#include "plan/schedule.h"

typedef struct
{
  const GgpuPlan *plan;
  const GgpuSchedule *schedule;
  const GgpuFusion *fusion;

  /* By image. */
  const GgpuMethod *const *methods; /* One with `sharing` is alone in its fusion. */
  const GeglRectangle *regions;     /* Of the whole piece. */
  const GgpuSource *sources;        /* For those that the fusion reads and doesn't make. */

  const GgpuSink *sink;
  double *totals; /* For a reduction, which takes only the grid of its blocks from the sink. */
  GeglRectangle area;
} GgpuJob;

/* The job's step number `turn`, and its method. */
static inline const GgpuStep *
ggpu_job_step (const GgpuJob *job, int turn)
{
  return ggpu_plan_step (job->plan, job->fusion->images[turn]);
}

static inline const GgpuMethod *
ggpu_job_method (const GgpuJob *job, int turn)
{
  return job->methods[job->fusion->images[turn]];
}

/* Returns FALSE if memory has run out. */
gboolean ggpu_job_run (const GgpuJob *job);
