#include "filters/derivative.h"
#include "filters/filters.h"

static const GEnumValue directions[] = {
  { GGPU_DIRECTION_BOTH, N_ ("Both (magnitude)"), "magnitude" },
  { GGPU_DIRECTION_X, N_ ("Horizontal"), "x" },
  { GGPU_DIRECTION_Y, N_ ("Vertical"), "y" },
  { 0 },
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty direction = {
    .name = "direction",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Direction"),
    .tooltip = N_ ("The direction in which change is measured"),
    .choices = directions,
    .type_name = "GgpuDirection",
  };
  GgpuProperty scharr = {
    .name = "scharr",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Scharr kernel"),
    .tooltip = N_ ("Uses a kernel of 3 by 3 that responds more evenly to all directions"),
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &direction);
  ggpu_settings_add (settings, &scharr);
  ggpu_declare_ksize (settings, 3, "! scharr");
  ggpu_declare_response (settings, TRUE);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  GgpuDirection direction = ggpu_settings_int (settings, "direction");
  gboolean scharr = ggpu_settings_int (settings, "scharr");
  int ksize = 3;

  if (!scharr && !ggpu_ksize_read (settings, &ksize, error))
    return NULL;

  GgpuStep step = ggpu_linear_step (common, settings, FALSE, FALSE);
  g_autoptr (GgpuMatrix) derivative = ggpu_sobel_line (1, MAX (ksize, 3));
  g_autoptr (GgpuMatrix) smoothing
      = scharr ? ggpu_line_of_three (3, 10) : ggpu_smoothing_line (ksize);
  g_auto (GgpuTerms) terms = ggpu_derivative_terms (derivative, smoothing, 0, direction, &step);

  step.hypotenuse = direction == GGPU_DIRECTION_BOTH;
  return ggpu_linear_plan_terms (common, &step, &terms, TRUE);
}

const GgpuDescription ggpu_filter_sobel = {
  .name = "sobel",
  .title = N_ ("Sobel"),
  .description = N_ ("Detects edges by the first derivative, or gradient"),
  .menu = GGPU_MENU_EDGES,
  .categories = "edge-detect",
  .declare = declare,
  .plan = plan,
};
