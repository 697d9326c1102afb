#include "operations.h"

static const GEnumValue directions[] = {
  { GGPU_DIRECTION_MAGNITUDE, N_ ("Both (magnitude)"), "magnitude" },
  { GGPU_DIRECTION_X, N_ ("Horizontal"), "x" },
  { GGPU_DIRECTION_Y, N_ ("Vertical"), "y" },
  { 0 },
};

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  GgpuResponse response = ggpu_response_read (operation);

  return ggpu_plan_sobel (common, ggpu_operation_enum (operation, "direction"),
                          ggpu_operation_int (operation, "ksize"),
                          ggpu_operation_boolean (operation, "scharr"), &response, error);
}

void
ggpu_sobel_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-sobel",
    .title = _ ("Sobel"),
    .description = _ ("Finds edges by the first derivative"),
    .categories = "edge-detect",
  };
  GgpuControl direction = {
    .name = "direction",
    .label = _ ("Direction"),
    .tooltip = _ ("The direction in which change is measured"),
  };
  GgpuControl scharr = {
    .name = "scharr",
    .label = _ ("Scharr kernel"),
    .tooltip = _ ("Uses a kernel of 3 by 3 that responds more evenly to all directions"),
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_enum (klass, &direction, "GgpuDirection", directions);
  ggpu_declare_boolean (klass, &scharr);
  ggpu_declare_ksize (klass, 3, "! scharr");
  ggpu_declare_response (klass, TRUE);
  ggpu_declare_light (klass, NULL);
  ggpu_declare_common (klass);
}
