#include "clij/user-pixels.h"

#include "filters/common.h"
#include "plan/region.h"

GgpuAlpha
ggpu_kernel_settings_alpha (const GgpuKernelSettings *settings)
{
  return ggpu_common_is_idle (&settings->common)
             ? GGPU_ALPHA_ONLY
             : ggpu_common_alpha (&settings->common, GGPU_ALPHA_KEEP);
}

static int
pixel_colors (const GgpuPixel *pixel)
{
  return pixel->channels - pixel->has_alpha;
}

static GgpuPixel
settings_stored_pixel (const GgpuKernelSettings *settings, int input)
{
  const GgpuPixel *pixel = &settings->common.pixel;
  if (input == 0)
    return *pixel;

  const GgpuPixel aux = ggpu_pixel_from_format (settings->aux_format);
  if (pixel_colors (&aux) == 1
      || (pixel_colors (&aux) == pixel_colors (pixel) && aux.is_ink == pixel->is_ink))
    return aux;
  return ggpu_pixel_with_type (pixel, aux.type);
}

/* Grey or RGB `pixel` with the linear or the sRGB curve. */
static GgpuPixel
pixel_with_curve (const GgpuPixel *pixel, const GgpuCurve *curve)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (const char *color = pixel_colors (pixel) == 1 ? "Y" : "RGB"; *color; color++)
    g_string_append_printf (name, "%c%s%s", *color, curve == ggpu_curve_linear () ? "" : "~",
                            pixel->premultiplied ? "a" : "");
  g_string_append (name, pixel->has_alpha ? "A float" : " float");

  const GgpuPixel floats = ggpu_pixel_from_format (
      babl_format_with_space (name->str, babl_format_get_space (pixel->format)));
  return ggpu_pixel_needs_double (pixel) ? ggpu_pixel_with_type (&floats, GGPU_TYPE_DOUBLE)
                                         : floats;
}

GgpuPixel
ggpu_kernel_settings_pixel (const GgpuKernelSettings *settings, int input)
{
  GgpuCommon common = settings->common;

  common.pixel = settings_stored_pixel (settings, input);
  if (common.pixel.premultiplied
      && !(settings->common.pixel.premultiplied && common.alpha == GGPU_ALPHA_SEPARATE))
    common.pixel = ggpu_pixel_straightened (&common.pixel);

  const GgpuCurve *curve = ggpu_common_light (&common, GGPU_LIGHT_STORED);
  return curve == common.pixel.curve ? common.pixel : pixel_with_curve (&common.pixel, curve);
}

GgpuType
ggpu_kernel_settings_type (const GgpuKernelSettings *settings, int input)
{
  static const GgpuType types[] = {
    [GGPU_KERNEL_TYPE_U8] = GGPU_TYPE_U8,
    [GGPU_KERNEL_TYPE_U16] = GGPU_TYPE_U16,
    [GGPU_KERNEL_TYPE_FLOAT] = GGPU_TYPE_FLOAT,
  };

  return settings->type == GGPU_KERNEL_TYPE_INPUT ? settings_stored_pixel (settings, input).type
                                                  : types[settings->type];
}

static GgpuExtent
rect_span (const GeglRectangle *rect, int axis, int margin)
{
  const gint64 start = axis ? rect->y : rect->x;

  return (GgpuExtent){ start - margin, start + (axis ? rect->height : rect->width) + margin };
}

/* The part of `span` inside `bounds`, or else the nearest position of those. */
static GgpuExtent
span_clamp (GgpuExtent span, GgpuExtent bounds)
{
  return (GgpuExtent){ CLAMP (span.start, bounds.start, bounds.end - 1),
                       CLAMP (span.end, bounds.start + 1, bounds.end) };
}

static GgpuExtent
settings_window_span (const GgpuKernelSettings *settings, int input, const GeglRectangle *rect,
                      int axis)
{
  const GgpuExtent bounds = rect_span (&settings->bounds[0], axis, 0);
  const GgpuExtent reach = settings->margin < 0 ? bounds : rect_span (rect, axis, settings->margin);
  const GgpuExtent window = span_clamp (reach, bounds);
  const gint64 aux_end = rect_span (&settings->bounds[1], axis, 0).end;

  if (input == 0)
    return window;
  if (settings->margin < 0 && !gegl_rectangle_is_infinite_plane (&settings->bounds[1]))
    return (GgpuExtent){ window.start, MAX (aux_end, window.start + 1) };
  return (GgpuExtent){ window.start, CLAMP (aux_end, window.start + 1, reach.end) };
}

GeglRectangle
ggpu_kernel_settings_window (const GgpuKernelSettings *settings, int input,
                             const GeglRectangle *rect)
{
  return ggpu_rect_from_spans (settings_window_span (settings, input, rect, 0),
                               settings_window_span (settings, input, rect, 1));
}

GeglRectangle
ggpu_kernel_settings_required (const GgpuKernelSettings *settings, int input,
                               const GeglRectangle *rect)
{
  const GeglRectangle window = ggpu_kernel_settings_window (settings, input, rect);
  const GeglRectangle *bounds = &settings->bounds[input];

  return ggpu_rect_from_spans (span_clamp (rect_span (&window, 0, 0), rect_span (bounds, 0, 0)),
                               span_clamp (rect_span (&window, 1, 0), rect_span (bounds, 1, 0)));
}

GeglRectangle
ggpu_kernel_settings_affected (const GgpuKernelSettings *settings, int input,
                               const GeglRectangle *changed)
{
  const GeglRectangle *bounds = &settings->bounds[0];
  GeglRectangle all = *bounds;

  /* A change outside may have moved the edges. Those of aux stand for all beyond them. */
  if (input == 0 && !gegl_rectangle_contains (bounds, changed))
    gegl_rectangle_bounding_box (&all, bounds, changed);
  else if (settings->margin >= 0 && gegl_rectangle_contains (&settings->bounds[input], bounds)
           && gegl_rectangle_contains (bounds, changed) && !gegl_rectangle_is_empty (bounds))
    return ggpu_rect_from_spans (
        span_clamp (rect_span (changed, 0, settings->margin), rect_span (bounds, 0, 0)),
        span_clamp (rect_span (changed, 1, settings->margin), rect_span (bounds, 1, 0)));
  return all;
}
