/* Correlation with the user's kernel. */
#include "error.h"
#include "filters/linear.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static gboolean
kernel_has_negative (const GgpuMatrix *kernel, double divisor)
{
  for (gsize i = 0; i < ggpu_matrix_size (kernel); i++)
    if (kernel->values[i] / divisor < 0)
      return TRUE;
  return FALSE;
}

/* The least halo that holds the anchor and every tap. */
static GgpuHalo
kernel_halo (const GgpuMatrix *kernel, int anchor_x, int anchor_y)
{
  GgpuHalo halo = { 0 };

  for (int y = 0; y < kernel->height; y++)
    for (int x = 0; x < kernel->width; x++)
      if (ggpu_matrix_row (kernel, y)[x] != 0)
        halo = (GgpuHalo){ MAX (halo.left, anchor_x - x), MAX (halo.right, x - anchor_x),
                           MAX (halo.top, anchor_y - y), MAX (halo.bottom, y - anchor_y) };
  return halo;
}

/* The cells of `kernel` within the halo, turned if asked, and divided. */
static GgpuMatrix *
kernel_extract (const GgpuKernel *kernel, const GgpuHalo *halo, double divisor)
{
  GgpuMatrix *weights = ggpu_matrix_new (ggpu_halo_width (halo), ggpu_halo_height (halo));
  int direction = kernel->flip ? -1 : 1;

  for (int y = 0; y < weights->height; y++)
    {
      const double *row
          = ggpu_matrix_row (kernel->kernel, kernel->anchor_y + direction * (y - halo->top));

      for (int x = 0; x < weights->width; x++)
        ggpu_matrix_row (weights, y)[x]
            = row[kernel->anchor_x + direction * (x - halo->left)] / divisor;
    }
  return weights;
}

GgpuPlan *
ggpu_plan_filter2d (const GgpuCommon *common, const GgpuKernel *given, const GgpuResponse *response,
                    GError **error)
{
  GgpuKernel kernel = *given;
  double sum = ggpu_matrix_sum (kernel.kernel);
  double magnitude = ggpu_matrix_sum_magnitudes (kernel.kernel);

  if (!ggpu_response_check (response, error)
      || !ggpu_anchor_resolve (kernel.kernel, &kernel.anchor_x, &kernel.anchor_y, error))
    return NULL;
  if (!isfinite (magnitude))
    {
      g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_SETTINGS,
                           _ ("the kernel's weights are too large to add up"));
      return NULL;
    }

  double norm = kernel.normalize && fabs (sum) > 1e-6 * magnitude ? sum : 1;
  gboolean can_weight = magnitude > 0 && !kernel_has_negative (kernel.kernel, norm);
  GgpuStep step = ggpu_linear_step (common, response, can_weight && fabs (sum / norm - 1) <= 0.01,
                                    can_weight);

  /* The weights' size moves into the gain, so that their sums neither overflow nor vanish. A power
   * of two leaves whole numbers exact. */
  double divisor = step.alpha == GGPU_ALPHA_WEIGHTED ? sum
                   : magnitude > 0                   ? ldexp (1, MIN (ilogb (magnitude), 1022) + 1)
                                                     : 1;
  GgpuHalo halo = kernel_halo (kernel.kernel, kernel.anchor_x, kernel.anchor_y);

  step.halo = kernel.flip ? (GgpuHalo){ halo.right, halo.left, halo.bottom, halo.top } : halo;
  step.gain *= divisor / norm;

  g_autoptr (GgpuMatrix) weights = kernel_extract (&kernel, &step.halo, divisor);

  return ggpu_linear_plan_kernel (common, &step, weights);
}
