#include "plan/region.h"

static GgpuExtent
span_x (const GeglRectangle *rect)
{
  return (GgpuExtent){ rect->x, (gint64)rect->x + rect->width };
}

static GgpuExtent
span_y (const GeglRectangle *rect)
{
  return (GgpuExtent){ rect->y, (gint64)rect->y + rect->height };
}

GeglRectangle
ggpu_rect_from_spans (GgpuExtent x, GgpuExtent y)
{
  return (GeglRectangle){ (int)x.start, (int)y.start, (int)(x.end - x.start),
                          (int)(y.end - y.start) };
}

void
ggpu_rect_push_parts (GArray *stack, const GeglRectangle *rect, gboolean by_columns, int size)
{
  GeglRectangle parts[] = { *rect, *rect };

  *(by_columns ? &parts[0].x : &parts[0].y) += size;
  *(by_columns ? &parts[0].width : &parts[0].height) -= size;
  *(by_columns ? &parts[1].width : &parts[1].height) = size;
  g_array_append_vals (stack, parts, G_N_ELEMENTS (parts));
}

/* The span that holds the window of `span`, with all that the border folds back into it. */
static GgpuExtent
span_reach (GgpuExtent span, int before, int after, GgpuBorder border, GgpuExtent bounds)
{
  GgpuExtent window = { span.start - before, span.end + after };

  if (border == GGPU_BORDER_WRAP)
    return window.end - window.start >= bounds.end - bounds.start ? bounds : window;
  if (border == GGPU_BORDER_REFLECT || border == GGPU_BORDER_REFLECT_101)
    window = (GgpuExtent){ MIN (window.start, 2 * bounds.end - window.end - 1),
                           MAX (window.end, 2 * bounds.start - window.start + 1) };
  return (GgpuExtent){ MAX (window.start, bounds.start), MIN (window.end, bounds.end) };
}

/* Two readers of an image. If either needs a whole wrapped axis, that serves both. */
static GgpuExtent
span_merge (GgpuExtent a, GgpuExtent b, GgpuExtent bounds)
{
  GgpuExtent both = { MIN (a.start, b.start), MAX (a.end, b.end) };

  if (a.start == a.end)
    return b;
  return both.end - both.start >= bounds.end - bounds.start ? bounds : both;
}

static void
region_add_reader (GeglRectangle *region, const GgpuStep *step, GgpuBorder border,
                   const GeglRectangle *result, const GeglRectangle *bounds)
{
  const GgpuHalo *halo = &step->halo;
  GgpuExtent x = span_reach (span_x (result), halo->left, halo->right, border, span_x (bounds));
  GgpuExtent y = span_reach (span_y (result), halo->top, halo->bottom, border, span_y (bounds));

  *region = ggpu_rect_from_spans (span_merge (span_x (region), x, span_x (bounds)),
                                  span_merge (span_y (region), y, span_y (bounds)));
}

/* What runs past the bounds comes from the far edge. */
static GgpuExtent
span_fold (GgpuExtent span, GgpuExtent bounds)
{
  return span.start < bounds.start || span.end > bounds.end ? bounds : span;
}

/* Where the input holds a whole wrapped axis, no later image runs past it. */
static void
regions_fold (GgpuRegions *regions, int n_images, const GeglRectangle *bounds)
{
  gboolean whole_x = regions->of[0].width == bounds->width;
  gboolean whole_y = regions->of[0].height == bounds->height;

  for (GeglRectangle *rect = regions->of; rect < regions->of + n_images; rect++)
    *rect = ggpu_rect_from_spans (
        whole_x ? span_fold (span_x (rect), span_x (bounds)) : span_x (rect),
        whole_y ? span_fold (span_y (rect), span_y (bounds)) : span_y (rect));
}

void
ggpu_regions_init (GgpuRegions *regions, const GgpuPlan *plan, const GeglRectangle *bounds,
                   const GeglRectangle *rect)
{
  gboolean infinite = gegl_rectangle_is_infinite_plane (bounds);

  *regions = (GgpuRegions){ 0 };
  regions->of[plan->n_steps] = *rect;
  for (int i = plan->n_steps - 1; i >= 0; i--)
    {
      const GgpuStep *step = &plan->steps[i];
      const GeglRectangle *result = &regions->of[i + 1];
      GgpuBorder border = infinite ? GGPU_BORDER_CLAMP : step->border;

      region_add_reader (&regions->of[step->input], step, border, result, bounds);
      if (step->primitive == GGPU_PRIMITIVE_SUBTRACT)
        {
          region_add_reader (&regions->of[step->minuend], step, border, result, bounds);
          region_add_reader (&regions->of[step->subtrahend], step, border, result, bounds);
        }
    }
  regions_fold (regions, plan->n_steps, bounds);
}

GeglRectangle
ggpu_plan_required (const GgpuPlan *plan, const GeglRectangle *bounds, const GeglRectangle *rect)
{
  GgpuRegions regions;
  GeglRectangle inside;

  if (!gegl_rectangle_intersect (&inside, rect, bounds))
    return (GeglRectangle){ 0 };
  ggpu_regions_init (&regions, plan, bounds, &inside);
  return ggpu_rect_from_spans (span_fold (span_x (&regions.of[0]), span_x (bounds)),
                               span_fold (span_y (&regions.of[0]), span_y (bounds)));
}

/* A mirror shows a lopsided window its far side, so the longer reach holds in both directions. */
static GgpuExtent
span_spread (GgpuExtent span, int reach, gboolean wraps, GgpuExtent bounds)
{
  GgpuExtent spread = { span.start - reach, span.end + reach };

  if (wraps)
    return span_fold (spread, bounds);
  return (GgpuExtent){ MAX (spread.start, bounds.start), MIN (spread.end, bounds.end) };
}

GeglRectangle
ggpu_plan_affected (const GgpuPlan *plan, const GeglRectangle *bounds, const GeglRectangle *changed)
{
  GgpuHalo halo = ggpu_plan_halo (plan);
  gboolean wraps = ggpu_plan_wraps (plan) && !gegl_rectangle_is_infinite_plane (bounds);
  GeglRectangle inside;

  if (!gegl_rectangle_intersect (&inside, changed, bounds))
    return (GeglRectangle){ 0 };
  return ggpu_rect_from_spans (
      span_spread (span_x (&inside), MAX (halo.left, halo.right), wraps, span_x (bounds)),
      span_spread (span_y (&inside), MAX (halo.top, halo.bottom), wraps, span_y (bounds)));
}
