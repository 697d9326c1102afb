#include "operations.h"

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  return ggpu_plan_gaussian (common, ggpu_operation_double (operation, "sigma"),
                             ggpu_operation_double (operation, "sigma-y"), error);
}

void
ggpu_gaussian_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-gaussian",
    .title = _ ("Gaussian Blur"),
    .description = _ ("Blurs smoothly, with weights that follow a bell curve"),
    .categories = "blur",
  };
  GgpuControl x = {
    .name = "sigma",
    .label = _ ("Size"),
    .tooltip = _ ("The standard deviation (sigma), in pixels"),
  };
  GgpuControl y = {
    .name = "sigma-y",
    .label = _ ("Vertical size"),
    .tooltip = _ ("The standard deviation up and down, in pixels; -1 is the same as sideways"),
  };
  GgpuRange range = ggpu_sigma_range (2);
  GgpuRange following = ggpu_range_following (range);

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_double (klass, &x, &range);
  ggpu_declare_double (klass, &y, &following);
  ggpu_declare_light (klass, NULL);
  ggpu_declare_common (klass);
}
