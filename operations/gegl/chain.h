/* Lets neighbouring filters run as one plan, with one upload and one download.
 *
 * A filter whose only reader is another filter computes nothing. Its output is an empty buffer that
 * carries a chain, which the reader runs or hands on in turn. Such a buffer lives only from one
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
} GgpuChain;

/* Whether the input of the filter that is being processed carries a chain. */
gboolean ggpu_chain_is_waiting (GeglOperationContext *context);

/* The work of a filter that is being processed: its own, or that of the chain which ends in it. */
GgpuChain *ggpu_chain_new (GeglOperationContext *context, const char *name, const GgpuPlan *plan);
void ggpu_chain_free (GgpuChain *chain);

/* The only operation that reads `operation`, if it is about to be processed too; else NULL. */
GeglOperation *ggpu_chain_next (GeglOperation *operation, GeglOperationContext *context);

/* Whether the only reader is a sink that this traversal stops short of, as a processor's does. */
gboolean ggpu_chain_ends_before_sink (GeglOperation *operation, GeglOperationContext *context);

/* Leaves `chain` to that operation, which has this name and plan. FALSE if the plans don't join. */
gboolean ggpu_chain_hand_on (GeglOperationContext *context, const GgpuChain *chain,
                             const char *name, const GgpuPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuChain, ggpu_chain_free)
