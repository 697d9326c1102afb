/* An outline or a glow: the picture over its own shape, grown by a distance transform. */
#include "filters/filters.h"
#include "filters/graph.h"
#include "filters/linear.h"

#include <math.h>

extern const GgpuFormula ggpu_formula_outline_seed, ggpu_formula_outline_cover,
    ggpu_formula_outline_compose;

enum
{
  ALPHA_NUMBER = 4 /* Of outline_compose. */
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty radius = {
    .name = "radius",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Width"),
    .tooltip = N_ ("How far the outline reaches beyond the shape, in pixels"),
    .range = { .initial = 4,
               .maximum = 500,
               .slider_maximum = 100,
               .step = 1,
               .digits = 1,
               .in_pixels = TRUE },
  };
  GgpuProperty color = {
    .name = "color",
    .kind = GGPU_PROPERTY_COLOR,
    .label = N_ ("Color"),
    .tooltip = N_ ("The color and opacity of the outline"),
    .initial = "black",
  };
  GgpuProperty softness = {
    .name = "softness",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Softness"),
    .tooltip = N_ ("Blurs the outline into a glow: the standard deviation, in pixels"),
    .range = ggpu_sigma_range (0),
  };

  ggpu_settings_add (settings, &radius);
  ggpu_settings_add (settings, &color);
  ggpu_settings_add (settings, &softness);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_precision (settings);
}

static int
graph_distance (GgpuGraph *graph, int image, GgpuHalo halo)
{
  GgpuStep step = ggpu_graph_step (graph, image);

  step.primitive = GGPU_PRIMITIVE_DISTANCE;
  step.halo = halo;
  return ggpu_plan_add (graph->plan, &step);
}

/* The alpha of the shape, grown and blurred. */
static int
graph_shape (GgpuGraph *graph, double radius, double softness)
{
  const int reach = (int)ceil (radius);
  int image = ggpu_graph_map (graph, 1, GGPU_MAP (outline_seed, GGPU_OF (GGPU_INPUT), { radius }));

  image = graph_distance (graph, image, (GgpuHalo){ .left = reach, .right = reach });
  image = graph_distance (graph, image, (GgpuHalo){ .top = reach, .bottom = reach });
  image = ggpu_graph_map (graph, 1, GGPU_MAP (outline_cover, GGPU_OF (image), { radius }));
  return softness > 0 ? ggpu_graph_gaussian (graph, image, softness) : image;
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  GeglColor *color = ggpu_settings_find (settings, "color")->color;
  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_LINEAR);
  double rgba[4] = { 0 };

  graph.alpha = GGPU_ALPHA_WEIGHTED;

  int shape = graph_shape (&graph, ggpu_settings_double (settings, "radius"),
                           ggpu_settings_double (settings, "softness"));
  GgpuMap *compose = GGPU_MAP (outline_compose, GGPU_OF (GGPU_INPUT, shape));

  ggpu_graph_lightness_of (&graph, color, compose->numbers);
  for (int c = 0; common->pixel.is_ink && c < ggpu_graph_colours (&graph); c++)
    compose->numbers[c] = 1 - compose->numbers[c];
  if (color)
    gegl_color_get_rgba (color, &rgba[0], &rgba[1], &rgba[2], &rgba[3]);
  compose->numbers[ALPHA_NUMBER] = CLAMP (rgba[3], 0, 1);
  return ggpu_graph_finish (&graph, compose);
}

const GgpuDescription ggpu_filter_outline = {
  .name = "outline",
  .title = N_ ("Outline"),
  .description = N_ ("Draws a smooth outline, stroke or glow around text and other shapes"),
  .menu = GGPU_MENU_SHAPES,
  .categories = "light",
  .always_extends = TRUE,
  .declare = declare,
  .plan = plan,
};
