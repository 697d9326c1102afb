#include "cl/courier.h"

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
ggpu_courier_grid (const GgpuClImage *image, GeglRectangle tile, gsize size)
{
  GeglRectangle cell = cell_for_image (image, tile, MIN (size, GGPU_SLOT_SIZE));

  return ggpu_grid_new (GEGL_RECTANGLE (image->x, image->y, image->width, image->height), &cell);
}

static GgpuView
parcel_view (const GgpuParcel *parcel)
{
  const GgpuErrand *errand = &parcel->errand;

  return (GgpuView){ parcel->slot->data, errand->rect.width * errand->image->pixel_size,
                     errand->rect };
}

static void
parcel_copy_tiles (const GgpuParcel *parcel, GgpuStats *stats)
{
  const GgpuErrand *errand = &parcel->errand;
  GgpuView view = parcel_view (parcel);
  gint64 start = g_get_monotonic_time ();

  if (errand->source)
    ggpu_source_read (errand->source, &view);
  else
    ggpu_sink_write (errand->sink, &view);
  *(errand->source ? &stats->gather : &stats->scatter)
      += (double)(g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;
}

static void
parcel_enqueue (GgpuParcel *parcel, GError **error)
{
  const GgpuErrand *errand = &parcel->errand;
  const GgpuClImage *image = errand->image;
  GgpuView view = parcel_view (parcel);
  size_t place[] = { (view.rect.x - image->x) * image->pixel_size, view.rect.y - image->y, 0 };
  size_t size[] = { view.stride, view.rect.height, 1 };
  size_t origin[] = { 0, 0, 0 };
  cl_event event;
  gboolean queued
      = errand->source
            ? ggpu_cl_check (ggpu_cl.EnqueueWriteBufferRect (
                                 errand->queue, image->memory->handle, CL_FALSE, place, origin,
                                 size, image->pitch, 0, view.stride, 0, view.data, 0, NULL, &event),
                             "clEnqueueWriteBufferRect", error)
            : ggpu_cl_check (ggpu_cl.EnqueueReadBufferRect (
                                 errand->queue, image->memory->handle, CL_FALSE, place, origin,
                                 size, image->pitch, 0, view.stride, 0, view.data, 0, NULL, &event),
                             "clEnqueueReadBufferRect", error);

  if (queued)
    {
      parcel->event = event;
      ggpu_cl_check (ggpu_cl.Flush (errand->queue), "clFlush", error);
    }
}

cl_event
ggpu_courier_send (GgpuCourier *courier, const GgpuErrand *errand)
{
  GgpuParcel *parcel = &courier->parcels[courier->turn];

  if (!parcel->slot)
    parcel->slot = ggpu_context_take_slot (courier->context, &courier->error);
  if (!parcel->slot)
    return NULL;
  parcel->errand = *errand;
  if (errand->source)
    parcel_copy_tiles (parcel, &courier->stats);
  parcel_enqueue (parcel, &courier->error);
  return errand->source && !courier->error
                 && ggpu_cl_check (ggpu_cl.RetainEvent (parcel->event), "clRetainEvent",
                                   &courier->error)
             ? parcel->event
             : NULL;
}

void
ggpu_courier_turn (GgpuCourier *courier)
{
  courier->turn = !courier->turn;

  GgpuParcel *parcel = &courier->parcels[courier->turn];
  gboolean is_download = !parcel->errand.source;
  cl_ulong span[2] = { 0, 0 };

  if (!parcel->event)
    return;
  ggpu_event_finish (g_steal_pointer (&parcel->event),
                     is_download && courier->stats.timed ? span : NULL, &courier->error);
  courier->stats.download += (double)(span[1] - span[0]) * 1e-9;
  if (is_download && !courier->error)
    parcel_copy_tiles (parcel, &courier->stats);
}

gboolean
ggpu_courier_awaits_download (const GgpuCourier *courier)
{
  const GgpuParcel *other = &courier->parcels[!courier->turn];

  return other->event && !other->errand.source;
}

void
ggpu_courier_finish (GgpuCourier *courier)
{
  for (int i = 0; i < 2; i++)
    {
      ggpu_courier_turn (courier);

      GgpuSlot *slot = g_steal_pointer (&courier->parcels[courier->turn].slot);

      if (slot)
        ggpu_context_give_slot (courier->context, slot);
    }
}
