#include "native/job.h"

#include "native/layout.h"
#include "native/rows/input.h"
#include "native/spent.h"
#include "plan/region.h"
#include "tiles/copy.h"

#include <string.h>

enum
{
  MOST_CACHED_BYTES = 8 << 20 /* A larger output would leave the cache before its use. */
};

/* New tiles of the output, which one or several blocks fill. The last of those hands them over. */
typedef struct
{
  GMutex mutex;
  GgpuTileMap pixels;
  int rows_left;
} Output;

/* What a step needs for all blocks. */
typedef struct
{
  GgpuStep readers[GGPU_MOST_INPUTS]; /* For a map: a conversion of each input. */
  GgpuCodec codecs[GGPU_MOST_INPUTS];
  gpointer prepared;
} Setup;

typedef struct
{
  const GgpuJob *job;
  GgpuLayout layout;
  Setup *setups;

  /* Of the current strip. */
  GgpuGrid blocks;
  GgpuGrid output_grid;
  Output *outputs;
  GgpuSpent *spent;
  GeglRectangle strip; /* These three are for a method with `sharing`. */
  GeglRectangle strip_input;
  guint8 *shared;

  int next_block;
  int failed;

  /* Blocks merge their totals in the order of their numbers. */
  GMutex mutex;
  GCond merged;
  int n_merged;
} Run;

/* Memory for an image between two steps. */
typedef struct
{
  guint8 *data;
  gsize size;
  int image; /* -1 while it is free. */
} Room;

/* One thread's state. */
typedef struct
{
  const Run *run;
  GgpuScratch *scratch;
  GeglRectangle *regions; /* Of the block, by image. */
  Room *rooms;
  int n_rooms;
} Worker;

static Room *
worker_find_room (const Worker *worker, int image)
{
  for (Room *room = worker->rooms; room < worker->rooms + worker->n_rooms; room++)
    if (room->image == image)
      return room;
  return NULL;
}

static GgpuView
worker_view (const Worker *worker, int image, guint8 *data)
{
  const GeglRectangle *rect = &worker->regions[image];
  gsize pixel_size = ggpu_pixel_size (ggpu_plan_pixel (worker->run->job->plan, image));

  return (GgpuView){ data, ggpu_scratch_align (rect->width * pixel_size), *rect };
}

/* Reuses the memory of an image that has had its last reader, which is still in the cache. */
static GgpuView
worker_take_room (Worker *worker, int image)
{
  GgpuView view = worker_view (worker, image, NULL);
  gsize size = view.stride * view.rect.height;
  Room *room = worker->rooms;

  while (room < worker->rooms + worker->n_rooms && (room->image >= 0 || room->size < size))
    room++;
  if (room == worker->rooms + worker->n_rooms)
    worker->rooms[worker->n_rooms++] = (Room){ ggpu_scratch_take (worker->scratch, size), size };
  room->image = image;
  view.data = room->data;
  return view;
}

/* Of an image in GEGL's tiles, only `rect` is read. */
static GgpuInput
worker_open (const Worker *worker, int image, const GeglRectangle *rect, const GgpuCodec *codec)
{
  const Room *room = worker_find_room (worker, image);

  if (!room)
    return ggpu_input_for_source (&worker->run->job->sources[image], rect, codec, worker->scratch);

  GgpuView view = worker_view (worker, image, room->data);

  return ggpu_input_for_view (&view, codec);
}

static void
worker_run_step (Worker *worker, int turn, const GgpuTileMap *output, double *totals)
{
  const Run *run = worker->run;
  const GgpuJob *job = run->job;
  const GgpuStep *step = ggpu_job_step (job, turn);
  const Setup *setup = &run->setups[turn];
  int image = job->fusion->images[turn];
  guint mark = ggpu_scratch_mark (worker->scratch);
  GgpuInput inputs[GGPU_MOST_INPUTS];
  g_auto (GgpuInput) centre = { 0 };
  GgpuTask task = { .step = step,
                    .prepared = setup->prepared,
                    .input = inputs,
                    .block = worker->regions[image],
                    .bounds = &job->sources[GGPU_INPUT].bounds,
                    .output = output,
                    .totals = totals,
                    .scratch = worker->scratch,
                    .strip = run->strip,
                    .shared = run->shared };

  for (int i = 0; i < step->n_inputs; i++)
    inputs[i] = worker_open (worker, step->inputs[i],
                             run->shared ? &run->strip_input : &worker->regions[step->inputs[i]],
                             &setup->codecs[i]);
  if (ggpu_step_reads_centre (step) && !(step->formula && step->to.is_floats))
    {
      centre = worker_open (worker, step->inputs[0], &task.block, setup->codecs);
      task.centre = &centre;
    }
  if (!ggpu_scratch_failed (worker->scratch))
    job->methods[image]->run (&task);
  for (int i = 0; i < step->n_inputs; i++)
    {
      Room *room = worker_find_room (worker, step->inputs[i]);

      ggpu_input_clear (&inputs[i]);
      if (room && ggpu_schedule_frees (job->schedule, job->plan, image, i))
        room->image = -1;
    }
  ggpu_scratch_rewind (worker->scratch, mark);
}

/* Takes a block through all steps. Returns FALSE if memory has run out. */
static gboolean
worker_make (Worker *worker, const GeglRectangle *block, const GgpuTileMap *output, double *totals)
{
  const GgpuJob *job = worker->run->job;
  int last = job->fusion->n_steps - 1;
  g_auto (GgpuTileMap) between = { 0 };

  ggpu_regions_narrow (worker->regions, job->plan, job->fusion, job->regions, block);
  worker->n_rooms = 0;
  for (int turn = 0; turn < last; turn++)
    {
      GgpuView view = worker_take_room (worker, job->fusion->images[turn]);

      ggpu_tile_map_set_view (&between, &view, ggpu_pixel_size (&ggpu_job_step (job, turn)->to));
      worker_run_step (worker, turn, &between, NULL);
    }
  worker_run_step (worker, last, output, totals);
  ggpu_stream_flush ();
  ggpu_scratch_rewind (worker->scratch, 0);
  return !ggpu_scratch_failed (worker->scratch);
}

static gboolean
job_is_large (const GgpuJob *job)
{
  const GgpuStep *last = ggpu_job_step (job, job->fusion->n_steps - 1);

  return !job->totals
         && (gsize)ggpu_pixel_size (&last->to) * job->area.width * job->area.height
                > MOST_CACHED_BYTES;
}

/* Returns NULL if memory has run out. */
static Output *
output_open (const Run *run, const GeglRectangle *block)
{
  const GgpuJob *job = run->job;
  int index = ggpu_grid_index (&run->output_grid, block->x, block->y);
  GeglRectangle rect = ggpu_grid_cell (&run->output_grid, index);
  Output *output = &run->outputs[index];

  g_mutex_lock (&output->mutex);
  if (!output->pixels.tiles && ggpu_tile_map_allocate (&output->pixels, job->sink, &rect))
    {
      output->pixels.streams = job_is_large (job);
      output->rows_left = rect.height;
    }

  gboolean is_open = output->pixels.tiles != NULL;

  g_mutex_unlock (&output->mutex);
  return is_open ? output : NULL;
}

static gboolean
block_store (Worker *worker, const GeglRectangle *block)
{
  Output *output = output_open (worker->run, block);

  if (!output || !worker_make (worker, block, &output->pixels, NULL))
    return FALSE;
  if (g_atomic_int_add (&output->rows_left, -block->height) == block->height)
    ggpu_tile_map_hand_over (&output->pixels, worker->run->job->sink);
  return TRUE;
}

/* Blocks are taken in order, so the wait for the one before is short. */
static gboolean
block_total (Run *run, Worker *worker, const GeglRectangle *block, int index)
{
  const GgpuJob *job = run->job;
  GgpuReductionKind kind = ggpu_job_step (job, job->fusion->n_steps - 1)->reduction->kind;
  g_autofree double *totals = ggpu_totals_new (kind);
  gboolean is_made = worker_make (worker, block, NULL, totals);

  g_mutex_lock (&run->mutex);
  while (run->n_merged < index)
    g_cond_wait (&run->merged, &run->mutex);
  ggpu_totals_merge (kind, job->totals, totals);
  run->n_merged++;
  g_cond_broadcast (&run->merged);
  g_mutex_unlock (&run->mutex);
  return is_made;
}

static void
run_take_blocks (int thread, int n_threads, gpointer data)
{
  Run *run = data;
  g_autoptr (GgpuScratch) scratch = ggpu_scratch_acquire ();
  g_autofree GeglRectangle *regions
      = g_new (GeglRectangle, ggpu_plan_count_images (run->job->plan));
  g_autofree Room *rooms = g_new (Room, run->job->fusion->n_steps);
  Worker worker = { run, scratch, regions, rooms };
  int index;

  while (!g_atomic_int_get (&run->failed)
         && (index = g_atomic_int_add (&run->next_block, 1)) < run->blocks.n_cells)
    {
      GeglRectangle block = ggpu_grid_cell (&run->blocks, index);

      if (!(run->job->totals ? block_total (run, &worker, &block, index)
                             : block_store (&worker, &block)))
        g_atomic_int_set (&run->failed, TRUE);
      if (run->spent)
        ggpu_spent_end_block (run->spent, index);
    }
}

static void
run_fill_shared (int thread, int n_threads, gpointer data)
{
  Run *run = data;
  const GgpuJob *job = run->job;
  const GgpuStep *step = ggpu_job_step (job, 0);
  g_autoptr (GgpuScratch) scratch = ggpu_scratch_acquire ();
  g_auto (GgpuInput) input = ggpu_input_for_source (
      &job->sources[step->inputs[0]], &run->strip_input, run->setups->codecs, scratch);
  GgpuTask task = { .step = step,
                    .prepared = run->setups->prepared,
                    .input = &input,
                    .scratch = scratch,
                    .strip = run->strip,
                    .shared = run->shared };

  if (!ggpu_scratch_failed (scratch))
    ggpu_job_method (job, 0)->sharing->fill (&task);
  if (ggpu_scratch_failed (scratch))
    g_atomic_int_set (&run->failed, TRUE);
}

static void
strip_share (Run *run, GgpuScratch *scratch)
{
  const GgpuJob *job = run->job;
  const GgpuStep *step = ggpu_job_step (job, 0);
  const GgpuSharing *sharing = ggpu_job_method (job, 0)->sharing;
  g_autofree GeglRectangle *regions = g_new (GeglRectangle, ggpu_plan_count_images (job->plan));

  ggpu_regions_narrow (regions, job->plan, job->fusion, job->regions, &run->blocks.area);
  run->strip_input = regions[step->inputs[0]];
  run->strip = run->blocks.area;
  run->strip.height += run->strip.y - run->blocks.first.y;
  run->strip.y = run->blocks.first.y;
  ggpu_scratch_rewind (scratch, 0);
  run->shared
      = ggpu_scratch_take (scratch, sharing->size (step, &run->strip, run->strip_input.width));
  run->failed = !run->shared;
  if (run->shared)
    memset (run->shared, 0, sharing->zeroed (step, &run->strip));
  if (run->shared && sharing->fill)
    gegl_parallel_distribute (run->layout.n_threads, run_fill_shared, run);
}

/* `shared` is NULL unless the method has `sharing`. */
static void
strip_run (Run *run, const GgpuGrid *strips, int index, GgpuScratch *shared)
{
  GeglRectangle strip = ggpu_grid_cell (strips, index);
  GeglRectangle cell = ggpu_grid_whole_cell (strips, index);

  cell.width = run->layout.block.width;
  cell.height = run->layout.block.height;
  run->blocks = ggpu_grid_new (&strip, &cell);
  cell.height = run->layout.output_height;
  run->output_grid = ggpu_grid_new (&strip, &cell);
  run->outputs = g_new0 (Output, run->output_grid.n_cells);
  run->spent = job_is_large (run->job) ? ggpu_spent_new (run->job, &run->blocks) : NULL;
  run->next_block = 0;
  for (int i = 0; i < run->output_grid.n_cells; i++)
    g_mutex_init (&run->outputs[i].mutex);
  if (shared)
    strip_share (run, shared);
  gegl_parallel_distribute (MIN (run->layout.n_threads, run->blocks.n_cells), run_take_blocks, run);
  for (int i = 0; i < run->output_grid.n_cells; i++)
    {
      ggpu_tile_map_clear (&run->outputs[i].pixels);
      g_mutex_clear (&run->outputs[i].mutex);
    }
  g_free (run->outputs);
  g_clear_pointer (&run->spent, ggpu_spent_free);
}

/* A map's inputs differ in their pixels. The first one's codec also writes a picture. */
static void
setup_init_codecs (Setup *setup, const GgpuStep *step)
{
  for (int i = 0; i < step->n_inputs; i++)
    {
      GgpuStep *reader = &setup->readers[i];

      *reader = *step;
      if (step->formula && step->input_floats[i] > 0)
        *reader = ggpu_step_on_pixel (step->inputs[i], ggpu_step_input_pixel (step, i));
      else if (step->formula && step->to.is_floats)
        {
          reader->to = step->from;
          reader->in_doubles = FALSE;
        }
      ggpu_codec_init (&setup->codecs[i], reader);
    }
}

void
ggpu_kept_clear (GgpuKept *kept)
{
  if (kept->prepared)
    kept->method->free_prepared (kept->prepared);
  *kept = (GgpuKept){ 0 };
}

/* A method that owns its blocks has the only matrix of its job, so nothing in use is replaced. */
static gboolean
job_keeps (const GgpuJob *job, int turn)
{
  return ggpu_job_method (job, turn)->owns_blocks && ggpu_job_step (job, turn)->weights;
}

/* Returns NULL if memory has run out. */
static gpointer
job_prepare (const GgpuJob *job, int turn, const GgpuBlockNeeds *block)
{
  const GgpuMethod *method = ggpu_job_method (job, turn);
  const GgpuStep *step = ggpu_job_step (job, turn);
  const gboolean is_double = ggpu_step_needs_double (step);
  GgpuKept *all = job->kept;

  if (!job_keeps (job, turn))
    return method->prepare (step, block);
  for (const GgpuKept *kept = all; kept < all + GGPU_MOST_KEPT; kept++)
    if (kept->weights == step->weights && kept->method == method && kept->is_double == is_double
        && kept->width == block->width && kept->height == block->height)
      return kept->prepared;
  ggpu_kept_clear (&all[GGPU_MOST_KEPT - 1]);
  memmove (all + 1, all, (GGPU_MOST_KEPT - 1) * sizeof *all);
  *all = (GgpuKept){ method,       step->weights, is_double,
                     block->width, block->height, method->prepare (step, block) };
  return all->prepared;
}

gboolean
ggpu_job_run (const GgpuJob *job)
{
  int n_steps = job->fusion->n_steps;
  g_autofree Setup *setups = g_new (Setup, n_steps);
  g_autoptr (GgpuScratch) shared
      = ggpu_job_method (job, 0)->sharing ? ggpu_scratch_acquire () : NULL;
  Run run = { .job = job, .layout = ggpu_layout_choose (job), .setups = setups };
  GgpuGrid strips = ggpu_grid_new (&job->area, &run.layout.strip);

  g_mutex_init (&run.mutex);
  g_cond_init (&run.merged);
  ggpu_scratch_make_room (run.layout.block.shared
                          + run.layout.n_threads * run.layout.block.scratch);
  for (int turn = 0; turn < n_steps; turn++)
    {
      const GgpuMethod *method = ggpu_job_method (job, turn);

      setup_init_codecs (&setups[turn], ggpu_job_step (job, turn));
      setups[turn].prepared
          = method->prepare && !run.failed ? job_prepare (job, turn, &run.layout.block) : NULL;
      run.failed |= method->prepare && !setups[turn].prepared;
    }
  for (int i = 0; i < strips.n_cells && !run.failed; i++)
    strip_run (&run, &strips, i, shared);
  for (int turn = 0; turn < n_steps; turn++)
    if (setups[turn].prepared && !job_keeps (job, turn))
      ggpu_job_method (job, turn)->free_prepared (setups[turn].prepared);
  g_cond_clear (&run.merged);
  g_mutex_clear (&run.mutex);
  return !run.failed;
}
