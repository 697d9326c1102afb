#include "cl/steps.h"

#include "cl/custom.h"
#include "cl/primitives/pass.h"
#include "util/error.h"

#include <string.h>

enum
{
  MOST_REPORTS = 20 /* Of progress. */
};

typedef struct
{
  GgpuBatch *batch;
  const GgpuClPlan *work;
  GgpuClImage *images;
  gboolean has_measured; /* Until the first reduction, each step has its own numbers. */
  double measured[GGPU_FORMULA_NUMBERS];
  guint mark; /* Behind the commands that the next report of progress waits for. */
} Run;

/* Whether a step's kernels can run maps as they read and write: see kernels/maps.h. */
static gboolean
step_takes_maps (const GgpuStep *step)
{
  return (step->primitive == GGPU_PRIMITIVE_BOX || step->primitive == GGPU_PRIMITIVE_SEPARABLE
          || step->primitive == GGPU_PRIMITIVE_DENSE || step->primitive == GGPU_PRIMITIVE_BILATERAL
          || step->primitive == GGPU_PRIMITIVE_DENOISE || ggpu_cl_median_takes_maps (step))
         && step->from.is_floats && (!step->in_doubles || ggpu_cl_widens (step)) && step->gain == 1
         && step->delta == 0 && !step->absolute;
}

/* A kernel has one way to decode pixels, and computes in floats. */
static gboolean
maps_agree (const GgpuStep *a, const GgpuStep *b)
{
  return !ggpu_step_needs_double (a) && !ggpu_step_needs_double (b)
         && a->from.format == b->from.format && a->light == b->light && a->alpha == b->alpha;
}

/* A fusion is a window step, with at most one map before it and one after. The one before would
 * have to make the border's constant too, and has room for only one input. Or it is a reduction
 * with its map. */
static gboolean
candidate_joins (const GgpuCandidate *candidate)
{
  const GgpuStep *step = ggpu_plan_step (candidate->plan, candidate->image);
  const GgpuStep *reader = ggpu_plan_step (candidate->plan, candidate->reader);
  const GgpuStep *last = ggpu_plan_step (candidate->plan, candidate->result);

  if (candidate->n_readers > 1)
    return FALSE;
  if (last->reduction)
    return candidate->n_steps == 1;
  if (step_takes_maps (step))
    return candidate->n_steps == 1 && last->formula && !ggpu_step_needs_double (last);
  return step->formula && step->n_inputs == 1 && step_takes_maps (reader)
         && reader->border < GGPU_BORDER_CONSTANT && maps_agree (step, last->formula ? last : step);
}

static gboolean
pass_is_supported (const GgpuPass *pass)
{
  if (!ggpu_step_needs_double (pass->step) || pass->batch->device->has_doubles)
    return TRUE;
  ggpu_batch_fail (pass->batch, GGPU_ERROR_UNSUPPORTED,
                   "it has no doubles, which this image or these settings need");
  return FALSE;
}

static void
pass_launch (const GgpuPass *pass)
{
  static void (*const primitives[]) (const GgpuPass *) = {
    [GGPU_PRIMITIVE_BOX] = ggpu_cl_box,
    [GGPU_PRIMITIVE_SEPARABLE] = ggpu_cl_separable,
    [GGPU_PRIMITIVE_DENSE] = ggpu_cl_dense,
    [GGPU_PRIMITIVE_EXTREME] = ggpu_cl_extreme,
    [GGPU_PRIMITIVE_PERCENTILE] = ggpu_cl_percentile,
    [GGPU_PRIMITIVE_BILATERAL] = ggpu_cl_bilateral,
    [GGPU_PRIMITIVE_CONVERT] = ggpu_cl_convert,
    [GGPU_PRIMITIVE_DENOISE] = ggpu_cl_denoise,
    [GGPU_PRIMITIVE_MAP] = ggpu_cl_map,
    [GGPU_PRIMITIVE_EXTEND] = ggpu_cl_extend,
    [GGPU_PRIMITIVE_DISTANCE] = ggpu_cl_distance,
  };

  if (pass_is_supported (pass))
    primitives[pass->step->primitive](pass);
}

static void
run_fusion (Run *run, const GgpuFusion *fusion)
{
  const GgpuPlan *plan = run->work->plan;
  int result = ggpu_fusion_result (fusion);
  const GgpuStep *first = ggpu_plan_step (plan, fusion->images[0]);
  const GgpuStep *last = ggpu_plan_step (plan, result);
  const GeglRectangle *rect = &run->work->regions[result];
  GgpuMaps maps
      = { fusion->n_steps > 1 && first->formula ? first : NULL, last->formula ? last : NULL };
  int main = fusion->images[maps.read != NULL];

  maps.measured = run->has_measured ? run->measured : (maps.read ? first : last)->measured;
  for (int i = 0; maps.write && i < last->n_inputs; i++)
    maps.inputs[i] = last->inputs[i] == main ? NULL : &run->images[last->inputs[i]];
  run->images[result] = run->work->output && result == ggpu_plan_result (plan)
                            ? *run->work->output
                            : ggpu_batch_image (run->batch, rect->x, rect->y, rect->width,
                                                rect->height, ggpu_pixel_size (&last->to));
  if (last->custom)
    {
      ggpu_cl_custom (plan)->launch (ggpu_cl_custom (plan), run->batch, run->work,
                                     &run->images[result]);
      return;
    }

  GgpuPass pass = ggpu_pass_new (run->batch, ggpu_plan_step (plan, main),
                                 &run->images[first->inputs[0]], &run->images[result], &maps);

  pass.bounds = &run->work->bounds;
  pass_launch (&pass);
}

static void
run_reduction (Run *run, int image)
{
  const GgpuStep *step = ggpu_plan_step (run->work->plan, image);
  const GgpuStep *map = ggpu_plan_step (run->work->plan, step->inputs[0]);
  const GeglRectangle *rect = &run->work->regions[image];
  const GgpuClImage result = { NULL, rect->x, rect->y, rect->width, rect->height };
  GgpuMaps maps = { .write = map, .measured = run->has_measured ? run->measured : map->measured };
  gboolean is_last = image == ggpu_plan_result (run->work->plan);
  g_autofree double *own = is_last ? NULL : ggpu_totals_new (step->reduction->kind);

  for (int i = 0; i < map->n_inputs; i++)
    maps.inputs[i] = &run->images[map->inputs[i]];

  GgpuPass pass = ggpu_pass_new (run->batch, map, maps.inputs[0], &result, &maps);

  if (pass_is_supported (&pass))
    ggpu_cl_reduce (&pass, step->reduction->kind, is_last ? run->work->totals : own);
  if (is_last)
    return;
  if (!run->has_measured)
    memcpy (run->measured, step->measured, sizeof run->measured);
  run->has_measured = TRUE;
  step->reduction->conclude (own, run->measured);
}

static void
run_release_inputs (const Run *run, const GgpuSchedule *schedule, int image)
{
  const GgpuStep *step = ggpu_plan_step (run->work->plan, image);

  for (int i = 0; i < step->n_inputs; i++)
    if (ggpu_schedule_frees (schedule, run->work->plan, image, i)
        && !run->images[step->inputs[i]].is_borrowed)
      ggpu_batch_release (run->batch, run->images[step->inputs[i]].memory);
}

/* Follows fusion number `index`. A report is one behind the queue, so the device never idles. */
static void
run_report_progress (Run *run, int index, int n_fusions)
{
  const GgpuProgress *progress = &run->work->progress;
  const int period = ggpu_divide_up (n_fusions, MOST_REPORTS);
  const guint earlier = run->mark;

  if (!progress->report || (index + 1) % period != 0 || !ggpu_batch_is_live (run->batch))
    return;
  run->mark = ggpu_batch_mark (run->batch);
  if (ggpu_batch_wait_until (run->batch, earlier))
    progress->report ((index + 1.0 - period) / n_fusions, progress->data);
}

GgpuClImage
ggpu_cl_run_plan (GgpuBatch *batch, const GgpuClPlan *work)
{
  const GgpuPlan *plan = work->plan;
  g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_joins, NULL);
  g_autofree GgpuClImage *images = g_new0 (GgpuClImage, ggpu_plan_count_images (plan));
  Run run = { batch, work, images };

  memcpy (images, work->sources, sizeof work->sources);
  for (const GgpuFusion *fusion = schedule->fusions;
       fusion < schedule->fusions + schedule->n_fusions; fusion++)
    {
      if (ggpu_plan_step (plan, ggpu_fusion_result (fusion))->reduction)
        run_reduction (&run, ggpu_fusion_result (fusion));
      else
        run_fusion (&run, fusion);
      for (int i = 0; i < fusion->n_steps; i++)
        run_release_inputs (&run, schedule, fusion->images[i]);
      run_report_progress (&run, (int)(fusion - schedule->fusions), schedule->n_fusions);
    }
  if (work->measured && run.has_measured)
    memcpy (work->measured, run.measured, sizeof run.measured);
  return images[ggpu_plan_result (plan)];
}
