#include "native/native.h"

#include "native/job.h"
#include "plan/region.h"
#include "util/error.h"

#ifdef GGPU_HAVE_AVX2
#include <cpuid.h>
#endif

enum
{
  /* Steps that reach further than this together would waste more on their blocks' halos than a
   * trip through GEGL's tiles costs. */
  MOST_FUSED_HALO = 256,

  PIECE_BYTES = 96 << 20, /* Of an image between steps, unless its halo needs more. */
};

#ifdef GGPU_HAVE_AVX2
static gpointer
avx2_detect (gpointer unused)
{
  unsigned int info[4];

  return GINT_TO_POINTER (g_strcmp0 (g_getenv ("GEGL_GPU_SIMD"), "baseline") != 0
                          && __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma")
                          && __get_cpuid (1, info, info + 1, info + 2, info + 3)
                          && (info[2] & bit_F16C));
}
#endif

static const GgpuMethod *
method_choose (const GgpuStep *step)
{
#ifdef GGPU_HAVE_AVX2
  static GOnce once = G_ONCE_INIT;

  if (g_once (&once, avx2_detect, NULL))
    return ggpu_method_choose_avx2 (step);
#endif
  return ggpu_method_choose_baseline (step);
}

const char *
ggpu_native_algorithm (const GgpuStep *step)
{
  return method_choose (step)->name;
}

static gboolean
job_is_fusable (const GgpuJob *job)
{
  GgpuHalo halo = ggpu_plan_halo (job->plan);
  gboolean fusable = MAX (ggpu_halo_width (&halo), ggpu_halo_height (&halo)) <= MOST_FUSED_HALO;

  for (int i = 0; i < job->plan->n_steps; i++)
    fusable &= !job->methods[i]->sharing && !job->methods[i]->owns_blocks;
  return fusable || job->plan->n_steps == 1;
}

/* Runs one step of `whole` as a job of its own. */
static gboolean
step_run_alone (const GgpuJob *whole, int index, const GgpuSource *images, const GgpuSink *sink,
                const GeglRectangle *area)
{
  const GgpuStep *step = &whole->plan->steps[index];
  GgpuPlan plan = { .input = step->from, .output = step->to, .n_steps = 1, .steps = { *step } };
  GgpuJob job = { .plan = &plan,
                  .methods = { whole->methods[index] },
                  .source = &images[step->input],
                  .minuend = &images[step->minuend],
                  .subtrahend = &images[step->subtrahend],
                  .sink = sink,
                  .area = *area };

  plan.steps[0].input = plan.steps[0].minuend = plan.steps[0].subtrahend = 0;
  return ggpu_job_run (&job);
}

/* The images between steps lie in GEGL's buffers, which can swap. */
static gboolean
piece_run_stepwise (const GgpuJob *job, const GeglRectangle *piece)
{
  const GgpuPlan *plan = job->plan;
  GgpuSource images[GGPU_PLAN_MAX_STEPS] = { *job->source };
  GgpuRegions regions;
  gboolean done = TRUE;

  ggpu_regions_init (&regions, plan, &job->source->bounds, piece);
  for (int i = 0; i < plan->n_steps && done; i++)
    {
      const GeglRectangle *area = &regions.of[i + 1];
      const Babl *format = plan->steps[i].to.format;
      GgpuSink sink = *job->sink;

      if (i + 1 < plan->n_steps)
        {
          images[i + 1] = ggpu_source_for_buffer (gegl_buffer_new (area, format), format, area);
          sink = ggpu_sink_for_buffer (images[i + 1].buffer);
        }
      done = step_run_alone (job, i, images, &sink, area);
      for (int image = 1; image <= i; image++)
        if (ggpu_plan_last_reader (plan, image) == i)
          g_clear_object (&images[image].buffer);
    }
  for (int image = 1; image < plan->n_steps; image++)
    g_clear_object (&images[image].buffer);
  return done;
}

static gboolean
job_run_stepwise (const GgpuJob *job)
{
  GgpuHalo halo = ggpu_plan_halo (job->plan);
  int reach = MAX (ggpu_halo_width (&halo), ggpu_halo_height (&halo));
  GeglRectangle cell = job->sink->tile;
  gboolean done = TRUE;

  while (cell.width < 2 * reach
         || (gsize)4 * cell.width * cell.height * ggpu_pixel_size (&job->plan->output)
                <= PIECE_BYTES)
    {
      cell.width *= 2;
      cell.height *= 2;
    }

  GgpuGrid pieces = ggpu_grid_new (&job->area, &cell);

  for (int i = 0; i < pieces.n_cells && done; i++)
    {
      GeglRectangle piece = ggpu_grid_cell (&pieces, i);

      done = piece_run_stepwise (job, &piece);
    }
  return done;
}

gboolean
ggpu_native_render (const GgpuPlan *plan, const GgpuSource *source, const GgpuSink *sink,
                    const GeglRectangle *rect, GError **error)
{
  GgpuJob job = { .plan = plan,
                  .source = source,
                  .minuend = source,
                  .subtrahend = source,
                  .sink = sink,
                  .area = *rect };

  if (gegl_rectangle_is_empty (rect))
    return TRUE;
  for (int i = 0; i < plan->n_steps; i++)
    job.methods[i] = method_choose (&plan->steps[i]);
  if (job_is_fusable (&job) ? ggpu_job_run (&job) : job_run_stepwise (&job))
    return TRUE;
  g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_MEMORY, "Not enough memory for the filter");
  return FALSE;
}
