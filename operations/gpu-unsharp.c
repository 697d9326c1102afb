/* Unsharp masking: adds the difference between the picture and its blur. */
#include "filters/filters.h"
#include "filters/graph.h"
#include "filters/linear.h"

extern const GgpuFormula ggpu_formula_weighted_colours, ggpu_formula_sharpen;

/* Stored in users' files by number: only append. */
typedef enum
{
  MODE_SHARPEN,
  MODE_HIGH_PASS,
} Mode;

static const GEnumValue modes[] = {
  { MODE_SHARPEN, N_ ("Sharpened image"), "sharpen" },
  { MODE_HIGH_PASS, N_ ("Only the detail (high pass)"), "high-pass" },
  { 0 },
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty sigma = {
    .name = "sigma",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Size"),
    .tooltip = N_ ("The size of the detail to bring out: the blur's standard deviation, in pixels"),
    .range = ggpu_sigma_range (2),
  };
  GgpuProperty amount = {
    .name = "amount",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Amount"),
    .tooltip = N_ ("How much of the detail is added; 1 doubles it"),
    .range = { .initial = 1, .maximum = 50, .slider_maximum = 5, .step = 0.05, .digits = 2 },
  };
  GgpuProperty threshold = {
    .name = "threshold",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Threshold"),
    .tooltip = N_ ("Detail that is fainter than this, such as noise, is left alone"),
    .range = { .maximum = 1e6, .slider_maximum = 0.2, .step = 0.002, .digits = 3 },
  };
  GgpuProperty mode = {
    .name = "mode",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Result"),
    .tooltip = N_ ("A high pass shows the detail on middle gray, for a layer in Overlay mode"),
    .choices = modes,
    .type_name = "GgpuUnsharpMode",
  };

  ggpu_settings_add (settings, &sigma);
  ggpu_settings_add (settings, &amount);
  ggpu_settings_add (settings, &threshold);
  ggpu_settings_add (settings, &mode);
  ggpu_declare_restoring (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_PERCEPTUAL);
  gboolean is_opaque = ggpu_graph_is_opaque (&graph);
  int weighted = ggpu_graph_map (&graph, ggpu_graph_colours (&graph) + !is_opaque,
                                 GGPU_MAP (weighted_colours, GGPU_OF (graph.picture)));
  int blurred = ggpu_graph_gaussian (&graph, weighted, ggpu_settings_double (settings, "sigma"));

  return ggpu_graph_finish (
      &graph, GGPU_MAP (sharpen, GGPU_OF (GGPU_INPUT, blurred),
                        { ggpu_settings_double (settings, "amount"),
                          ggpu_settings_double (settings, "threshold"),
                          ggpu_settings_int (settings, "mode") == MODE_HIGH_PASS, is_opaque }));
}

const GgpuDescription ggpu_filter_unsharp = {
  .name = "unsharp",
  .title = N_ ("Sharpen"),
  .description = N_ ("Sharpens with an unsharp mask, or keeps only the detail as a high pass"),
  .menu = GGPU_MENU_ENHANCE,
  .categories = "enhance:sharpen",
  .declare = declare,
  .plan = plan,
};
