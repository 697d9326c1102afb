#include "operations.h"

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  return ggpu_plan_boxblur (common, ggpu_operation_int (operation, "radius"),
                            ggpu_operation_int (operation, "radius-y"), error);
}

void
ggpu_boxblur_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-boxblur",
    .title = _ ("Box Blur"),
    .description = _ ("Replaces each pixel with the mean of a rectangle around it"),
    .categories = "blur",
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_radii (klass, 4, 2000, 0, NULL);
  ggpu_declare_light (klass, NULL);
  ggpu_declare_common (klass);
}
