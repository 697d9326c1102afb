#include "filters/filters.h"

#include "filters/extend.h"

/* `pixel`, or the same in a floating type if its own can't store the border's value. */
static GgpuPixel
pixel_for_border (const GgpuPixel *pixel, const GgpuCommon *common)
{
  if (!common->has_border_value || ggpu_type_holds (pixel->type, common->border_value))
    return *pixel;
  return ggpu_pixel_with_type (pixel, ggpu_pixel_needs_double (pixel) ? GGPU_TYPE_DOUBLE
                                                                      : GGPU_TYPE_FLOAT);
}

/* Adds a conversion if `image` doesn't hold `to` pixels, and returns the image that does. */
static int
plan_convert (GgpuPlan *plan, const GgpuCommon *common, int image, const GgpuPixel *to)
{
  GgpuStep step = ggpu_common_step (common, ggpu_plan_pixel (plan, image), to);

  step.inputs[0] = image;
  step.border = GGPU_BORDER_CLAMP;
  return step.from.format == to->format ? image : ggpu_plan_add (plan, &step);
}

/* A border is a stored pixel. So for a value such as -1 round an integer picture, the planner is
 * given floats, and the plan converts before and after. */
static GgpuPlan *
filter_plan_with_border (const GgpuDescription *filter, const GgpuCommon *common,
                         const GgpuSettings *settings, GError **error)
{
  const GgpuPixel aux = ggpu_pixel_from_format (common->aux_format);
  GgpuCommon wide = *common;

  wide.pixel = pixel_for_border (&common->pixel, common);
  if (common->aux_format && !aux.is_cmyk && pixel_for_border (&aux, common).format != aux.format)
    wide.aux_format = pixel_for_border (&aux, common).format;

  g_autoptr (GgpuPlan) inner = filter->plan (&wide, settings, error);

  if (!inner
      || (wide.pixel.format == common->pixel.format && wide.aux_format == common->aux_format))
    return g_steal_pointer (&inner);

  const GgpuPixel output = ggpu_pixel_with_type (&inner->output, ggpu_common_output (common).type);
  GgpuPlan *plan = ggpu_plan_new (&common->pixel);
  int sources[GGPU_N_SOURCES]
      = { plan_convert (plan, common, GGPU_INPUT, &inner->input), GGPU_AUX };

  if (inner->aux.format)
    {
      plan->aux = wide.aux_format == common->aux_format ? inner->aux : aux;
      sources[GGPU_AUX] = plan_convert (plan, common, GGPU_AUX, &inner->aux);
    }
  ggpu_plan_append (plan, inner, sources);
  plan_convert (plan, common, ggpu_plan_result (plan), &output);
  return plan;
}

gboolean
ggpu_filter_extends (const GgpuDescription *filter, const GgpuSettings *settings)
{
  return filter->always_extends
         || (ggpu_settings_find (settings, "extend") && ggpu_settings_int (settings, "extend"));
}

GgpuPlan *
ggpu_filter_plan (const GgpuDescription *filter, const GgpuCommon *common,
                  const GgpuSettings *settings, GError **error)
{
  if (!ggpu_filter_extends (filter, settings))
    return filter_plan_with_border (filter, common, settings, error);

  const GgpuCommon extended = ggpu_extend_common (common);
  g_autoptr (GgpuPlan) inner = filter->plan (&extended, settings, error);

  return inner ? ggpu_extend_plan (&common->pixel, inner) : NULL;
}
