/* No kernel may use a buffer while any part of it is mapped for writing, so the inputs are filled
 * before the first launch. Each band has a result of its own, which is scattered while the device
 * computes the next. */
#include "cl/mapping.h"

#include "cl/staging.h"
#include "tiles/copy.h"

/* An image that is filled from `source`, or else stored in `sink`. */
typedef struct
{
  const GgpuSource *source;
  const GgpuSink *sink;
  const GgpuClImage *image;
  GgpuView view;
  GgpuGrid grid;
  int next_cell; /* Atomic. */
} Copy;

static void
copy_work (int index, int n_workers, gpointer data)
{
  Copy *copy = data;

  for (int i; (i = g_atomic_int_add (&copy->next_cell, 1)) < copy->grid.n_cells;)
    {
      const GeglRectangle cell = ggpu_grid_cell (&copy->grid, i);
      const GgpuView part = ggpu_view_part (&copy->view, &cell, copy->image->pixel_size);

      if (copy->source)
        ggpu_source_read (copy->source, &part);
      else
        ggpu_sink_write (copy->sink, &part);
    }
}

static gboolean
copy_unmap (const Copy *copy, cl_command_queue queue, GError **error)
{
  cl_event event;

  return ggpu_cl_check (ggpu_cl.EnqueueUnmapMemObject (queue, copy->image->memory->handle,
                                                       copy->view.data, 0, NULL, &event),
                        "clEnqueueUnmapMemObject", error)
         && ggpu_event_finish (event, NULL, error);
}

static void
copy_run (Copy *copy, GeglRectangle tile, GgpuBatch *batch, cl_command_queue queue)
{
  const GgpuClImage *image = copy->image;
  const gint64 start = g_get_monotonic_time ();
  cl_int status;
  guint8 *data
      = ggpu_cl.EnqueueMapBuffer (queue, image->memory->handle, CL_TRUE,
                                  copy->source ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, 0,
                                  image->pitch * image->height, 0, NULL, NULL, &status);

  if (!ggpu_cl_check (status, "clEnqueueMapBuffer", &batch->error))
    return;
  copy->grid = ggpu_staging_grid (image, tile, GGPU_LEAST_CELL_SIZE);
  copy->view = (GgpuView){ data, image->pitch, copy->grid.area };
  gegl_parallel_distribute (copy->grid.n_cells, copy_work, copy);

  /* The memory will be used again. */
  if (!copy_unmap (copy, queue, &batch->error))
    copy_unmap (copy, queue, &batch->error);
  *(copy->source ? &batch->stats.gather : &batch->stats.scatter)
      += (double)(g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND;
}

void
ggpu_mapping_transfer (GgpuBatch *batch, const GgpuTransfer *transfer)
{
  GgpuClImage results[GGPU_MOST_BANDS];
  guint marks[GGPU_MOST_BANDS];
  int n_launched = 0;

  for (int i = 0; i < transfer->n_inputs && !batch->error; i++)
    copy_run (&(Copy){ &transfer->sources[i], NULL, &transfer->inputs[i] },
              transfer->sources[i].tile, batch, batch->queue);
  for (; n_launched < transfer->n_bands && !batch->error; n_launched++)
    {
      results[n_launched] = transfer->launch (batch, n_launched, transfer->data);
      marks[n_launched] = ggpu_batch_mark (batch);
    }

  cl_command_queue queue = n_launched > 1 ? ggpu_batch_take_queue (batch) : batch->queue;

  for (int i = 0; i < n_launched && ggpu_batch_wait_until (batch, marks[i]); i++)
    {
      copy_run (&(Copy){ NULL, transfer->sink, &results[i] }, transfer->sink->tile, batch, queue);
      batch->stats.bands++;
    }
  if (queue && queue != batch->queue)
    ggpu_batch_drop_queue (batch, queue);
}
