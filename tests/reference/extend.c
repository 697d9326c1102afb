#include "reference/extend.h"

#include "reference/psf.h"
#include "reference/tone.h"
#include "support/formats.h"

#include <string.h>

/* Taps with the filter's reach on every side. */
static RefTaps *
window_new (RefSettings settings)
{
  double x = 0;
  double y = 0;

  if (ref_is_operation (settings, "gpu-max"))
    return ref_taps_window (settings);
  if (ref_is_operation (settings, "gpu-filter2d"))
    return ref_taps_kernel (settings);
  if (ref_is_operation (settings, "gpu-boxblur"))
    {
      x = ref_number (settings, "radius", 4);
      y = ref_number_y (settings, "radius", x);
    }
  else if (ref_is_operation (settings, "gpu-gaussian"))
    {
      double sigma = ref_number (settings, "sigma", 2);

      x = 4 * sigma + 0.5;
      y = 4 * ref_number_y (settings, "sigma", sigma) + 0.5;
    }
  else if (ref_is_operation (settings, "gpu-outline"))
    x = y = ceil (ref_number (settings, "radius", 4)) + 4 * ref_number (settings, "softness", 0)
            + 0.5;
  else
    {
      g_autoptr (RefTaps) taps = ref_taps_blur (settings);

      for (guint i = 0; i < taps->len; i++)
        {
          x = MAX (x, ABS (ref_tap (taps, i)->dx));
          y = MAX (y, ABS (ref_tap (taps, i)->dy));
        }
    }

  const RefTap corners[] = { { (int)x, (int)y, 1 }, { -(int)x, -(int)y, 1 } };

  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (RefTap)), corners, 2);
}

/* The picture, and all places from which a tap reaches it. */
static GeglRectangle
extent_grow (const GeglRectangle *extent, RefSettings settings)
{
  g_autoptr (RefTaps) taps = window_new (settings);
  GeglRectangle grown = *extent;

  for (guint i = 0; i < taps->len; i++)
    gegl_rectangle_bounding_box (&grown, &grown,
                                 GEGL_RECTANGLE (extent->x - ref_tap (taps, i)->dx,
                                                 extent->y - ref_tap (taps, i)->dy, extent->width,
                                                 extent->height));
  return grown;
}

static const Babl *
format_add_alpha (const Babl *format)
{
  g_autofree char *encoding = g_strconcat (babl_get_name (babl_format_get_model (format)), "A ",
                                           ggpu_test_type_name (format), NULL);

  return babl_format_has_alpha (format)
             ? format
             : babl_format_with_space (babl_get_name (ggpu_test_format (encoding)), format);
}

GgpuTestImage *
ref_extend (const GgpuTestImage *input, RefSettings settings)
{
  static const char *const transparent[] = { "", "border=constant", NULL };

  if (!ref_is (settings, "extend", "true") && !ref_is_operation (settings, "gpu-outline"))
    return NULL;

  const GeglRectangle extent = extent_grow (&input->extent, settings);
  GgpuTestImage *image = ggpu_test_image_new (format_add_alpha (input->format), &extent);
  double outside[REF_MAX_CHANNELS] = { 0 };

  ref_border_pixel (image->format, transparent, outside);
  for (int y = extent.y; y < extent.y + extent.height; y++)
    for (int x = extent.x; x < extent.x + extent.width; x++)
      {
        double *pixel = ggpu_test_image_at (image, x, y);

        memcpy (pixel, outside, image->channels * sizeof *pixel);
        if (!gegl_rectangle_contains (&input->extent, GEGL_RECTANGLE (x, y, 1, 1)))
          continue;
        pixel[image->channels - 1] = 1;
        memcpy (pixel, ggpu_test_image_at (input, x, y), input->channels * sizeof *pixel);
      }
  return image;
}
