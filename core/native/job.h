/* A job: one fusion of a schedule, from GEGL's tiles to GEGL's tiles. Each thread takes a block
 * through all of its steps, so what lies between them stays in the cache. */
#pragma once

#include "native/method.h"
#include "plan/schedule.h"

/* What a method has prepared from a matrix, such as its spectrum. It serves any later job with the
 * same matrix and blocks. */
typedef struct
{
  const GgpuMethod *method;
  const GgpuMatrix *weights;
  gboolean is_double;
  int width;
  int height;
  gpointer prepared;
} GgpuKept;

enum
{
  GGPU_MOST_KEPT = 2 /* An iteration has a kernel and its reverse. */
};

void ggpu_kept_clear (GgpuKept *kept);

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
  GgpuKept *kept; /* GGPU_MOST_KEPT of them, the newest first. They start as zeros. */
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
