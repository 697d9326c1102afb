#include "operations.h"

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  g_auto (GgpuWindow) window = { 0 };

  if (!ggpu_window_read (operation, &window, error))
    return NULL;
  return ggpu_plan_max (common, &window, error);
}

void
ggpu_max_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-max",
    .title = _ ("Maximum"),
    .description = _ ("Replaces each pixel with the lightest one around it (dilation)"),
    .categories = "enhance",
    .reference_arguments = "radius=4 shape=diamond",
    .reference_hash = "68ce2e974895c41c212755178c8d7dfe",
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_window (klass);
  ggpu_declare_common (klass);
}
