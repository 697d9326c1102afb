/* For a card, a transfer is a pipeline of uploads, launches and downloads, so that it computes one
 * band while the bus moves others. Images are cut along a grid, and each cell is one staged copy.
 *
 * GEGL's threads are the workers. Each takes the most urgent task there is, and waits for the
 * device only if there is none. The batch is not thread-safe, so only one worker at a time uses it,
 * to launch a band whose input is queued or to see whether a band is computed.
 *
 * Uploads and launches share the batch's queue, and downloads have another. A buffer is thus never
 * written on one queue while it is used on the other, which OpenCL leaves undefined. */
#include "cl/transfer.h"

#include "cl/mapping.h"
#include "cl/staging.h"

enum
{
  MOST_WORKERS = 16,
  MOST_AHEAD = 8, /* Copies queued in one direction, so that the bus is never idle. */
};

G_STATIC_ASSERT (2 * (MOST_WORKERS + MOST_AHEAD) <= GGPU_MOST_STAGING_BUFFERS);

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
  guint mark; /* ggpu_batch_mark() after its launches. */
} Band;

/* One direction of the bus. */
typedef struct
{
  cl_command_queue queue;
  GQueue in_flight; /* Queued, the oldest first, and not yet awaited. */
  int n_out;        /* Those, and the ones being prepared. */
  int most_out;
} Direction;

typedef struct
{
  const GgpuTransfer *transfer;
  GgpuGrid grid; /* Of the inputs. */
  int n_uploads; /* Each cell of that, for each input in turn. */
  gsize cell_size;

  /* Only for the worker that has set `batch_is_taken`. */
  GgpuBatch *batch;
  int n_launched;
  Band bands[GGPU_MOST_BANDS];

  GMutex mutex; /* Guards the rest. */
  GCond changed;
  gboolean batch_is_taken;
  gboolean has_failed;
  Direction up;
  Direction down;
  guint8 *cells; /* The CellState of each upload. */
  int next_upload;
  int n_queued; /* This and the next count cells from the first, up to a gap. */
  int n_on_device;
  int n_computed; /* Bands. */
  int next_band;
  int next_download; /* A cell of that band. */
  GgpuWorker report;
} Pipeline;

/* How many cells of the input, from the first, a band reads. */
static int
pipeline_cells_for_band (const Pipeline *pipeline, int band)
{
  const GgpuGrid *grid = &pipeline->grid;

  if (grid->n_cells == 0)
    return 0;

  int rows = grid->area.y - grid->first.y + pipeline->transfer->input_heights[band];

  return ((rows - 1) / grid->first.height + 1) * grid->columns * pipeline->transfer->n_inputs;
}

/* On a CPU device, a launch must wait until its input has arrived: see ggpu_batch_launch(). */
static int
pipeline_count_launchable (const Pipeline *pipeline)
{
  int cells = pipeline->batch->device->kind == GGPU_DEVICE_CPU ? pipeline->n_on_device
                                                               : pipeline->n_queued;
  int bands = pipeline->n_launched;

  while (bands < pipeline->transfer->n_bands && cells >= pipeline_cells_for_band (pipeline, bands))
    bands++;
  return bands;
}

static void
pipeline_launch (Pipeline *pipeline)
{
  const GgpuTransfer *transfer = pipeline->transfer;
  Band *band = &pipeline->bands[pipeline->n_launched];

  band->image = transfer->launch (pipeline->batch, pipeline->n_launched++, transfer->data);
  band->grid = ggpu_staging_grid (&band->image, transfer->sink->tile, pipeline->cell_size);
  band->mark = ggpu_batch_mark (pipeline->batch);
}

/* The tasks. Each is called with the lock, lets it go while it works, and returns whether it had
 * anything to do. */

/* Launches the next band, or else notes that the oldest is computed. */
static gboolean
pipeline_advance_bands (Pipeline *pipeline, gboolean may_wait)
{
  GgpuBatch *batch = pipeline->batch;

  if (pipeline->batch_is_taken)
    return FALSE;

  int n_launchable = pipeline_count_launchable (pipeline);
  gboolean launches = pipeline->n_launched < n_launchable;
  const Band *oldest
      = pipeline->n_computed < pipeline->n_launched ? &pipeline->bands[pipeline->n_computed] : NULL;

  if (!launches && !(oldest && (may_wait || ggpu_batch_has_reached (batch, oldest->mark))))
    return FALSE;
  pipeline->batch_is_taken = TRUE;
  g_mutex_unlock (&pipeline->mutex);
  if (launches)
    pipeline_launch (pipeline);
  else if (ggpu_batch_wait_until (batch, oldest->mark))
    batch->launch_ended = 0;
  g_mutex_lock (&pipeline->mutex);
  pipeline->batch_is_taken = FALSE;
  pipeline->has_failed |= batch->error != NULL;
  pipeline->n_computed += !launches;
  return TRUE;
}

static void
pipeline_set_cell (Pipeline *pipeline, int cell, CellState state)
{
  int *count = state == CELL_QUEUED ? &pipeline->n_queued : &pipeline->n_on_device;

  pipeline->cells[cell] = state;
  while (*count < pipeline->n_uploads && pipeline->cells[*count] >= state)
    ++*count;
}

static void
pipeline_send (Pipeline *pipeline, Direction *direction, GgpuStagedCopy *copy, GgpuWorker *worker)
{
  direction->n_out++;
  g_mutex_unlock (&pipeline->mutex);
  ggpu_staging_send (copy, direction->queue, worker);
  g_mutex_lock (&pipeline->mutex);
  if (copy->event)
    g_queue_push_tail (&direction->in_flight, g_memdup2 (copy, sizeof *copy));
}

static gboolean
pipeline_send_up (Pipeline *pipeline, GgpuWorker *worker)
{
  const GgpuTransfer *transfer = pipeline->transfer;
  int cell = pipeline->next_upload;

  if (cell == pipeline->n_uploads || pipeline->up.n_out == pipeline->up.most_out)
    return FALSE;

  int input = cell % transfer->n_inputs;
  GgpuStagedCopy copy = { &transfer->sources[input], NULL, &transfer->inputs[input],
                          ggpu_grid_cell (&pipeline->grid, cell / transfer->n_inputs), cell };

  pipeline->next_upload++;
  pipeline_send (pipeline, &pipeline->up, &copy, worker);
  pipeline_set_cell (pipeline, cell, CELL_QUEUED);
  return TRUE;
}

/* Kernels run on after a failed upload, so a band also waits for word that its cells arrived. */
static gboolean
pipeline_send_down (Pipeline *pipeline, GgpuWorker *worker)
{
  if (pipeline->next_band == pipeline->n_computed || pipeline->down.n_out == pipeline->down.most_out
      || pipeline->n_on_device < pipeline_cells_for_band (pipeline, pipeline->next_band))
    return FALSE;

  const Band *band = &pipeline->bands[pipeline->next_band];
  GgpuStagedCopy copy = { NULL, pipeline->transfer->sink, &band->image,
                          ggpu_grid_cell (&band->grid, pipeline->next_download++) };

  if (pipeline->next_download == band->grid.n_cells)
    {
      pipeline->next_band++;
      pipeline->next_download = 0;
    }
  pipeline_send (pipeline, &pipeline->down, &copy, worker);
  return TRUE;
}

static gboolean
pipeline_receive (Pipeline *pipeline, Direction *direction, gboolean may_wait, GgpuWorker *worker)
{
  const GgpuStagedCopy *oldest = g_queue_peek_head (&direction->in_flight);

  if (!oldest || !(may_wait || ggpu_event_has_ended (oldest->event)))
    return FALSE;

  g_autofree GgpuStagedCopy *copy = g_queue_pop_head (&direction->in_flight);

  direction->n_out--;
  g_mutex_unlock (&pipeline->mutex);
  ggpu_staging_receive (copy, worker);
  g_mutex_lock (&pipeline->mutex);
  if (copy->source)
    pipeline_set_cell (pipeline, copy->number, CELL_ON_DEVICE);
  return TRUE;
}

/* First what is quick and feeds the device, then the copies, and last the waits. */
static gboolean
pipeline_run_task (Pipeline *pipeline, GgpuWorker *worker)
{
  return pipeline_advance_bands (pipeline, FALSE) || pipeline_send_down (pipeline, worker)
         || pipeline_receive (pipeline, &pipeline->up, FALSE, worker)
         || pipeline_receive (pipeline, &pipeline->down, FALSE, worker)
         || pipeline_send_up (pipeline, worker) || pipeline_advance_bands (pipeline, TRUE)
         || pipeline_receive (pipeline, &pipeline->down, TRUE, worker)
         || pipeline_receive (pipeline, &pipeline->up, TRUE, worker);
}

static gboolean
pipeline_has_more_to_send (const Pipeline *pipeline)
{
  return pipeline->next_upload < pipeline->n_uploads
         || pipeline->next_band < pipeline->transfer->n_bands;
}

/* A worker's failure is known before it lets the lock go, and so before anyone acts on the state
 * that its task left. */
static void
pipeline_work (int index, int n_workers, gpointer data)
{
  Pipeline *pipeline = data;
  GgpuWorker worker = { pipeline->batch->context, .stats.timed = pipeline->report.stats.timed };

  g_mutex_lock (&pipeline->mutex);
  while (!pipeline->has_failed)
    if (pipeline_run_task (pipeline, &worker))
      {
        pipeline->has_failed |= worker.error != NULL;
        g_cond_broadcast (&pipeline->changed);
      }
    else if (pipeline_has_more_to_send (pipeline))
      g_cond_wait (&pipeline->changed, &pipeline->mutex);
    else
      break;
  worker.stats.gather /= n_workers;
  worker.stats.scatter /= n_workers;
  ggpu_stats_add (&pipeline->report.stats, &worker.stats);
  if (!pipeline->report.error)
    pipeline->report.error = g_steal_pointer (&worker.error);
  g_mutex_unlock (&pipeline->mutex);
  g_clear_error (&worker.error);
}

/* Copies are left in flight only after a failure. */
static void
direction_drain (Direction *direction, GgpuWorker *worker)
{
  for (GgpuStagedCopy *copy; (copy = g_queue_pop_head (&direction->in_flight)); g_free (copy))
    ggpu_staging_receive (copy, worker);
}

static void
pipeline_finish (Pipeline *pipeline)
{
  GgpuBatch *batch = pipeline->batch;

  direction_drain (&pipeline->up, &pipeline->report);
  direction_drain (&pipeline->down, &pipeline->report);
  if (!batch->error)
    batch->error = g_steal_pointer (&pipeline->report.error);
  g_clear_error (&pipeline->report.error);
  if (pipeline->down.queue && pipeline->down.queue != batch->queue)
    ggpu_batch_drop_queue (batch, pipeline->down.queue);
  pipeline->report.stats.bands = pipeline->next_band;
  ggpu_stats_add (&batch->stats, &pipeline->report.stats);
  g_free (pipeline->cells);
  g_cond_clear (&pipeline->changed);
  g_mutex_clear (&pipeline->mutex);
}

/* Leaves some cores to the driver's own threads: no copy moves while they wait for one. */
static int
workers_count (gsize size)
{
  int n_threads = ggpu_count_threads ();

  n_threads = MIN (n_threads - n_threads / 5, MOST_WORKERS);
  return (int)CLAMP (size / GGPU_LEAST_CELL_SIZE, 1, (gsize)n_threads);
}

/* The input whose cells must fit the staging buffers, or NULL. */
static const GgpuClImage *
transfer_largest_input (const GgpuTransfer *transfer)
{
  const GgpuClImage *largest = transfer->inputs;

  for (int i = 1; i < transfer->n_inputs; i++)
    if (transfer->inputs[i].pixel_size > largest->pixel_size)
      largest = &transfer->inputs[i];
  return largest;
}

static void
pipeline_run (GgpuBatch *batch, const GgpuTransfer *transfer)
{
  const GgpuClImage *input = transfer_largest_input (transfer);
  gsize size = MAX (input ? input->pitch * input->height : 0, transfer->output_size);
  int n_workers = workers_count (size);
  int ahead = MIN (n_workers + 1, MOST_AHEAD);
  Pipeline pipeline = {
    .transfer = transfer,
    .cell_size = n_workers > 1 ? MAX (size / n_workers / 2, GGPU_LEAST_CELL_SIZE) : size,
    .batch = batch,
    .up = { batch->queue, .most_out = n_workers + ahead },
    .down = { batch->queue, .most_out = ahead },
    .report = { batch->context, .stats.timed = batch->stats.timed },
  };

  if (input)
    pipeline.grid = ggpu_staging_grid (input, transfer->sources->tile, pipeline.cell_size);
  pipeline.n_uploads = pipeline.grid.n_cells * transfer->n_inputs;
  if (transfer->n_bands > 1)
    pipeline.down.queue = ggpu_batch_take_queue (batch);
  pipeline.cells = g_new0 (guint8, pipeline.n_uploads);
  g_mutex_init (&pipeline.mutex);
  g_cond_init (&pipeline.changed);
  if (pipeline.down.queue)
    gegl_parallel_distribute (n_workers, pipeline_work, &pipeline);
  pipeline_finish (&pipeline);
}

void
ggpu_cl_transfer (GgpuBatch *batch, const GgpuTransfer *transfer)
{
  if (ggpu_batch_is_live (batch))
    (batch->device->is_mapped ? ggpu_mapping_transfer : pipeline_run) (batch, transfer);
}

void
ggpu_cl_upload (GgpuBatch *batch, const GgpuSource *source, const GgpuClImage *image)
{
  ggpu_cl_transfer (batch, &(GgpuTransfer){ 1, source, image });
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
