#include "cl/transfer.h"

enum
{
  LEAST_CELL_SIZE = 1 << 20, /* A smaller one repays neither a thread nor a command. */
  FALLBACK_TILE_SIDE = 128,
};

typedef struct
{
  GgpuBatch *batch;
  const GgpuClImage *image;
  const GgpuSource *source; /* For an upload... */
  const GgpuSink *sink;     /* ...or for a download. */
  GgpuGrid grid;
  int next_cell;
  GMutex mutex; /* Guards the batch. */
} Transfer;

/* A slot, and the cell that is on its way through it. */
typedef struct
{
  GgpuSlot *slot;
  GgpuView view;
  cl_event event;
} Parcel;

typedef struct
{
  Transfer *transfer;
  GError *error;
  gint64 host_microseconds;
  cl_ulong bus_nanoseconds;
} Worker;

static void
worker_copy_tiles (Worker *worker, const GgpuView *view)
{
  const Transfer *transfer = worker->transfer;
  gint64 start = g_get_monotonic_time ();

  if (transfer->source)
    ggpu_source_read (transfer->source, view);
  else
    ggpu_sink_write (transfer->sink, view);
  worker->host_microseconds += g_get_monotonic_time () - start;
}

static void
worker_enqueue (Worker *worker, Parcel *parcel)
{
  const GgpuClImage *image = worker->transfer->image;
  const GgpuView *view = &parcel->view;
  cl_command_queue queue = worker->transfer->batch->queue;
  size_t place[] = { (view->rect.x - image->x) * image->pixel_size, view->rect.y - image->y, 0 };
  size_t size[] = { view->rect.width * image->pixel_size, view->rect.height, 1 };
  size_t origin[] = { 0, 0, 0 };
  cl_event event;
  gboolean queued
      = worker->transfer->source
            ? ggpu_cl_check (ggpu_cl.EnqueueWriteBufferRect (
                                 queue, image->memory->handle, CL_FALSE, place, origin, size,
                                 image->pitch, 0, view->stride, 0, view->data, 0, NULL, &event),
                             "clEnqueueWriteBufferRect", &worker->error)
            : ggpu_cl_check (ggpu_cl.EnqueueReadBufferRect (
                                 queue, image->memory->handle, CL_FALSE, place, origin, size,
                                 image->pitch, 0, view->stride, 0, view->data, 0, NULL, &event),
                             "clEnqueueReadBufferRect", &worker->error);

  if (queued)
    {
      parcel->event = event;
      ggpu_cl_check (ggpu_cl.Flush (queue), "clFlush", &worker->error);
    }
}

/* Starts the next cell on its way, if there is one. */
static void
worker_send (Worker *worker, Parcel *parcel)
{
  Transfer *transfer = worker->transfer;
  int cell = g_atomic_int_add (&transfer->next_cell, 1);

  if (cell >= transfer->grid.n_cells || worker->error)
    return;
  if (!parcel->slot)
    parcel->slot = ggpu_context_take_slot (transfer->batch->context, &worker->error);
  if (!parcel->slot)
    return;

  GeglRectangle rect = ggpu_grid_cell (&transfer->grid, cell);

  parcel->view = (GgpuView){ parcel->slot->data, rect.width * transfer->image->pixel_size, rect };
  if (transfer->source)
    worker_copy_tiles (worker, &parcel->view);
  worker_enqueue (worker, parcel);
}

static void
worker_receive (Worker *worker, Parcel *parcel)
{
  const Transfer *transfer = worker->transfer;
  cl_ulong span[2] = { 0, 0 };

  if (!parcel->event)
    return;
  ggpu_event_finish (g_steal_pointer (&parcel->event), transfer->batch->stats.timed ? span : NULL,
                     &worker->error);
  worker->bus_nanoseconds += span[1] - span[0];
  if (transfer->sink && !worker->error)
    worker_copy_tiles (worker, &parcel->view);
}

static void
worker_report (Worker *worker, int n_workers)
{
  Transfer *transfer = worker->transfer;
  GgpuBatch *batch = transfer->batch;

  g_mutex_lock (&transfer->mutex);
  *(transfer->source ? &batch->stats.gather : &batch->stats.scatter)
      += (double)worker->host_microseconds * 1e-6 / n_workers;
  *(transfer->source ? &batch->stats.upload : &batch->stats.download)
      += (double)worker->bus_nanoseconds * 1e-9;
  if (!batch->error)
    batch->error = g_steal_pointer (&worker->error);
  g_mutex_unlock (&transfer->mutex);
  g_clear_error (&worker->error);
}

/* Leaves a parcel that is still on its way to the batch, so that kernels can queue behind it. */
static void
worker_hand_over (Worker *worker, Parcel *parcel)
{
  Transfer *transfer = worker->transfer;

  if (!parcel->event)
    return;
  g_mutex_lock (&transfer->mutex);
  g_ptr_array_add (transfer->batch->events, g_steal_pointer (&parcel->event));
  g_ptr_array_add (transfer->batch->slots, g_steal_pointer (&parcel->slot));
  g_mutex_unlock (&transfer->mutex);
}

static void
transfer_work (int index, int n_workers, gpointer data)
{
  Transfer *transfer = data;
  Worker worker = { transfer };
  Parcel parcels[2] = { 0 };
  int turn = 0;

  /* A parcel is free once received. A download starts a second before it waits for the first. */
  for (; !worker.error && g_atomic_int_get (&transfer->next_cell) < transfer->grid.n_cells;
       turn = !turn)
    {
      worker_receive (&worker, &parcels[turn]);
      worker_send (&worker, &parcels[turn]);
    }
  for (int i = 0; i < 2; i++, turn = !turn)
    {
      if (transfer->source)
        worker_hand_over (&worker, &parcels[turn]);
      worker_receive (&worker, &parcels[turn]);
      if (parcels[turn].slot)
        ggpu_context_give_slot (transfer->batch->context, parcels[turn].slot);
    }
  worker_report (&worker, n_workers);
}

/* A block of whole tiles that fits a slot, and is small enough to give each thread a few. */
static GeglRectangle
cell_for_image (const GgpuClImage *image, GeglRectangle tile, int n_threads)
{
  gsize total = image->pitch * image->height;
  gsize size = CLAMP (total / n_threads / 2, LEAST_CELL_SIZE, GGPU_SLOT_SIZE);

  if (total < GGPU_SLOT_SIZE)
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

static void
transfer_run (Transfer *transfer, const GeglRectangle *tile)
{
  const GgpuClImage *image = transfer->image;
  GeglRectangle area = { image->x, image->y, image->width, image->height };
  int n_threads;

  g_object_get (gegl_config (), "threads", &n_threads, NULL);
  n_threads = CLAMP (n_threads, 1, GGPU_MOST_SLOTS / 2);

  GeglRectangle cell = cell_for_image (image, *tile, n_threads);
  gsize shares = image->pitch * image->height / LEAST_CELL_SIZE;

  transfer->grid = ggpu_grid_new (&area, &cell);
  g_mutex_init (&transfer->mutex);
  gegl_parallel_distribute ((int)CLAMP (shares, 1, (gsize)n_threads), transfer_work, transfer);
  g_mutex_clear (&transfer->mutex);
}

void
ggpu_cl_upload (GgpuBatch *batch, const GgpuSource *source, const GgpuClImage *image)
{
  if (ggpu_batch_is_live (batch))
    transfer_run (&(Transfer){ batch, image, .source = source }, &source->tile);
}

void
ggpu_cl_download (GgpuBatch *batch, const GgpuClImage *image, const GgpuSink *sink)
{
  if (batch->queue && ggpu_batch_wait (batch))
    transfer_run (&(Transfer){ batch, image, .sink = sink }, &sink->tile);
}
