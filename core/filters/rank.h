/* Builds plans from steps that choose among the stored numbers. */
#pragma once

#include "filters/common.h"

typedef struct
{
  const GgpuCommon *common;
  GgpuPlan *plan; /* Hand it to ggpu_common_finish() in the end. */
  GgpuStep step;  /* What the rank steps have in common. Its input is the picture to filter. */
} GgpuRank;

/* Premultiplied colours can't be compared, so the plan may start by straightening them.
 * `automatic` stands in for alpha=auto. */
GgpuRank ggpu_rank_start (const GgpuCommon *common, GgpuAlpha automatic);

/* A step over `shape` on the picture, which is not yet in the plan. */
GgpuStep ggpu_rank_step (const GgpuRank *rank, GgpuPrimitive primitive, GgpuShape *shape);

/* Adds the picture's minimum or maximum, and returns the number of the result. */
int ggpu_rank_add_extreme (GgpuRank *rank, GgpuShape *shape, gboolean maximum);

/* A whole plan of that one step. */
GgpuPlan *ggpu_rank_plan_extreme (const GgpuCommon *common, GgpuShape *shape, gboolean maximum);

/* Whether the window is only the pixel itself. */
gboolean ggpu_shape_is_point (const GgpuShape *shape);
