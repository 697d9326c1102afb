#include "support/image.h"

#include "support/formats.h"

#include <math.h>
#include <string.h>

GgpuTestImage *
ggpu_test_image_new (const Babl *format, const GeglRectangle *extent)
{
  GgpuTestImage *image = g_new (GgpuTestImage, 1);

  *image = (GgpuTestImage){ format, *extent, babl_format_get_n_components (format), NULL };
  image->values = g_new0 (double, ggpu_test_image_size (image) + 1);
  return image;
}

void
ggpu_test_image_free (GgpuTestImage *image)
{
  g_free (image->values);
  g_free (image);
}

static gsize
image_bytes (const GgpuTestImage *image)
{
  return (gsize)image->extent.width * image->extent.height
         * babl_format_get_bytes_per_pixel (image->format);
}

GgpuTestImage *
ggpu_test_image_new_from_text (const Babl *format, const char *text)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (double));
  double unit = MAX (1, ggpu_test_type_levels (format));
  int height = 1;
  int width;
  GgpuTestImage *image;

  for (char *end; *text; text = end + strspn (end, " ;"))
    {
      double value = ggpu_test_round (format, g_ascii_strtod (text, &end) / unit);

      g_assert_true (end != text);
      g_array_append_val (numbers, value);
      height += *end == ';';
    }

  width = (int)numbers->len / height / babl_format_get_n_components (format);
  image = ggpu_test_image_new (format, GEGL_RECTANGLE (0, 0, width, height));
  g_assert_cmpuint (ggpu_test_image_size (image), ==, numbers->len);
  memcpy (image->values, numbers->data, numbers->len * sizeof (double));
  return image;
}

GgpuTestImage *
ggpu_test_image_new_from_buffer (GeglBuffer *buffer, const GeglRectangle *rect, const Babl *format)
{
  GgpuTestImage *image = ggpu_test_image_new (format ? format : gegl_buffer_get_format (buffer),
                                              rect ? rect : gegl_buffer_get_extent (buffer));
  g_autofree void *stored = g_malloc0 (image_bytes (image) + 1);

  gegl_buffer_get (buffer, &image->extent, 1.0, image->format, stored, GEGL_AUTO_ROWSTRIDE,
                   GEGL_ABYSS_NONE);
  ggpu_test_decode (image->format, stored, image->values, ggpu_test_image_size (image));
  return image;
}

void
ggpu_test_image_write (const GgpuTestImage *image, GeglBuffer *buffer)
{
  g_autofree void *stored = g_malloc (image_bytes (image) + 1);

  ggpu_test_encode (image->format, image->values, stored, ggpu_test_image_size (image));
  gegl_buffer_set (buffer, &image->extent, 0, image->format, stored, GEGL_AUTO_ROWSTRIDE);
}

GeglBuffer *
ggpu_test_image_to_buffer (const GgpuTestImage *image)
{
  GeglBuffer *buffer = gegl_buffer_new (&image->extent, image->format);

  ggpu_test_image_write (image, buffer);
  return buffer;
}

void
ggpu_test_image_paste (GgpuTestImage *image, const GgpuTestImage *from)
{
  GeglRectangle common;

  g_assert_true (image->format == from->format);
  gegl_rectangle_intersect (&common, &image->extent, &from->extent);
  for (int y = common.y; y < common.y + common.height; y++)
    memcpy (ggpu_test_image_at (image, common.x, y), ggpu_test_image_at (from, common.x, y),
            sizeof (double) * common.width * image->channels);
}

void
ggpu_test_assert_images (const GgpuTestImage *actual, const GgpuTestImage *expected,
                         double tolerance)
{
  const GeglRectangle *extent = &expected->extent;

  g_assert_cmpstr (babl_get_name (actual->format), ==, babl_get_name (expected->format));
  g_assert_cmpmem (&actual->extent, sizeof *extent, extent, sizeof *extent);
  for (gsize i = 0; i < ggpu_test_image_size (expected); i++)
    {
      double got = actual->values[i];
      double want = expected->values[i];
      int pixel = (int)(i / expected->channels);

      if (got != want && !(isnan (got) && isnan (want)) && !(fabs (got - want) <= tolerance))
        g_error ("pixel %d,%d, channel %d, is %.10g, not within %g of %.10g",
                 extent->x + pixel % extent->width, extent->y + pixel / extent->width,
                 (int)(i % expected->channels), got, tolerance, want);
    }
}

void
ggpu_test_assert_zeros (const GgpuTestImage *image)
{
  g_autoptr (GgpuTestImage) zeros = ggpu_test_image_new (image->format, &image->extent);

  ggpu_test_assert_images (image, zeros, 0);
}
