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

static GgpuExtent
span_clamp (GgpuExtent span, GgpuExtent bounds)
{
  return (GgpuExtent){ CLAMP (span.start, bounds.start, bounds.end - 1),
                       CLAMP (span.end, bounds.start + 1, bounds.end) };
}

GeglRectangle
ggpu_rect_clamp (const GeglRectangle *rect, const GeglRectangle *bounds)
{
  return ggpu_rect_from_spans (span_clamp (span_x (rect), span_x (bounds)),
                               span_clamp (span_y (rect), span_y (bounds)));
}

/* The span that holds the window of `span`, with all that the border mirrors back into it. */
static GgpuExtent
span_reach (GgpuExtent span, int before, int after, GgpuBorder border, GgpuExtent bounds)
{
  GgpuExtent window = { span.start - before, span.end + after };

  if (border == GGPU_BORDER_WRAP)
    return window.end - window.start >= bounds.end - bounds.start ? bounds : window;
  if (border == GGPU_BORDER_REFLECT || border == GGPU_BORDER_REFLECT_101)
    window = (GgpuExtent){ MIN (window.start, 2 * bounds.end - window.end - 1),
                           MAX (window.end, 2 * bounds.start - window.start + 1) };
  return span_clamp (window, bounds);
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
span_unwrap (GgpuExtent span, GgpuExtent bounds)
{
  return span.start < bounds.start || span.end > bounds.end ? bounds : span;
}

static void
rect_unwrap (GeglRectangle *rect, const GeglRectangle *bounds, gboolean along_x, gboolean along_y)
{
  if (!gegl_rectangle_is_empty (rect))
    *rect = ggpu_rect_from_spans (
        along_x ? span_unwrap (span_x (rect), span_x (bounds)) : span_x (rect),
        along_y ? span_unwrap (span_y (rect), span_y (bounds)) : span_y (rect));
}

/* Goes backwards through some steps, and widens their inputs' regions to what their results need.
 * `limits` has the edges of each image. */
static void
regions_spread (GeglRectangle *regions, const GgpuPlan *plan, const GgpuFusion *steps,
                const GeglRectangle *limits)
{
  gboolean whole_x = FALSE;
  gboolean whole_y = FALSE;

  for (int turn = steps->n_steps - 1; turn >= 0; turn--)
    {
      const GgpuStep *step = ggpu_plan_step (plan, steps->images[turn]);
      const GeglRectangle *result = &regions[steps->images[turn]];

      for (int i = 0; i < step->n_inputs && !gegl_rectangle_is_empty (result); i++)
        {
          GeglRectangle *region = &regions[step->inputs[i]];
          const GeglRectangle *limit = &limits[step->inputs[i]];

          region_add_reader (region, step,
                             gegl_rectangle_is_infinite_plane (limit) ? GGPU_BORDER_CLAMP
                                                                      : step->border,
                             result, limit);
          whole_x |= region->width == limit->width;
          whole_y |= region->height == limit->height;
        }
    }

  /* Where one image holds a whole wrapped axis, no other may run past it. */
  for (int turn = 0; turn < steps->n_steps && ggpu_plan_wraps (plan); turn++)
    {
      const GgpuStep *step = ggpu_plan_step (plan, steps->images[turn]);

      for (int i = 0; i < step->n_inputs; i++)
        rect_unwrap (&regions[step->inputs[i]], &limits[step->inputs[i]], whole_x, whole_y);
    }
}

GeglRectangle
ggpu_plan_output_bounds (const GgpuPlan *plan, const GeglRectangle *bounds)
{
  const GgpuHalo *growth = &plan->growth;
  const GgpuExtent x = span_x (bounds);
  const GgpuExtent y = span_y (bounds);

  /* The infinite plane, and any crop that is nearly as large, leaves an int no room to grow. */
  if (gegl_rectangle_is_empty (bounds) || MAX (bounds->width, bounds->height) > G_MAXINT / 2)
    return *bounds;
  return ggpu_rect_from_spans ((GgpuExtent){ x.start - growth->left, x.end + growth->right },
                               (GgpuExtent){ y.start - growth->top, y.end + growth->bottom });
}

/* An image has the picture's edges, unless all that it is made from has been padded. */
static GeglRectangle *
limits_new (const GgpuPlan *plan, const GeglRectangle *bounds)
{
  GeglRectangle *limits = g_new (GeglRectangle, ggpu_plan_count_images (plan));

  limits[GGPU_INPUT] = limits[GGPU_AUX] = *bounds;
  for (int image = GGPU_N_SOURCES; image < ggpu_plan_count_images (plan); image++)
    {
      const GgpuStep *step = ggpu_plan_step (plan, image);

      limits[image] = gegl_rectangle_infinite_plane ();
      for (int i = 0; i < step->n_inputs && !step->pads; i++)
        if (!gegl_rectangle_is_infinite_plane (&limits[step->inputs[i]]))
          limits[image] = *bounds;
    }
  return limits;
}

/* From the start of the input's region to the end of aux, but no further than `reach`. */
static GgpuExtent
span_to_aux_end (GgpuExtent input, GgpuExtent aux, gint64 reach)
{
  return (GgpuExtent){ input.start, CLAMP (aux.end, input.start + 1, reach) };
}

static GeglRectangle
custom_aux_region (const GgpuStep *step, const GeglRectangle *input, const GeglRectangle *result)
{
  const GeglRectangle *aux = &step->custom->aux_bounds;
  const gboolean takes_all = step->custom->is_whole && !gegl_rectangle_is_infinite_plane (aux);

  return ggpu_rect_from_spans (
      span_to_aux_end (span_x (input), span_x (aux),
                       takes_all ? G_MAXINT : span_x (result).end + step->halo.right),
      span_to_aux_end (span_y (input), span_y (aux),
                       takes_all ? G_MAXINT : span_y (result).end + step->halo.bottom));
}

static GeglRectangle *
regions_new (const GgpuPlan *plan, gboolean is_measured, const GeglRectangle *bounds,
             const GeglRectangle *rect)
{
  GeglRectangle *regions = g_new0 (GeglRectangle, ggpu_plan_count_images (plan));
  g_autofree GeglRectangle *limits = limits_new (plan, bounds);
  g_autofree int *images = g_new0 (int, plan->n_steps);

  for (int i = 0; i < plan->n_steps; i++)
    {
      const GgpuReduction *reduction = plan->steps[i].reduction;

      images[i] = GGPU_N_SOURCES + i;
      if (reduction && !is_measured)
        regions[images[i]] = reduction->is_sampled ? *rect : *bounds;
    }
  regions[ggpu_plan_result (plan)] = ggpu_plan_is_whole (plan) ? *bounds : *rect;
  regions_spread (regions, plan, &(GgpuFusion){ plan->n_steps, images }, limits);
  if (ggpu_plan_custom (plan) && plan->aux.format)
    regions[GGPU_AUX]
        = custom_aux_region (plan->steps, &regions[GGPU_INPUT], &regions[ggpu_plan_result (plan)]);
  return regions;
}

GeglRectangle *
ggpu_regions_new (const GgpuPlan *plan, const GeglRectangle *bounds, const GeglRectangle *rect)
{
  return regions_new (plan, FALSE, bounds, rect);
}

/* The piece's regions end only where the picture does, or where no window of the block reaches. So
 * they serve as the images' edges. */
void
ggpu_regions_narrow (GeglRectangle *regions, const GgpuPlan *plan, const GgpuFusion *fusion,
                     const GeglRectangle *whole, const GeglRectangle *block)
{
  for (int turn = 0; turn < fusion->n_steps; turn++)
    {
      const GgpuStep *step = ggpu_plan_step (plan, fusion->images[turn]);

      for (int i = 0; i < step->n_inputs; i++)
        regions[step->inputs[i]] = (GeglRectangle){ 0 };
    }
  regions[ggpu_fusion_result (fusion)] = *block;
  regions_spread (regions, plan, fusion, whole);
}

GeglRectangle
ggpu_plan_required (const GgpuPlan *plan, gboolean is_measured, const GeglRectangle *bounds,
                    const GeglRectangle *rect)
{
  const GeglRectangle output = ggpu_plan_output_bounds (plan, bounds);
  GeglRectangle required;

  if (!gegl_rectangle_intersect (&required, rect, &output))
    return (GeglRectangle){ 0 };

  g_autofree GeglRectangle *regions = regions_new (plan, is_measured, bounds, &required);

  if (ggpu_plan_custom (plan))
    return regions[GGPU_INPUT];
  gegl_rectangle_bounding_box (&required, &regions[GGPU_INPUT], &regions[GGPU_AUX]);
  rect_unwrap (&required, bounds, TRUE, TRUE);
  return required;
}

GeglRectangle
ggpu_plan_required_aux (const GgpuPlan *plan, gboolean is_measured, const GeglRectangle *bounds,
                        const GeglRectangle *aux_bounds, const GeglRectangle *rect)
{
  g_autofree GeglRectangle *regions
      = ggpu_plan_custom (plan) ? ggpu_regions_new (plan, bounds, rect) : NULL;
  const GeglRectangle required
      = regions ? regions[GGPU_AUX] : ggpu_plan_required (plan, is_measured, bounds, rect);

  return ggpu_rect_clamp (&required, aux_bounds);
}

/* How far a change in a source can show in the output. A mirror shows a lopsided window its far
 * side, so each step's longer reach counts in both directions. */
static GgpuHalo
plan_spread (const GgpuPlan *plan)
{
  g_autofree GgpuHalo *spreads = g_new0 (GgpuHalo, ggpu_plan_count_images (plan));

  for (int image = GGPU_N_SOURCES; image < ggpu_plan_count_images (plan); image++)
    {
      const GgpuStep *step = ggpu_plan_step (plan, image);
      int across = MAX (step->halo.left, step->halo.right);
      int down = MAX (step->halo.top, step->halo.bottom);

      for (int i = 0; i < step->n_inputs; i++)
        ggpu_halo_cover (&spreads[image], &(GgpuHalo){ across, across, down, down },
                         &spreads[step->inputs[i]]);
    }
  return spreads[ggpu_plan_result (plan)];
}

static GgpuExtent
span_spread (GgpuExtent span, int reach, gboolean wraps, GgpuExtent bounds)
{
  GgpuExtent spread = { span.start - reach, span.end + reach };

  if (wraps)
    return span_unwrap (spread, bounds);
  return (GgpuExtent){ MAX (spread.start, bounds.start), MIN (spread.end, bounds.end) };
}

GeglRectangle
ggpu_plan_affected (const GgpuPlan *plan, const GeglRectangle *bounds, const GeglRectangle *changed)
{
  GgpuHalo spread = plan_spread (plan);
  gboolean wraps = ggpu_plan_wraps (plan) && !gegl_rectangle_is_infinite_plane (bounds);
  const GeglRectangle output = ggpu_plan_output_bounds (plan, bounds);
  GeglRectangle inside;

  if (!gegl_rectangle_intersect (&inside, changed, bounds))
    return (GeglRectangle){ 0 };
  if (ggpu_plan_count_whole_reductions (plan) > 0 || ggpu_plan_is_whole (plan))
    return output;
  return ggpu_rect_from_spans (span_spread (span_x (&inside), spread.left, wraps, span_x (&output)),
                               span_spread (span_y (&inside), spread.top, wraps, span_y (&output)));
}
