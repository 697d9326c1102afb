#include "filters/guided.h"

#include <math.h>

/* A larger offset marks missing data, and taking it off would drown the real values. */
#define MOST_OFFSET 1e12

/* A guide's rounding counts against the tolerance and not against its own size. So even a dark one
 * loses nothing by this offset, and an ordinary one's products are a quarter as large. */
#define USUAL_GUIDE_OFFSET 0.5

#define ACCURACY 1e-4

extern const GgpuFormula ggpu_formula_visible_colours, ggpu_formula_weight;

void
ggpu_declare_guided (GgpuSettings *settings)
{
  GgpuProperty radius = {
    .name = "radius",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Radius"),
    .tooltip = N_ ("How far the filter looks around each pixel"),
    .range = { .initial = 8, .maximum = 1000, .slider_maximum = 200, .step = 1, .in_pixels = TRUE },
  };
  GgpuProperty tolerance = {
    .name = "tolerance",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Tolerance"),
    .tooltip = N_ ("Differences smaller than this are detail, and larger ones are edges"),
    .range = { .initial = 0.1,
               .minimum = 0.002,
               .maximum = 1e6,
               .slider_minimum = 0.002,
               .slider_maximum = 0.5,
               .step = 0.005,
               .digits = 3 },
  };

  ggpu_settings_add (settings, &radius);
  ggpu_settings_add (settings, &tolerance);
}

/* The worst case is a lone speck on a flat field of about 1. The variance's error changes the
 * result by the speck's contrast times error / tolerance², until the speck has a variance of its
 * own. */
gboolean
ggpu_guided_needs_doubles (int radius, double tolerance, double gain)
{
  /* A little more than floats showed on either back end. Long sums are taken in parts, so it stays
   * level from radius 12 to 200. */
  const double variance_error
      = MIN (1.6e-7 + 6e-9 * radius * radius, 9.5e-7) * MAX (radius / 200.0, 1);
  const double contrast = MIN ((2 * radius + 1) * tolerance / 3, 1);
  const gboolean values_are_large = tolerance > 1;

  return values_are_large || gain * contrast * variance_error > ACCURACY * tolerance * tolerance;
}

int
ggpu_guided_weights (GgpuGraph *graph, int radius, gboolean in_doubles)
{
  if (ggpu_graph_is_opaque (graph))
    return -1;
  return ggpu_graph_box (
      graph,
      ggpu_graph_map (graph, 1,
                      GGPU_MAP (weight, GGPU_OF (graph->picture), .makes_doubles = in_doubles)),
      radius);
}

int
ggpu_guided_fit (GgpuGraph *graph, const GgpuFormula *formula, int channels, int moments,
                 int weights, int radius, double tolerance)
{
  const GgpuMap fit = { formula,
                        weights < 0 ? 1 : 2,
                        { ggpu_graph_box (graph, moments, radius), MAX (weights, 0) },
                        { tolerance * tolerance, weights < 0 } };

  return ggpu_graph_box (graph, ggpu_graph_map (graph, channels, &fit), radius);
}

/* Ordinary pictures keep the offsets that they have, so that each request rounds alike. */
static void
offsets_conclude (const double *totals, double *offsets)
{
  for (int c = 0; c < GGPU_REDUCE_CHANNELS; c++)
    {
      double offset = fmax (totals[c], fmin (totals[GGPU_REDUCE_CHANNELS + c], 0));

      offsets[c] = fabs (offset) > 1 && fabs (offset) < MOST_OFFSET ? offset : offsets[c];
    }
}

static void
guide_offsets_conclude (const double *totals, double *measured)
{
  offsets_conclude (totals, measured + GGPU_REDUCE_CHANNELS);
}

void
ggpu_guided_measure_offsets (GgpuGraph *graph)
{
  static const GgpuReduction reduction = { GGPU_REDUCE_RANGE, TRUE, offsets_conclude };

  if (!ggpu_type_is_integer (graph->common->pixel.type))
    ggpu_graph_reduce (graph,
                       ggpu_graph_map (graph, 4, GGPU_MAP (visible_colours, GGPU_OF (GGPU_INPUT))),
                       &reduction);
}

void
ggpu_guided_measure_guide_offsets (GgpuGraph *graph)
{
  static const GgpuReduction reduction = { GGPU_REDUCE_RANGE, TRUE, guide_offsets_conclude };

  for (int c = 0; c < GGPU_REDUCE_CHANNELS; c++)
    graph->measured[GGPU_REDUCE_CHANNELS + c] = USUAL_GUIDE_OFFSET;
  if (!ggpu_type_is_integer (ggpu_pixel_from_format (graph->common->aux_format).type))
    ggpu_graph_reduce (graph, ggpu_graph_map_aux (graph, 4, &ggpu_formula_visible_colours, FALSE),
                       &reduction);
}
