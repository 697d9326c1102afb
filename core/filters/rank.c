#include "filters/rank.h"

GgpuRank
ggpu_rank_start (const GgpuCommon *common, GgpuAlpha automatic)
{
  GgpuRank rank = { .common = common, .plan = ggpu_plan_new (&common->pixel) };
  GgpuAlpha alpha = ggpu_common_alpha (common, automatic);

  if (common->pixel.premultiplied && alpha != GGPU_ALPHA_SEPARATE)
    {
      GgpuPixel straight = ggpu_pixel_straightened (&common->pixel);
      GgpuStep step = ggpu_common_step (common, &common->pixel, &straight);

      ggpu_plan_add (rank.plan, &step);
    }
  rank.step = ggpu_common_step (common, &rank.plan->output, &rank.plan->output);
  rank.step.inputs[0] = ggpu_plan_result (rank.plan);
  rank.step.alpha = alpha;
  return rank;
}

GgpuStep
ggpu_rank_step (const GgpuRank *rank, GgpuPrimitive primitive, GgpuShape *shape)
{
  GgpuStep step = rank->step;

  step.primitive = primitive;
  step.shape = shape;
  step.halo = shape->halo;
  return step;
}

int
ggpu_rank_add_extreme (GgpuRank *rank, GgpuShape *shape, gboolean maximum)
{
  GgpuStep step = ggpu_rank_step (rank, GGPU_PRIMITIVE_EXTREME, shape);

  step.maximum = maximum;
  return ggpu_plan_add (rank->plan, &step);
}

gboolean
ggpu_shape_is_point (const GgpuShape *shape)
{
  return shape->area == 1 && shape->has_centre;
}

GgpuPlan *
ggpu_rank_plan_extreme (const GgpuCommon *common, GgpuShape *shape, gboolean maximum)
{
  if (ggpu_common_is_idle (common) || ggpu_shape_is_point (shape))
    return ggpu_common_identity (common);

  GgpuRank rank = ggpu_rank_start (common, GGPU_ALPHA_WEIGHTED);

  ggpu_rank_add_extreme (&rank, shape, maximum);
  return ggpu_common_finish (common, rank.plan);
}
