#include "filters/derivative.h"
#include "filters/filters.h"

static void
declare (GgpuSettings *settings)
{
  GgpuProperty sigma = {
    .name = "sigma",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Smoothing"),
    .tooltip = N_ ("The standard deviation of a Gaussian blur that comes first, in pixels"),
    .range = ggpu_sigma_range (0),
  };

  ggpu_declare_ksize (settings, 1, NULL);
  ggpu_settings_add (settings, &sigma);
  ggpu_declare_response (settings, TRUE);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  double sigma = ggpu_settings_double (settings, "sigma");
  int ksize;

  if (!ggpu_ksize_read (settings, &ksize, error))
    return NULL;

  GgpuStep step = ggpu_linear_step (common, settings, FALSE, FALSE);
  g_autoptr (GgpuMatrix) derivative = ggpu_sobel_line (2, MAX (ksize, 3));
  g_autoptr (GgpuMatrix) smoothing = ggpu_smoothing_line (ksize);
  g_auto (GgpuTerms) terms
      = ggpu_derivative_terms (derivative, smoothing, sigma, GGPU_DIRECTION_BOTH, &step);

  step.is_laplacian = sigma > 0;
  return ggpu_linear_plan_terms (common, &step, &terms, sigma == 0);
}

const GgpuDescription ggpu_filter_laplacian = {
  .name = "laplacian",
  .title = N_ ("Laplacian"),
  .description = N_ ("Detects edges and spots by the second derivative"),
  .menu = GGPU_MENU_EDGES,
  .categories = "edge-detect",
  .declare = declare,
  .plan = plan,
};
