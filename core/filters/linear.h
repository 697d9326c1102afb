/* Turns the weights of any linear filter into its cheapest step. */
#pragma once

#include "filters/common.h"
#include "filters/terms.h"

/* A step from the input to the output with the filter's modes, gain and delta, but no weights yet.
 * `is_blur` settles what "auto" means. Weighting needs weights that are all positive or 0. */
GgpuStep ggpu_linear_step (const GgpuCommon *common, const GgpuResponse *response, gboolean is_blur,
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

/* Checks that the gain and delta are finite. */
gboolean ggpu_response_check (const GgpuResponse *response, GError **error);

/* The sampled Gaussian out to 4 sigma, with a sum of 1, as one row. */
GgpuMatrix *ggpu_gaussian_line (double sigma);
