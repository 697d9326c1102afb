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
  if ((gsize)tile.width * tile.height * image->pixel_size > GGPU_SLOT_SIZE)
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
  GeglRectangle cell = cell_for_image (image, tile, MIN (size, GGPU_SLOT_SIZE));

  return ggpu_grid_new (GEGL_RECTANGLE (image->x, image->y, image->width, image->height), &cell);
}

static GgpuView
parcel_view (const GgpuStaging *parcel)
{
  return (GgpuView){ parcel->slot->data, parcel->rect.width * parcel->image->pixel_size,
                     parcel->rect };
}

static void
parcel_copy_tiles (const GgpuStaging *parcel, GgpuStats *stats)
{
  GgpuView view = parcel_view (parcel);
  gint64 start = g_get_monotonic_time ();

  if (parcel->source)
    ggpu_source_read (parcel->source, &view);
  else
    ggpu_sink_write (parcel->sink, &view);
  *(parcel->source ? &stats->gather : &stats->scatter)
      += (double)(g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;
}

static void
parcel_enqueue (GgpuStaging *parcel, cl_command_queue queue, GError **error)
{
  const GgpuClImage *image = parcel->image;
  GgpuView view = parcel_view (parcel);
  size_t place[] = { (view.rect.x - image->x) * image->pixel_size, view.rect.y - image->y, 0 };
  size_t size[] = { view.stride, view.rect.height, 1 };
  size_t origin[] = { 0, 0, 0 };
  cl_event event;
  gboolean queued
      = parcel->source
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
      parcel->event = event;
      ggpu_cl_check (ggpu_cl.Flush (queue), "clFlush", error);
    }
}

void
ggpu_staging_send (GgpuStaging *parcel, cl_command_queue queue, GgpuWorker *worker)
{
  parcel->slot = ggpu_context_take_slot (worker->context, &worker->error);
  if (!parcel->slot)
    return;
  if (parcel->source)
    parcel_copy_tiles (parcel, &worker->stats);
  parcel_enqueue (parcel, queue, &worker->error);
  if (!parcel->event)
    ggpu_context_give_slot (worker->context, parcel->slot);
}

void
ggpu_staging_receive (GgpuStaging *parcel, GgpuWorker *worker)
{
  GgpuStats *stats = &worker->stats;
  cl_ulong span[2] = { 0, 0 };

  ggpu_event_finish (g_steal_pointer (&parcel->event), stats->timed ? span : NULL, &worker->error);
  *(parcel->source ? &stats->upload : &stats->download) += (double)(span[1] - span[0]) * 1e-9;
  if (parcel->sink && !worker->error)
    parcel_copy_tiles (parcel, stats);
  ggpu_context_give_slot (worker->context, parcel->slot);
}
