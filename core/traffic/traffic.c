#include "traffic/traffic.h"

#include "traffic/slab.h"

#include <string.h>

static GeglRectangle
buffer_tile (GeglBuffer *buffer)
{
  GeglRectangle tile;

  gegl_rectangle_align_to_buffer (&tile, GEGL_RECTANGLE (0, 0, 1, 1), buffer,
                                  GEGL_RECTANGLE_ALIGNMENT_SUPERSET);
  return tile;
}

static guint8 *
view_at (const GgpuView *view, const GeglRectangle *part, gsize pixel_size)
{
  return view->data + (gsize)(part->y - view->rect.y) * view->stride
         + (gsize)(part->x - view->rect.x) * pixel_size;
}

GgpuSource
ggpu_source_for_buffer (GeglBuffer *buffer, const Babl *format, const GeglRectangle *bounds)
{
  return (GgpuSource){ buffer, format, *bounds, buffer_tile (buffer) };
}

void
ggpu_source_read (const GgpuSource *source, const GgpuView *view)
{
  if (gegl_rectangle_contains (&source->bounds, &view->rect))
    {
      gegl_buffer_get (source->buffer, &view->rect, 1, source->format, view->data,
                       (int)view->stride, GEGL_ABYSS_NONE);
      return;
    }

  GgpuGrid repeats = ggpu_grid_new (&view->rect, &source->bounds);
  gsize pixel_size = babl_format_get_bytes_per_pixel (source->format);

  for (int i = 0; i < repeats.n_cells; i++)
    {
      GeglRectangle repeat = ggpu_grid_whole_cell (&repeats, i);
      GeglRectangle part = ggpu_grid_cell (&repeats, i);
      guint8 *data = view_at (view, &part, pixel_size);

      part.x += source->bounds.x - repeat.x;
      part.y += source->bounds.y - repeat.y;
      gegl_buffer_get (source->buffer, &part, 1, source->format, data, (int)view->stride,
                       GEGL_ABYSS_NONE);
    }
}

/* A tile can be handed to a buffer's storage directly if the buffer is a plain, unshifted view of
 * it. A linear buffer, whose one tile is the user's own memory, is not. */
static GeglTileHandler *
buffer_storage (GeglBuffer *buffer)
{
  GeglTileSource *source = gegl_tile_handler_get_source (GEGL_TILE_HANDLER (buffer));
  int shift_x;
  int shift_y;

  g_object_get (buffer, "shift-x", &shift_x, "shift-y", &shift_y, NULL);
  if (shift_x != 0 || shift_y != 0 || GEGL_IS_BUFFER (source) || !GEGL_IS_TILE_HANDLER (source)
      || g_object_get_data (G_OBJECT (buffer), "is-linear"))
    return NULL;
  return GEGL_TILE_HANDLER (source);
}

GgpuSink
ggpu_sink_for_buffer (GeglBuffer *buffer)
{
  return (GgpuSink){ buffer, gegl_buffer_get_format (buffer), buffer_tile (buffer),
                     buffer_storage (buffer) };
}

/* Replaces the tile at `cell`, if `part` is all that the buffer shows of it. */
static gboolean
sink_replace_tile (const GgpuSink *sink, const GgpuView *view, const GeglRectangle *cell,
                   const GeglRectangle *part)
{
  gsize pixel_size = babl_format_get_bytes_per_pixel (sink->format);
  gsize stride = cell->width * pixel_size;
  GeglRectangle shown;

  gegl_rectangle_intersect (&shown, cell, gegl_buffer_get_extent (sink->buffer));
  if (!sink->storage || !gegl_rectangle_equal (&shown, part))
    return FALSE;

  GeglTile *tile = ggpu_slab_new_tile (stride * cell->height);

  if (!tile)
    return FALSE;

  GgpuView pixels = { gegl_tile_get_data (tile), stride, *cell };
  const guint8 *from = view_at (view, part, pixel_size);
  guint8 *to = view_at (&pixels, part, pixel_size);

  if (!gegl_rectangle_equal (part, cell))
    memset (pixels.data, 0, stride * cell->height);
  for (gsize y = 0; y < (gsize)part->height; y++)
    memcpy (to + y * stride, from + y * view->stride, part->width * pixel_size);

  gegl_tile_handler_lock (sink->storage);
  gegl_tile_unref (gegl_tile_handler_dup_tile (sink->storage, tile, cell->x / cell->width,
                                               cell->y / cell->height, 0));
  gegl_tile_handler_damage_rect (sink->storage, cell);
  gegl_tile_unref (tile);
  gegl_tile_handler_unlock (sink->storage);
  return TRUE;
}

void
ggpu_sink_write (const GgpuSink *sink, const GgpuView *view)
{
  GgpuGrid tiles = ggpu_grid_new (&view->rect, &sink->tile);
  gsize pixel_size = babl_format_get_bytes_per_pixel (sink->format);

  for (int i = 0; i < tiles.n_cells; i++)
    {
      GeglRectangle cell = ggpu_grid_whole_cell (&tiles, i);
      GeglRectangle part = ggpu_grid_cell (&tiles, i);

      if (!sink_replace_tile (sink, view, &cell, &part))
        gegl_buffer_set (sink->buffer, &part, 0, sink->format, view_at (view, &part, pixel_size),
                         (int)view->stride);
    }
}
