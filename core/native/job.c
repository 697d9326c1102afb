#include "native/job.h"

#include "native/layout.h"
#include "native/rows/input.h"
#include "plan/region.h"
#include "tiles/copy.h"

#include <string.h>

enum
{
  MOST_CACHED_BYTES = 8 << 20 /* A larger output would leave the cache before its use. */
};

/* New tiles for the output, which the last of their blocks hands over. */
typedef struct
{
  GMutex mutex;
  GgpuTileMap pixels;
  int rows_left;
} Sheet;

typedef struct
{
  const GgpuJob *job;
  GgpuLayout layout;
  GgpuCodec *codecs;
  gpointer prepared[GGPU_PLAN_MAX_STEPS];

  /* Of the current strip. */
  GgpuGrid blocks;
  GgpuGrid sheet_grid;
  Sheet *sheets;
  GeglRectangle strip; /* These three are for a method with `sharing`. */
  GeglRectangle strip_input;
  guint8 *shared;

  int next_block;
  int failed;
} Run;

/* The plan's input comes from `source`, and any other image from an earlier step. */
static GgpuInput
image_open (const GgpuView *images, int image, const GgpuSource *source, const GeglRectangle *rect,
            const GgpuCodec *codec, GgpuScratch *scratch)
{
  return image == 0 ? ggpu_input_for_source (source, rect, codec, scratch)
                    : ggpu_input_for_view (&images[image], codec);
}

static void
step_run (const Run *run, int index, const GgpuView *images, const GgpuTileMap *output,
          GgpuScratch *scratch)
{
  const GgpuJob *job = run->job;
  const GgpuCodec *codec = &run->codecs[index];
  const GgpuStep *step = &job->plan->steps[index];
  const GeglRectangle *block = &images[index + 1].rect;
  g_auto (GgpuInput) input
      = image_open (images, step->input, job->source, &images[0].rect, codec, scratch);
  g_auto (GgpuInput) centre = { 0 };
  g_auto (GgpuInput) minuend = { 0 };
  g_auto (GgpuInput) subtrahend = { 0 };
  GgpuTask task = { .step = step,
                    .prepared = run->prepared[index],
                    .input = &input,
                    .block = *block,
                    .output = output,
                    .scratch = scratch,
                    .strip = run->strip,
                    .shared = run->shared };

  if (ggpu_step_reads_centre (step))
    {
      centre = image_open (images, step->input, job->source, block, codec, scratch);
      task.centre = &centre;
    }
  if (step->primitive == GGPU_PRIMITIVE_SUBTRACT)
    {
      minuend = image_open (images, step->minuend, job->minuend, block, codec, scratch);
      subtrahend = image_open (images, step->subtrahend, job->subtrahend, block, codec, scratch);
      task.minuend = &minuend;
      task.subtrahend = &subtrahend;
    }
  if (!ggpu_scratch_failed (scratch))
    job->methods[index]->run (&task);
}

/* Takes a block through all steps. Those before the last leave their images in `scratch`. */
static void
block_make (const Run *run, const GeglRectangle *block, const GgpuTileMap *output,
            GgpuScratch *scratch)
{
  const GgpuPlan *plan = run->job->plan;
  GgpuView images[GGPU_PLAN_MAX_STEPS + 1];
  g_auto (GgpuTileMap) between = { 0 };
  GgpuRegions regions;

  ggpu_regions_init (&regions, plan, &run->job->source->bounds, block);
  images[0].rect = run->shared ? run->strip_input : regions.of[0];
  for (int i = 1; i < plan->n_steps; i++)
    {
      const GeglRectangle *rect = &regions.of[i];
      gsize stride = ggpu_scratch_align ((gsize)rect->width * run->codecs[i - 1].to_size);

      images[i] = (GgpuView){ ggpu_scratch_take (scratch, stride * rect->height), stride, *rect };
      ggpu_tile_map_set_view (&between, &images[i], run->codecs[i - 1].to_size);
      step_run (run, i - 1, images, &between, scratch);
    }
  images[plan->n_steps].rect = *block;
  step_run (run, plan->n_steps - 1, images, output, scratch);
  ggpu_stream_flush ();
}

/* Returns NULL if memory has run out. */
static Sheet *
sheet_open (const Run *run, const GeglRectangle *block)
{
  const GgpuJob *job = run->job;
  int index = ggpu_grid_index (&run->sheet_grid, block->x, block->y);
  GeglRectangle rect = ggpu_grid_cell (&run->sheet_grid, index);
  Sheet *sheet = &run->sheets[index];

  g_mutex_lock (&sheet->mutex);
  if (!sheet->pixels.tiles && ggpu_tile_map_allocate (&sheet->pixels, job->sink, &rect))
    {
      sheet->pixels.streams
          = sheet->pixels.pixel_size * job->area.width * job->area.height > MOST_CACHED_BYTES;
      sheet->rows_left = rect.height;
    }

  gboolean is_open = sheet->pixels.tiles != NULL;

  g_mutex_unlock (&sheet->mutex);
  return is_open ? sheet : NULL;
}

static gboolean
block_run (const Run *run, int index, GgpuScratch *scratch)
{
  GeglRectangle block = ggpu_grid_cell (&run->blocks, index);
  Sheet *sheet = sheet_open (run, &block);

  if (!sheet)
    return FALSE;
  block_make (run, &block, &sheet->pixels, scratch);
  if (ggpu_scratch_failed (scratch))
    return FALSE;
  if (g_atomic_int_add (&sheet->rows_left, -block.height) == block.height)
    ggpu_tile_map_hand_over (&sheet->pixels, run->job->sink);
  return TRUE;
}

static void
run_take_blocks (int thread, int n_threads, gpointer data)
{
  Run *run = data;
  g_autoptr (GgpuScratch) scratch = ggpu_scratch_acquire ();
  int index;

  while (!g_atomic_int_get (&run->failed)
         && (index = g_atomic_int_add (&run->next_block, 1)) < run->blocks.n_cells)
    {
      if (!block_run (run, index, scratch))
        g_atomic_int_set (&run->failed, TRUE);
      ggpu_scratch_rewind (scratch, 0);
    }
}

static void
strip_share (Run *run, GgpuScratch *scratch)
{
  const GgpuJob *job = run->job;
  const GgpuSharing *sharing = job->methods[0]->sharing;
  GgpuRegions regions;

  ggpu_regions_init (&regions, job->plan, &job->source->bounds, &run->blocks.area);
  run->strip_input = regions.of[0];
  run->strip = run->blocks.area;
  run->strip.height += run->strip.y - run->blocks.first.y;
  run->strip.y = run->blocks.first.y;
  ggpu_scratch_rewind (scratch, 0);
  run->shared = ggpu_scratch_take (
      scratch, sharing->size (job->plan->steps, &run->strip, run->strip_input.width));
  run->failed = !run->shared;
  if (run->shared)
    memset (run->shared, 0, sharing->zeroed (job->plan->steps, &run->strip));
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
  cell.height = run->layout.sheet_height;
  run->sheet_grid = ggpu_grid_new (&strip, &cell);
  run->sheets = g_new0 (Sheet, run->sheet_grid.n_cells);
  run->next_block = 0;
  for (int i = 0; i < run->sheet_grid.n_cells; i++)
    g_mutex_init (&run->sheets[i].mutex);
  if (shared)
    strip_share (run, shared);
  gegl_parallel_distribute (MIN (run->layout.n_threads, run->blocks.n_cells), run_take_blocks, run);
  for (int i = 0; i < run->sheet_grid.n_cells; i++)
    {
      ggpu_tile_map_clear (&run->sheets[i].pixels);
      g_mutex_clear (&run->sheets[i].mutex);
    }
  g_free (run->sheets);
}

gboolean
ggpu_job_run (const GgpuJob *job)
{
  const GgpuPlan *plan = job->plan;
  g_autofree GgpuCodec *codecs = g_new (GgpuCodec, plan->n_steps);
  g_autoptr (GgpuScratch) shared = job->methods[0]->sharing ? ggpu_scratch_acquire () : NULL;
  Run run = { .job = job, .layout = ggpu_layout_choose (job), .codecs = codecs };
  GgpuGrid strips = ggpu_grid_new (&job->area, &run.layout.strip);

  ggpu_scratch_make_room (run.layout.block.shared
                          + run.layout.n_threads * run.layout.block.scratch);
  for (int i = 0; i < plan->n_steps && !run.failed; i++)
    {
      ggpu_codec_init (&codecs[i], &plan->steps[i]);
      if (job->methods[i]->prepare)
        {
          run.prepared[i] = job->methods[i]->prepare (&plan->steps[i], &run.layout.block);
          run.failed = !run.prepared[i];
        }
    }
  for (int i = 0; i < strips.n_cells && !run.failed; i++)
    strip_run (&run, &strips, i, shared);
  for (int i = 0; i < plan->n_steps; i++)
    if (run.prepared[i])
      job->methods[i]->free_prepared (run.prepared[i]);
  return !run.failed;
}
