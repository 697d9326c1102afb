/* No property holds source code: a stranger's XCF file sets them all. */
#include "gpu-kernel.h"

#include "clij/dialect/folders.h"
#include "clij/user-plan.h"

static void
declare_source (GgpuSettings *settings, const char *example)
{
  GgpuProperty file = {
    .name = "file",
    .kind = GGPU_PROPERTY_TEXT,
    .label = N_ ("Kernel file"),
    .tooltip = N_ ("The name of a CLIJ, CLIJ2 or clEsperanto file in the folder "
                   "~/.local/share/gegl-gpu/kernels, or of an example"),
    .initial = example,
  };
  GgpuProperty function = {
    .name = "function",
    .kind = GGPU_PROPERTY_TEXT,
    .label = N_ ("Function"),
    .tooltip = N_ ("The kernel to run. It may be empty if the file has only one"),
  };
  GgpuProperty args = {
    .name = "args",
    .kind = GGPU_PROPERTY_TEXT,
    .label = N_ ("Arguments"),
    .tooltip = N_ ("The kernel's numbers by name, such as Nx=5 Ny=3"),
  };

  ggpu_settings_add (settings, &file);
  ggpu_settings_add (settings, &function);
  ggpu_settings_add (settings, &args);
}

static void
declare_properties (GgpuSettings *settings, const char *example)
{
  GgpuRange range = {
    .initial = -1,
    .minimum = -1,
    .maximum = GGPU_KERNEL_MOST_MARGIN,
    .slider_minimum = -1,
    .slider_maximum = 100,
    .step = 1,
  };
  static const GEnumValue types[] = {
    { GGPU_KERNEL_TYPE_INPUT, N_ ("Same as the input"), "input" },
    { GGPU_KERNEL_TYPE_U8, N_ ("8-bit integer"), "u8" },
    { GGPU_KERNEL_TYPE_U16, N_ ("16-bit integer"), "u16" },
    { GGPU_KERNEL_TYPE_FLOAT, N_ ("Floating point"), "float" },
    { 0 },
  };
  GgpuProperty margin = {
    .name = "margin",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Margin"),
    .tooltip = N_ ("How far the kernel reads around a pixel. -1 gives it the whole image, which is "
                   "always right; a number allows pieces"),
    .range = range,
    .is_advanced = TRUE,
  };
  GgpuProperty type = {
    .name = "type",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Number type"),
    .tooltip
    = N_ ("What the kernel reads and writes. Fix it where the kernel's constants assume a range"),
    .choices = types,
    .type_name = "GgpuKernelType",
    .is_advanced = TRUE,
  };

  declare_source (settings, example);
  ggpu_settings_add (settings, &margin);
  ggpu_settings_add (settings, &type);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_alpha (settings);
  ggpu_declare_precision (settings);
}

static void
declare_kernel (GgpuSettings *settings)
{
  declare_properties (settings, "despeckle.cl");
}

static void
declare_kernel2 (GgpuSettings *settings)
{
  declare_properties (settings, "difference.cl");
}

static GgpuPlan *
plan_with_inputs (const GgpuCommon *common, const GgpuSettings *settings, int n_inputs,
                  GError **error)
{
  const GgpuKernelSettings kernel = {
    .file = ggpu_settings_text (settings, "file"),
    .function = ggpu_settings_text (settings, "function"),
    .n_inputs = n_inputs,
    .args = ggpu_settings_text (settings, "args"),
    .margin = ggpu_settings_int (settings, "margin"),
    .type = ggpu_settings_int (settings, "type"),
  };

  return ggpu_user_plan_new (common, &kernel, error);
}

static GgpuPlan *
plan_kernel (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  return plan_with_inputs (common, settings, 1, error);
}

static GgpuPlan *
plan_kernel2 (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  return plan_with_inputs (common, settings, 2, error);
}

static char *
stamp (const GgpuSettings *settings)
{
  return ggpu_folders_stamp (ggpu_settings_text (settings, "file"));
}

const GgpuDescription ggpu_filter_kernel = {
  .name = "kernel",
  .title = N_ ("Custom Kernel"),
  .description = N_ ("Runs an OpenCL kernel of your own on each channel"),
  .categories = "generic",
  .declare = declare_kernel,
  .plan = plan_kernel,
  .stamp = stamp,
};

const GgpuDescription ggpu_filter_kernel2 = {
  .name = "kernel2",
  .title = N_ ("Custom Kernel with Two Inputs"),
  .description = N_ ("Runs an OpenCL kernel of your own on each channel of two pictures"),
  .categories = "generic",
  .has_aux = TRUE,
  .declare = declare_kernel2,
  .plan = plan_kernel2,
  .stamp = stamp,
};
