#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/linear.h"
#include "filters/psf.h"

static void
declare (GgpuSettings *settings)
{
  GgpuProperty length = {
    .name = "length",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Length"),
    .tooltip = N_ ("The length of the streak that a point leaves, in pixels"),
    .range = { .initial = 10,
               .maximum = 1000,
               .slider_maximum = 300,
               .step = 1,
               .digits = 1,
               .in_pixels = TRUE },
  };
  GgpuProperty angle = {
    .name = "angle",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Angle"),
    .tooltip = N_ ("The direction of the motion, in degrees clockwise from the horizontal"),
    .range = ggpu_angle_range (),
  };

  ggpu_settings_add (settings, &length);
  ggpu_settings_add (settings, &angle);
  ggpu_declare_extend (settings);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuMatrix) line = ggpu_psf_line (ggpu_settings_double (settings, "length"),
                                               ggpu_settings_double (settings, "angle"));

  return ggpu_linear_plan_blur (common, settings, line);
}

const GgpuDescription ggpu_filter_motionblur = {
  .name = "motionblur",
  .title = N_ ("Motion Blur"),
  .description = N_ ("Blurs along a straight line, like the streaks of a moving camera"),
  .menu = GGPU_MENU_BLUR,
  .categories = "blur",
  .declare = declare,
  .plan = plan,
};
