/* A job: steps that run together, block by block, from GEGL's tiles to GEGL's tiles. Each thread
 * takes a block through all of them, so what lies between steps stays in its cache. */
#pragma once

#include "native/method.h"
#include "plan/plan.h"

typedef struct
{
  const GgpuPlan *plan;
  const GgpuMethod *methods[GGPU_PLAN_MAX_STEPS];

  /* A method with `sharing` is alone in its plan. So is a subtraction that reads these: */
  const GgpuSource *minuend;
  const GgpuSource *subtrahend;

  const GgpuSource *source;
  const GgpuSink *sink;
  GeglRectangle area;
} GgpuJob;

/* Returns FALSE if memory has run out. */
gboolean ggpu_job_run (const GgpuJob *job);
