#include "operations.h"

static const GEnumValue modes[] = {
  { GGPU_MORPHOLOGY_OPEN, N_ ("Open"), "open" },
  { GGPU_MORPHOLOGY_CLOSE, N_ ("Close"), "close" },
  { GGPU_MORPHOLOGY_GRADIENT, N_ ("Gradient"), "gradient" },
  { GGPU_MORPHOLOGY_TOP_HAT, N_ ("Top hat"), "top-hat" },
  { GGPU_MORPHOLOGY_BLACK_HAT, N_ ("Black hat"), "black-hat" },
  { 0 },
};

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  g_auto (GgpuWindow) window = { 0 };

  if (!ggpu_window_read (operation, &window, error))
    return NULL;
  return ggpu_plan_morphology (common, &window, ggpu_operation_enum (operation, "mode"), error);
}

void
ggpu_morphology_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-morphology",
    .title = _ ("Morphology"),
    .description = _ ("Removes or isolates details that are smaller than a shape"),
    .categories = "enhance",
    .reference_arguments = "radius=6 shape=disc",
    .reference_hash = "9e568169427c59bbe05834f13ff29ec4",
  };
  GgpuControl mode = {
    .name = "mode",
    .label = _ ("Operation"),
    .tooltip = _ ("Opening removes light details and closing dark ones. The hats keep only those "
                  "details, and the gradient outlines edges"),
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  ggpu_declare_enum (klass, &mode, "GgpuMorphologyMode", modes);
  ggpu_declare_window (klass);
  ggpu_declare_light (klass, "! mode {open, close}");
  ggpu_declare_common (klass);
}
