#include "run/run.h"

#include "cl/render.h"
#include "native/native.h"
#include "plan/region.h"
#include "run/backend.h"
#include "run/debug.h"
#include "run/warm-up.h"
#include "util/error.h"

/* How long a piece should take: short while a GPU is about to take over, and otherwise short enough
 * for a progress bar. */
#define PENDING_PIECE_SECONDS 0.15
#define PIECE_SECONDS 1.0

enum
{
  MOST_RETRIES = 3,
  LEAST_SIDE = 8,
  MOST_HALO_SHARE = 64, /* A piece that is a smaller part of its window isn't worth the trip. */
  CORES_PER_GPU = 64,
};

typedef struct
{
  const GgpuRequest *request;
  GgpuSource source;
  GgpuSink sink;
  GgpuHalo halo;
  int n_threads;

  GArray *waiting; /* Pieces, the next one last. */
  double pixels_left;

  guint64 most_bytes; /* Halved by each shortage. */
  int retries;
  gboolean left_device;
  gboolean device_failed;

  const GgpuDevice *device; /* Once it has made a piece. */
  int n_pieces;
  int n_native_pieces;
  GgpuStats stats;
} Run;

/* The share of a piece's window, along one axis, that is the piece itself. */
static double
side_share (int side, int window, int bounds)
{
  return side / MIN ((double)side + window - 1, bounds);
}

/* Near the middle, on a tile's edge if there is room. */
static int
side_cut (int start, int side, int tile_start, int tile_side)
{
  int half = side / 2;
  int past_edge = (int)((((gint64)start + half - tile_start) % tile_side + tile_side) % tile_side);

  return half >= tile_side ? half - past_edge : half;
}

/* Puts the halves of `piece` on the list, unless they would be less than `least_share` of their
 * windows. It cuts across the axis where that costs the least halo. */
static gboolean
run_split (Run *run, const GeglRectangle *piece, double least_share)
{
  const GeglRectangle *bounds = &run->request->bounds;
  const GeglRectangle *tile = &run->sink.tile;
  int window_x = ggpu_halo_width (&run->halo);
  int window_y = ggpu_halo_height (&run->halo);
  gboolean cut_x = piece->width >= 2 * LEAST_SIDE
                   && (piece->height < 2 * LEAST_SIDE
                       || (double)piece->width / (window_x + tile->width)
                              > (double)piece->height / (window_y + tile->height));
  int width = cut_x ? side_cut (piece->x, piece->width, tile->x, tile->width) : piece->width;
  int height = cut_x ? piece->height : side_cut (piece->y, piece->height, tile->y, tile->height);

  if (MAX (piece->width, piece->height) < 2 * LEAST_SIDE
      || side_share (width, window_x, bounds->width) * side_share (height, window_y, bounds->height)
             < least_share)
    return FALSE;
  ggpu_rect_push_parts (run->waiting, piece, cut_x, cut_x ? width : height);
  return TRUE;
}

static double
run_seconds (const Run *run, double pixels, int cores)
{
  return pixels * ggpu_plan_cost (run->request->plan) / cores;
}

static void
run_count_piece (Run *run, const GeglRectangle *piece)
{
  const GgpuRequest *request = run->request;

  run->n_pieces++;
  run->pixels_left -= ggpu_rect_area (piece);
  if (request->progress && (run->n_pieces > 1 || run->waiting->len > 0))
    request->progress (1 - run->pixels_left / ggpu_rect_area (&request->rect),
                       request->progress_data);
}

static gboolean
run_on_processor (Run *run, const GeglRectangle *piece, GError **error)
{
  double most_seconds = ggpu_backend_is_pending () || ggpu_warm_up_is_busy ()
                            ? PENDING_PIECE_SECONDS
                            : PIECE_SECONDS;
  gint64 start = g_get_monotonic_time ();

  if (run_seconds (run, ggpu_rect_area (piece), run->n_threads) > most_seconds
      && run_split (run, piece, 0.7))
    return TRUE;
  if (!ggpu_native_render (run->request->plan, &run->source, &run->sink, piece, error))
    return FALSE;
  ggpu_backend_count_work ((double)(g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND);
  run->n_native_pieces++;
  run_count_piece (run, piece);
  return TRUE;
}

/* Makes the piece, or splits it. */
static gboolean
run_try_device (Run *run, GgpuContext *context, const GeglRectangle *piece, guint64 *bytes,
                GError **error)
{
  const GgpuRequest *request = run->request;

  if (run_seconds (run, ggpu_rect_area (piece), CORES_PER_GPU) > PIECE_SECONDS
      && run_split (run, piece, 0.7))
    return TRUE;
  if (!ggpu_cl_measure (context, request->plan, &request->bounds, piece, ggpu_warm_up_is_off (),
                        bytes, &run->stats, error))
    return FALSE;
  if (*bytes > MIN (run->most_bytes, ggpu_context_budget (context)))
    return run_split (run, piece, 1.0 / MOST_HALO_SHARE)
           || ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED,
                              "its window doesn't fit the device memory allowed (GEGL_GPU_MEMORY)");
  if (!ggpu_cl_render (context, request->plan, &run->source, &run->sink, piece, *bytes, &run->stats,
                       error))
    return FALSE;
  run->device = ggpu_context_device (context);
  run_count_piece (run, piece);
  return TRUE;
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
      ggpu_warm_up (context, run->request->plan, &run->request->bounds, piece);
      return FALSE;
    }
  ggpu_backend_report (context, error);
  if (error->code != GGPU_ERROR_UNSUPPORTED)
    ggpu_context_trim (context);
  if (error->code == GGPU_ERROR_MEMORY && run->retries++ < MOST_RETRIES)
    {
      if (run_split (run, piece, 1.0 / MOST_HALO_SHARE))
        {
          run->most_bytes = bytes > 0 ? bytes : run->most_bytes;
          return TRUE;
        }
    }
  else
    {
      run->left_device = TRUE;
      run->device_failed = error->code != GGPU_ERROR_UNSUPPORTED;
    }
  g_array_append_val (run->waiting, *piece);
  return TRUE;
}

static gboolean
run_pieces (Run *run, GError **error)
{
  g_array_append_val (run->waiting, run->request->rect);
  while (run->waiting->len > 0)
    {
      GeglRectangle piece = g_array_index (run->waiting, GeglRectangle, run->waiting->len - 1);
      g_autoptr (GgpuContext) context
          = run->left_device
                ? NULL
                : ggpu_backend_context (run_seconds (run, run->pixels_left, run->n_threads));

      g_array_set_size (run->waiting, run->waiting->len - 1);
      if (!(context && run_on_device (run, context, &piece))
          && !run_on_processor (run, &piece, error))
        return FALSE;
    }
  if (run->device || run->device_failed)
    ggpu_backend_record (run->device_failed);
  return TRUE;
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
    .source = ggpu_source_for_buffer (request->input, plan->input.format, &request->bounds),
    .sink = ggpu_sink_for_buffer (request->output),
    .halo = ggpu_plan_halo (plan),
    .n_threads = ggpu_count_threads (),
    .waiting = waiting,
    .pixels_left = ggpu_rect_area (&request->rect),
    .most_bytes = G_MAXUINT64,
    .stats.timed = ggpu_debug_is_on (),
  };

  if (gegl_rectangle_is_empty (&request->rect))
    return TRUE;
  if (plan->n_steps == 0)
    gegl_buffer_copy (request->input, &request->rect, GEGL_ABYSS_NONE, request->output, NULL);
  else if (!run_pieces (&run, error))
    return FALSE;
  if (run.stats.timed)
    run_print (&run, start);
  return TRUE;
}
