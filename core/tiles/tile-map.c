#include "tiles/tile-map.h"

#include "tiles/tile-pool.h"

#include <string.h>

static void
map_reset (GgpuTileMap *map, GgpuTileMapKind kind, const GeglRectangle *rect,
           const GeglRectangle *cell, gsize pixel_size)
{
  ggpu_tile_map_clear (map);
  *map = (GgpuTileMap){ kind, ggpu_grid_new (rect, cell), NULL, pixel_size, FALSE };
  map->tiles = g_new0 (GgpuMappedTile, map->grid.n_cells);
}

void
ggpu_tile_map_clear (GgpuTileMap *map)
{
  for (int i = 0; i < map->grid.n_cells; i++)
    {
      GgpuMappedTile *mapped = &map->tiles[i];

      if (mapped->tile && map->kind == GGPU_TILE_MAP_OF_SOURCE)
        gegl_tile_read_unlock (mapped->tile);
      if (mapped->tile)
        gegl_tile_unref (mapped->tile);
      else if (map->kind != GGPU_TILE_MAP_OF_VIEW)
        g_free (mapped->view.data);
    }
  g_free (map->tiles);
  *map = (GgpuTileMap){ 0 };
}

void
ggpu_tile_map_set_view (GgpuTileMap *map, const GgpuView *view, gsize pixel_size)
{
  map_reset (map, GGPU_TILE_MAP_OF_VIEW, &view->rect, &view->rect, pixel_size);
  map->tiles->view = *view;
}

/* Points a view at the part of its tile that the map covers. */
static void
map_view_tile (GgpuTileMap *map, int index)
{
  GeglRectangle cell = ggpu_grid_whole_cell (&map->grid, index);
  GeglRectangle part = ggpu_grid_cell (&map->grid, index);
  GgpuView whole
      = { gegl_tile_get_data (map->tiles[index].tile), cell.width * map->pixel_size, cell };

  map->tiles[index].view = ggpu_view_part (&whole, &part, map->pixel_size);
}

gboolean
ggpu_source_lends (const GgpuSource *source, const GeglRectangle *rect)
{
  return source->storage && gegl_rectangle_contains (&source->bounds, rect)
         && gegl_rectangle_contains (gegl_buffer_get_abyss (source->buffer), rect);
}

/* For a tile that the buffer didn't give. */
static void
map_copy_tile (GgpuTileMap *map, const GgpuSource *source, int index)
{
  GeglRectangle part = ggpu_grid_cell (&map->grid, index);
  gsize stride = part.width * map->pixel_size;

  map->tiles[index].view = (GgpuView){ g_malloc (stride * part.height), stride, part };
  gegl_buffer_get (source->buffer, &part, 1, source->format, map->tiles[index].view.data,
                   (int)stride, GEGL_ABYSS_NONE);
}

/* gegl_buffer_get() takes the buffer's one lock for each tile, and with many threads the queue for
 * it costs more than the copies. So this takes it once. */
void
ggpu_tile_map_borrow (GgpuTileMap *map, const GgpuSource *source, const GeglRectangle *rect)
{
  map_reset (map, GGPU_TILE_MAP_OF_SOURCE, rect, &source->tile,
             babl_format_get_bytes_per_pixel (source->format));
  gegl_tile_handler_lock (source->storage);
  for (int i = 0; i < map->grid.n_cells; i++)
    {
      GeglRectangle cell = ggpu_grid_whole_cell (&map->grid, i);

      map->tiles[i].tile = gegl_tile_source_get_tile (GEGL_TILE_SOURCE (source->buffer),
                                                      (cell.x + source->shift_x) / cell.width,
                                                      (cell.y + source->shift_y) / cell.height, 0);
    }
  gegl_tile_handler_unlock (source->storage);
  for (int i = 0; i < map->grid.n_cells; i++)
    if (map->tiles[i].tile)
      {
        gegl_tile_read_lock (map->tiles[i].tile);
        map_view_tile (map, i);
      }
    else
      map_copy_tile (map, source, i);
}

/* Whether a cell of the map holds all the pixels that the sink has in that tile. */
static gboolean
map_replaces_tile (const GgpuTileMap *map, const GgpuSink *sink, int index)
{
  GeglRectangle shown = ggpu_grid_whole_cell (&map->grid, index);

  gegl_rectangle_intersect (&shown, &shown, gegl_buffer_get_extent (sink->buffer));
  return sink->storage && gegl_rectangle_equal (&shown, &map->tiles[index].view.rect);
}

void
ggpu_tile_map_take_tiles (GgpuTileMap *map, const GgpuSink *sink, const GeglRectangle *rect)
{
  map_reset (map, GGPU_TILE_MAP_FOR_SINK, rect, &sink->tile,
             babl_format_get_bytes_per_pixel (sink->format));

  gsize size = map->pixel_size * sink->tile.width * sink->tile.height;
  g_autofree GeglTile **tiles = g_new (GeglTile *, map->grid.n_cells);
  g_autofree int *cells = g_new (int, map->grid.n_cells);
  int n = 0;

  for (int i = 0; i < map->grid.n_cells; i++)
    {
      map->tiles[i].view.rect = ggpu_grid_cell (&map->grid, i);
      if (map_replaces_tile (map, sink, i))
        cells[n++] = i;
    }

  int n_taken = ggpu_tile_pool_take (size, n, tiles);

  for (int i = 0; i < MIN (n, n_taken); i++)
    {
      const GeglRectangle *part = &map->tiles[cells[i]].view.rect;

      if (part->width < sink->tile.width || part->height < sink->tile.height)
        memset (gegl_tile_get_data (tiles[i]), 0, size);
      map->tiles[cells[i]].tile = tiles[i];
      map_view_tile (map, cells[i]);
    }
}

gboolean
ggpu_tile_map_allocate (GgpuTileMap *map, const GgpuSink *sink, const GeglRectangle *rect)
{
  ggpu_tile_map_take_tiles (map, sink, rect);
  for (int i = 0; i < map->grid.n_cells; i++)
    {
      GgpuView *view = &map->tiles[i].view;

      if (view->data)
        continue;
      view->stride = view->rect.width * map->pixel_size;
      view->data = g_try_malloc (view->stride * view->rect.height);
      if (!view->data)
        {
          ggpu_tile_map_clear (map);
          return FALSE;
        }
    }
  return TRUE;
}

static void
map_insert_tiles (const GgpuTileMap *map, GeglTileHandler *storage)
{
  gegl_tile_handler_lock (storage);
  for (int i = 0; i < map->grid.n_cells; i++)
    if (map->tiles[i].tile)
      {
        GeglRectangle cell = ggpu_grid_whole_cell (&map->grid, i);

        gegl_tile_unref (gegl_tile_handler_dup_tile (storage, map->tiles[i].tile,
                                                     cell.x / cell.width, cell.y / cell.height, 0));
        gegl_tile_handler_damage_rect (storage, &cell);
      }
  gegl_tile_handler_unlock (storage);
}

void
ggpu_tile_map_hand_over (GgpuTileMap *map, const GgpuSink *sink)
{
  for (int i = 0; i < map->grid.n_cells; i++)
    if (!map->tiles[i].tile && map->tiles[i].view.data)
      {
        const GgpuView *view = &map->tiles[i].view;

        gegl_buffer_set (sink->buffer, &view->rect, 0, sink->format, view->data, (int)view->stride);
      }
  if (sink->storage)
    map_insert_tiles (map, sink->storage);
  ggpu_tile_map_clear (map);
}

void
ggpu_tile_map_write (const GgpuTileMap *map, int x, int y, int n, const guint8 *pixels)
{
  for (int done = 0, length; done < n; done += length)
    {
      const GgpuView *view = ggpu_tile_map_view_at (map, x + done, y);
      guint8 *to = ggpu_tile_map_pixel (map, view, x + done, y);
      const guint8 *from = pixels + done * map->pixel_size;

      length = MIN (n, view->rect.x + view->rect.width - x) - done;
      if (map->streams)
        ggpu_bytes_stream (to, from, length * map->pixel_size);
      else
        memcpy (to, from, length * map->pixel_size);
    }
}
