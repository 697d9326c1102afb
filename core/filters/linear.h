/* Turns the weights of any linear filter into its cheapest step. */
#pragma once

#include "filters/common.h"
#include "filters/terms.h"

/* kernel, and kernel-file, which replaces it. The arguments are those of GgpuProperty. */
void ggpu_declare_kernel (GgpuSettings *settings, const char *tooltip, const char *initial,
                          const char *visible);

/* scale and delta, and `absolute` for a derivative. */
void ggpu_declare_response (GgpuSettings *settings, gboolean is_derivative);

/* A step from the input to the output with the filter's modes and response, but no weights yet.
 * `is_blur` settles what "auto" means. Weighting needs weights that are all positive or 0. */
GgpuStep ggpu_linear_step (const GgpuCommon *common, const GgpuSettings *settings, gboolean is_blur,
                           gboolean can_weight);

/* A plan of that one step. */
GgpuPlan *ggpu_linear_plan (const GgpuCommon *common, const GgpuStep *step);

/* Completes the step with `terms`, which are centred. `may_expand` allows a dense step where that
 * is cheaper; terms that follow a slider forbid it, so that a drag needs no second program. */
GgpuPlan *ggpu_linear_plan_terms (const GgpuCommon *common, GgpuStep *step, const GgpuTerms *terms,
                                  gboolean may_expand);

/* Completes the step, whose halo is set, with `kernel`. */
GgpuPlan *ggpu_linear_plan_kernel (const GgpuCommon *common, GgpuStep *step,
                                   const GgpuMatrix *kernel);

/* The halo of a matrix with odd sides, round its middle cell. */
GgpuHalo ggpu_centred_halo (const GgpuMatrix *matrix);

/* The plan of a blur by such a matrix, which has no negative weight and a sum of 1. */
GgpuPlan *ggpu_linear_plan_blur (const GgpuCommon *common, const GgpuSettings *settings,
                                 const GgpuMatrix *kernel);

/* The weights of a dense step: the cells of `kernel` over `divisor`, turned by 180 degrees about
 * the anchor if `flip`. Sets `halo` to the least that holds the anchor and every tap. */
GgpuMatrix *ggpu_kernel_place (const GgpuMatrix *kernel, int anchor_x, int anchor_y, gboolean flip,
                               double divisor, GgpuHalo *halo);

/* The range of a Gaussian's standard deviation. */
GgpuRange ggpu_sigma_range (double initial);

/* The sampled Gaussian out to 4 sigma, with a sum of 1, as one row. */
GgpuMatrix *ggpu_gaussian_line (double sigma);
