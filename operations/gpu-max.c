#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/rank.h"
#include "filters/window.h"

static void
declare (GgpuSettings *settings)
{
  ggpu_declare_window (settings);
  ggpu_declare_extend (settings);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuShape) shape = ggpu_window_read (settings, error);

  return shape ? ggpu_rank_plan_extreme (common, shape, TRUE) : NULL;
}

const GgpuDescription ggpu_filter_max = {
  .name = "max",
  .title = N_ ("Maximum"),
  .description = N_ ("Grows light areas and opaque shapes: each pixel becomes the lightest one "
                     "around it (dilate, dilation)"),
  .menu = GGPU_MENU_SHAPES,
  .categories = "enhance",
  .reference_arguments = "radius=4 shape=diamond",
  .reference_hash = "68ce2e974895c41c212755178c8d7dfe",
  .declare = declare,
  .plan = plan,
};
