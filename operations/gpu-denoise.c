/* Removes noise by shrinking the DCT of overlapping blocks: see core/plan/denoise.h. */
#include "filters/filters.h"
#include "filters/graph.h"
#include "plan/denoise.h"

extern const GgpuFormula ggpu_formula_opponents, ggpu_formula_denoised;

/* Colours are divided by their noise, and must stay within the primitive's range. */
#define LEAST_NOISE 1e-12

static void
declare (GgpuSettings *settings)
{
  GgpuProperty noise = {
    .name = "noise",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Noise level"),
    .tooltip = N_ ("The noise's standard deviation, where white is 1. Raise it until flat areas "
                   "are just smooth"),
    .range
    = { .initial = 0.03, .maximum = 0.5, .slider_maximum = 0.15, .step = 0.002, .digits = 3 },
  };
  GgpuProperty chroma = {
    .name = "chroma",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Color noise"),
    .tooltip = N_ ("How many times as strong the noise is in color as in lightness. Raise it if "
                   "colored blotches remain"),
    .range = { .initial = 1.5, .maximum = 5, .slider_maximum = 5, .step = 0.1, .digits = 2 },
  };

  ggpu_settings_add (settings, &noise);
  ggpu_settings_add (settings, &chroma);
  ggpu_declare_restoring (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  double noise = ggpu_settings_double (settings, "noise");
  double colour_noise = MAX (noise * ggpu_settings_double (settings, "chroma"), LEAST_NOISE);

  if (noise < LEAST_NOISE)
    return ggpu_common_identity (common);

  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_PERCEPTUAL);
  int planes = ggpu_graph_map (
      &graph, ggpu_graph_colours (&graph),
      GGPU_MAP (opponents, GGPU_OF (graph.picture), { 1 / noise, 1 / colour_noise }));
  GgpuStep step = ggpu_graph_step (&graph, planes);

  step.primitive = GGPU_PRIMITIVE_DENOISE;
  step.halo
      = (GgpuHalo){ GGPU_DENOISE_HALO, GGPU_DENOISE_HALO, GGPU_DENOISE_HALO, GGPU_DENOISE_HALO };
  planes = ggpu_plan_add (graph.plan, &step);
  return ggpu_graph_finish (
      &graph, GGPU_MAP (denoised, GGPU_OF (GGPU_INPUT, planes), { noise, colour_noise }));
}

const GgpuDescription ggpu_filter_denoise = {
  .name = "denoise",
  .title = N_ ("Denoise"),
  .description = N_ ("Removes grain and color noise from a photograph, and keeps edges and texture "
                     "(noise reduction)"),
  .menu = GGPU_MENU_NOISE,
  .categories = "enhance:noise-reduction",
  .declare = declare,
  .plan = plan,
};
