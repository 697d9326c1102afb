#include "support/formats.h"
#include "support/image.h"

#include <math.h>
#include <string.h>

typedef struct
{
  GgpuTestImage *image;
  GgpuTestContent content;
  GRand *rand;
  int colors;
  gboolean has_alpha;
  gboolean is_floating;
} Painter;

static gboolean
painter_has_type (const Painter *painter, const char *type)
{
  return g_str_equal (ggpu_test_type_name (painter->image->format), type);
}

static double
painter_sample (const Painter *painter, int x, int y, int channel)
{
  const GeglRectangle *extent = &painter->image->extent;
  double noise = g_rand_double (painter->rand);
  double u = (double)x / extent->width;
  double v = (double)y / extent->height;

  if (!(painter->content & GGPU_TEST_SLOPES))
    return noise;
  return 0.3 + 0.15 * sin (7 * u + channel) + 0.15 * cos (5 * v + 2 * channel)
         + 0.3 * (u + v / 2 > 0.7) + 0.1 * noise;
}

static double
painter_alpha (const Painter *painter, int x, int y)
{
  const GeglRectangle *extent = &painter->image->extent;
  int speck = g_rand_int_range (painter->rand, 0, 8);

  if (painter->content & GGPU_TEST_OPAQUE)
    return 1;
  if (painter->content & GGPU_TEST_HOLES)
    {
      if (speck == 0 || (x < extent->width * 2 / 5 && y >= extent->height / 3))
        return 0;
      if (speck == 1 || x >= extent->width * 4 / 5)
        return 1;
    }
  return painter_sample (painter, x, y, painter->colors);
}

static void
painter_fill (const Painter *painter)
{
  GgpuTestImage *image = painter->image;
  GgpuTestContent content = painter->content;
  gboolean wide = painter->is_floating && (content & GGPU_TEST_WIDE);
  double factor = !(content & GGPU_TEST_HUGE)            ? 1
                  : painter_has_type (painter, "double") ? 1e100
                  : painter_has_type (painter, "float")  ? 1e12
                                                         : 1;
  double *pixel = image->values;

  for (int y = 0; y < image->extent.height; y++)
    for (int x = 0; x < image->extent.width; x++, pixel += image->channels)
      {
        for (int c = 0; c < painter->colors; c++)
          pixel[c] = factor * (painter_sample (painter, x, y, c) * (wide ? 4 : 1) - wide);
        if (painter->has_alpha)
          pixel[painter->colors] = painter_alpha (painter, x, y);
        if (content & GGPU_TEST_FLAT)
          memmove (pixel, image->values, image->channels * sizeof (double));
      }
}

/* Sets one colour channel of a square somewhere. */
static void
painter_blot (const Painter *painter, int side, double value)
{
  const GeglRectangle *extent = &painter->image->extent;
  int left = g_rand_int_range (painter->rand, 0, extent->width);
  int top = g_rand_int_range (painter->rand, 0, extent->height);
  int channel = g_rand_int_range (painter->rand, 0, painter->colors);

  for (int y = top; y < MIN (top + side, extent->height); y++)
    for (int x = left; x < MIN (left + side, extent->width); x++)
      ggpu_test_image_at (painter->image, extent->x + x, extent->y + y)[channel] = value;
}

static void
painter_spoil (const Painter *painter)
{
  GgpuTestImage *image = painter->image;

  for (int i = 0; i < 2; i++)
    {
      if (painter->content & GGPU_TEST_SPIKES)
        painter_blot (painter, 1, painter_has_type (painter, "half") ? 6e4 : 1e12);
      if (painter->content & GGPU_TEST_INFINITY)
        painter_blot (painter, 1, i ? INFINITY : -INFINITY);
      if (painter->content & GGPU_TEST_NAN)
        painter_blot (painter, i ? 5 : 1, NAN);
    }
  if (painter->has_alpha && (painter->content & GGPU_TEST_NAN))
    for (gsize i = 0; i < ggpu_test_image_size (image); i += image->channels)
      if (image->values[i + painter->colors] == 0 && g_rand_int_range (painter->rand, 0, 16) == 0)
        image->values[i] = NAN;
}

GgpuTestImage *
ggpu_test_image_new_seeded (const Babl *format, const GeglRectangle *extent,
                            GgpuTestContent content, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  GgpuTestImage *image = ggpu_test_image_new (format, extent);
  gboolean has_alpha = babl_format_has_alpha (format) != 0;
  gboolean premultiplied = (babl_get_model_flags (format) & BABL_MODEL_FLAG_ASSOCIATED) != 0;
  Painter painter = { .image = image,
                      .content = content,
                      .rand = rand,
                      .colors = image->channels - has_alpha,
                      .has_alpha = has_alpha,
                      .is_floating = ggpu_test_type_levels (format) == 0 };

  painter_fill (&painter);
  if (premultiplied)
    for (gsize i = 0; i < ggpu_test_image_size (image); i += image->channels)
      for (int c = 0; c < painter.colors; c++)
        image->values[i + c] *= image->values[i + painter.colors];
  if (painter.is_floating && !gegl_rectangle_is_empty (extent))
    painter_spoil (&painter);
  for (gsize i = 0; i < ggpu_test_image_size (image); i++)
    image->values[i] = ggpu_test_round (format, image->values[i]);
  return image;
}
