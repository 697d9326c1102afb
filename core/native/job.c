#include "native/job.h"

#include "native/input.h"
#include "native/layout.h"
#include "plan/region.h"

enum
{
  MOST_CACHED_BYTES = 8 << 20 /* A larger output would leave the cache before its use. */
};

typedef struct Run Run;

typedef void (*PartFunc) (Run *run, int part, GgpuScratch *scratch);

struct Run
{
  const GgpuJob *job;
  GgpuLayout layout;
  GgpuCodec *codecs;
  gpointer prepared[GGPU_PLAN_MAX_STEPS];

  GgpuGrid blocks; /* Of the current strip. */
  GgpuRegions strip_regions;
  guint8 *survey;

  PartFunc function;
  int n_parts;
  int next_part;
  int failed;
};

static void
run_take_parts (int thread, int n_threads, gpointer data)
{
  Run *run = data;
  g_autoptr (GgpuScratch) scratch = ggpu_scratch_acquire ();
  int part;

  while (!g_atomic_int_get (&run->failed)
         && (part = g_atomic_int_add (&run->next_part, 1)) < run->n_parts)
    {
      run->function (run, part, scratch);
      ggpu_scratch_rewind (scratch, 0);
      if (ggpu_scratch_failed (scratch))
        g_atomic_int_set (&run->failed, TRUE);
    }
}

static void
run_distribute (Run *run, PartFunc function, int n_parts)
{
  run->function = function;
  run->n_parts = n_parts;
  run->next_part = 0;
  gegl_parallel_distribute (MIN (run->layout.n_threads, n_parts), run_take_parts, run);
}

static GgpuTask
run_task (const Run *run, int index, GgpuScratch *scratch)
{
  return (GgpuTask){ .step = &run->job->plan->steps[index],
                     .prepared = run->prepared[index],
                     .scratch = scratch,
                     .strip = run->blocks.area,
                     .survey = run->survey };
}

/* The plan's input comes from `source`, and any other image from an earlier step. */
static GgpuInput
image_open (const GgpuView *images, int image, const GgpuSource *source, const GeglRectangle *rect,
            const GgpuCodec *codec, GgpuScratch *scratch)
{
  return image == 0 ? ggpu_input_for_source (source, rect, codec, scratch)
                    : ggpu_input_for_view (&images[image], codec);
}

static void
step_run (const Run *run, int index, const GgpuView *images, const GgpuMosaic *output,
          GgpuScratch *scratch)
{
  const GgpuJob *job = run->job;
  const GgpuCodec *codec = &run->codecs[index];
  GgpuTask task = run_task (run, index, scratch);
  const GgpuStep *step = task.step;
  const GeglRectangle *block = &images[index + 1].rect;
  g_auto (GgpuInput) input
      = image_open (images, step->input, job->source, &images[0].rect, codec, scratch);
  g_auto (GgpuInput) centre = { 0 };
  g_auto (GgpuInput) minuend = { 0 };
  g_auto (GgpuInput) subtrahend = { 0 };

  task.block = *block;
  task.output = output;
  task.input = &input;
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
block_make (const Run *run, const GeglRectangle *block, const GgpuMosaic *output,
            GgpuScratch *scratch)
{
  const GgpuPlan *plan = run->job->plan;
  GgpuView images[GGPU_PLAN_MAX_STEPS + 1];
  g_auto (GgpuMosaic) between = { 0 };
  GgpuRegions regions;

  ggpu_regions_init (&regions, plan, &run->job->source->bounds, block);
  images[0].rect = run->survey ? run->strip_regions.of[0] : regions.of[0];
  for (int i = 1; i < plan->n_steps; i++)
    {
      const GeglRectangle *rect = &regions.of[i];
      gsize stride = ggpu_scratch_align ((gsize)rect->width * run->codecs[i - 1].to_size);

      images[i] = (GgpuView){ ggpu_scratch_take (scratch, stride * rect->height), stride, *rect };
      ggpu_mosaic_set_view (&between, &images[i], run->codecs[i - 1].to_size);
      step_run (run, i - 1, images, &between, scratch);
    }
  images[plan->n_steps].rect = *block;
  step_run (run, plan->n_steps - 1, images, output, scratch);
  ggpu_mosaic_flush ();
}

static void
block_run (Run *run, int part, GgpuScratch *scratch)
{
  const GgpuJob *job = run->job;
  GeglRectangle block = ggpu_grid_cell (&run->blocks, part);
  g_auto (GgpuMosaic) output = { 0 };

  if (!ggpu_mosaic_allocate (&output, job->sink, &block))
    {
      g_atomic_int_set (&run->failed, TRUE);
      return;
    }
  output.streams = output.pixel_size * job->area.width * job->area.height > MOST_CACHED_BYTES;
  block_make (run, &block, &output, scratch);
  if (!ggpu_scratch_failed (scratch))
    ggpu_mosaic_hand_over (&output, job->sink);
}

static void
survey_run (Run *run, int part, GgpuScratch *scratch)
{
  GgpuTask task = run_task (run, 0, scratch);
  g_auto (GgpuInput) input
      = ggpu_input_for_source (run->job->source, &run->strip_regions.of[0], run->codecs, scratch);

  task.input = &input;
  if (!ggpu_scratch_failed (scratch))
    run->job->methods[0]->survey->run (&task, part);
}

static void
strip_run (Run *run, const GgpuGrid *strips, int index, GgpuScratch *shared)
{
  const GgpuJob *job = run->job;
  const GgpuSurvey *survey = job->methods[0]->survey;
  GeglRectangle strip = ggpu_grid_cell (strips, index);
  GeglRectangle block = ggpu_grid_whole_cell (strips, index);

  block.width = run->layout.block.width;
  block.height = run->layout.block.height;
  run->blocks = ggpu_grid_new (&strip, &block);
  if (survey)
    {
      const GgpuStep *step = job->plan->steps;

      ggpu_regions_init (&run->strip_regions, job->plan, &job->source->bounds, &strip);
      ggpu_scratch_rewind (shared, 0);
      run->survey = ggpu_scratch_take (
          shared, survey->size (step, run->strip_regions.of[0].width, strip.height));
      run->failed = !run->survey;
      run_distribute (run, survey_run, survey->count (step, strip.height));
    }
  run_distribute (run, block_run, run->blocks.n_cells);
}

gboolean
ggpu_job_run (const GgpuJob *job)
{
  const GgpuPlan *plan = job->plan;
  g_autofree GgpuCodec *codecs = g_new (GgpuCodec, plan->n_steps);
  g_autoptr (GgpuScratch) shared = job->methods[0]->survey ? ggpu_scratch_acquire () : NULL;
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
