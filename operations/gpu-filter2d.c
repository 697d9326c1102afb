#include "operations.h"

#include "text/kernel-reader.h"

static GgpuMatrix *
weights_read (GgpuOperation *operation, GError **error)
{
  const char *path = ggpu_operation_string (operation, "kernel-file");

  return *path ? ggpu_kernel_from_file (path, error)
               : ggpu_matrix_read (operation, "kernel", error);
}

static GgpuPlan *
plan (GgpuOperation *operation, const GgpuCommon *common, GError **error)
{
  g_autoptr (GgpuMatrix) weights = weights_read (operation, error);
  if (!weights)
    return NULL;

  GgpuKernel kernel = {
    .kernel = weights,
    .anchor_x = ggpu_operation_int (operation, "anchor-x"),
    .anchor_y = ggpu_operation_int (operation, "anchor-y"),
    .flip = ggpu_operation_boolean (operation, "flip"),
    .normalize = ggpu_operation_boolean (operation, "normalize"),
  };
  GgpuResponse response = ggpu_response_read (operation);
  return ggpu_plan_filter2d (common, &kernel, &response, error);
}

void
ggpu_filter2d_declare (GgpuFilterClass *klass)
{
  GgpuIdentity identity = {
    .name = "gpu-filter2d",
    .title = _ ("Convolution"),
    .description = _ ("Filters with any kernel of weights, pasted or read from a file"),
    .categories = "generic",
  };
  GgpuControl kernel = {
    .name = "kernel",
    .label = _ ("Kernel"),
    .tooltip = _ ("Rows of weights. Type them, or paste them from NumPy, MATLAB or a spreadsheet"),
  };
  GgpuControl file = {
    .name = "kernel-file",
    .label = _ ("Kernel file"),
    .tooltip
    = _ ("The path of a text file, a NumPy file or an image. If set, it replaces the kernel above"),
  };
  GgpuControl flip = {
    .name = "flip",
    .label = _ ("Flip the kernel"),
    .tooltip
    = _ ("Turns the kernel by 180 degrees, which makes the correlation a true convolution"),
  };
  GgpuControl normalize = {
    .name = "normalize",
    .label = _ ("Normalize"),
    .tooltip = _ ("Divides the weights by their sum, so that the brightness stays the same"),
  };

  klass->plan = plan;
  ggpu_declare_identity (klass, &identity);
  klass->file_property = file.name;
  ggpu_declare_text (klass, &kernel, GGPU_TEXT_LINES, "0 -1 0; -1 5 -1; 0 -1 0");
  ggpu_declare_text (klass, &file, GGPU_TEXT_PATH, "");
  ggpu_declare_error (klass);
  ggpu_declare_anchor (klass, NULL);
  ggpu_declare_boolean (klass, &flip);
  ggpu_declare_boolean (klass, &normalize);
  ggpu_declare_response (klass, FALSE);
  ggpu_declare_light (klass, NULL);
  ggpu_declare_common (klass);
}
