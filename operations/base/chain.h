/* Lets neighbouring filters run as one plan, with one upload and one download.
 *
 * A filter whose only reader is another filter computes nothing. Its output is an empty buffer that
 * carries a job, which the reader runs or hands on in turn. Such a buffer lives only from one
 * process() to the next, and no cache or other operation ever sees it. */
#pragma once

#include "plan/plan.h"

#include <gegl-plugin.h>

/* A plan with the pixels to run it on. */
typedef struct
{
  char *name;
  GgpuPlan *plan;
  GeglBuffer *input;
} GgpuJob;

/* The work of a filter that is being processed: its own, or that of the chain which ends in it. */
GgpuJob *ggpu_job_new (GeglOperationContext *context, const char *name, const GgpuPlan *plan);
void ggpu_job_free (GgpuJob *job);

/* The only operation that reads `operation`, if it is about to be processed too; else NULL. */
GeglOperation *ggpu_chain_next (GeglOperation *operation, GeglOperationContext *context);

/* Whether the only reader is a sink that this traversal stops short of, as a processor's does. */
gboolean ggpu_chain_ends_before_sink (GeglOperation *operation, GeglOperationContext *context);

/* Leaves `job` to that operation, which has this name and plan. FALSE if the plans don't join. */
gboolean ggpu_chain_hand_on (GeglOperationContext *context, const GgpuJob *job, const char *name,
                             const GgpuPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuJob, ggpu_job_free)
