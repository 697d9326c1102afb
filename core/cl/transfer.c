/* GEGL's threads share the work as workers. Each takes the most urgent task there is, and waits
 * for the device only if there is none. One at a time also conducts: it launches the bands whose
 * rows are queued, and looks which are computed.
 *
 * Uploads and launches share the batch's queue, and downloads have another. A buffer is thus never
 * written on one queue while it is used on the other, which OpenCL leaves undefined. */
#include "cl/transfer.h"

#include "cl/staging.h"

enum
{
  LEAST_CELL_SIZE = 1 << 20, /* A smaller one repays neither a thread nor a command. */
  MOST_WORKERS = 16,
  MOST_AHEAD = 8, /* Parcels that wait on one direction of the bus, so that it never runs dry. */
};

G_STATIC_ASSERT (2 * (MOST_WORKERS + MOST_AHEAD) <= GGPU_MOST_SLOTS);

typedef enum
{
  CELL_ON_HOST,
  CELL_QUEUED,
  CELL_ON_DEVICE,
} CellState;

typedef struct
{
  GgpuClImage image;
  GgpuGrid grid;
  guint mark; /* The batch's, after its launches. */
} Band;

/* One direction of the bus. */
typedef struct
{
  cl_command_queue queue;
  GQueue parcels; /* On their way, the oldest first, and no worker's yet. */
  int n_out;      /* Those, and the ones being sent. */
  int most_out;
} Lane;

typedef struct
{
  const GgpuTransfer *transfer;
  GgpuGrid grid; /* Of the input. */
  gsize cell_size;

  /* The conductor's. */
  GgpuBatch *batch;
  int n_launched;
  Band bands[GGPU_MOST_BANDS];

  GMutex mutex; /* Guards the rest. */
  GCond changed;
  gboolean has_conductor;
  gboolean has_failed;
  Lane up;
  Lane down;
  guint8 *cells; /* The CellState of each in `grid`. */
  int next_upload;
  int n_queued; /* This and the next count the cells from the first on. */
  int n_on_device;
  int n_computed; /* Bands. */
  int next_band;
  int next_download; /* A cell of that band. */
  GgpuWorker report;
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

/* A processor's kernels wait for their cells to arrive: see ggpu_batch_launch(). */
static int
flow_count_launchable (const Flow *flow)
{
  int cells = flow->batch->device->kind == GGPU_DEVICE_CPU ? flow->n_on_device : flow->n_queued;
  int bands = flow->n_launched;

  while (bands < flow->transfer->n_bands && cells >= flow_cells_for_band (flow, bands))
    bands++;
  return bands;
}

static void
flow_launch (Flow *flow)
{
  const GgpuTransfer *transfer = flow->transfer;
  Band *band = &flow->bands[flow->n_launched];

  band->image = transfer->launch (flow->batch, flow->n_launched++, transfer->data);
  band->grid = ggpu_staging_grid (&band->image, transfer->sink->tile, flow->cell_size);
  band->mark = ggpu_batch_mark (flow->batch);
}

/* The tasks. Each is called with the lock, lets it go while it works, and returns whether it had
 * anything to do. */

static gboolean
flow_conduct (Flow *flow, gboolean may_wait)
{
  GgpuBatch *batch = flow->batch;

  if (flow->has_conductor)
    return FALSE;

  int n_launchable = flow_count_launchable (flow);
  gboolean launches = flow->n_launched < n_launchable;
  const Band *oldest = flow->n_computed < flow->n_launched ? &flow->bands[flow->n_computed] : NULL;

  if (!launches && !(oldest && (may_wait || ggpu_batch_has_reached (batch, oldest->mark))))
    return FALSE;
  flow->has_conductor = TRUE;
  g_mutex_unlock (&flow->mutex);
  if (launches)
    flow_launch (flow);
  else if (ggpu_batch_wait_until (batch, oldest->mark))
    batch->launch_ended = 0;
  g_mutex_lock (&flow->mutex);
  flow->has_conductor = FALSE;
  flow->has_failed |= batch->error != NULL;
  flow->n_computed += !launches;
  return TRUE;
}

static void
flow_set_cell (Flow *flow, int cell, CellState state)
{
  int *count = state == CELL_QUEUED ? &flow->n_queued : &flow->n_on_device;

  flow->cells[cell] = state;
  while (*count < flow->grid.n_cells && flow->cells[*count] >= state)
    ++*count;
}

static void
flow_send (Flow *flow, Lane *lane, GgpuStaging *parcel, GgpuWorker *worker)
{
  lane->n_out++;
  g_mutex_unlock (&flow->mutex);
  ggpu_staging_send (parcel, lane->queue, worker);
  g_mutex_lock (&flow->mutex);
  if (parcel->event)
    g_queue_push_tail (&lane->parcels, g_memdup2 (parcel, sizeof *parcel));
}

static gboolean
flow_send_up (Flow *flow, GgpuWorker *worker)
{
  const GgpuTransfer *transfer = flow->transfer;
  int cell = flow->next_upload;

  if (cell == flow->grid.n_cells || flow->up.n_out == flow->up.most_out)
    return FALSE;

  GgpuStaging parcel
      = { transfer->source, NULL, transfer->input, ggpu_grid_cell (&flow->grid, cell), cell };

  flow->next_upload++;
  flow_send (flow, &flow->up, &parcel, worker);
  flow_set_cell (flow, cell, CELL_QUEUED);
  return TRUE;
}

/* Kernels run on after a failed upload, so a band also waits for word that its cells arrived. */
static gboolean
flow_send_down (Flow *flow, GgpuWorker *worker)
{
  if (flow->next_band == flow->n_computed || flow->down.n_out == flow->down.most_out
      || flow->n_on_device < flow_cells_for_band (flow, flow->next_band))
    return FALSE;

  const Band *band = &flow->bands[flow->next_band];
  GgpuStaging parcel = { NULL, flow->transfer->sink, &band->image,
                         ggpu_grid_cell (&band->grid, flow->next_download++) };

  if (flow->next_download == band->grid.n_cells)
    {
      flow->next_band++;
      flow->next_download = 0;
    }
  flow_send (flow, &flow->down, &parcel, worker);
  return TRUE;
}

static gboolean
flow_receive (Flow *flow, Lane *lane, gboolean may_wait, GgpuWorker *worker)
{
  const GgpuStaging *oldest = g_queue_peek_head (&lane->parcels);

  if (!oldest || !(may_wait || ggpu_event_has_ended (oldest->event)))
    return FALSE;

  g_autofree GgpuStaging *parcel = g_queue_pop_head (&lane->parcels);

  lane->n_out--;
  g_mutex_unlock (&flow->mutex);
  ggpu_staging_receive (parcel, worker);
  g_mutex_lock (&flow->mutex);
  if (parcel->source)
    flow_set_cell (flow, parcel->number, CELL_ON_DEVICE);
  return TRUE;
}

/* First what is quick and feeds the device, then the copies, and last the waits. */
static gboolean
flow_run_task (Flow *flow, GgpuWorker *worker)
{
  return flow_conduct (flow, FALSE) || flow_send_down (flow, worker)
         || flow_receive (flow, &flow->up, FALSE, worker)
         || flow_receive (flow, &flow->down, FALSE, worker) || flow_send_up (flow, worker)
         || flow_conduct (flow, TRUE) || flow_receive (flow, &flow->down, TRUE, worker)
         || flow_receive (flow, &flow->up, TRUE, worker);
}

static gboolean
flow_has_more_to_send (const Flow *flow)
{
  return flow->next_upload < flow->grid.n_cells || flow->next_band < flow->transfer->n_bands;
}

/* A worker's failure is known before it lets the lock go, and so before anyone acts on the state
 * that its task left. */
static void
flow_work (int index, int n_workers, gpointer data)
{
  Flow *flow = data;
  GgpuWorker worker = { flow->batch->context, .stats.timed = flow->report.stats.timed };

  g_mutex_lock (&flow->mutex);
  while (!flow->has_failed)
    if (flow_run_task (flow, &worker))
      {
        flow->has_failed |= worker.error != NULL;
        g_cond_broadcast (&flow->changed);
      }
    else if (flow_has_more_to_send (flow))
      g_cond_wait (&flow->changed, &flow->mutex);
    else
      break;
  worker.stats.gather /= n_workers;
  worker.stats.scatter /= n_workers;
  ggpu_stats_add (&flow->report.stats, &worker.stats);
  if (!flow->report.error)
    flow->report.error = g_steal_pointer (&worker.error);
  g_mutex_unlock (&flow->mutex);
  g_clear_error (&worker.error);
}

/* Parcels are left only after a failure. */
static void
lane_drain (Lane *lane, GgpuWorker *worker)
{
  for (GgpuStaging *parcel; (parcel = g_queue_pop_head (&lane->parcels)); g_free (parcel))
    ggpu_staging_receive (parcel, worker);
}

static void
flow_finish (Flow *flow)
{
  GgpuBatch *batch = flow->batch;

  lane_drain (&flow->up, &flow->report);
  lane_drain (&flow->down, &flow->report);
  if (!batch->error)
    batch->error = g_steal_pointer (&flow->report.error);
  g_clear_error (&flow->report.error);
  if (flow->down.queue && flow->down.queue != batch->queue)
    ggpu_batch_drop_queue (batch, flow->down.queue);
  flow->report.stats.bands = flow->next_band;
  ggpu_stats_add (&batch->stats, &flow->report.stats);
  g_free (flow->cells);
  g_cond_clear (&flow->changed);
  g_mutex_clear (&flow->mutex);
}

/* A driver has threads of its own, and both directions stand still while those wait for a core. */
static int
workers_count (gsize size)
{
  int n_threads = ggpu_count_threads ();

  n_threads = MIN (n_threads - n_threads / 5, MOST_WORKERS);
  return (int)CLAMP (size / LEAST_CELL_SIZE, 1, (gsize)n_threads);
}

void
ggpu_cl_transfer (GgpuBatch *batch, const GgpuTransfer *transfer)
{
  const GgpuClImage *input = transfer->input;
  gsize size = MAX (input ? input->pitch * input->height : 0, transfer->output_size);
  int n_workers = workers_count (size);
  int ahead = MIN (n_workers + 1, MOST_AHEAD);
  Flow flow = {
    .transfer = transfer,
    .cell_size = n_workers > 1 ? MAX (size / n_workers / 2, LEAST_CELL_SIZE) : size,
    .batch = batch,
    .up = { batch->queue, .most_out = n_workers + ahead },
    .down = { batch->queue, .most_out = ahead },
    .report = { batch->context, .stats.timed = batch->stats.timed },
  };

  if (!ggpu_batch_is_live (batch))
    return;
  if (input)
    flow.grid = ggpu_staging_grid (input, transfer->source->tile, flow.cell_size);
  if (transfer->n_bands > 1)
    flow.down.queue = ggpu_batch_take_queue (batch);
  flow.cells = g_new0 (guint8, flow.grid.n_cells);
  g_mutex_init (&flow.mutex);
  g_cond_init (&flow.changed);
  if (flow.down.queue)
    gegl_parallel_distribute (n_workers, flow_work, &flow);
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
