#include "run/samples.h"

#include "native/native.h"

enum
{
  SIDE = 6
};

static GgpuSource
samples_gather (const GgpuSource *source, const GeglRectangle *rect)
{
  const GeglRectangle grid = { 0, 0, SIDE, SIDE };
  gsize pixel_size = babl_format_get_bytes_per_pixel (source->format);
  GeglBuffer *buffer = gegl_buffer_new (&grid, source->format);
  double pixels[SIDE * SIDE * GGPU_MAX_CHANNELS];

  for (int i = 0; i < SIDE * SIDE; i++)
    {
      int row = i / SIDE;
      GeglRectangle place = { rect->x + (int)((i % SIDE + 0.5) * rect->width / SIDE),
                              rect->y + (int)((row + 0.5) * rect->height / SIDE), 1, 1 };

      ggpu_source_read (source,
                        &(GgpuView){ (guint8 *)pixels + i * pixel_size, pixel_size, place });
    }
  gegl_buffer_set (buffer, &grid, 0, source->format, pixels, GEGL_AUTO_ROWSTRIDE);
  return ggpu_source_for_buffer (buffer, source->format, &grid);
}

gboolean
ggpu_samples_total (const GgpuPiece *piece, GError **error)
{
  GgpuSource sources[GGPU_N_SOURCES] = { 0 };
  GgpuPiece samples = *piece;

  for (int i = 0; i < ggpu_plan_count_sources (piece->plan); i++)
    sources[i] = samples_gather (&piece->sources[i], &piece->rect);
  samples.sources = sources;
  samples.rect = sources->bounds;

  gboolean is_done = ggpu_native_render (&samples, error);

  for (int i = 0; i < GGPU_N_SOURCES; i++)
    g_clear_object (&sources[i].buffer);
  return is_done;
}
