#include "traffic/mosaic.h"

#include "traffic/copy.h"
#include "traffic/slab.h"

#include <string.h>

static void
mosaic_reset (GgpuMosaic *mosaic, GgpuMosaicKind kind, const GeglRectangle *rect,
              const GeglRectangle *cell, gsize pixel_size)
{
  ggpu_mosaic_clear (mosaic);
  *mosaic = (GgpuMosaic){ kind, ggpu_grid_new (rect, cell), NULL, pixel_size, FALSE };
  mosaic->pieces = g_new0 (GgpuPiece, mosaic->grid.n_cells);
}

void
ggpu_mosaic_clear (GgpuMosaic *mosaic)
{
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    {
      GgpuPiece *piece = &mosaic->pieces[i];

      if (piece->tile && mosaic->kind == GGPU_MOSAIC_OF_SOURCE)
        gegl_tile_read_unlock (piece->tile);
      if (piece->tile)
        gegl_tile_unref (piece->tile);
      else if (mosaic->kind != GGPU_MOSAIC_OF_VIEW)
        g_free (piece->view.data);
    }
  g_free (mosaic->pieces);
  *mosaic = (GgpuMosaic){ 0 };
}

void
ggpu_mosaic_set_view (GgpuMosaic *mosaic, const GgpuView *view, gsize pixel_size)
{
  mosaic_reset (mosaic, GGPU_MOSAIC_OF_VIEW, &view->rect, &view->rect, pixel_size);
  mosaic->pieces->view = *view;
}

/* Points a piece at its part of its tile. */
static void
mosaic_view_tile (GgpuMosaic *mosaic, int index)
{
  GeglRectangle cell = ggpu_grid_whole_cell (&mosaic->grid, index);
  GgpuView *view = &mosaic->pieces[index].view;

  view->rect = ggpu_grid_cell (&mosaic->grid, index);
  view->stride = cell.width * mosaic->pixel_size;
  view->data = gegl_tile_get_data (mosaic->pieces[index].tile)
               + (view->rect.y - cell.y) * view->stride
               + (view->rect.x - cell.x) * mosaic->pixel_size;
}

gboolean
ggpu_source_lends (const GgpuSource *source, const GeglRectangle *rect)
{
  return source->storage && gegl_rectangle_contains (&source->bounds, rect)
         && gegl_rectangle_contains (gegl_buffer_get_abyss (source->buffer), rect);
}

/* For a tile that the buffer didn't give. */
static void
mosaic_copy_piece (GgpuMosaic *mosaic, const GgpuSource *source, int index)
{
  GeglRectangle part = ggpu_grid_cell (&mosaic->grid, index);
  gsize stride = part.width * mosaic->pixel_size;

  mosaic->pieces[index].view = (GgpuView){ g_malloc (stride * part.height), stride, part };
  gegl_buffer_get (source->buffer, &part, 1, source->format, mosaic->pieces[index].view.data,
                   (int)stride, GEGL_ABYSS_NONE);
}

/* gegl_buffer_get() takes the buffer's one lock for each tile, and with many threads the queue for
 * it costs more than the copies. So this takes it once. */
void
ggpu_mosaic_borrow (GgpuMosaic *mosaic, const GgpuSource *source, const GeglRectangle *rect)
{
  mosaic_reset (mosaic, GGPU_MOSAIC_OF_SOURCE, rect, &source->tile,
                babl_format_get_bytes_per_pixel (source->format));
  gegl_tile_handler_lock (source->storage);
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    {
      GeglRectangle cell = ggpu_grid_whole_cell (&mosaic->grid, i);

      mosaic->pieces[i].tile = gegl_tile_source_get_tile (
          GEGL_TILE_SOURCE (source->buffer), (cell.x + source->shift_x) / cell.width,
          (cell.y + source->shift_y) / cell.height, 0);
    }
  gegl_tile_handler_unlock (source->storage);
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    if (mosaic->pieces[i].tile)
      {
        gegl_tile_read_lock (mosaic->pieces[i].tile);
        mosaic_view_tile (mosaic, i);
      }
    else
      mosaic_copy_piece (mosaic, source, i);
}

static void
mosaic_take_tile (GgpuMosaic *mosaic, const GgpuSink *sink, int index)
{
  GgpuPiece *piece = &mosaic->pieces[index];
  GeglRectangle cell = ggpu_grid_whole_cell (&mosaic->grid, index);
  GeglRectangle part = ggpu_grid_cell (&mosaic->grid, index);
  gsize size = mosaic->pixel_size * cell.width * cell.height;
  GeglRectangle shown;

  gegl_rectangle_intersect (&shown, &cell, gegl_buffer_get_extent (sink->buffer));
  if (sink->storage && gegl_rectangle_equal (&shown, &part))
    piece->tile = ggpu_slab_new_tile (size);
  piece->view.rect = part;
  if (!piece->tile)
    return;
  if (!gegl_rectangle_equal (&part, &cell))
    memset (gegl_tile_get_data (piece->tile), 0, size);
  mosaic_view_tile (mosaic, index);
}

void
ggpu_mosaic_take_tiles (GgpuMosaic *mosaic, const GgpuSink *sink, const GeglRectangle *rect)
{
  mosaic_reset (mosaic, GGPU_MOSAIC_FOR_SINK, rect, &sink->tile,
                babl_format_get_bytes_per_pixel (sink->format));
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    mosaic_take_tile (mosaic, sink, i);
}

gboolean
ggpu_mosaic_allocate (GgpuMosaic *mosaic, const GgpuSink *sink, const GeglRectangle *rect)
{
  ggpu_mosaic_take_tiles (mosaic, sink, rect);
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    {
      GgpuView *view = &mosaic->pieces[i].view;

      if (view->data)
        continue;
      view->stride = view->rect.width * mosaic->pixel_size;
      view->data = g_try_malloc (view->stride * view->rect.height);
      if (!view->data)
        {
          ggpu_mosaic_clear (mosaic);
          return FALSE;
        }
    }
  return TRUE;
}

static void
mosaic_insert_tiles (const GgpuMosaic *mosaic, GeglTileHandler *storage)
{
  gegl_tile_handler_lock (storage);
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    if (mosaic->pieces[i].tile)
      {
        GeglRectangle cell = ggpu_grid_whole_cell (&mosaic->grid, i);

        gegl_tile_unref (gegl_tile_handler_dup_tile (storage, mosaic->pieces[i].tile,
                                                     cell.x / cell.width, cell.y / cell.height, 0));
        gegl_tile_handler_damage_rect (storage, &cell);
      }
  gegl_tile_handler_unlock (storage);
}

void
ggpu_mosaic_hand_over (GgpuMosaic *mosaic, const GgpuSink *sink)
{
  for (int i = 0; i < mosaic->grid.n_cells; i++)
    if (!mosaic->pieces[i].tile && mosaic->pieces[i].view.data)
      {
        const GgpuView *view = &mosaic->pieces[i].view;

        gegl_buffer_set (sink->buffer, &view->rect, 0, sink->format, view->data, (int)view->stride);
      }
  if (sink->storage)
    mosaic_insert_tiles (mosaic, sink->storage);
  ggpu_mosaic_clear (mosaic);
}

void
ggpu_mosaic_write (const GgpuMosaic *mosaic, int x, int y, int n, const guint8 *pixels)
{
  for (int done = 0, length; done < n; done += length)
    {
      const GgpuView *view = ggpu_mosaic_view_at (mosaic, x + done, y);
      guint8 *to = ggpu_mosaic_pixel (mosaic, view, x + done, y);
      const guint8 *from = pixels + done * mosaic->pixel_size;

      length = MIN (n, view->rect.x + view->rect.width - x) - done;
      if (mosaic->streams)
        ggpu_bytes_stream (to, from, length * mosaic->pixel_size);
      else
        memcpy (to, from, length * mosaic->pixel_size);
    }
}
