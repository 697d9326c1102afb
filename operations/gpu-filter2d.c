#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/linear.h"
#include "filters/window.h"
#include "matrix-io/kernel-reader.h"
#include "util/error.h"

#include <math.h>

/* Stored in users' files by number: only append. */
typedef enum
{
  PRESET_CUSTOM,
  PRESET_SHARPEN,
  PRESET_SHARPEN_MORE,
  PRESET_SOFTEN,
  PRESET_EMBOSS,
  PRESET_EDGES,
  PRESET_HORIZONTAL_LINES,
  PRESET_VERTICAL_LINES,
} Preset;

static const GEnumValue presets[] = {
  { PRESET_CUSTOM, N_ ("Custom"), "custom" },
  { PRESET_SHARPEN, N_ ("Sharpen"), "sharpen" },
  { PRESET_SHARPEN_MORE, N_ ("Sharpen more"), "sharpen-more" },
  { PRESET_SOFTEN, N_ ("Soften"), "soften" },
  { PRESET_EMBOSS, N_ ("Emboss"), "emboss" },
  { PRESET_EDGES, N_ ("Edges"), "edges" },
  { PRESET_HORIZONTAL_LINES, N_ ("Horizontal lines"), "horizontal-lines" },
  { PRESET_VERTICAL_LINES, N_ ("Vertical lines"), "vertical-lines" },
  { 0 },
};

/* Each adds up to 1 or 0, so `normalize` changes none. */
static const char *const preset_kernels[] = {
  [PRESET_SHARPEN] = "0 -1 0; -1 5 -1; 0 -1 0",
  [PRESET_SHARPEN_MORE] = "-1 -1 -1; -1 9 -1; -1 -1 -1",
  [PRESET_SOFTEN] = "0.0625 0.125 0.0625; 0.125 0.25 0.125; 0.0625 0.125 0.0625",
  [PRESET_EMBOSS] = "-2 -1 0; -1 1 1; 0 1 2",
  [PRESET_EDGES] = "-1 -1 -1; -1 8 -1; -1 -1 -1",
  [PRESET_HORIZONTAL_LINES] = "-1 -1 -1; 2 2 2; -1 -1 -1",
  [PRESET_VERTICAL_LINES] = "-1 2 -1; -1 2 -1; -1 2 -1",
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty preset = {
    .name = "preset",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Effect"),
    .tooltip = N_ ("A well-known kernel of 3 by 3, or one of your own"),
    .choices = presets,
    .type_name = "GgpuKernelPreset",
  };
  GgpuProperty flip = {
    .name = "flip",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Flip the kernel"),
    .tooltip
    = N_ ("Turns the kernel by 180 degrees, which makes the correlation a true convolution"),
    .is_advanced = TRUE,
  };
  GgpuProperty normalize = {
    .name = "normalize",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Normalize"),
    .tooltip = N_ ("Divides the weights by their sum, so that the brightness stays the same"),
    .visible = "preset {custom}",
  };

  ggpu_settings_add (settings, &preset);
  ggpu_declare_kernel (
      settings,
      N_ ("Rows of weights. Type them, or paste them from NumPy, MATLAB or a spreadsheet"),
      "0 -1 0; -1 5 -1; 0 -1 0", "preset {custom}");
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
  const char *preset = preset_kernels[ggpu_settings_int (settings, "preset")];

  kernel->weights = preset ? ggpu_matrix_from_text (preset, -1, error)
                           : ggpu_settings_matrix (settings, source, error);
  if (!kernel->weights
      || !ggpu_anchor_read (settings, kernel->weights, &kernel->anchor_x, &kernel->anchor_y, error))
    return FALSE;

  kernel->flip = ggpu_settings_int (settings, "flip");
  kernel->magnitude = ggpu_matrix_sum_magnitudes (kernel->weights);
  return isfinite (kernel->magnitude)
         || ggpu_fail (error, _ ("the kernel's weights are too large to add up"));
}

/* Whether the weights add up to 0, so that there is nothing to divide them by. */
static gboolean
kernel_cancels (const Kernel *kernel)
{
  return fabs (ggpu_matrix_sum (kernel->weights)) <= 1e-6 * kernel->magnitude;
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
  double norm = ggpu_settings_int (settings, "normalize") && !kernel_cancels (&kernel) ? sum : 1;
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

/* A sum that `scale` makes up for, or that is 0 as in an edge finder, is meant. */
static char *
hint (const GgpuSettings *settings)
{
  g_auto (Kernel) kernel = { 0 };

  if (ggpu_settings_int (settings, "normalize") || !kernel_read (&kernel, settings, NULL)
      || kernel_cancels (&kernel))
    return NULL;

  double sum = ggpu_matrix_sum (kernel.weights);
  double gain = sum * ggpu_settings_double (settings, "scale");

  if (fabs (sum - 1) <= 0.1 || fabs (gain - 1) <= 0.1)
    return NULL;
  return g_strdup_printf (gain > 1 ? _ ("The weights add up to %g, which washes the image out. "
                                        "Turn on Normalize to keep its brightness")
                                   : _ ("The weights add up to %g, which darkens the image. Turn "
                                        "on Normalize to keep its brightness"),
                          sum);
}

const GgpuDescription ggpu_filter_filter2d = {
  .name = "filter2d",
  .title = N_ ("Convolution"),
  .description = N_ ("Sharpens, embosses, finds edges, or filters with any matrix of weights, "
                     "pasted or read from a file"),
  .categories = "generic",
  .declare = declare,
  .plan = plan,
  .hint = hint,
};
