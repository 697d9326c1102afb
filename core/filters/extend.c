#include "filters/extend.h"

void
ggpu_declare_extend (GgpuSettings *settings)
{
  GgpuProperty extend = {
    .name = "extend",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Extend past the edges"),
    .tooltip = N_ ("Lets the result grow into transparent surroundings, so that blurred or grown "
                   "text is not cut off at the edge of its layer"),
  };

  ggpu_settings_add (settings, &extend);
}

GgpuCommon
ggpu_extend_common (const GgpuCommon *common)
{
  return (GgpuCommon){ .pixel = ggpu_pixel_with_alpha (&common->pixel),
                       .is_infinite = common->is_infinite,
                       .alpha = common->alpha,
                       .light = common->light,
                       .precision = common->precision };
}

GgpuPlan *
ggpu_extend_plan (const GgpuPixel *input, const GgpuPlan *filter)
{
  const GgpuHalo halo = ggpu_plan_halo (filter);
  GgpuPlan *plan = ggpu_plan_new (input);
  GgpuStep step = ggpu_common_step (&(GgpuCommon){ .pixel = *input }, input, &filter->input);

  step.primitive = GGPU_PRIMITIVE_EXTEND;
  step.pads = TRUE;
  step.border = GGPU_BORDER_CONSTANT;
  ggpu_pixel_store_color (&step.to, NULL, step.border_pixel);
  ggpu_plan_append (plan, filter, (int[]){ ggpu_plan_add (plan, &step) });

  /* A window that reaches to the right shows the picture to pixels on its left. */
  plan->growth = (GgpuHalo){ halo.right, halo.left, halo.bottom, halo.top };
  return plan;
}
