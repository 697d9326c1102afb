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
    .reference_arguments = "radius=5 shape=disc",
    .reference_hash = "f9d716ebd292bd40a25ebf825f1bf96b",
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_window (klass);
  ggpu_declare_common (klass);
}
