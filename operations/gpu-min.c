#include "filters/filters.h"
#include "filters/rank.h"
#include "filters/window.h"

static void
declare (GgpuSettings *settings)
{
  ggpu_declare_window (settings);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuShape) shape = ggpu_window_read (settings, error);

  return shape ? ggpu_rank_plan_extreme (common, shape, FALSE) : NULL;
}

const GgpuDescription ggpu_filter_min = {
  .name = "min",
  .title = N_ ("Minimum"),
  .description = N_ ("Shrinks light areas and thickens dark lines: each pixel becomes the darkest "
                     "one around it (erode, erosion)"),
  .menu = GGPU_MENU_SHAPES,
  .categories = "enhance",
  .reference_arguments = "radius=5 shape=disc",
  .reference_hash = "f9d716ebd292bd40a25ebf825f1bf96b",
  .declare = declare,
  .plan = plan,
};
