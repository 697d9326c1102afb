/* The guided filter of He, Sun and Tang, with a colour guide. It fits a plane from the guide's
 * colours to each channel of the picture in each window, and averages the planes. */
#include "filters/filters.h"
#include "filters/guided.h"
#include "util/error.h"

/* Covariances round more than gpu-guided's variances, and a faint guide's steep slopes magnify
 * that. */
#define ERROR_GAIN 2.5
#define LEAST_FLOAT_TOLERANCE 0.03

extern const GgpuFormula ggpu_formula_guide, ggpu_formula_guide_sums, ggpu_formula_guide_products,
    ggpu_formula_guide_cross_products, ggpu_formula_guided2_fit, ggpu_formula_guided2_evaluate,
    ggpu_formula_guided2_apply;

static void
declare (GgpuSettings *settings)
{
  ggpu_declare_guided (settings);
  ggpu_declare_restoring (settings);
}

/* The window's mean of a formula of the picture and the guide, whose number `choice` is 1. */
static int
graph_mean (GgpuGraph *graph, int channels, const GgpuFormula *formula, int guide, int choice,
            int radius, gboolean in_doubles)
{
  GgpuMap map = { formula, GGPU_OF (graph->picture, guide), .makes_doubles = in_doubles };

  map.numbers[choice] = 1;
  return ggpu_graph_box (graph, ggpu_graph_map (graph, channels, &map), radius);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  int radius = ggpu_settings_int (settings, "radius");
  double tolerance = ggpu_settings_double (settings, "tolerance");
  GgpuMap apply = { &ggpu_formula_guided2_apply, GGPU_OF (GGPU_INPUT) };

  if (!common->aux_format)
    {
      ggpu_fail (error, _ ("The filter needs a guide. Choose one as Second picture (aux)"));
      return NULL;
    }
  if (radius == 0)
    return ggpu_common_identity (common);

  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_PERCEPTUAL);

  ggpu_guided_measure_guide_offsets (&graph);
  ggpu_guided_measure_offsets (&graph);

  gboolean in_doubles = tolerance < LEAST_FLOAT_TOLERANCE
                        || ggpu_guided_needs_doubles (radius, tolerance, ERROR_GAIN);
  int guide = ggpu_graph_map_aux (&graph, 4, &ggpu_formula_guide, TRUE);
  int sums = graph_mean (&graph, 4, &ggpu_formula_guide_sums, guide, 0, radius, in_doubles);
  int products = graph_mean (&graph, 4, &ggpu_formula_guide_products, guide, 0, radius, in_doubles);
  int more_products
      = graph_mean (&graph, 2, &ggpu_formula_guide_products, guide, 1, radius, in_doubles);

  for (int c = 0; c < ggpu_graph_colours (&graph); c++)
    {
      int cross = graph_mean (&graph, 4, &ggpu_formula_guide_cross_products, guide, c, radius,
                              in_doubles);
      int planes
          = ggpu_graph_map (&graph, 4,
                            GGPU_MAP (guided2_fit, GGPU_OF (sums, products, more_products, cross),
                                      { tolerance * tolerance }));
      int mean = ggpu_graph_box (&graph, planes, radius);

      apply.inputs[apply.n_inputs++]
          = ggpu_graph_map (&graph, 1, GGPU_MAP (guided2_evaluate, GGPU_OF (guide, mean)));
    }
  return ggpu_graph_finish (&graph, &apply);
}

const GgpuDescription ggpu_filter_guided2 = {
  .name = "guided2",
  .title = N_ ("Fit to Edges"),
  .description
  = N_ ("Refines a rough mask so that it follows the edges of a second picture, such as "
        "hair or leaves (guided filter)"),
  .menu = GGPU_MENU_SHAPES,
  .categories = "enhance",
  .has_aux = TRUE,
  .declare = declare,
  .plan = plan,
};
