#include "plan/work.h"

#include "plan/region.h"

static double
step_cost (GgpuStep step)
{
  return ggpu_plan_cost (&(GgpuPlan){ .n_steps = 1, .steps = &step });
}

/* The pixels that a step computes; it only reads the others. One of a separable step's two passes
 * covers the halo, and an FFT transforms it. */
static double
step_count_computed (const GgpuStep *step, const GeglRectangle *input, const GeglRectangle *result)
{
  switch (step->primitive)
    {
    case GGPU_PRIMITIVE_SEPARABLE:
      return result->width * ((double)result->height + input->height) / 2;
    case GGPU_PRIMITIVE_DENSE:
      return MAX (ggpu_rect_area (input), ggpu_rect_area (result));
    default:
      return ggpu_rect_area (result);
    }
}

double
ggpu_plan_work (const GgpuPlan *plan, gboolean is_measured, const GeglRectangle *bounds,
                const GeglRectangle *rect)
{
  static const double unused[GGPU_FORMULA_NUMBERS];
  g_autoptr (GgpuPlan) rest = is_measured && ggpu_plan_count_reductions (plan) > 0
                                  ? ggpu_plan_extract (plan, ggpu_plan_result (plan), unused)
                                  : ggpu_plan_ref (plan);
  g_autofree GeglRectangle *regions = ggpu_regions_new (rest, bounds, rect);
  double work = 0;

  for (int image = GGPU_N_SOURCES; image < ggpu_plan_count_images (rest); image++)
    {
      const GgpuStep *step = ggpu_plan_step (rest, image);
      const GeglRectangle *input = &regions[step->inputs[0]];
      double computed = step_count_computed (step, input, &regions[image]);
      double read = step_cost (ggpu_step_on_floats (0, step->from.channels));

      work += computed * step_cost (*step) + MAX (ggpu_rect_area (input) - computed, 0) * read;
    }
  return work;
}
