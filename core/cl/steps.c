#include "cl/steps.h"

#include "util/error.h"

static void
pass_convert (const GgpuPass *pass)
{
  GgpuArg args[] = { GGPU_ARG_PASS (pass) };

  ggpu_batch_note (pass->batch, "convert");
  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ ggpu_pass_program (pass, "pointwise.cl", NULL),
                                                 "convert",
                                                 GGPU_ARGS (args),
                                                 { pass->dst->width, pass->dst->height },
                                                 { 64, 4 },
                                                 .cost = 100 });
}

static void
pass_subtract (const GgpuPass *pass, const GgpuClImage *minuend, const GgpuClImage *subtrahend)
{
  const GgpuClImage *dst = pass->dst;
  GgpuArg args[] = { GGPU_ARG_PASS (pass), GGPU_ARG_IMAGE (minuend), GGPU_ARG_IMAGE (subtrahend),
                     ggpu_arg_int4 (dst->x - minuend->x, dst->y - minuend->y,
                                    dst->x - subtrahend->x, dst->y - subtrahend->y) };

  ggpu_batch_note (pass->batch, "subtract");
  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ ggpu_pass_program (pass, "pointwise.cl", NULL),
                                                 "subtract",
                                                 GGPU_ARGS (args),
                                                 { dst->width, dst->height },
                                                 { 64, 4 },
                                                 .cost = 100 });
}

static void
step_run (GgpuBatch *batch, const GgpuStep *step, const GgpuClImage *images, const GgpuClImage *dst)
{
  static void (*const primitives[]) (const GgpuPass *) = {
    [GGPU_PRIMITIVE_BOX] = ggpu_cl_box,
    [GGPU_PRIMITIVE_SEPARABLE] = ggpu_cl_separable,
    [GGPU_PRIMITIVE_DENSE] = ggpu_cl_dense,
    [GGPU_PRIMITIVE_EXTREME] = ggpu_cl_extreme,
    [GGPU_PRIMITIVE_PERCENTILE] = ggpu_cl_percentile,
    [GGPU_PRIMITIVE_CONVERT] = pass_convert,
  };
  GgpuPass pass = ggpu_pass_new (batch, step, &images[step->input], dst);

  if (pass.as_double && !batch->device->has_doubles)
    ggpu_batch_fail (batch, GGPU_ERROR_UNSUPPORTED,
                     "it has no doubles, which u32 and double images need");
  else if (step->primitive == GGPU_PRIMITIVE_SUBTRACT)
    pass_subtract (&pass, &images[step->minuend], &images[step->subtrahend]);
  else
    primitives[step->primitive](&pass);
}

GgpuClImage
ggpu_cl_run_plan (GgpuBatch *batch, const GgpuPlan *plan, const GgpuRegions *regions,
                  const GgpuClImage *input, const GgpuClImage *output)
{
  GgpuClImage images[GGPU_PLAN_MAX_STEPS + 1] = { *input };

  for (int i = 0; i < plan->n_steps; i++)
    {
      const GeglRectangle *rect = &regions->of[i + 1];

      images[i + 1] = output && i + 1 == plan->n_steps
                          ? *output
                          : ggpu_batch_image (batch, rect->x, rect->y, rect->width, rect->height,
                                              ggpu_pixel_size (&plan->steps[i].to));
      step_run (batch, &plan->steps[i], images, &images[i + 1]);
      for (int image = 0; image <= i; image++)
        if (ggpu_plan_last_reader (plan, image) == i && !images[image].is_borrowed)
          ggpu_batch_release (batch, images[image].memory);
    }
  return images[plan->n_steps];
}
