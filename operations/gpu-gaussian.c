#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/linear.h"

static void
declare (GgpuSettings *settings)
{
  GgpuProperty x = {
    .name = "sigma",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Size"),
    .tooltip = N_ ("The standard deviation (sigma), in pixels"),
    .range = ggpu_sigma_range (2),
  };
  GgpuProperty y = {
    .name = "sigma-y",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Vertical size"),
    .tooltip = N_ ("The standard deviation up and down, in pixels; -1 is the same as sideways"),
    .range = ggpu_range_following (x.range),
  };

  ggpu_settings_add (settings, &x);
  ggpu_settings_add (settings, &y);
  ggpu_declare_extend (settings);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  const double widest_exact = 16;
  const double sigma_x = ggpu_settings_double (settings, "sigma");
  const double sigma_y = ggpu_settings_following (settings, "sigma-y", "sigma");
  g_auto (GgpuTerms) terms = { ggpu_gaussian_line (sigma_x), ggpu_gaussian_line (sigma_y) };
  GgpuStep step = ggpu_linear_step (common, settings, TRUE, TRUE);

  if (terms.rows->width == 1 && terms.columns->width == 1)
    return ggpu_common_identity (common);
  step.is_wide_gaussian = MAX (sigma_x, sigma_y) > widest_exact;
  return ggpu_linear_plan_terms (common, &step, &terms, FALSE);
}

const GgpuDescription ggpu_filter_gaussian = {
  .name = "gaussian",
  .title = N_ ("Gaussian Blur"),
  .description = N_ ("Blurs and softens smoothly, with weights that follow a bell curve"),
  .menu = GGPU_MENU_BLUR,
  .categories = "blur",
  .declare = declare,
  .plan = plan,
};
