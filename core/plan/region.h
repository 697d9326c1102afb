/* Which pixels a plan reads to make a rectangle. */
#pragma once

#include "plan/plan.h"

/* The rectangle of each image of a plan, by number.
 *
 * A back end never needs the picture's bounds: it applies a step's border at the edges of the
 * rectangle that it holds of the step's input. That rectangle either covers the window or ends
 * where the picture does. Under GGPU_BORDER_WRAP it either holds a whole axis, or runs on past the
 * bounds into the repeated picture, which ggpu_source_read() supplies. The rectangle of a
 * result lies inside those of the images that it is made from. */
typedef struct
{
  GeglRectangle of[GGPU_PLAN_MAX_STEPS + 1];
} GgpuRegions;

/* `rect` lies inside `bounds`, which may be the infinite plane. */
void ggpu_regions_init (GgpuRegions *regions, const GgpuPlan *plan, const GeglRectangle *bounds,
                        const GeglRectangle *rect);

/* The part of `bounds` that `rect` depends on. */
GeglRectangle ggpu_plan_required (const GgpuPlan *plan, const GeglRectangle *bounds,
                                  const GeglRectangle *rect);

/* The part of `bounds` that depends on `changed`. */
GeglRectangle ggpu_plan_affected (const GgpuPlan *plan, const GeglRectangle *bounds,
                                  const GeglRectangle *changed);
