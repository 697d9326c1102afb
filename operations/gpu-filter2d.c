#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/linear.h"
#include "filters/window.h"
#include "util/error.h"

#include <math.h>

static void
declare (GgpuSettings *settings)
{
  GgpuProperty kernel = {
    .name = "kernel",
    .kind = GGPU_PROPERTY_MATRIX,
    .label = N_ ("Kernel"),
    .tooltip = N_ ("Rows of weights. Type them, or paste them from NumPy, MATLAB or a spreadsheet"),
    .initial = "0 -1 0; -1 5 -1; 0 -1 0",
    .is_multiline = TRUE,
  };
  GgpuProperty file = {
    .name = "kernel-file",
    .kind = GGPU_PROPERTY_MATRIX_FILE,
    .label = N_ ("Kernel file"),
    .tooltip = N_ (
        "The path of a text file, a NumPy file or an image. If set, it replaces the kernel above"),
    .precedes_error = TRUE,
  };
  GgpuProperty flip = {
    .name = "flip",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Flip the kernel"),
    .tooltip
    = N_ ("Turns the kernel by 180 degrees, which makes the correlation a true convolution"),
  };
  GgpuProperty normalize = {
    .name = "normalize",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Normalize"),
    .tooltip = N_ ("Divides the weights by their sum, so that the brightness stays the same"),
  };

  ggpu_settings_add (settings, &kernel);
  ggpu_settings_add (settings, &file);
  ggpu_declare_anchor (settings, NULL);
  ggpu_settings_add (settings, &flip);
  ggpu_settings_add (settings, &normalize);
  ggpu_declare_response (settings, FALSE);
  ggpu_declare_extend (settings);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

typedef struct
{
  GgpuMatrix *weights;
  int anchor_x;
  int anchor_y;
  gboolean flip;
  double magnitude; /* The sum of the weights' magnitudes. */
} Kernel;

static void
kernel_clear (Kernel *kernel)
{
  g_clear_pointer (&kernel->weights, ggpu_matrix_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Kernel, kernel_clear)

static gboolean
kernel_read (Kernel *kernel, const GgpuSettings *settings, GError **error)
{
  const char *source = *ggpu_settings_file (settings) ? "kernel-file" : "kernel";

  kernel->weights = ggpu_settings_matrix (settings, source, error);
  if (!kernel->weights
      || !ggpu_anchor_read (settings, kernel->weights, &kernel->anchor_x, &kernel->anchor_y, error))
    return FALSE;

  kernel->flip = ggpu_settings_int (settings, "flip");
  kernel->magnitude = ggpu_matrix_sum_magnitudes (kernel->weights);
  return isfinite (kernel->magnitude)
         || ggpu_fail (error, _ ("the kernel's weights are too large to add up"));
}

static gboolean
kernel_has_negative (const Kernel *kernel, double divisor)
{
  for (gsize i = 0; i < ggpu_matrix_size (kernel->weights); i++)
    if (kernel->weights->values[i] / divisor < 0)
      return TRUE;
  return FALSE;
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_auto (Kernel) kernel = { 0 };

  if (!kernel_read (&kernel, settings, error))
    return NULL;

  double sum = ggpu_matrix_sum (kernel.weights);
  double magnitude = kernel.magnitude;
  double norm
      = ggpu_settings_int (settings, "normalize") && fabs (sum) > 1e-6 * magnitude ? sum : 1;
  gboolean can_weight = magnitude > 0 && !kernel_has_negative (&kernel, norm);
  gboolean is_blur = can_weight && fabs (sum / norm - 1) <= 0.01;
  GgpuStep step = ggpu_linear_step (common, settings, is_blur, can_weight);

  /* The weights' size moves into the gain, so that their sums neither overflow nor vanish. A power
   * of two leaves whole numbers exact. */
  double divisor = step.alpha == GGPU_ALPHA_WEIGHTED ? sum
                   : magnitude > 0                   ? ldexp (1, MIN (ilogb (magnitude), 1022) + 1)
                                                     : 1;

  step.gain *= divisor / norm;

  g_autoptr (GgpuMatrix) weights = ggpu_kernel_place (
      kernel.weights, kernel.anchor_x, kernel.anchor_y, kernel.flip, divisor, &step.halo);

  return ggpu_linear_plan_kernel (common, &step, weights);
}

const GgpuDescription ggpu_filter_filter2d = {
  .name = "filter2d",
  .title = N_ ("Convolution"),
  .description = N_ ("Filters with any kernel of weights, pasted or read from a file"),
  .categories = "generic",
  .declare = declare,
  .plan = plan,
};
