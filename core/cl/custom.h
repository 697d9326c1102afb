/* What the executor needs of a custom step (plan/custom.h). A higher floor fills it in. */
#pragma once

#include "cl/steps.h"

typedef struct GgpuClCustom GgpuClCustom;

struct GgpuClCustom
{
  GgpuCustom parent;
  GgpuContext *context; /* The one device on which the kernel may run. */

  /* Queues the step on a batch of that device, which may be dry, and fills `output`. */
  void (*launch) (GgpuClCustom *custom, GgpuBatch *batch, const GgpuClPlan *work,
                  const GgpuClImage *output);

  /* Words the failure on which the executor gave up for the user. */
  void (*explain) (const GError *cause, GError **error);
};

/* NULL for any other plan. */
static inline GgpuClCustom *
ggpu_cl_custom (const GgpuPlan *plan)
{
  return (GgpuClCustom *)ggpu_plan_custom (plan);
}
