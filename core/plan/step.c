#include "plan/step.h"

#include <math.h>

gboolean
ggpu_step_reads_picture (const GgpuStep *step)
{
  for (int i = 0; i < step->n_inputs; i++)
    if (step->input_floats[i] == 0)
      return TRUE;
  return FALSE;
}

gboolean
ggpu_step_restores_bits (const GgpuStep *step)
{
  return step->to.format == step->from.format && !step->to.is_floats
         && (step->alpha == GGPU_ALPHA_KEEP || !step->from.has_alpha)
         && (step->from.premultiplied
             || (step->from.type > GGPU_TYPE_U8 && step->light != step->from.curve));
}

GgpuPixel
ggpu_step_input_pixel (const GgpuStep *step, int index)
{
  return step->input_floats[index] > 0 ? ggpu_pixel_floats_or_doubles (step->input_floats[index],
                                                                       step->input_is_double[index])
                                       : step->from;
}

GgpuStep
ggpu_step_on_floats (int input, int channels)
{
  return ggpu_step_on_pixel (input, ggpu_pixel_floats (channels));
}

GgpuStep
ggpu_step_on_pixel (int input, GgpuPixel floats)
{
  return (GgpuStep){ .primitive = GGPU_PRIMITIVE_CONVERT,
                     .n_inputs = 1,
                     .inputs = { input },
                     .from = floats,
                     .to = floats,
                     .alpha = GGPU_ALPHA_SEPARATE,
                     .light = floats.curve,
                     .gain = 1 };
}

gboolean
ggpu_step_is_moment (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_BOX && step->from.is_floats && !step->in_doubles;
}

gboolean
ggpu_step_is_rank (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_EXTREME || step->primitive == GGPU_PRIMITIVE_PERCENTILE;
}

gboolean
ggpu_step_needs_double (const GgpuStep *step)
{
  if (step->in_doubles || step->primitive == GGPU_PRIMITIVE_EXTEND)
    return step->in_doubles;
  if (step->from.type == GGPU_TYPE_U16 && step->from.curve->has_plateau && !step->formula
      && step->light != step->from.curve && !ggpu_step_is_rank (step))
    return TRUE;
  return !ggpu_step_is_rank (step) && (!step->formula || ggpu_step_reads_picture (step))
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
ggpu_step_lattice_reach (const GgpuStep *step, int row)
{
  int y = row * step->spacing;

  return (int)sqrt (step->halo.left * step->halo.left - y * y) / step->spacing;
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
