/* The bilateral filter of Tomasi and Manduchi: a Gaussian blur among pixels of similar colour. */
#include "filters/filters.h"
#include "filters/graph.h"

#include <math.h>

extern const GgpuFormula ggpu_formula_bilateral_scale, ggpu_formula_bilateral_apply;

/* A wider window is sampled on a lattice, with no more taps than this one has. */
#define MOST_EXACT_SIGMA 8.0

/* Less would blur nothing, and its reciprocal could overflow. */
#define LEAST_TOLERANCE 1e-30

static void
declare (GgpuSettings *settings)
{
  GgpuProperty sigma = {
    .name = "sigma",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Size"),
    .tooltip = N_ ("The blur's standard deviation, in pixels"),
    .range = { .initial = 3,
               .maximum = 50,
               .slider_maximum = 50,
               .step = 0.1,
               .digits = 2,
               .in_pixels = TRUE },
  };
  GgpuProperty tolerance = {
    .name = "tolerance",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Tolerance"),
    .tooltip = N_ ("Smaller differences in color are blurred, and larger ones stay as edges"),
    .range = { .initial = 0.1, .maximum = 1e6, .slider_maximum = 0.5, .step = 0.005, .digits = 3 },
  };

  ggpu_settings_add (settings, &sigma);
  ggpu_settings_add (settings, &tolerance);
  ggpu_declare_restoring (settings);
}

static int
graph_add_bilateral (GgpuGraph *graph, int image, double sigma, int radius)
{
  GgpuStep step = ggpu_graph_step (graph, image);

  step.primitive = GGPU_PRIMITIVE_BILATERAL;
  step.halo = (GgpuHalo){ radius, radius, radius, radius };
  step.spacing = (int)ceil (sigma / MOST_EXACT_SIGMA);
  step.falloff = 1 / (2 * G_LN2 * sigma * sigma);
  return ggpu_plan_add (graph->plan, &step);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  const double sigma = ggpu_settings_double (settings, "sigma");
  const double tolerance = ggpu_settings_double (settings, "tolerance");
  const int radius = (int)(2 * sigma + 0.5);

  if (radius == 0 || tolerance < LEAST_TOLERANCE)
    return ggpu_common_identity (common);

  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_PERCEPTUAL);
  const int colours = ggpu_graph_colours (&graph);
  const double scale = 1 / (sqrt (2 * G_LN2) * tolerance * colours);
  int scaled = ggpu_graph_map (&graph, colours + 1,
                               GGPU_MAP (bilateral_scale, GGPU_OF (graph.picture), { scale }));
  int sums = graph_add_bilateral (&graph, scaled, sigma, radius);

  return ggpu_graph_finish (&graph,
                            GGPU_MAP (bilateral_apply, GGPU_OF (GGPU_INPUT, sums), { scale }));
}

const GgpuDescription ggpu_filter_bilateral = {
  .name = "bilateral",
  .title = N_ ("Surface Blur"),
  .description = N_ (
      "Smooths surfaces such as skin and sky, and keeps the edges between them (bilateral filter)"),
  .menu = GGPU_MENU_BLUR,
  .categories = "blur:enhance:noise-reduction",
  .declare = declare,
  .plan = plan,
};
