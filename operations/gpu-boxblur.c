#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/linear.h"
#include "filters/window.h"

static void
declare (GgpuSettings *settings)
{
  ggpu_declare_radii (settings, 4, GGPU_MOST_RADIUS, 0, NULL);
  ggpu_declare_extend (settings);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  int radius = ggpu_settings_int (settings, "radius");
  int radius_y = (int)ggpu_settings_following (settings, "radius-y", "radius");
  GgpuStep step = ggpu_linear_step (common, settings, TRUE, TRUE);

  if (radius == 0 && radius_y == 0)
    return ggpu_common_identity (common);

  step.primitive = GGPU_PRIMITIVE_BOX;
  step.halo = (GgpuHalo){ radius, radius, radius_y, radius_y };
  return ggpu_linear_plan (common, &step);
}

const GgpuDescription ggpu_filter_boxblur = {
  .name = "boxblur",
  .title = N_ ("Box Blur"),
  .description = N_ ("Replaces each pixel with the mean, or average, of a rectangle around it"),
  .menu = GGPU_MENU_BLUR,
  .categories = "blur",
  .declare = declare,
  .plan = plan,
};
