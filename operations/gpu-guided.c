/* The guided filter of He, Sun and Tang, with each channel as its own guide. It fits a line from
 * the picture to itself in each window, flat where the variance is small, and averages the lines.
 */
#include "filters/filters.h"
#include "filters/guided.h"

#include <math.h>

extern const GgpuFormula ggpu_formula_guided_moments, ggpu_formula_guided_fit,
    ggpu_formula_guided_apply;

static void
declare (GgpuSettings *settings)
{
  GgpuProperty detail = {
    .name = "detail",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Detail"),
    .tooltip = N_ ("0 smooths the detail away, 1 changes nothing, and more adds local contrast"),
    .range = { .maximum = 10, .slider_maximum = 5, .step = 0.05, .digits = 2 },
  };

  ggpu_declare_guided (settings);
  ggpu_settings_add (settings, &detail);
  ggpu_declare_restoring (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  int radius = ggpu_settings_int (settings, "radius");
  double tolerance = ggpu_settings_double (settings, "tolerance");
  double detail = ggpu_settings_double (settings, "detail");
  gboolean in_doubles = ggpu_guided_needs_doubles (radius, tolerance, fabs (detail - 1));
  GgpuMap apply = { &ggpu_formula_guided_apply, GGPU_OF (GGPU_INPUT), { detail } };

  if (radius == 0)
    return ggpu_common_identity (common);

  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_PERCEPTUAL);
  int colours = ggpu_graph_colours (&graph);

  ggpu_guided_measure_offsets (&graph);

  int weights = ggpu_guided_weights (&graph, radius, in_doubles);

  for (int c = 0; c < colours; c += 2)
    {
      int channels = 2 * MIN (colours - c, 2);
      GgpuMap pair
          = { &ggpu_formula_guided_moments, GGPU_OF (graph.picture), .makes_doubles = in_doubles };

      pair.numbers[c] = pair.numbers[4 + c + 1] = 1;

      int moments = ggpu_graph_map (&graph, channels, &pair);

      apply.inputs[apply.n_inputs++] = ggpu_guided_fit (&graph, &ggpu_formula_guided_fit, channels,
                                                        moments, weights, radius, tolerance);
    }
  return ggpu_graph_finish (&graph, &apply);
}

const GgpuDescription ggpu_filter_guided = {
  .name = "guided",
  .title = N_ ("Smooth or Boost Detail"),
  .description
  = N_ ("Smooths skin and surfaces, or adds clarity and local contrast, and keeps edges "
        "(guided filter)"),
  .menu = GGPU_MENU_ENHANCE,
  .categories = "enhance",
  .declare = declare,
  .plan = plan,
};
