#include "run/run.h"

#include "cl/custom.h"
#include "cl/render.h"
#include "native/native.h"
#include "plan/region.h"
#include "plan/work.h"
#include "run/backend.h"
#include "run/debug.h"
#include "run/samples.h"
#include "run/split.h"
#include "run/warm-up.h"
#include "util/error.h"

#include <string.h>

/* How long a piece should take: short while a GPU is about to take over, and otherwise short enough
 * for a progress bar. */
#define PENDING_PIECE_SECONDS 0.15
#define PIECE_SECONDS 1.0

/* A trial is kept short even at the price of computing some halo twice. */
#define TRIAL_HALO_SHARE 0.5

enum
{
  MOST_RETRIES = 3,
  MANY_STEPS = 64, /* Their halo may keep a request in one piece, which then reports progress. */
  MOST_HALO_SHARE = 64, /* A piece that is a smaller part of its window isn't worth the trip. */
};

typedef struct
{
  const GgpuRequest *request;
  GgpuSource sources[GGPU_N_SOURCES];
  GgpuSink sink;
  int n_threads;

  /* A request makes one sweep for each reduction, and then one for its result. */
  GgpuPiece sweep;
  GgpuHalo halo;
  GArray *waiting; /* The sweep's pieces, the next one last. */
  double pixels;   /* Of all sweeps. */
  double pixels_left;
  double piece_pixels; /* Of the piece that is being made. */
  GgpuWork work;       /* Likewise, under "auto". */
  GgpuChoice choice;

  guint64 most_bytes; /* Halved by each shortage. */
  int retries;
  gboolean left_device;
  gboolean device_failed;

  const GgpuClCustom *custom; /* The plan's, if it has one, */
  GError *failure;            /* and why it left its device. */

  const GgpuDevice *device; /* Once it has made a piece. */
  int n_pieces;
  int n_native_pieces;
  GgpuStats stats;
} Run;

static int n_running;

static gboolean
run_split (Run *run, const GeglRectangle *piece, double least_share)
{
  return !ggpu_plan_is_whole (run->sweep.plan)
         && ggpu_split (run->waiting, piece, &run->halo, &run->request->bounds, &run->sink.tile,
                        least_share);
}

static double
run_seconds (const Run *run, double pixels, int cores)
{
  return pixels * ggpu_plan_cost (run->sweep.plan) / cores;
}

static void
run_record_time (const Run *run, gint64 start)
{
  if (run->work.pixels > 0)
    ggpu_backend_record_time (&run->work, run->choice,
                              (double)(g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND);
}

static void
run_count_piece (Run *run, const GeglRectangle *piece)
{
  const GgpuRequest *request = run->request;

  run->n_pieces++;
  run->pixels_left -= ggpu_rect_area (piece);
  if (request->progress
      && (run->n_pieces > 1 || run->waiting->len > 0 || run->sweep.plan->n_steps >= MANY_STEPS))
    request->progress (1 - run->pixels_left / run->pixels, request->progress_data);
}

static void
run_report_steps (double fraction, gpointer data)
{
  const Run *run = data;

  run->request->progress (1 - (run->pixels_left - fraction * run->piece_pixels) / run->pixels,
                          run->request->progress_data);
}

static GgpuPiece
run_piece (Run *run, const GeglRectangle *rect)
{
  GgpuPiece piece = run->sweep;

  piece.rect = *rect;
  run->piece_pixels = ggpu_rect_area (rect);
  if (run->request->progress && piece.plan->n_steps >= MANY_STEPS)
    piece.progress = (GgpuProgress){ run_report_steps, run };
  return piece;
}

static gboolean
run_on_processor (Run *run, const GeglRectangle *piece, GError **error)
{
  double most_seconds = ggpu_backend_is_pending () || ggpu_warm_up_is_busy ()
                            ? PENDING_PIECE_SECONDS
                            : PIECE_SECONDS;
  const GgpuPiece work = run_piece (run, piece);
  gint64 start = g_get_monotonic_time ();

  if (run->custom)
    {
      run->custom->explain (run->failure, error);
      g_clear_error (&run->failure);
      return FALSE;
    }
  if (run_seconds (run, ggpu_rect_area (piece), run->n_threads) > most_seconds
      && run_split (run, piece, 0.7))
    return TRUE;
  if (!ggpu_native_render (&work, error))
    return FALSE;
  run_record_time (run, start);
  run->n_native_pieces++;
  run_count_piece (run, piece);
  return TRUE;
}

static gboolean
run_is_long_on_device (const Run *run, const GeglRectangle *piece)
{
  return run_seconds (run, ggpu_rect_area (piece), GGPU_CORES_PER_GPU) > PIECE_SECONDS;
}

static gboolean
run_measure (Run *run, GgpuContext *context, const GeglRectangle *piece, guint64 *bytes,
             GError **error)
{
  return ggpu_cl_measure (context, run->sweep.plan, &run->request->bounds, piece,
                          run->custom || ggpu_warm_up_is_off (), bytes, &run->stats, error);
}

static gboolean
run_fits (const Run *run, const GgpuContext *context, guint64 bytes)
{
  return bytes <= MIN (run->most_bytes, ggpu_context_budget (context));
}

static gboolean
run_render (Run *run, GgpuContext *context, const GeglRectangle *piece, guint64 bytes,
            GError **error)
{
  const GgpuPiece work = run_piece (run, piece);
  const gint64 start = g_get_monotonic_time ();

  if (!ggpu_cl_render (context, &work, bytes, &run->stats, error))
    return FALSE;
  run_record_time (run, start);
  if (!run->choice.is_trial && !run->request->has_fixed_settings)
    ggpu_warm_up_neighbours (context);
  run->device = ggpu_context_device (context);
  run_count_piece (run, piece);
  return TRUE;
}

/* Makes the piece, or splits it. */
static gboolean
run_try_device (Run *run, GgpuContext *context, const GeglRectangle *piece, guint64 *bytes,
                GError **error)
{
  if (run_is_long_on_device (run, piece) && run_split (run, piece, 0.7))
    return TRUE;
  if (!run_measure (run, context, piece, bytes, error))
    return FALSE;
  if (run->choice.is_large && run_split (run, piece, TRIAL_HALO_SHARE))
    return TRUE;
  if (run_fits (run, context, *bytes))
    return run_render (run, context, piece, *bytes, error);
  if (run_split (run, piece, 1.0 / MOST_HALO_SHARE))
    return TRUE;
  if (run->custom)
    return ggpu_fail_with (error, GGPU_ERROR_MEMORY,
                           "it needs more than the %" G_GUINT64_FORMAT
                           " MiB allowed, or a larger buffer than there can be",
                           ggpu_context_budget (context) >> 20);
  return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED,
                         "its window doesn't fit the device memory allowed (GEGL_GPU_MEMORY)");
}

/* Reports a device's failure, and returns whether the device gets another try. That of a custom
 * step is the request's own error, and may be the kernel's fault. */
static gboolean
run_recover (Run *run, GgpuContext *context, const GError *error)
{
  if (!run->custom)
    ggpu_backend_report (context, error);
  if (error->code != GGPU_ERROR_UNSUPPORTED)
    ggpu_context_trim (context);
  if (error->code == GGPU_ERROR_MEMORY && run->retries++ < MOST_RETRIES)
    return TRUE;
  run->left_device = TRUE;
  run->device_failed = error->code != GGPU_ERROR_UNSUPPORTED;
  run->failure = run->custom ? g_error_copy (error) : NULL;
  return FALSE;
}

/* After a failure the piece goes back on the list: for the device, in halves, if memory ran out,
 * and otherwise for the C path. Returns FALSE, leaving the piece to the caller, while its programs
 * compile. */
static gboolean
run_on_device (Run *run, GgpuContext *context, const GeglRectangle *piece)
{
  g_autoptr (GError) error = NULL;
  guint64 bytes = 0;

  if (run_try_device (run, context, piece, &bytes, &error))
    return TRUE;
  if (error->code == GGPU_ERROR_NOT_READY)
    {
      ggpu_warm_up (context, run->sweep.plan, &run->request->bounds, piece);
      run->choice = (GgpuChoice){ GGPU_SIDE_PROCESSOR };
      return FALSE;
    }
  if (run_recover (run, context, error) && run_split (run, piece, 1.0 / MOST_HALO_SHARE))
    run->most_bytes = bytes > 0 ? bytes : run->most_bytes;
  else
    g_array_append_val (run->waiting, *piece);
  return TRUE;
}

/* GEGL lends its threads to one request at a time. */
static GgpuWork
run_describe (const Run *run, const GeglRectangle *piece)
{
  const GgpuPlan *plan = run->sweep.plan;
  const int bytes = ggpu_pixel_size (&plan->input)
                    + (plan->aux.format ? ggpu_pixel_size (&plan->aux) : 0)
                    + (run->sweep.totals ? 0 : ggpu_pixel_size (&plan->output));

  return ggpu_work_new (run->request->name, babl_format_get_encoding (plan->input.format), bytes,
                        g_atomic_int_get (&n_running) > 1 ? 1 : run->n_threads,
                        ggpu_plan_cost (plan),
                        ggpu_plan_work (plan, FALSE, &run->request->bounds, piece));
}

static GgpuContext *
run_find_device (Run *run, const GeglRectangle *piece)
{
  run->work.pixels = 0;
  if (run->left_device)
    return NULL;
  if (run->custom)
    return ggpu_context_ref (run->custom->context);
  if (!ggpu_backend_is_auto ())
    return ggpu_backend_context ();
  run->work = run_describe (run, piece);

  GgpuContext *context = ggpu_backend_choose (&run->work, &run->choice);

  ggpu_backend_expect (run_seconds (run, run->pixels_left, run->n_threads));
  return context;
}

/* Runs a plan whose only reduction, if any, is its last step. */
static gboolean
run_sweep (Run *run, const GgpuPlan *plan, const GeglRectangle *rect, double *totals,
           GError **error)
{
  run->sweep = (GgpuPiece){ plan, run->sources, *rect, &run->sink, totals };
  run->halo = ggpu_plan_halo (plan);
  g_array_append_val (run->waiting, *rect);
  while (run->waiting->len > 0)
    {
      GeglRectangle piece = g_array_index (run->waiting, GeglRectangle, run->waiting->len - 1);
      g_autoptr (GgpuContext) context = run_find_device (run, &piece);

      g_array_set_size (run->waiting, run->waiting->len - 1);
      if (!(context && run_on_device (run, context, &piece))
          && !run_on_processor (run, &piece, error))
        return FALSE;
    }
  return TRUE;
}

/* If the device holds the whole picture, the reductions and the result share one upload. Returns
 * whether that has been done. */
static gboolean
run_try_at_once (Run *run, GgpuStatistics *statistics)
{
  const GgpuRequest *request = run->request;
  g_autoptr (GError) error = NULL;
  guint64 bytes;

  run->sweep = (GgpuPiece){ request->plan, run->sources, request->rect, &run->sink,
                            .measured = statistics->measured };
  if (!gegl_rectangle_equal (&request->rect, &request->bounds)
      || run_is_long_on_device (run, &request->rect))
    return FALSE;

  g_autoptr (GgpuContext) context = run_find_device (run, &request->rect);

  statistics->is_known = context && run_measure (run, context, &request->rect, &bytes, &error)
                         && !run->choice.is_large && run_fits (run, context, bytes)
                         && run_render (run, context, &request->rect, bytes, &error);
  if (error && error->code == GGPU_ERROR_NOT_READY)
    ggpu_warm_up (context, request->plan, &request->bounds, &request->rect);
  else if (error)
    run_recover (run, context, error);
  return statistics->is_known;
}

/* Makes the plan's reductions in turn. Each sweep repeats the steps that lead to it. */
static gboolean
run_reduce (Run *run, GgpuStatistics *statistics, GError **error)
{
  const GgpuRequest *request = run->request;
  const GgpuPlan *plan = request->plan;
  int n_done = 0;

  run->pixels += ggpu_plan_count_whole_reductions (plan) * ggpu_rect_area (&request->bounds);
  run->pixels_left = run->pixels;
  for (int i = 0; i < plan->n_steps; i++)
    {
      const GgpuReduction *reduction = plan->steps[i].reduction;

      if (!reduction)
        continue;
      if (n_done++ == 0)
        memcpy (statistics->measured, plan->steps[i].measured, sizeof statistics->measured);

      g_autoptr (GgpuPlan) part
          = ggpu_plan_extract (plan, GGPU_N_SOURCES + i, statistics->measured);
      g_autofree double *totals = ggpu_totals_new (reduction->kind);

      if (!(reduction->is_sampled ? ggpu_samples_total (
                &(GgpuPiece){ part, run->sources, request->rect, &run->sink, totals }, error)
                                  : run_sweep (run, part, &request->bounds, totals, error)))
        return FALSE;
      reduction->conclude (totals, statistics->measured);
    }
  statistics->is_known = n_done == ggpu_plan_count_whole_reductions (plan);
  return TRUE;
}

static gboolean
run_plan (Run *run, GError **error)
{
  const GgpuRequest *request = run->request;
  const GgpuPlan *plan = request->plan;
  GgpuStatistics own = { 0 };
  GgpuStatistics *statistics = request->statistics ? request->statistics : &own;

  if (ggpu_plan_count_reductions (plan) == 0)
    return run_sweep (run, plan, &request->rect, NULL, error);
  if (!statistics->is_known && ggpu_plan_count_whole_reductions (plan) > 0
      && run_try_at_once (run, statistics))
    return TRUE;
  if (!statistics->is_known && !run_reduce (run, statistics, error))
    return FALSE;

  g_autoptr (GgpuPlan) rest
      = ggpu_plan_extract (plan, ggpu_plan_result (plan), statistics->measured);

  return run_sweep (run, rest, &request->rect, NULL, error);
}

/* A view of aux that ends where its pixels do, so that GEGL repeats its edge. */
static GeglBuffer *
aux_view_new (const GgpuRequest *request)
{
  GeglRectangle held
      = ggpu_plan_required_aux (request->plan, request->statistics && request->statistics->is_known,
                                &request->bounds, &request->aux_bounds, &request->rect);

  return gegl_buffer_create_sub_buffer (request->aux, &held);
}

/* Takes `format` pixels, which babl converts if the buffer has others. */
static GgpuSink
sink_new (GeglBuffer *buffer, const Babl *format)
{
  GgpuSink sink = ggpu_sink_for_buffer (buffer);

  return sink.format == format ? sink : (GgpuSink){ buffer, format, sink.tile };
}

static void
run_print (const Run *run, gint64 start)
{
  const GgpuRequest *request = run->request;
  const GgpuPlan *plan = request->plan;
  g_autoptr (GString) methods = g_string_new (plan->n_steps == 0 ? "copy" : "");

  for (int i = 0; !run->device && i < plan->n_steps; i++)
    g_string_append_printf (methods, "%s%s", i > 0 ? "+" : "",
                            ggpu_native_algorithm (&plan->steps[i]));

  const GgpuDebugLine line = {
    .name = request->name,
    .backend = !run->device               ? "native"
               : run->n_native_pieces > 0 ? "mixed"
                                          : "opencl",
    .device = run->device ? run->device->name : "native",
    .transfer = !run->device             ? "none"
                : run->device->is_mapped ? "mapped"
                                         : "staged",
    .format = plan->input.format,
    .rect = request->rect,
    .algorithm = run->device ? run->stats.algorithm : methods->str,
    .n_pieces = run->n_pieces,
    .stats = &run->stats,
    .start = start,
  };

  ggpu_debug_print (&line);
}

gboolean
ggpu_run (const GgpuRequest *request, GError **error)
{
  const GgpuPlan *plan = request->plan;
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (GeglRectangle));
  Run run = {
    .request = request,
    .sources = { ggpu_source_for_buffer (request->input, plan->input.format, &request->bounds) },
    .sink = sink_new (request->output, plan->output.format),
    .n_threads = ggpu_count_threads (),
    .waiting = waiting,
    .pixels = ggpu_rect_area (&request->rect),
    .pixels_left = ggpu_rect_area (&request->rect),
    .most_bytes = G_MAXUINT64,
    .custom = ggpu_cl_custom (plan),
    .stats.timed = ggpu_debug_is_on (),
  };

  if (gegl_rectangle_is_empty (&request->rect))
    return TRUE;

  g_autoptr (GeglBuffer) aux = plan->aux.format ? aux_view_new (request) : NULL;

  if (aux)
    {
      run.sources[GGPU_AUX] = ggpu_source_for_buffer (aux, plan->aux.format, &request->bounds);
      run.sources[GGPU_AUX].abyss = GEGL_ABYSS_CLAMP;
      if (run.custom)
        run.sources[GGPU_AUX].bounds = gegl_rectangle_infinite_plane ();
    }
  if (plan->n_steps == 0)
    gegl_buffer_copy (request->input, &request->rect, GEGL_ABYSS_NONE, request->output, NULL);
  g_atomic_int_inc (&n_running);

  const gboolean is_done = plan->n_steps == 0 || run_plan (&run, error);

  g_atomic_int_add (&n_running, -1);
  if (!is_done)
    return FALSE;
  if (!run.custom && (run.device || run.device_failed))
    ggpu_backend_record (run.device_failed);
  if (run.stats.timed)
    run_print (&run, start);
  return TRUE;
}

gboolean
ggpu_run_prepare (const GgpuRequest *request)
{
  Run run = { request, .n_threads = ggpu_count_threads (), .sweep.plan = request->plan };
  g_autoptr (GError) error = NULL;
  guint64 bytes;

  if (!ggpu_backend_is_auto () || ggpu_cl_custom (request->plan))
    return FALSE;

  const gboolean was_busy = ggpu_backend_is_pending () || ggpu_warm_up_is_busy ();
  g_autoptr (GgpuContext) context = run_find_device (&run, &request->rect);

  if (context && !was_busy && ggpu_plan_count_reductions (request->plan) == 0
      && !run_measure (&run, context, &request->rect, &bytes, &error)
      && error->code == GGPU_ERROR_NOT_READY)
    ggpu_warm_up (context, request->plan, &request->bounds, &request->rect);
  return was_busy || ggpu_backend_is_pending () || ggpu_warm_up_is_busy ();
}
