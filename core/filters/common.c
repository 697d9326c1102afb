#include "filters/common.h"

#include "error.h"

#include <glib/gi18n-lib.h>

GgpuPixel
ggpu_common_output (const GgpuCommon *common)
{
  if (common->precision == GGPU_PRECISION_INPUT || common->pixel.type == GGPU_TYPE_DOUBLE)
    return common->pixel;
  return ggpu_pixel_with_type (&common->pixel, GGPU_TYPE_FLOAT);
}

GgpuAlpha
ggpu_common_alpha (const GgpuCommon *common, GgpuAlpha automatic)
{
  if (!common->pixel.has_alpha)
    return GGPU_ALPHA_SEPARATE;
  return common->alpha == GGPU_ALPHA_AUTO ? automatic : common->alpha;
}

const GgpuCurve *
ggpu_common_light (const GgpuCommon *common, GgpuLight automatic)
{
  GgpuLight light = common->light == GGPU_LIGHT_AUTO ? automatic : common->light;

  if (light == GGPU_LIGHT_STORED || common->pixel.is_cmyk || common->alpha == GGPU_ALPHA_ONLY)
    return common->pixel.curve;
  return light == GGPU_LIGHT_LINEAR ? ggpu_curve_linear () : ggpu_curve_srgb ();
}

GgpuStep
ggpu_common_step (const GgpuCommon *common, const GgpuPixel *from, const GgpuPixel *to)
{
  GgpuStep step = {
    .primitive = GGPU_PRIMITIVE_CONVERT,
    .from = *from,
    .to = *to,
    .alpha = from->premultiplied == to->premultiplied ? GGPU_ALPHA_SEPARATE : GGPU_ALPHA_KEEP,
    .border = common->border,
    .light = from->curve,
    .gain = 1,
  };

  if (common->border == GGPU_BORDER_CONSTANT)
    {
      ggpu_pixel_store_color (&common->pixel, common->border_color, step.border_pixel);
      if (common->pixel.premultiplied && !from->premultiplied)
        ggpu_pixel_straighten (&common->pixel, step.border_pixel);
    }
  return step;
}

GgpuPlan *
ggpu_common_finish (const GgpuCommon *common, GgpuPlan *plan)
{
  GgpuPixel output = ggpu_common_output (common);

  if (plan->output.format != output.format)
    {
      GgpuStep step = ggpu_common_step (common, &plan->output, &output);

      step.input = plan->n_steps;
      ggpu_plan_add (plan, &step);
    }
  return plan;
}

GgpuPlan *
ggpu_common_identity (const GgpuCommon *common)
{
  return ggpu_common_finish (common, ggpu_plan_new (&common->pixel));
}

gboolean
ggpu_common_is_idle (const GgpuCommon *common)
{
  return common->alpha == GGPU_ALPHA_ONLY && !common->pixel.has_alpha;
}

gboolean
ggpu_anchor_resolve (const GgpuMatrix *matrix, int *anchor_x, int *anchor_y, GError **error)
{
  if (*anchor_x == -1)
    *anchor_x = matrix->width / 2;
  if (*anchor_y == -1)
    *anchor_y = matrix->height / 2;

  gboolean x_inside = *anchor_x >= 0 && *anchor_x < matrix->width;

  if (x_inside && *anchor_y >= 0 && *anchor_y < matrix->height)
    return TRUE;
  g_set_error (error, GGPU_ERROR, GGPU_ERROR_SETTINGS,
               _ ("%s is %d, outside the %dx%d kernel; use 0 to %d, or -1 for the middle"),
               x_inside ? "anchor-y" : "anchor-x", x_inside ? *anchor_y : *anchor_x, matrix->width,
               matrix->height, (x_inside ? matrix->height : matrix->width) - 1);
  return FALSE;
}

gboolean
ggpu_setting_check (const char *name, double value, double most, GError **error)
{
  if (value >= 0 && value <= most)
    return TRUE;
  g_set_error (error, GGPU_ERROR, GGPU_ERROR_SETTINGS, _ ("%s is %g; it must be from 0 to %g"),
               name, value, most);
  return FALSE;
}
