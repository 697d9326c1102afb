/* Box and Gaussian blurs. */
#include "filters/linear.h"

GgpuPlan *
ggpu_plan_boxblur (const GgpuCommon *common, int radius, int radius_y, GError **error)
{
  if (radius_y < 0)
    radius_y = radius;
  if (!ggpu_setting_check ("radius", radius, GGPU_MOST_RADIUS, error)
      || !ggpu_setting_check ("radius-y", radius_y, GGPU_MOST_RADIUS, error))
    return NULL;
  if (radius == 0 && radius_y == 0)
    return ggpu_common_identity (common);

  GgpuStep step = ggpu_linear_step (common, NULL, TRUE, TRUE);

  step.primitive = GGPU_PRIMITIVE_BOX;
  step.halo = (GgpuHalo){ radius, radius, radius_y, radius_y };
  return ggpu_linear_plan (common, &step);
}

GgpuPlan *
ggpu_plan_gaussian (const GgpuCommon *common, double sigma, double sigma_y, GError **error)
{
  if (sigma_y < 0)
    sigma_y = sigma;
  if (!ggpu_setting_check ("sigma", sigma, GGPU_MOST_SIGMA, error)
      || !ggpu_setting_check ("sigma-y", sigma_y, GGPU_MOST_SIGMA, error))
    return NULL;

  g_auto (GgpuTerms) terms = { ggpu_gaussian_line (sigma), ggpu_gaussian_line (sigma_y) };
  GgpuStep step = ggpu_linear_step (common, NULL, TRUE, TRUE);

  if (terms.rows->width == 1 && terms.columns->width == 1)
    return ggpu_common_identity (common);
  return ggpu_linear_plan_terms (common, &step, &terms, FALSE);
}
