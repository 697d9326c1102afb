#include "operations.h"

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  GgpuResponse response = ggpu_response_read (operation);

  return ggpu_plan_laplacian (common, ggpu_operation_int (operation, "ksize"),
                              ggpu_operation_double (operation, "sigma"), &response, error);
}

void
ggpu_laplacian_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-laplacian",
    .title = _ ("Laplacian"),
    .description = _ ("Finds edges and spots by the second derivative"),
    .categories = "edge-detect",
  };
  GgpuControl sigma = {
    .name = "sigma",
    .label = _ ("Smoothing"),
    .tooltip = _ ("The standard deviation of a Gaussian blur that comes first, in pixels"),
  };
  GgpuRange range = ggpu_sigma_range (0);

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_ksize (klass, 1, NULL);
  ggpu_declare_double (klass, &sigma, &range);
  ggpu_declare_response (klass, TRUE);
  ggpu_declare_light (klass, NULL);
  ggpu_declare_common (klass);
}
