#include "filters/common.h"

#include <math.h>
#include <string.h>

void
ggpu_declare_alpha (GgpuSettings *settings)
{
  static const GEnumValue values[] = {
    { GGPU_ALPHA_AUTO, N_ ("Automatic"), "auto" },
    { GGPU_ALPHA_WEIGHTED, N_ ("Weight colors by opacity"), "weighted" },
    { GGPU_ALPHA_SEPARATE, N_ ("Filter all channels alike"), "separate" },
    { GGPU_ALPHA_KEEP, N_ ("Filter colors only"), "keep" },
    { GGPU_ALPHA_ONLY, N_ ("Filter alpha only"), "only" },
    { 0 },
  };
  GgpuProperty alpha = {
    .name = "alpha",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Transparency"),
    .tooltip = N_ ("How the alpha channel takes part. Weighting keeps the hidden color of "
                   "transparent pixels from showing"),
    .choices = values,
    .type_name = "GgpuAlpha",
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &alpha);
}

void
ggpu_declare_light (GgpuSettings *settings, const char *visible)
{
  static const GEnumValue values[] = {
    { GGPU_LIGHT_AUTO, N_ ("Automatic"), "auto" },
    { GGPU_LIGHT_LINEAR, N_ ("Linear light"), "linear" },
    { GGPU_LIGHT_PERCEPTUAL, N_ ("Perceptual"), "perceptual" },
    { GGPU_LIGHT_STORED, N_ ("As stored"), "stored" },
    { 0 },
  };
  GgpuProperty light = {
    .name = "light",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Pixel values"),
    .tooltip = N_ ("Which numbers are filtered. Linear light suits blurs, perceptual values suit "
                   "edges, and measurements need the values as stored"),
    .visible = visible,
    .choices = values,
    .type_name = "GgpuLight",
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &light);
}

void
ggpu_declare_border (GgpuSettings *settings)
{
  static const GEnumValue values[] = {
    { GGPU_BORDER_CLAMP, N_ ("Repeat the edge"), "clamp" },
    { GGPU_BORDER_REFLECT, N_ ("Mirror"), "reflect" },
    { GGPU_BORDER_REFLECT_101, N_ ("Mirror about the edge pixel"), "reflect-101" },
    { GGPU_BORDER_WRAP, N_ ("Wrap around"), "wrap" },
    { GGPU_BORDER_CONSTANT, N_ ("Fill with a color"), "constant" },
    { GGPU_BORDER_VALUE, N_ ("Fill with a number"), "value" },
    { 0 },
  };
  GgpuProperty border = {
    .name = "border",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Border"),
    .tooltip = N_ ("What the filter sees beyond the edges of the image"),
    .choices = values,
    .type_name = "GgpuBorder",
    .is_advanced = TRUE,
  };
  GgpuProperty color = {
    .name = "border-color",
    .kind = GGPU_PROPERTY_COLOR,
    .label = N_ ("Border color"),
    .tooltip = N_ ("The color beyond the edges of the image"),
    .visible = "border {constant}",
    .initial = "rgba(0,0,0,0)",
    .is_advanced = TRUE,
  };
  GgpuProperty value = {
    .name = "border-value",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Border value"),
    .tooltip = N_ ("The number in every color channel beyond the edges of the image; 1 is the "
                   "largest that an integer image stores"),
    .visible = "border {value}",
    .range = { .minimum = -G_MAXFLOAT,
               .maximum = G_MAXFLOAT,
               .slider_maximum = 1,
               .step = 0.01,
               .digits = 4 },
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &border);
  ggpu_settings_add (settings, &color);
  ggpu_settings_add (settings, &value);
}

void
ggpu_declare_precision (GgpuSettings *settings)
{
  static const GEnumValue values[] = {
    { GGPU_PRECISION_INPUT, N_ ("Same as the input"), "input" },
    { GGPU_PRECISION_FLOAT, N_ ("Floating point"), "float" },
    { 0 },
  };
  GgpuProperty precision = {
    .name = "precision",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Precision"),
    .tooltip = N_ ("Floating point keeps fractions, and values below black or above white, for the "
                   "next filter"),
    .choices = values,
    .type_name = "GgpuPrecision",
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &precision);
}

void
ggpu_declare_common (GgpuSettings *settings)
{
  ggpu_declare_border (settings);
  ggpu_declare_alpha (settings);
  ggpu_declare_precision (settings);
}

GgpuCommon
ggpu_common_read (const GgpuSettings *settings, const Babl *format)
{
  GgpuCommon common = {
    .pixel = ggpu_pixel_from_format (format),
    .precision = ggpu_settings_int (settings, "precision"),
  };
  const GgpuSetting *color = ggpu_settings_find (settings, "border-color");

  if (color)
    {
      common.border = ggpu_settings_int (settings, "border");
      common.border_color = color->color;
      common.border_value = ggpu_settings_double (settings, "border-value");
      common.has_border_value = common.border == GGPU_BORDER_VALUE;
      if (common.has_border_value)
        common.border = GGPU_BORDER_CONSTANT;
    }
  if (ggpu_settings_find (settings, "alpha"))
    common.alpha = ggpu_settings_int (settings, "alpha");
  if (ggpu_settings_find (settings, "light"))
    common.light = ggpu_settings_int (settings, "light");
  return common;
}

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
    .n_inputs = 1,
    .from = *from,
    .to = *to,
    .alpha = from->premultiplied == to->premultiplied ? GGPU_ALPHA_SEPARATE : GGPU_ALPHA_KEEP,
    .border = common->border,
    .light = from->curve,
    .gain = 1,
  };

  if (common->has_border_value)
    ggpu_pixel_store_value (from, common->border_value, step.border_pixel);
  else if (common->border == GGPU_BORDER_CONSTANT)
    {
      ggpu_pixel_store_color (&common->pixel, common->border_color, step.border_pixel);
      if (common->pixel.premultiplied && !from->premultiplied)
        ggpu_pixel_straighten (&common->pixel, step.border_pixel);
    }
  return step;
}

gboolean
ggpu_common_border_colours (const GgpuCommon *common, GgpuLight automatic, float *colours)
{
  const GgpuPixel pixel
      = common->pixel.premultiplied ? ggpu_pixel_straightened (&common->pixel) : common->pixel;
  const GgpuStep step = ggpu_common_step (common, &pixel, &pixel);
  const GgpuCurve *light = ggpu_common_light (common, automatic);
  double stored[GGPU_MAX_CHANNELS];
  double values[GGPU_MAX_CHANNELS];

  memcpy (stored, step.border_pixel, sizeof stored);
  ggpu_type_load (pixel.type, stored, pixel.channels, values);
  for (int c = 0; c < pixel.channels - pixel.has_alpha; c++)
    {
      double linear
          = ggpu_curve_to_linear (pixel.curve, c, values[c] / ggpu_type_unit (pixel.type));

      colours[c] = (float)ggpu_curve_from_linear (light, c, linear);
      if (!isfinite (colours[c]))
        return FALSE;
    }
  return !pixel.has_alpha || values[pixel.channels - 1] > 0;
}

GgpuPlan *
ggpu_common_finish (const GgpuCommon *common, GgpuPlan *plan)
{
  GgpuPixel output = ggpu_common_output (common);

  if (plan->output.format != output.format)
    {
      GgpuStep step = ggpu_common_step (common, &plan->output, &output);

      step.inputs[0] = ggpu_plan_result (plan);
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
