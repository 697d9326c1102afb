/* Haze removal by the dark channel prior of He, Sun and Tang: in clear air nearly every patch has a
 * dark value in some colour, so the darkest value nearby shows how much haze lies in front. */
#include "filters/filters.h"
#include "filters/guided.h"
#include "formulas/dehaze-numbers.h"
#include "util/error.h"

#include <math.h>

#define HAZIEST_SHARE 0.001
#define LEAST_HAZE_COLOUR 0.01
#define GUIDED_TOLERANCE 0.05

extern const GgpuFormula ggpu_formula_least_colour, ggpu_formula_dark_channel,
    ggpu_formula_haze_coarse_bin, ggpu_formula_haze_fine_bin, ggpu_formula_haze_share,
    ggpu_formula_haze_moments, ggpu_formula_haze_fit, ggpu_formula_haze_remove;

static void
declare (GgpuSettings *settings)
{
  GgpuProperty strength = {
    .name = "strength",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Strength"),
    .tooltip = N_ ("How much of the haze is removed. A little that stays gives a sense of depth"),
    .range = { .initial = 0.8, .maximum = 1, .slider_maximum = 1, .step = 0.01, .digits = 2 },
  };
  GgpuProperty radius = {
    .name = "radius",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Radius"),
    .tooltip = N_ ("How far to look for something dark. Raise it if light objects turn too dark"),
    .range = { 7, 1, 200, .slider_minimum = 1, .slider_maximum = 60, .step = 1, .in_pixels = TRUE },
  };
  GgpuProperty automatic = {
    .name = "auto-color",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Find the haze's color"),
    .tooltip = N_ ("Takes it from the haziest part of the image"),
    .range.initial = TRUE,
  };
  GgpuProperty color = {
    .name = "haze-color",
    .kind = GGPU_PROPERTY_COLOR,
    .label = N_ ("Haze color"),
    .tooltip = N_ ("The color that distant things fade to"),
    .visible = "! auto-color",
    .initial = "white",
  };

  ggpu_settings_add (settings, &strength);
  ggpu_settings_add (settings, &radius);
  ggpu_settings_add (settings, &automatic);
  ggpu_settings_add (settings, &color);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_precision (settings);
}

/* The bin in which the `wanted` highest pixels end. Leaves how many of them lie in it. */
static int
histogram_descend (const double *counts, double *wanted)
{
  int bin = GGPU_HISTOGRAM_BINS - 1;

  while (bin > 0 && counts[bin] < *wanted)
    *wanted -= counts[bin--];
  return bin;
}

static void
coarse_conclude (const double *counts, double *measured)
{
  double pixels = 0;

  for (int bin = 0; bin < GGPU_HISTOGRAM_BINS; bin++)
    pixels += counts[bin];
  measured[HAZE_PIXELS] = measured[HAZE_TIED_SHARE] = fmax (HAZIEST_SHARE * pixels, 1);
  measured[HAZE_COARSE_BIN] = histogram_descend (counts, &measured[HAZE_TIED_SHARE]);
}

static void
fine_conclude (const double *counts, double *measured)
{
  int bin = histogram_descend (counts, &measured[HAZE_TIED_SHARE]);

  measured[HAZE_FINE_BIN] = bin;
  measured[HAZE_TIED_SHARE] /= fmax (counts[bin], 1);
}

static void
colour_conclude (const double *colour, double *measured)
{
  for (int c = 0; c < GGPU_REDUCE_CHANNELS; c++)
    measured[HAZE_COLOUR + c] = fmax (colour[c], LEAST_HAZE_COLOUR);
}

/* Two histograms find where the haziest pixels end, and a sum takes their mean colour. */
static void
graph_measure_haze (GgpuGraph *graph, int radius)
{
  static const GgpuReduction coarse = { GGPU_REDUCE_HISTOGRAM, .conclude = coarse_conclude };
  static const GgpuReduction fine = { GGPU_REDUCE_HISTOGRAM, .conclude = fine_conclude };
  static const GgpuReduction colour = { GGPU_REDUCE_SUM, .conclude = colour_conclude };
  double is_ink = graph->common->pixel.is_ink;

  colour_conclude ((double[]){ 1, 1, 1, 1 }, graph->measured);

  int least = ggpu_graph_map (graph, 1, GGPU_MAP (least_colour, GGPU_OF (GGPU_INPUT), { is_ink }));
  int dark = ggpu_graph_minimum (graph, least, radius);

  ggpu_graph_reduce (
      graph, ggpu_graph_map (graph, 1, GGPU_MAP (haze_coarse_bin, GGPU_OF (least, dark))), &coarse);
  ggpu_graph_reduce (
      graph, ggpu_graph_map (graph, 1, GGPU_MAP (haze_fine_bin, GGPU_OF (least, dark))), &fine);
  ggpu_graph_reduce (
      graph,
      ggpu_graph_map (graph, 4, GGPU_MAP (haze_share, GGPU_OF (GGPU_INPUT, dark), { is_ink })),
      &colour);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  int radius = ggpu_settings_int (settings, "radius");
  gboolean is_automatic = ggpu_settings_int (settings, "auto-color");
  double is_ink = common->pixel.is_ink;
  double colour[GGPU_MAX_CHANNELS] = { 0 };

  if (is_automatic && common->is_infinite)
    {
      ggpu_fail (error, _ ("The picture has no edges. Crop it, or turn off “Find the haze's color” "
                           "(auto-color)"));
      return NULL;
    }

  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_LINEAR);

  ggpu_graph_lightness_of (&graph, ggpu_settings_find (settings, "haze-color")->color, colour);
  colour_conclude (colour, graph.measured);
  if (is_automatic)
    graph_measure_haze (&graph, radius);

  int least = ggpu_graph_map (&graph, 1, GGPU_MAP (least_colour, GGPU_OF (GGPU_INPUT), { is_ink }));
  int darkest = ggpu_graph_minimum (&graph, least, radius);
  int dark = ggpu_graph_map (&graph, 1, GGPU_MAP (dark_channel, GGPU_OF (least, darkest)));
  int rough = ggpu_graph_maximum (&graph, dark, radius);

  /* The guided filter, which makes the rough haze follow the picture's edges. */
  int weights = ggpu_guided_weights (&graph, 4 * radius, FALSE);
  int moments = ggpu_graph_map (&graph, 4,
                                GGPU_MAP (haze_moments, GGPU_OF (GGPU_INPUT, rough), { is_ink }));
  int line = ggpu_guided_fit (&graph, &ggpu_formula_haze_fit, 2, moments, weights, 4 * radius,
                              GUIDED_TOLERANCE);

  return ggpu_graph_finish (&graph,
                            GGPU_MAP (haze_remove, GGPU_OF (GGPU_INPUT, line),
                                      { is_ink, ggpu_settings_double (settings, "strength") }));
}

const GgpuDescription ggpu_filter_dehaze = {
  .name = "dehaze",
  .title = N_ ("Remove Haze"),
  .description = N_ ("Clears haze, mist and fog, and brings back contrast and color (dehaze)"),
  .menu = GGPU_MENU_ENHANCE,
  .categories = "enhance",
  .declare = declare,
  .plan = plan,
};
