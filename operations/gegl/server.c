#include "gegl/server.h"

#include "gegl/chain.h"
#include "gegl/enlarger.h"
#include "gegl/neighbours.h"
#include "gegl/shortage.h"
#include "plan/region.h"
#include "run/backend.h"
#include "tiles/tiles.h"
#include "util/error.h"

struct GgpuServer
{
  GeglOperation *operation;

  GRecMutex mutex; /* Guards the rest. */
  GgpuResults results;
  GgpuEnlarger enlarger;
  GgpuShortage shortage;
  GHashTable *requests; /* The open one of each thread. */
};

typedef struct
{
  GgpuFilterState state; /* With a reference to the plan. */
  gboolean is_measured;
  GeglRectangle roi;
  GeglRectangle asked; /* The part of it inside the picture. */
  GeglRectangle rect;  /* What to make. Empty if `kept` has it all. */
  GeglBuffer *kept;    /* The buffer of the kept results, which has the rest of `asked`; or NULL. */
  gboolean is_asked_again;
  guint n_changes;
  gint64 start;
} Request;

#define LOCK(server) \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&(server)->mutex)

static Request *
request_new (const GgpuServer *server, const GgpuFilterState *state, const GeglRectangle *roi)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ *state, state->statistics->is_known, *roi,
                        .n_changes = server->results.n_changes, .start = g_get_monotonic_time () };
  gegl_rectangle_intersect (&request->asked, roi, &state->output_bounds);
  request->rect = request->asked;
  if (state->plan)
    ggpu_plan_ref (state->plan);
  if (state->plan && ggpu_plan_is_whole (state->plan) && !gegl_rectangle_is_empty (&request->asked))
    request->rect = state->output_bounds;
  return request;
}

static void
request_free (Request *request)
{
  g_clear_pointer (&request->state.plan, ggpu_plan_unref);
  g_clear_object (&request->kept);
  g_free (request);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Request, request_free)

GgpuServer *
ggpu_server_new (GgpuOperation *operation)
{
  GgpuServer *server = g_new0 (GgpuServer, 1);

  server->operation = GEGL_OPERATION (operation);
  server->requests = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)request_free);
  g_rec_mutex_init (&server->mutex);
  return server;
}

void
ggpu_server_free (GgpuServer *server)
{
  ggpu_results_clear (&server->results);
  ggpu_shortage_clear (&server->shortage);
  g_hash_table_unref (server->requests);
  g_rec_mutex_clear (&server->mutex);
  g_free (server);
}

void
ggpu_server_forget (GgpuServer *server, const GeglRectangle *rect)
{
  LOCK (server);

  if (rect)
    {
      ggpu_results_forget (&server->results, rect);
      ggpu_enlarger_note_edit (&server->enlarger, rect);
    }
  else
    {
      ggpu_results_clear (&server->results);
      server->enlarger = (GgpuEnlarger){ 0 };
    }
}

void
ggpu_server_prepare (GgpuServer *server)
{
  LOCK (server);

  ggpu_shortage_prepare (&server->shortage, server->operation);
}

void
ggpu_server_take_back (GgpuServer *server)
{
  LOCK (server);

  ggpu_shortage_take_back (&server->shortage, server->operation);
}

static GeglCachePolicy
cache_policy (GeglOperation *operation)
{
  GeglCachePolicy policy = GEGL_CACHE_POLICY_AUTO;
  gboolean dont_cache = FALSE;

  g_object_get (operation->node, "cache-policy", &policy, "dont-cache", &dont_cache, NULL);
  return policy == GEGL_CACHE_POLICY_AUTO && dont_cache ? GEGL_CACHE_POLICY_NEVER : policy;
}

static GgpuWorkload
request_workload (const Request *request, const GgpuServer *server)
{
  return (GgpuWorkload){
    .plan = request->state.plan,
    .is_measured = request->is_measured,
    .bounds = request->state.bounds,
    .results = &server->results,
    .has_stored_input = ggpu_pad_is_stored (server->operation, "input")
                        && ggpu_pad_is_stored (server->operation, "aux"),
    .is_on_gpu = ggpu_backend_is_gpu (),
    .n_threads = ggpu_count_threads (),
  };
}

static void
request_choose_rect (Request *request, const GgpuServer *server)
{
  const GgpuFilterState *state = &request->state;
  GeglRectangle needed = request->asked;

  g_set_object (&request->kept, server->results.buffer);
  if (ggpu_results_find_missing (&server->results, &needed) == 0
      || !ggpu_plan_is_whole (state->plan))
    request->rect = needed;
  if (!gegl_rectangle_is_empty (&needed) && !ggpu_plan_is_whole (state->plan)
      && !gegl_rectangle_is_infinite_plane (&state->bounds)
      && cache_policy (server->operation) != GEGL_CACHE_POLICY_NEVER)
    {
      const GgpuWorkload workload = request_workload (request, server);

      request->rect = ggpu_enlarger_choose (&server->enlarger, &workload, &needed);
      request->is_asked_again = ggpu_enlarger_expects_again (&server->enlarger, &workload, &needed);
    }
}

void
ggpu_server_open (GgpuServer *server, const GgpuFilterState *state, const GeglRectangle *roi)
{
  LOCK (server);
  Request *request = request_new (server, state, roi);

  if (state->plan)
    request_choose_rect (request, server);
  g_hash_table_insert (server->requests, g_thread_self (), request);
}

static Request *
request_take (GgpuServer *server, const GgpuFilterState *state, const GeglRectangle *roi)
{
  LOCK (server);
  Request *request = g_hash_table_lookup (server->requests, g_thread_self ());

  if (!request || !gegl_rectangle_equal (&request->roi, roi))
    return request_new (server, state, roi);
  g_hash_table_steal (server->requests, g_thread_self ());
  return request;
}

static GeglRectangle
request_required (const Request *request, const char *pad)
{
  const GgpuFilterState *state = &request->state;

  if (!state->plan || gegl_rectangle_is_empty (&request->rect))
    return request->rect;
  if (g_str_equal (pad, "aux"))
    return ggpu_plan_required_aux (state->plan, request->is_measured, &state->bounds,
                                   &state->aux_bounds, &request->rect);
  return ggpu_plan_required (state->plan, request->is_measured, &state->bounds, &request->rect);
}

GeglRectangle
ggpu_server_required (GgpuServer *server, const GgpuFilterState *state, const char *pad,
                      const GeglRectangle *roi)
{
  LOCK (server);
  const Request *open = g_hash_table_lookup (server->requests, g_thread_self ());

  if (open && gegl_rectangle_equal (&open->roi, roi))
    return request_required (open, pad);

  g_autoptr (Request) request = request_new (server, state, roi);
  return request_required (request, pad);
}

/* For a zoomed-out view, the nodes before ours may have written only a mipmap level. Windows don't
 * scale, so this gets the full pixels from them, and GEGL makes the level from our result. */
static void
request_fetch_full_size (const Request *request, GeglOperation *operation,
                         GeglOperationContext *context, const char *pad, const Babl *format)
{
  if (!format || ggpu_pad_is_stored (operation, pad))
    return;

  GeglRectangle required = request_required (request, pad);
  GeglBuffer *buffer = gegl_buffer_new (&required, format);

  gegl_node_blit_buffer (gegl_operation_get_source_node (operation, pad), buffer, &required, 0,
                         GEGL_ABYSS_NONE);
  gegl_operation_context_take_object (context, pad, G_OBJECT (buffer));
}

static GeglBuffer *
buffer_new (const GeglRectangle *rect, const Babl *format)
{
  return g_object_new (GEGL_TYPE_BUFFER, "x", rect->x, "y", rect->y, "width", rect->width, "height",
                       rect->height, "format", format, "initialized", FALSE, NULL);
}

/* Sets `kept` if the result should outlive the request. A processor that feeds a sink would copy it
 * into the node's cache anyway, so there that buffer serves. */
static void
request_find_buffer (Request *request, GeglOperation *operation, GeglOperationContext *context)
{
  const GgpuFilterState *state = &request->state;
  GeglCachePolicy policy = cache_policy (operation);

  if (request->kept)
    return;
  if (policy == GEGL_CACHE_POLICY_ALWAYS
      || (policy == GEGL_CACHE_POLICY_AUTO && ggpu_chain_ends_before_sink (operation, context)))
    {
      GeglBuffer *cache = gegl_operation_context_get_target (context, "output");

      if (gegl_rectangle_equal (gegl_buffer_get_extent (cache), &state->output_bounds))
        request->kept = g_object_ref (cache);
    }
  if (!request->kept
      && (request->is_asked_again || !gegl_rectangle_contains (&request->asked, &request->rect)))
    {
      request->kept = buffer_new (&state->output_bounds, state->output_format);

      /* Else the next operation might work on it in place. */
      gegl_object_set_has_forked (G_OBJECT (request->kept));
    }
}

static void
progress_report (double fraction, gpointer operation)
{
  gegl_operation_progress (operation, fraction, "");
}

static gboolean
request_run (const Request *request, GeglOperation *operation, GeglOperationContext *context,
             const GgpuChain *chain, GError **error)
{
  g_autoptr (GeglBuffer) output = request->kept
                                      ? g_object_ref (request->kept)
                                      : buffer_new (&request->roi, request->state.output_format);
  GgpuRequest run = {
    .name = chain->name,
    .plan = chain->plan,
    .input = chain->input,
    .aux_bounds = request->state.aux_bounds,
    .bounds = request->state.bounds,
    .rect = request->rect,
    .output = output,
    .statistics = request->state.statistics,
    .progress = progress_report,
    .progress_data = operation,
  };

  if (chain->plan->aux.format)
    run.aux = GEGL_BUFFER (gegl_operation_context_get_object (context, "aux"));
  gegl_operation_context_set_object (context, "output", G_OBJECT (output));
  return ggpu_run (&run, error);
}

static double
request_seconds (const Request *request)
{
  return (double)(g_get_monotonic_time () - request->start) / G_TIME_SPAN_SECOND;
}

/* Returns the least time that the answer should take. */
static double
request_record (const Request *request, GgpuServer *server, gboolean is_handed_on)
{
  LOCK (server);
  const GgpuWorkload workload = request_workload (request, server);

  if (request->n_changes != server->results.n_changes)
    return 0;
  if (request->kept && !gegl_rectangle_is_empty (&request->rect))
    ggpu_results_add (&server->results, request->kept, &request->rect);
  return ggpu_enlarger_note_request (&server->enlarger, &workload, &request->asked, &request->rect,
                                     is_handed_on ? 0 : request_seconds (request));
}

/* Hands the input on. It covers only what was to be made, so the kept results supply any rest. */
static void
request_fail (const Request *request, GgpuServer *server, GeglOperationContext *context,
              const GgpuChain *chain)
{
  gegl_operation_context_set_object (context, "input", G_OBJECT (chain->input));
  ggpu_operation_pass_through (GGPU_OPERATION (server->operation), context);
  if (request->kept && !gegl_rectangle_contains (&request->rect, &request->asked))
    {
      gegl_buffer_copy (chain->input, &request->rect, GEGL_ABYSS_NONE, request->kept, NULL);
      gegl_operation_context_set_object (context, "output", G_OBJECT (request->kept));
    }
}

/* Returns whether the work was handed on. */
static gboolean
request_make (Request *request, GgpuServer *server, const GgpuNextFilter *next,
              GeglOperationContext *context, GError **error)
{
  GeglOperation *operation = server->operation;
  GgpuOperation *self = GGPU_OPERATION (operation);
  const GgpuPlan *plan = request->state.plan;

  if (gegl_operation_context_get_level (context) > 0 && !ggpu_chain_is_waiting (context))
    {
      request_fetch_full_size (request, operation, context, "input", plan->input.format);
      request_fetch_full_size (request, operation, context, "aux", plan->aux.format);
    }

  g_autoptr (GgpuChain) chain = ggpu_chain_new (context, ggpu_operation_name (self), plan);

  request_find_buffer (request, operation, context);
  if (!request->kept && next->plan && ggpu_chain_hand_on (context, chain, next->name, next->plan))
    return TRUE;
  request_run (request, operation, context, chain, error);
  ggpu_operation_set_error (self, *error);
  if (*error)
    request_fail (request, server, context, chain);
  return FALSE;
}

gboolean
ggpu_server_process (GgpuServer *server, const GgpuFilterState *state, const GgpuNextFilter *next,
                     GeglOperationContext *context, const GeglRectangle *roi)
{
  g_autoptr (Request) request = request_take (server, state, roi);
  g_autoptr (GError) error = NULL;
  gboolean feeds_sink = ggpu_chain_ends_before_sink (server->operation, context);
  gboolean is_handed_on = FALSE;

  if (!request->state.plan)
    {
      ggpu_operation_pass_through (GGPU_OPERATION (server->operation), context);
      return TRUE;
    }
  if (request->kept && gegl_rectangle_is_empty (&request->rect))
    gegl_operation_context_set_object (context, "output", G_OBJECT (request->kept));
  else
    is_handed_on = request_make (request, server, next, context, &error);

  double least_seconds = error ? 0 : request_record (request, server, is_handed_on);
  double wait = least_seconds - request_seconds (request);

  /* A processor's chunks have a fixed size. */
  if (wait > 0 && !feeds_sink)
    g_usleep ((gulong)(wait * G_USEC_PER_SEC));

  LOCK (server);
  ggpu_shortage_note (&server->shortage, server->operation, roi,
                      error && error->code == GGPU_ERROR_MEMORY, feeds_sink);
  return !error;
}

gboolean
ggpu_server_keeps_results (GgpuServer *server)
{
  LOCK (server);

  return server->results.buffer != NULL;
}
