/* Frees the images between fusions tile by tile, while their last job is still running. Its result
 * then grows into their memory. */
#pragma once

#include "native/job.h"

typedef struct GgpuSpent GgpuSpent;

/* For a job whose blocks, or one strip's, begin in order. */
GgpuSpent *ggpu_spent_new (const GgpuJob *job, const GgpuGrid *blocks);
void ggpu_spent_free (GgpuSpent *spent);

/* Any thread may call it. */
void ggpu_spent_end_block (GgpuSpent *spent, int index);
