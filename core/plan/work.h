/* What a rectangle costs, with its halo. */
#pragma once

#include "plan/plan.h"

/* A rough guess at the seconds that one processor core needs to make `rect`. With `is_measured`,
 * the reductions have been made. */
double ggpu_plan_work (const GgpuPlan *plan, gboolean is_measured, const GeglRectangle *bounds,
                       const GeglRectangle *rect);
