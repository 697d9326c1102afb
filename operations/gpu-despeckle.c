/* Replaces the values that lie far from their window's median, and no others. */
#include "filters/filters.h"
#include "filters/graph.h"

#include <math.h>

extern const GgpuFormula ggpu_formula_visible_colours, ggpu_formula_despeckle;

/* A difference of just the threshold, such as 51 levels for 0.2, is no speck however it rounds. */
#define THRESHOLD_MARGIN 1.00001

/* Stored in users' files by number: only append. */
typedef enum
{
  SPECKS_BOTH,
  SPECKS_LIGHT,
  SPECKS_DARK,
} Specks;

static const GEnumValue kinds[] = {
  { SPECKS_BOTH, N_ ("Light and dark"), "both" },
  { SPECKS_LIGHT, N_ ("Only light"), "light" },
  { SPECKS_DARK, N_ ("Only dark"), "dark" },
  { 0 },
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty radius = {
    .name = "radius",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Radius"),
    .tooltip = N_ ("About the width of the largest speck, in pixels"),
    .range = { .initial = 1, .maximum = 20, .slider_maximum = 20, .step = 1, .in_pixels = TRUE },
  };
  GgpuProperty threshold = {
    .name = "threshold",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Threshold"),
    .tooltip = N_ ("A value that differs from its surroundings by more than this is a speck"),
    .range = { .initial = 0.1, .maximum = 1e6, .slider_maximum = 0.5, .step = 0.005, .digits = 3 },
  };
  GgpuProperty specks = {
    .name = "specks",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Specks"),
    .tooltip = N_ ("Hot pixels are light, and dust on a print or a slide is dark"),
    .choices = kinds,
    .type_name = "GgpuSpecks",
  };

  ggpu_settings_add (settings, &radius);
  ggpu_settings_add (settings, &threshold);
  ggpu_settings_add (settings, &specks);
  ggpu_declare_restoring (settings);
}

/* A tone curve keeps the order of values. So integers can be ranked as they are stored, which is
 * quicker, wherever a rank step skips the same pixels and has the same order. */
static gboolean
pixel_ranks_as_stored (const GgpuPixel *pixel)
{
  return ggpu_type_is_integer (pixel->type) && !pixel->premultiplied && !pixel->is_ink;
}

static int
graph_add_median (GgpuGraph *graph, int radius)
{
  const GgpuPixel *pixel = &graph->common->pixel;
  g_autoptr (GgpuShape) shape = ggpu_shape_new (GGPU_SHAPE_SQUARE, radius, radius);
  GgpuStep step = ggpu_graph_step (graph, graph->picture);

  if (pixel_ranks_as_stored (pixel))
    {
      step.from = step.to = *pixel;
      step.light = pixel->curve;
      step.alpha = pixel->has_alpha ? GGPU_ALPHA_WEIGHTED : GGPU_ALPHA_SEPARATE;
    }
  else
    {
      step = ggpu_graph_step (
          graph, ggpu_graph_map (graph, ggpu_graph_colours (graph),
                                 GGPU_MAP (visible_colours, GGPU_OF (graph->picture))));
      step.is_finite = TRUE;
    }
  step.primitive = GGPU_PRIMITIVE_PERCENTILE;
  step.percentile = 50;
  step.shape = shape;
  step.halo = shape->halo;
  return ggpu_plan_add (graph->plan, &step);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  const int radius = ggpu_settings_int (settings, "radius");
  const double threshold = ggpu_settings_double (settings, "threshold") * THRESHOLD_MARGIN;
  const Specks specks = ggpu_settings_int (settings, "specks");
  const Specks low = common->pixel.is_ink ? SPECKS_LIGHT : SPECKS_DARK;
  const Specks high = common->pixel.is_ink ? SPECKS_DARK : SPECKS_LIGHT;

  if (radius == 0)
    return ggpu_common_identity (common);

  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_PERCEPTUAL);
  int median = graph_add_median (&graph, radius);

  return ggpu_graph_finish (&graph, GGPU_MAP (despeckle, GGPU_OF (GGPU_INPUT, median),
                                              { specks == low ? INFINITY : threshold,
                                                specks == high ? INFINITY : threshold }));
}

const GgpuDescription ggpu_filter_despeckle = {
  .name = "despeckle",
  .title = N_ ("Remove Specks"),
  .description
  = N_ ("Removes dust and hot pixels, and leaves all other pixels as they are (despeckle)"),
  .menu = GGPU_MENU_NOISE,
  .categories = "enhance:noise-reduction",
  .declare = declare,
  .plan = plan,
};
