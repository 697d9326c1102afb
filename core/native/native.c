#include "native/native.h"

#include "native/job.h"
#include "plan/region.h"
#include "util/error.h"

#include <string.h>

#ifdef GGPU_HAVE_AVX2
#include <cpuid.h>
#endif

enum
{
  BLOCK_SIDE = 512,      /* Of a typical block. */
  PART_BYTES = 96 << 20, /* Of an image between fusions, unless its halo needs more. */
  ITERATED_STEPS = 8,    /* Of more, the halo makes a block's images too large for the cache. */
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
method_works_alone (const GgpuMethod *method)
{
  return method->sharing || method->owns_blocks;
}

/* Whether the image is both blurred and read again, as what one iteration hands to the next is. */
static gboolean
candidate_ends_iteration (const GgpuCandidate *candidate)
{
  GgpuPrimitive reader = ggpu_plan_step (candidate->plan, candidate->reader)->primitive;

  return candidate->n_readers > 1
         && (reader == GGPU_PRIMITIVE_SEPARABLE || reader == GGPU_PRIMITIVE_DENSE);
}

/* The first input of a map whose method owns its blocks, or -1. */
static int
map_find_block_owner (const GgpuPlan *plan, const GgpuMethod *const *methods, int image)
{
  const GgpuStep *step = ggpu_plan_step (plan, image);

  for (int i = 0; i < step->n_inputs && step->primitive == GGPU_PRIMITIVE_MAP; i++)
    if (step->inputs[i] >= GGPU_N_SOURCES && methods[step->inputs[i]]->owns_blocks)
      return step->inputs[i];
  return -1;
}

/* A map suits any blocks, so one may follow a method that owns its own. */
static gboolean
candidate_joins (const GgpuCandidate *candidate)
{
  const GgpuMethod *const *methods = candidate->data;
  const int owner = map_find_block_owner (candidate->plan, methods, candidate->result);

  if (owner >= 0)
    return candidate->image == owner;
  return !method_works_alone (methods[candidate->image])
         && !method_works_alone (methods[candidate->result])
         && !(candidate->n_steps >= ITERATED_STEPS && candidate_ends_iteration (candidate))
         && ggpu_candidate_suits_block (candidate, BLOCK_SIDE);
}

/* Runs each fusion on one part of the piece. The images between them lie in GEGL's buffers, which
 * can swap. */
static gboolean
part_render (const GgpuPiece *piece, GgpuJob job, const GgpuGrid *parts, int index)
{
  const GeglRectangle part = ggpu_grid_cell (parts, index);
  const GgpuPlan *plan = piece->plan;
  g_autofree GgpuSource *sources = g_new0 (GgpuSource, ggpu_plan_count_images (plan));
  g_autofree GeglRectangle *regions = ggpu_regions_new (plan, &piece->sources->bounds, &part);
  gboolean is_done = TRUE;

  memcpy (sources, piece->sources, ggpu_plan_count_sources (plan) * sizeof (GgpuSource));
  job.sources = sources;
  job.regions = regions;
  for (int i = 0; i < job.schedule->n_fusions && is_done; i++)
    {
      int result = ggpu_fusion_result (&job.schedule->fusions[i]);
      const Babl *format = ggpu_plan_pixel (plan, result)->format;
      GgpuSink sink = *piece->sink;

      if (piece->progress.report)
        piece->progress.report ((index + (double)i / job.schedule->n_fusions) / parts->n_cells,
                                piece->progress.data);
      job.fusion = &job.schedule->fusions[i];
      job.area = regions[result];
      job.sink = &sink;
      job.totals = result == ggpu_plan_result (plan) ? piece->totals : NULL;
      if (result != ggpu_plan_result (plan))
        {
          sources[result]
              = ggpu_source_for_buffer (gegl_buffer_new (&job.area, format), format, &job.area);
          sink = ggpu_sink_for_buffer (sources[result].buffer);
        }
      is_done = ggpu_job_run (&job);
      for (int turn = 0; turn < job.fusion->n_steps; turn++)
        for (int input = 0; input < ggpu_job_step (&job, turn)->n_inputs; input++)
          {
            int image = ggpu_job_step (&job, turn)->inputs[input];

            if (image >= GGPU_N_SOURCES
                && ggpu_schedule_frees (job.schedule, plan, job.fusion->images[turn], input))
              g_clear_object (&sources[image].buffer);
          }
    }
  for (int image = GGPU_N_SOURCES; image < ggpu_plan_count_images (plan); image++)
    g_clear_object (&sources[image].buffer);
  return is_done;
}

/* With one fusion no image is kept, and so the piece is one part. */
static GgpuGrid
piece_cut (const GgpuPiece *piece, const GgpuSchedule *schedule)
{
  GgpuHalo halo = ggpu_plan_halo (piece->plan);
  int reach = MAX (ggpu_halo_width (&halo), ggpu_halo_height (&halo));
  GeglRectangle part = piece->sink->tile;
  int pixel_size = 1;

  if (schedule->n_fusions == 1)
    return ggpu_grid_new (&piece->rect, &piece->rect);
  for (int i = 0; i < schedule->n_fusions; i++)
    pixel_size = MAX (pixel_size, ggpu_pixel_size (ggpu_plan_pixel (
                                      piece->plan, ggpu_fusion_result (&schedule->fusions[i]))));
  while (part.width < 2 * reach || (gsize)4 * part.width * part.height * pixel_size <= PART_BYTES)
    {
      part.width *= 2;
      part.height *= 2;
    }
  return ggpu_grid_new (&piece->rect, &part);
}

gboolean
ggpu_native_render (const GgpuPiece *piece, GError **error)
{
  const GgpuPlan *plan = piece->plan;

  if (gegl_rectangle_is_empty (&piece->rect))
    return TRUE;

  g_autofree const GgpuMethod **methods = g_new (const GgpuMethod *, ggpu_plan_count_images (plan));

  for (int image = GGPU_N_SOURCES; image < ggpu_plan_count_images (plan); image++)
    methods[image] = method_choose (ggpu_plan_step (plan, image));

  g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_joins, methods);
  GgpuGrid parts = piece_cut (piece, schedule);
  GgpuKept kept[GGPU_MOST_KEPT] = { 0 };
  gboolean is_done = TRUE;

  for (int i = 0; i < parts.n_cells && is_done; i++)
    is_done = part_render (piece, (GgpuJob){ plan, schedule, .methods = methods, .kept = kept },
                           &parts, i);
  for (int i = 0; i < GGPU_MOST_KEPT; i++)
    ggpu_kept_clear (&kept[i]);
  return is_done || ggpu_fail_with (error, GGPU_ERROR_MEMORY, "Not enough memory for the filter");
}
