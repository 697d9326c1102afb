#include "traffic/traffic.h"

#include "traffic/slab.h"

#include <string.h>

/* gegl_buffer_get() and gegl_buffer_set() take the buffer's one lock for each tile, and with many
 * threads the queue for it costs more than the copies. So this takes it for many tiles at once. */
enum
{
  TILES_PER_LOCK = 64
};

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

static guint8 *
view_at (const GgpuView *view, const GeglRectangle *part, gsize pixel_size)
{
  return view->data + (gsize)(part->y - view->rect.y) * view->stride
         + (gsize)(part->x - view->rect.x) * pixel_size;
}

static void
view_copy (const GgpuView *to, const GgpuView *from, const GeglRectangle *part, gsize pixel_size)
{
  const guint8 *from_data = view_at (from, part, pixel_size);
  guint8 *to_data = view_at (to, part, pixel_size);

  for (gsize y = 0; y < (gsize)part->height; y++)
    memcpy (to_data + y * to->stride, from_data + y * from->stride, part->width * pixel_size);
}

static GgpuView
tile_view (GeglTile *tile, const GgpuGrid *grid, int index, gsize pixel_size)
{
  return (GgpuView){ gegl_tile_get_data (tile), grid->first.width * pixel_size,
                     ggpu_grid_whole_cell (grid, index) };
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

static void
source_copy_tiles (const GgpuSource *source, const GgpuView *view, const GgpuGrid *grid, int first)
{
  gsize pixel_size = babl_format_get_bytes_per_pixel (source->format);
  int count = MIN (grid->n_cells - first, TILES_PER_LOCK);
  GeglTile *tiles[TILES_PER_LOCK];

  gegl_tile_handler_lock (source->storage);
  for (int i = 0; i < count; i++)
    {
      GeglRectangle cell = ggpu_grid_whole_cell (grid, first + i);

      tiles[i] = gegl_tile_source_get_tile (GEGL_TILE_SOURCE (source->buffer),
                                            (cell.x + source->shift_x) / cell.width,
                                            (cell.y + source->shift_y) / cell.height, 0);
    }
  gegl_tile_handler_unlock (source->storage);
  for (int i = 0; i < count; i++)
    {
      GeglRectangle part = ggpu_grid_cell (grid, first + i);

      if (!tiles[i])
        {
          gegl_buffer_get (source->buffer, &part, 1, source->format,
                           view_at (view, &part, pixel_size), (int)view->stride, GEGL_ABYSS_NONE);
          continue;
        }
      gegl_tile_read_lock (tiles[i]);

      GgpuView pixels = tile_view (tiles[i], grid, first + i, pixel_size);

      view_copy (view, &pixels, &part, pixel_size);
      gegl_tile_read_unlock (tiles[i]);
      gegl_tile_unref (tiles[i]);
    }
}

/* `view` lies inside the bounds. */
static void
source_read_inside (const GgpuSource *source, const GgpuView *view)
{
  GgpuGrid grid = ggpu_grid_new (&view->rect, &source->tile);

  if (source->storage
      && gegl_rectangle_contains (gegl_buffer_get_abyss (source->buffer), &view->rect))
    for (int first = 0; first < grid.n_cells; first += TILES_PER_LOCK)
      source_copy_tiles (source, view, &grid, first);
  else
    gegl_buffer_get (source->buffer, &view->rect, 1, source->format, view->data, (int)view->stride,
                     GEGL_ABYSS_NONE);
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
      GgpuView part = { NULL, view->stride, ggpu_grid_cell (&repeats, i) };

      part.data = view_at (view, &part.rect, pixel_size);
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

/* Returns a new tile for a cell, if the view has all that the buffer shows of it. Otherwise it
 * writes into the tile that is there. */
static GeglTile *
sink_fill_tile (const GgpuSink *sink, const GgpuView *view, const GgpuGrid *grid, int index)
{
  gsize pixel_size = babl_format_get_bytes_per_pixel (sink->format);
  GeglRectangle cell = ggpu_grid_whole_cell (grid, index);
  GeglRectangle part = ggpu_grid_cell (grid, index);
  gsize size = pixel_size * cell.width * cell.height;
  GeglRectangle shown;

  gegl_rectangle_intersect (&shown, &cell, gegl_buffer_get_extent (sink->buffer));

  GeglTile *tile
      = sink->storage && gegl_rectangle_equal (&shown, &part) ? ggpu_slab_new_tile (size) : NULL;

  if (!tile)
    {
      gegl_buffer_set (sink->buffer, &part, 0, sink->format, view_at (view, &part, pixel_size),
                       (int)view->stride);
      return NULL;
    }

  GgpuView pixels = tile_view (tile, grid, index, pixel_size);

  if (!gegl_rectangle_equal (&part, &cell))
    memset (pixels.data, 0, size);
  view_copy (&pixels, view, &part, pixel_size);
  return tile;
}

static void
sink_write_tiles (const GgpuSink *sink, const GgpuView *view, const GgpuGrid *grid, int first)
{
  int count = MIN (grid->n_cells - first, TILES_PER_LOCK);
  GeglTile *tiles[TILES_PER_LOCK];

  for (int i = 0; i < count; i++)
    tiles[i] = sink_fill_tile (sink, view, grid, first + i);
  if (!sink->storage)
    return;
  gegl_tile_handler_lock (sink->storage);
  for (int i = 0; i < count; i++)
    if (tiles[i])
      {
        GeglRectangle cell = ggpu_grid_whole_cell (grid, first + i);

        gegl_tile_unref (gegl_tile_handler_dup_tile (sink->storage, tiles[i], cell.x / cell.width,
                                                     cell.y / cell.height, 0));
        gegl_tile_handler_damage_rect (sink->storage, &cell);
        gegl_tile_unref (tiles[i]);
      }
  gegl_tile_handler_unlock (sink->storage);
}

void
ggpu_sink_write (const GgpuSink *sink, const GgpuView *view)
{
  GgpuGrid grid = ggpu_grid_new (&view->rect, &sink->tile);

  for (int first = 0; first < grid.n_cells; first += TILES_PER_LOCK)
    sink_write_tiles (sink, view, &grid, first);
}
