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

/* Part of an axis, from `start` up to but not including `end`. Wide, because the infinite plane
 * fills an int. */
typedef struct
{
  gint64 start;
  gint64 end;
} GgpuExtent;

GeglRectangle ggpu_rect_from_spans (GgpuExtent x, GgpuExtent y);

static inline double
ggpu_rect_area (const GeglRectangle *rect)
{
  return (double)rect->width * rect->height;
}

/* Cuts `rect` after `size` columns, or rows, and appends the parts to a stack, the first on top. */
void ggpu_rect_push_parts (GArray *stack, const GeglRectangle *rect, gboolean by_columns, int size);

/* `rect` lies inside `bounds`, which may be the infinite plane. */
void ggpu_regions_init (GgpuRegions *regions, const GgpuPlan *plan, const GeglRectangle *bounds,
                        const GeglRectangle *rect);

/* The part of `bounds` that `rect` depends on. */
GeglRectangle ggpu_plan_required (const GgpuPlan *plan, const GeglRectangle *bounds,
                                  const GeglRectangle *rect);

/* The part of `bounds` that depends on `changed`. */
GeglRectangle ggpu_plan_affected (const GgpuPlan *plan, const GeglRectangle *bounds,
                                  const GeglRectangle *changed);
