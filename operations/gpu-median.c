#include "operations.h"

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  GgpuWindow window = ggpu_plain_window_read (operation);

  return ggpu_plan_median (common, &window, ggpu_operation_double (operation, "percentile"), error);
}

void
ggpu_median_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-median",
    .title = _ ("Median"),
    .description
    = _ ("Removes noise and keeps edges, by taking the middle value around each pixel"),
    .categories = "blur:noise-reduction",
    .reference_arguments = "radius=5 shape=disc",
    .reference_hash = "ed88cfb6403385a328dfb379d368d6b9",
  };
  GgpuControl percentile = {
    .name = "percentile",
    .label = _ ("Percentile"),
    .tooltip = _ ("Which value is taken: 0 is the darkest, 50 the median and 100 the lightest"),
  };
  GgpuRange range
      = { .initial = 50, .maximum = 100, .slider_maximum = 100, .step = 1, .digits = 1 };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_plain_window (klass, 100);
  ggpu_declare_double (klass, &percentile, &range);
  ggpu_declare_common (klass);
}
