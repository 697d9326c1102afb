/* Every thread is a courier, and takes uploads and downloads in turns. Between two errands, one at
 * a time also conducts: it launches the bands whose rows are queued, and looks which have finished.
 *
 * Uploads and launches share the batch's queue, and downloads have another. A buffer is thus never
 * written on one queue while it is used on the other, which OpenCL leaves undefined. */
#include "cl/transfer.h"

#include "cl/courier.h"

enum
{
  LEAST_CELL_SIZE = 1 << 20 /* A smaller one repays neither a thread nor a command. */
};

typedef struct
{
  GgpuClImage image;
  GgpuGrid grid;
  guint mark; /* The batch's, after its launches. */
} Band;

typedef struct
{
  const GgpuTransfer *transfer;
  GgpuGrid grid; /* Of the input. */
  gsize cell_size;
  cl_command_queue up_queue;
  cl_command_queue down_queue;

  /* The conductor's. */
  GgpuBatch *batch;
  int n_queued; /* Cells from the first on, whose events the batch has. */
  int n_launched;
  Band bands[GGPU_MOST_BANDS];

  GMutex mutex; /* Guards the rest. */
  GCond changed;
  gboolean has_conductor;
  gboolean has_failed;
  cl_event *uploads; /* For each cell, from when it is queued until the batch gets it. */
  int next_upload;
  int n_ready; /* Bands that are computed. */
  int next_band;
  int next_download; /* A cell of that band. */
  GgpuStats stats;
  GError *error;
} Flow;

static int
flow_cells_for_band (const Flow *flow, int band)
{
  const GgpuGrid *grid = &flow->grid;

  if (grid->n_cells == 0)
    return 0;

  int rows = grid->area.y - grid->first.y + flow->transfer->input_heights[band];

  return ((rows - 1) / grid->first.height + 1) * grid->columns;
}

static gboolean
flow_can_launch (const Flow *flow)
{
  return flow->n_launched < flow->transfer->n_bands
         && flow->n_queued >= flow_cells_for_band (flow, flow->n_launched);
}

static void
flow_launch (Flow *flow)
{
  const GgpuTransfer *transfer = flow->transfer;
  Band *band = &flow->bands[flow->n_launched];

  band->image = transfer->launch (flow->batch, flow->n_launched++, transfer->data);
  band->grid = ggpu_courier_grid (&band->image, transfer->sink->tile, flow->cell_size);
  band->mark = ggpu_batch_mark (flow->batch);
}

/* Called with the lock, which it lets go meanwhile. Returns whether there was anything to do. */
static gboolean
flow_conduct (Flow *flow, gboolean may_wait)
{
  GgpuBatch *batch = flow->batch;
  int n_ready = flow->n_ready;

  if (flow->has_conductor)
    return FALSE;
  while (flow->n_queued < flow->grid.n_cells && flow->uploads[flow->n_queued])
    g_ptr_array_add (batch->events, g_steal_pointer (&flow->uploads[flow->n_queued++]));
  if (!flow_can_launch (flow) && n_ready == flow->n_launched)
    return FALSE;
  flow->has_conductor = TRUE;
  g_mutex_unlock (&flow->mutex);

  while (!batch->error && flow_can_launch (flow))
    flow_launch (flow);
  for (; n_ready < flow->n_launched; n_ready++, may_wait = FALSE)
    if (!(may_wait || ggpu_batch_has_reached (batch, flow->bands[n_ready].mark))
        || !ggpu_batch_wait_until (batch, flow->bands[n_ready].mark))
      break;

  g_mutex_lock (&flow->mutex);
  flow->has_conductor = FALSE;
  flow->has_failed |= batch->error != NULL;
  flow->n_ready = n_ready;
  g_cond_broadcast (&flow->changed);
  return TRUE;
}

/* Stores the number of an upload's cell in `cell`. */
static gboolean
flow_take (Flow *flow, gboolean prefers_upload, GgpuErrand *errand, int *cell)
{
  const GgpuTransfer *transfer = flow->transfer;
  gboolean has_download = flow->next_band < flow->n_ready;

  if (flow->next_upload < flow->grid.n_cells && (prefers_upload || !has_download))
    {
      *cell = flow->next_upload++;
      *errand = (GgpuErrand){ transfer->source, NULL, transfer->input,
                              ggpu_grid_cell (&flow->grid, *cell), flow->up_queue };
      return TRUE;
    }
  if (has_download)
    {
      const Band *band = &flow->bands[flow->next_band];

      *errand
          = (GgpuErrand){ NULL, transfer->sink, &band->image,
                          ggpu_grid_cell (&band->grid, flow->next_download++), flow->down_queue };
      if (flow->next_download == band->grid.n_cells)
        {
          flow->next_band++;
          flow->next_download = 0;
        }
    }
  return has_download;
}

static gboolean
flow_is_over (const Flow *flow)
{
  return flow->has_failed
         || (flow->next_upload == flow->grid.n_cells && flow->next_band == flow->transfer->n_bands);
}

/* Called with the lock. A courier that has a download to finish does that instead of waiting. */
static gboolean
flow_find_errand (Flow *flow, const GgpuCourier *courier, GgpuErrand *errand, int *cell)
{
  gboolean awaits_download = ggpu_courier_awaits_download (courier);

  flow_conduct (flow, FALSE);
  while (!flow_is_over (flow))
    {
      if (flow_take (flow, awaits_download, errand, cell))
        return TRUE;
      if (awaits_download)
        break;
      if (!flow_conduct (flow, TRUE))
        g_cond_wait (&flow->changed, &flow->mutex);
    }
  return FALSE;
}

static void
flow_take_report (Flow *flow, GgpuCourier *courier, int n_couriers)
{
  flow->stats.gather += courier->stats.gather / n_couriers;
  flow->stats.scatter += courier->stats.scatter / n_couriers;
  flow->stats.download += courier->stats.download;
  if (!flow->error)
    flow->error = g_steal_pointer (&courier->error);
  g_clear_error (&courier->error);
}

static void
flow_work (int index, int n_couriers, gpointer data)
{
  Flow *flow = data;
  GgpuCourier courier = { flow->batch->context, .stats.timed = flow->stats.timed };
  gboolean is_over = FALSE;

  while (!is_over && !courier.error)
    {
      GgpuErrand errand;
      int cell = 0;

      g_mutex_lock (&flow->mutex);

      gboolean found = flow_find_errand (flow, &courier, &errand, &cell);

      is_over = flow_is_over (flow);
      g_mutex_unlock (&flow->mutex);

      cl_event upload = found ? ggpu_courier_send (&courier, &errand) : NULL;

      if (upload)
        {
          g_mutex_lock (&flow->mutex);
          flow->uploads[cell] = upload;
          flow_conduct (flow, FALSE);
          g_mutex_unlock (&flow->mutex);
        }
      ggpu_courier_turn (&courier);
    }
  ggpu_courier_finish (&courier);
  g_mutex_lock (&flow->mutex);
  flow->has_failed |= courier.error != NULL;
  flow_take_report (flow, &courier, n_couriers);
  g_cond_broadcast (&flow->changed);
  g_mutex_unlock (&flow->mutex);
}

static void
flow_finish (Flow *flow)
{
  GgpuBatch *batch = flow->batch;

  for (int cell = flow->n_queued; cell < flow->grid.n_cells; cell++)
    if (flow->uploads[cell])
      g_ptr_array_add (batch->events, flow->uploads[cell]);
  if (!batch->error)
    batch->error = g_steal_pointer (&flow->error);
  if (flow->down_queue && flow->down_queue != batch->queue)
    ggpu_batch_drop_queue (batch, flow->down_queue);
  batch->stats.bands += flow->next_band;
  batch->stats.gather += flow->stats.gather;
  batch->stats.scatter += flow->stats.scatter;
  batch->stats.download += flow->stats.download;
  g_clear_error (&flow->error);
  g_free (flow->uploads);
  g_cond_clear (&flow->changed);
  g_mutex_clear (&flow->mutex);
}

/* A driver has threads of its own, and both directions stand still while those wait for a core. */
static int
couriers_count (gsize size)
{
  int n_threads = ggpu_count_threads ();

  n_threads = MIN (n_threads - n_threads / 5, GGPU_MOST_SLOTS / 2);
  return (int)CLAMP (size / LEAST_CELL_SIZE, 1, (gsize)n_threads);
}

void
ggpu_cl_transfer (GgpuBatch *batch, const GgpuTransfer *transfer)
{
  const GgpuClImage *input = transfer->input;
  gsize size = MAX (input ? input->pitch * input->height : 0, transfer->output_size);
  Flow flow = { transfer, .batch = batch, .stats.timed = batch->stats.timed };
  int n_couriers = couriers_count (size);

  if (!ggpu_batch_is_live (batch))
    return;

  /* A few cells for each. */
  flow.cell_size = n_couriers > 1 ? MAX (size / n_couriers / 2, LEAST_CELL_SIZE) : size;
  if (input)
    flow.grid = ggpu_courier_grid (input, transfer->source->tile, flow.cell_size);
  flow.uploads = g_new0 (cl_event, flow.grid.n_cells);
  flow.up_queue = batch->queue;
  flow.down_queue = transfer->n_bands > 1 ? ggpu_batch_take_queue (batch) : batch->queue;
  g_mutex_init (&flow.mutex);
  g_cond_init (&flow.changed);
  if (flow.down_queue)
    gegl_parallel_distribute (n_couriers, flow_work, &flow);
  flow_finish (&flow);
}

void
ggpu_cl_upload (GgpuBatch *batch, const GgpuSource *source, const GgpuClImage *image)
{
  ggpu_cl_transfer (batch, &(GgpuTransfer){ .source = source, .input = image });
}

static GgpuClImage
launch_nothing (GgpuBatch *batch, int band, gconstpointer image)
{
  return *(const GgpuClImage *)image;
}

void
ggpu_cl_download (GgpuBatch *batch, const GgpuClImage *image, const GgpuSink *sink)
{
  ggpu_cl_transfer (batch, &(GgpuTransfer){ .sink = sink,
                                            .output_size = image->pitch * image->height,
                                            .n_bands = 1,
                                            .launch = launch_nothing,
                                            .data = image });
}
