#include "operations.h"

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  g_auto (GgpuWindow) window = { 0 };

  if (!ggpu_window_read (operation, &window, error))
    return NULL;
  return ggpu_plan_min (common, &window, error);
}

void
ggpu_min_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-min",
    .title = _ ("Minimum"),
    .description = _ ("Replaces each pixel with the darkest one around it (erosion)"),
    .categories = "enhance",
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_window (klass);
  ggpu_declare_common (klass);
}
