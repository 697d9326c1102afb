/* Which pixels a plan reads to make a rectangle.
 *
 * Regions are an array with a rectangle for each image of a plan, by number. A back end never needs
 * the picture's bounds: it applies a step's border at the edges of the rectangle that it holds of
 * the step's input. That rectangle either covers the window or ends where the picture does. Under
 * GGPU_BORDER_WRAP it either holds a whole axis, or runs on past the bounds into the repeated
 * picture, which ggpu_source_read() supplies. The rectangle of a result lies inside those of the
 * images that it is made from, unless its step pads. */
#pragma once

#include "plan/schedule.h"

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

/* The output's bounds, for an input with these. */
GeglRectangle ggpu_plan_output_bounds (const GgpuPlan *plan, const GeglRectangle *bounds);

/* The regions for making `rect` of the output, for g_free(). The input's `bounds` may be the
 * infinite plane. A reduction covers the bounds, unless it is sampled or is the last step. */
GeglRectangle *ggpu_regions_new (const GgpuPlan *plan, const GeglRectangle *bounds,
                                 const GeglRectangle *rect);

/* Sets the regions of the images that a fusion makes or reads, for making only `block` of its
 * result. `whole` holds the regions of the piece that the block is part of. */
void ggpu_regions_narrow (GeglRectangle *regions, const GgpuPlan *plan, const GgpuFusion *fusion,
                          const GeglRectangle *whole, const GeglRectangle *block);

/* The part of `bounds` in a source that `rect` depends on. With `is_measured`, the reductions have
 * been made and need no pixels. */
GeglRectangle ggpu_plan_required (const GgpuPlan *plan, gboolean is_measured,
                                  const GeglRectangle *bounds, const GeglRectangle *rect);

/* The same for aux, whose edge repeats beyond `aux_bounds`. */
GeglRectangle ggpu_plan_required_aux (const GgpuPlan *plan, gboolean is_measured,
                                      const GeglRectangle *bounds, const GeglRectangle *aux_bounds,
                                      const GeglRectangle *rect);

/* The part of `bounds` that lies under `rect`, or else the nearest row, column or pixel. */
GeglRectangle ggpu_rect_clamp (const GeglRectangle *rect, const GeglRectangle *bounds);

/* The part of the output that depends on `changed`. */
GeglRectangle ggpu_plan_affected (const GgpuPlan *plan, const GeglRectangle *bounds,
                                  const GeglRectangle *changed);
