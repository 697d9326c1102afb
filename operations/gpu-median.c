#include "filters/filters.h"
#include "filters/rank.h"
#include "filters/window.h"
#include "plan/percentile-window.h"

static void
declare (GgpuSettings *settings)
{
  GgpuProperty percentile = {
    .name = "percentile",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Percentile"),
    .tooltip = N_ ("Which value is taken: 0 is the darkest, 50 the median and 100 the lightest"),
    .range = { .initial = 50, .maximum = 100, .slider_maximum = 100, .step = 1, .digits = 1 },
  };

  ggpu_declare_window_up_to (settings, GGPU_PERCENTILE_MAX_RADIUS);
  ggpu_settings_add (settings, &percentile);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuShape) shape = ggpu_window_read (settings, error);
  double percentile = ggpu_settings_double (settings, "percentile");

  if (!shape)
    return NULL;
  if (ggpu_common_is_idle (common) || shape->area == 1 || percentile == 0 || percentile == 100)
    return ggpu_rank_plan_extreme (common, shape, percentile == 100);

  GgpuRank rank = ggpu_rank_start (common, GGPU_ALPHA_WEIGHTED);
  GgpuStep step = ggpu_rank_step (&rank, GGPU_PRIMITIVE_PERCENTILE, shape);

  step.percentile = percentile;
  ggpu_plan_add (rank.plan, &step);
  return ggpu_common_finish (common, rank.plan);
}

const GgpuDescription ggpu_filter_median = {
  .name = "median",
  .title = N_ ("Median"),
  .description = N_ ("Removes noise, dust and scratches and keeps edges, by taking the middle "
                     "value around each pixel"),
  .menu = GGPU_MENU_NOISE,
  .categories = "blur:noise-reduction",
  .reference_arguments = "radius=5 shape=disc",
  .reference_hash = "ed88cfb6403385a328dfb379d368d6b9",
  .declare = declare,
  .plan = plan,
};
