#include "cl/staging.h"

enum
{
  FALLBACK_TILE_SIDE = 128
};

/* The cell that holds the image's top left, or one on the same grid. */
static GeglRectangle
cell_for_image (const GgpuClImage *image, GeglRectangle tile, gsize size)
{
  if (image->pitch * image->height <= size)
    return (GeglRectangle){ image->x, image->y, image->width, image->height };
  if ((gsize)tile.width * tile.height * image->pixel_size > GGPU_STAGING_SIZE)
    tile.width = tile.height = FALLBACK_TILE_SIDE;

  int tiles = (int)MAX (size / ((gsize)tile.width * tile.height * image->pixel_size), 1);
  int across = (image->width + tile.width - 1) / tile.width;
  int columns = (across + (across - 1) / tiles) / ((across - 1) / tiles + 1);

  tile.x += (image->x - tile.x) / tile.width * tile.width;
  tile.y += (image->y - tile.y) / tile.height * tile.height;
  tile.width *= columns;
  tile.height *= MAX (tiles / columns, 1);
  return tile;
}

GgpuGrid
ggpu_staging_grid (const GgpuClImage *image, GeglRectangle tile, gsize size)
{
  GeglRectangle cell = cell_for_image (image, tile, MIN (size, GGPU_STAGING_SIZE));

  return ggpu_grid_new (GEGL_RECTANGLE (image->x, image->y, image->width, image->height), &cell);
}

static GgpuView
copy_view (const GgpuStagedCopy *copy)
{
  return (GgpuView){ copy->staging->data, copy->rect.width * copy->image->pixel_size, copy->rect };
}

static void
copy_move_tiles (const GgpuStagedCopy *copy, GgpuStats *stats)
{
  GgpuView view = copy_view (copy);
  gint64 start = g_get_monotonic_time ();

  if (copy->source)
    ggpu_source_read (copy->source, &view);
  else
    ggpu_sink_write (copy->sink, &view);
  *(copy->source ? &stats->gather : &stats->scatter)
      += (double)(g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;
}

static void
copy_enqueue (GgpuStagedCopy *copy, cl_command_queue queue, GError **error)
{
  const GgpuClImage *image = copy->image;
  GgpuView view = copy_view (copy);
  size_t place[] = { (view.rect.x - image->x) * image->pixel_size, view.rect.y - image->y, 0 };
  size_t size[] = { view.stride, view.rect.height, 1 };
  size_t origin[] = { 0, 0, 0 };
  cl_event event;
  gboolean queued
      = copy->source
            ? ggpu_cl_check (ggpu_cl.EnqueueWriteBufferRect (
                                 queue, image->memory->handle, CL_FALSE, place, origin, size,
                                 image->pitch, 0, view.stride, 0, view.data, 0, NULL, &event),
                             "clEnqueueWriteBufferRect", error)
            : ggpu_cl_check (ggpu_cl.EnqueueReadBufferRect (
                                 queue, image->memory->handle, CL_FALSE, place, origin, size,
                                 image->pitch, 0, view.stride, 0, view.data, 0, NULL, &event),
                             "clEnqueueReadBufferRect", error);

  if (queued)
    {
      copy->event = event;
      ggpu_cl_check (ggpu_cl.Flush (queue), "clFlush", error);
    }
}

void
ggpu_staging_send (GgpuStagedCopy *copy, cl_command_queue queue, GgpuWorker *worker)
{
  copy->staging = ggpu_context_take_staging (worker->context, &worker->error);
  if (!copy->staging)
    return;
  if (copy->source)
    copy_move_tiles (copy, &worker->stats);
  copy_enqueue (copy, queue, &worker->error);
  if (!copy->event)
    ggpu_context_give_staging (worker->context, copy->staging);
}

void
ggpu_staging_receive (GgpuStagedCopy *copy, GgpuWorker *worker)
{
  GgpuStats *stats = &worker->stats;
  cl_ulong span[2] = { 0, 0 };

  ggpu_event_finish (g_steal_pointer (&copy->event), stats->timed ? span : NULL, &worker->error);
  *(copy->source ? &stats->upload : &stats->download) += (double)(span[1] - span[0]) * 1e-9;
  if (copy->sink && !worker->error)
    copy_move_tiles (copy, stats);
  ggpu_context_give_staging (worker->context, copy->staging);
}
