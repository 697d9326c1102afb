#include "plan/step.h"

gboolean
ggpu_step_is_rank (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_EXTREME || step->primitive == GGPU_PRIMITIVE_PERCENTILE;
}

gboolean
ggpu_step_needs_double (const GgpuStep *step)
{
  return !ggpu_step_is_rank (step)
         && (ggpu_pixel_needs_double (&step->from) || ggpu_pixel_needs_double (&step->to));
}

gboolean
ggpu_step_is_plain (const GgpuStep *step)
{
  return step->alpha == GGPU_ALPHA_SEPARATE && step->light == step->from.curve
         && step->from.premultiplied == step->to.premultiplied;
}

gboolean
ggpu_step_window_may_be_empty (const GgpuStep *step)
{
  return step->alpha == GGPU_ALPHA_WEIGHTED
         || (step->border == GGPU_BORDER_IGNORE && !step->shape->has_centre);
}

static int
modulo (int value, int period)
{
  int rest = value % period;

  return rest < 0 ? rest + period : rest;
}

int
ggpu_step_first_channel (const GgpuStep *step)
{
  return step->alpha == GGPU_ALPHA_ONLY ? step->from.channels - 1 : 0;
}

int
ggpu_step_count_channels (const GgpuStep *step)
{
  return step->from.channels - ggpu_step_first_channel (step) - (step->alpha == GGPU_ALPHA_KEEP);
}

int
ggpu_border_map (GgpuBorder border, int position, int size)
{
  if (position >= 0 && position < size)
    return position;
  switch (border)
    {
    case GGPU_BORDER_CLAMP:
      return position < 0 ? 0 : size - 1;
    case GGPU_BORDER_REFLECT:
      position = modulo (position, 2 * size);
      return position < size ? position : 2 * size - 1 - position;
    case GGPU_BORDER_REFLECT_101:
      position = modulo (position, MAX (2 * size - 2, 1));
      return position < size ? position : 2 * size - 2 - position;
    case GGPU_BORDER_WRAP:
      return modulo (position, size);
    default:
      return -1;
    }
}
