/* gpu-kernel and gpu-kernel2. No property holds source code: a stranger's XCF file sets them all.
 */
#include "operations.h"

#include "run/user-kernel.h"

static void
declare_source (GgpuKernelOperationClass *klass, const char *example)
{
  GgpuControl file = {
    .name = "file",
    .label = _ ("Kernel file"),
    .tooltip = _ ("The name of a CLIJ, CLIJ2 or clEsperanto file in the folder "
                  "~/.local/share/gegl-gpu/kernels, or of an example"),
  };
  GgpuControl function = {
    .name = "function",
    .label = _ ("Function"),
    .tooltip = _ ("The kernel to run. It may be empty if the file has only one"),
  };
  GgpuControl args = {
    .name = "args",
    .label = _ ("Arguments"),
    .tooltip = _ ("The kernel's numbers by name, such as Nx=5 Ny=3"),
  };

  ggpu_declare_text (klass, &file, GGPU_TEXT_LINE, example);
  ggpu_declare_text (klass, &function, GGPU_TEXT_LINE, "");
  ggpu_declare_text (klass, &args, GGPU_TEXT_LINE, "");
}

static void
declare_properties (GgpuKernelOperationClass *klass, const char *example)
{
  static const GEnumValue types[] = {
    { GGPU_KERNEL_TYPE_INPUT, N_ ("Same as the input"), "input" },
    { GGPU_KERNEL_TYPE_U8, N_ ("8-bit integer"), "u8" },
    { GGPU_KERNEL_TYPE_U16, N_ ("16-bit integer"), "u16" },
    { GGPU_KERNEL_TYPE_FLOAT, N_ ("Floating point"), "float" },
    { 0 },
  };
  GgpuControl margin = {
    .name = "margin",
    .label = _ ("Margin"),
    .tooltip = _ ("How far the kernel reads around a pixel. -1 gives it the whole image, which is "
                  "always right; a number allows pieces"),
  };
  GgpuControl type = {
    .name = "type",
    .label = _ ("Number type"),
    .tooltip
    = _ ("What the kernel reads and writes. Fix it where the kernel's constants assume a range"),
  };
  GgpuRange range = {
    .initial = -1,
    .minimum = -1,
    .maximum = GGPU_KERNEL_MOST_MARGIN,
    .slider_minimum = -1,
    .slider_maximum = 100,
    .step = 1,
  };

  declare_source (klass, example);
  ggpu_declare_error (klass);
  ggpu_declare_int (klass, &margin, &range);
  ggpu_declare_enum (klass, &type, "GgpuKernelType", types);
  ggpu_declare_light (klass, NULL);
  ggpu_declare_alpha (klass);
  ggpu_declare_precision (klass);
}

void
ggpu_kernel_declare (GgpuKernelOperationClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-kernel",
    .title = _ ("Custom Kernel"),
    .description = _ ("Runs an OpenCL kernel of your own on each channel"),
    .categories = "generic",
  };

  ggpu_declare_identity (klass, &identity);
  declare_properties (klass, "despeckle.cl");
}

void
ggpu_kernel2_declare (GgpuKernelOperationClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-kernel2",
    .title = _ ("Custom Kernel with Two Inputs"),
    .description = _ ("Runs an OpenCL kernel of your own on each channel of two pictures"),
    .categories = "generic",
  };

  klass->has_aux = TRUE;
  ggpu_declare_identity (klass, &identity);
  declare_properties (klass, "difference.cl");
}
