#include "tiles/tiles.h"

#include "tiles/copy.h"
#include "tiles/tile-map.h"

static _Thread_local gboolean works_alone;

int
ggpu_count_threads (void)
{
  int n_threads;

  g_object_get (gegl_config (), "threads", &n_threads, NULL);
  return works_alone ? 1 : MAX (n_threads, 1);
}

void
ggpu_thread_work_alone (gboolean is_alone)
{
  works_alone = is_alone;
}

static GeglRectangle
buffer_tile (GeglBuffer *buffer)
{
  GeglRectangle tile;

  /* Not gegl_rectangle_align_to_buffer(), which takes the shift with the wrong sign. */
  g_object_get (buffer, "shift-x", &tile.x, "shift-y", &tile.y, "tile-width", &tile.width,
                "tile-height", &tile.height, NULL);
  tile.x = -tile.x;
  tile.y = -tile.y;
  return tile;
}

/* The handler that owns a buffer's tiles and their lock, below any sub-buffers. */
static GeglTileHandler *
buffer_storage (GeglBuffer *buffer)
{
  gpointer source = buffer;

  while (GEGL_IS_BUFFER (source))
    source = gegl_tile_handler_get_source (GEGL_TILE_HANDLER (source));
  return GEGL_IS_TILE_HANDLER (source) ? source : NULL;
}

GgpuSource
ggpu_source_for_buffer (GeglBuffer *buffer, const Babl *format, const GeglRectangle *bounds)
{
  GgpuSource source = { buffer, format, *bounds, buffer_tile (buffer) };

  g_object_get (buffer, "shift-x", &source.shift_x, "shift-y", &source.shift_y, NULL);
  if (format == gegl_buffer_get_format (buffer))
    source.storage = buffer_storage (buffer);
  return source;
}

/* `view` lies inside the bounds. */
static void
source_read_inside (const GgpuSource *source, const GgpuView *view)
{
  g_auto (GgpuTileMap) tiles = { 0 };

  if (ggpu_source_lends (source, &view->rect))
    ggpu_tile_map_borrow (&tiles, source, &view->rect);
  else
    gegl_buffer_get (source->buffer, &view->rect, 1, source->format, view->data, (int)view->stride,
                     source->abyss);
  for (int i = 0; i < tiles.grid.n_cells; i++)
    {
      const GgpuView *tile = &tiles.tiles[i].view;
      GgpuView part = ggpu_view_part (view, &tile->rect, tiles.pixel_size);

      ggpu_view_copy (&part, tile, tiles.pixel_size, FALSE);
    }
}

void
ggpu_source_read (const GgpuSource *source, const GgpuView *view)
{
  if (gegl_rectangle_contains (&source->bounds, &view->rect))
    {
      source_read_inside (source, view);
      return;
    }

  GgpuGrid repeats = ggpu_grid_new (&view->rect, &source->bounds);
  gsize pixel_size = babl_format_get_bytes_per_pixel (source->format);

  for (int i = 0; i < repeats.n_cells; i++)
    {
      GeglRectangle repeat = ggpu_grid_whole_cell (&repeats, i);
      GeglRectangle cell = ggpu_grid_cell (&repeats, i);
      GgpuView part = ggpu_view_part (view, &cell, pixel_size);

      part.rect.x += source->bounds.x - repeat.x;
      part.rect.y += source->bounds.y - repeat.y;
      source_read_inside (source, &part);
    }
}

/* Tiles can be handed over directly to a buffer that is a plain, unshifted view of its storage. A
 * linear buffer, whose one tile is the user's own memory, is not. */
GgpuSink
ggpu_sink_for_buffer (GeglBuffer *buffer)
{
  GgpuSink sink = { buffer, gegl_buffer_get_format (buffer), buffer_tile (buffer) };
  int shift_x;
  int shift_y;

  g_object_get (buffer, "shift-x", &shift_x, "shift-y", &shift_y, NULL);
  if (shift_x == 0 && shift_y == 0 && !g_object_get_data (G_OBJECT (buffer), "is-linear")
      && !GEGL_IS_BUFFER (gegl_tile_handler_get_source (GEGL_TILE_HANDLER (buffer))))
    sink.storage = buffer_storage (buffer);
  return sink;
}

void
ggpu_sink_write (const GgpuSink *sink, const GgpuView *view)
{
  GgpuTileMap tiles = { 0 };

  ggpu_tile_map_take_tiles (&tiles, sink, &view->rect);
  for (int i = 0; i < tiles.grid.n_cells; i++)
    {
      const GgpuView *tile = &tiles.tiles[i].view;
      GgpuView part = ggpu_view_part (view, &tile->rect, tiles.pixel_size);

      if (tile->data)
        ggpu_view_copy (tile, &part, tiles.pixel_size, TRUE);
      else
        gegl_buffer_set (sink->buffer, &part.rect, 0, sink->format, part.data, (int)part.stride);
    }
  ggpu_stream_flush ();
  ggpu_tile_map_hand_over (&tiles, sink);
}
