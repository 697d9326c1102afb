#include "photo.h"

#include <math.h>

enum
{
  SKY_PERIOD = 256,
  SKY_START = 16,
  SKY_END = 48
};

static gboolean
is_in_sky (int position)
{
  return position % SKY_PERIOD >= SKY_START && position % SKY_PERIOD < SKY_END;
}

/* From 0 to 1 and back. */
static float
zigzag (int position, int period)
{
  return fabsf ((float)(position % period) * 2 / (float)period - 1);
}

static float
photo_value (int x, int y, int channel)
{
  guint32 noise = (guint32)(x * 4 + channel) * 0x9e3779b1 ^ (guint32)y * 0x85ebca6b;

  if (is_in_sky (x) && is_in_sky (y))
    return 0.9F + 0.03F * (float)channel;
  noise = (noise ^ noise >> 15) * 0xc2b2ae35;
  return 0.1F + 0.25F * zigzag (x + 90 * channel, 701) + 0.2F * zigzag (y + 50 * channel, 433)
         + 0.2F * (float)(((x + y / 3) / 37 + y / 29) % 2) + 0.06F * (float)(noise >> 8) * 0x1p-24F;
}

static void
photo_paint (const GeglRectangle *area, gpointer buffer)
{
  const Babl *own = gegl_buffer_get_format (buffer);
  g_autofree char *name = g_strconcat (babl_get_name (babl_format_get_model (own)), " float", NULL);
  int channels = babl_format_get_n_components (own);
  int colors = channels - (babl_format_has_alpha (own) != 0);
  g_autofree float *row = g_new (float, (gsize)area->width *channels);

  for (int y = area->y; y < area->y + area->height; y++)
    {
      for (int x = 0; x < area->width; x++)
        for (int c = 0; c < channels; c++)
          row[x * channels + c] = c < colors ? photo_value (area->x + x, y, c) : 1;
      gegl_buffer_set (buffer, GEGL_RECTANGLE (area->x, y, area->width, 1), 0, babl_format (name),
                       row, GEGL_AUTO_ROWSTRIDE);
    }
}

GeglBuffer *
bench_buffer_new_photo (const GeglRectangle *extent, const Babl *format)
{
  GeglBuffer *buffer = gegl_buffer_new (extent, format);

  gegl_parallel_distribute_area (extent, 1e4, GEGL_SPLIT_STRATEGY_HORIZONTAL, photo_paint, buffer);
  return buffer;
}
