#include "gegl/filter.h"

#include "filters/extend.h"
#include "gegl/chain.h"
#include "gegl/sweep.h"
#include "matrix-io/stamp.h"
#include "plan/region.h"
#include "run/backend.h"
#include "run/run.h"
#include "util/error.h"

/* A request grows to the whole picture when its window is over this many times its own area, */
static const double max_overlap = 2;
/* unless the picture is larger than this many windows. */
static const double max_windows = 32;

typedef struct
{
  GRecMutex mutex; /* Guards the plan and what it was made from. */
  gboolean is_planned;
  GgpuPlan *plan; /* NULL if the settings are bad. */
  const Babl *format;
  const Babl *aux_format;  /* NULL if aux is missing or empty. */
  char *stamp;             /* NULL if the plan depends on no file. */
  gboolean may_plan_later; /* The planner failed for a passing reason. */

  /* The last good plan, and what its reductions have found, which outlives a change of other
   * settings. */
  GgpuPlan *previous;
  GgpuStatistics statistics;

  /* The result of a whole plan, which the requests after the first share. GEGL's own cache would
   * hide a change in the file. */
  GeglBuffer *whole;
  GeglBuffer *answer; /* The same, held from a request's regions to its process(). */

  GeglRectangle bounds; /* The input's and those of aux, at the last prepare(). */
  GeglRectangle aux_bounds;
  gboolean is_enlarged; /* The request being served, */
  gint64 asked_at;      /* and when it came. */
  GgpuSweep sweep;
} GgpuFilterPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GgpuFilter, ggpu_filter, GGPU_TYPE_OPERATION)

static GgpuFilterPrivate *
filter_private (gpointer self)
{
  return ggpu_filter_get_instance_private (GGPU_FILTER (self));
}

static void
plan_forget (GgpuOperation *self)
{
  GgpuFilterPrivate *priv = filter_private (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  priv->is_planned = FALSE;
  priv->sweep = (GgpuSweep){ 0 };
  g_clear_pointer (&priv->plan, ggpu_plan_unref);
  g_clear_object (&priv->whole);
}

static GgpuCommon
common_read (gpointer self)
{
  const GgpuFilterPrivate *priv = filter_private (self);
  GgpuCommon common = ggpu_common_read (ggpu_operation_settings (self), priv->format);

  common.aux_format = priv->aux_format;
  common.aux_bounds = priv->aux_bounds;
  common.lacks_input = !priv->format;
  common.previous = priv->previous;
  common.is_infinite = gegl_rectangle_is_infinite_plane (&priv->bounds);
  return common;
}

static void
statistics_follow_plan (GgpuFilterPrivate *priv)
{
  priv->statistics.is_known
      = priv->statistics.is_known && ggpu_plans_measure_alike (priv->previous, priv->plan);
  g_clear_pointer (&priv->previous, ggpu_plan_unref);
  priv->previous = ggpu_plan_ref (priv->plan);
}

/* A new reference, or NULL. Planning waits until now because a host prepares the graph after each
 * property that it sets, and a kernel can have a million weights. */
static GgpuPlan *
plan_get (gpointer self)
{
  GgpuFilterPrivate *priv = filter_private (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  if (!priv->is_planned)
    {
      g_autoptr (GError) error = NULL;
      const GgpuCommon common = common_read (self);

      priv->plan = ggpu_filter_plan (GGPU_OPERATION_GET_CLASS (self)->description, &common,
                                     ggpu_operation_settings (self), &error);
      if (priv->plan)
        statistics_follow_plan (priv);
      priv->is_planned = TRUE;
      priv->may_plan_later
          = error && (error->code == GGPU_ERROR_MEMORY || error->code == GGPU_ERROR_DEVICE);
      ggpu_operation_set_error (self, error);
    }
  return priv->plan ? ggpu_plan_ref (priv->plan) : NULL;
}

static char *
stamp_new (gpointer self)
{
  const GgpuDescription *description = GGPU_OPERATION_GET_CLASS (self)->description;
  const GgpuSettings *settings = ggpu_operation_settings (self);
  const char *path = ggpu_settings_file (settings);

  if (description->stamp)
    return description->stamp (settings);
  return *path ? ggpu_file_stamp (path) : NULL;
}

/* Never between a request's regions and its process(), which must see the same plan. */
static void
plan_forget_if_file_changed (gpointer self)
{
  GgpuFilterPrivate *priv = filter_private (self);
  char *stamp = stamp_new (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  if (g_strcmp0 (stamp, priv->stamp) != 0 || priv->may_plan_later)
    plan_forget (self);
  g_free (priv->stamp);
  priv->stamp = stamp;
}

static gboolean
settings_are_good (gpointer self)
{
  g_autoptr (GgpuPlan) plan = plan_get (self);

  return plan != NULL;
}

static void
check (GgpuOperation *self)
{
  settings_are_good (self);
}

static GeglRectangle
source_bounds (GeglOperation *operation, const char *pad)
{
  const GeglRectangle *bounds = gegl_node_has_pad (operation->node, pad)
                                    ? gegl_operation_source_get_bounding_box (operation, pad)
                                    : NULL;

  return bounds ? *bounds : (GeglRectangle){ 0 };
}

static gboolean
filter_extends (gpointer self)
{
  return ggpu_filter_extends (GGPU_OPERATION_GET_CLASS (self)->description,
                              ggpu_operation_settings (self));
}

/* Of good settings. */
static const Babl *
output_format (gpointer self)
{
  GgpuCommon common = common_read (self);

  if (filter_extends (self))
    common = ggpu_extend_common (&common);
  return ggpu_common_output (&common).format;
}

/* It plans only a filter that grows. */
static GeglRectangle
get_bounding_box (GeglOperation *operation)
{
  const GeglRectangle bounds = source_bounds (operation, "input");
  g_autoptr (GgpuPlan) plan = filter_extends (operation) ? plan_get (operation) : NULL;

  return plan ? ggpu_plan_output_bounds (plan, &bounds) : bounds;
}

static void
prepare (GeglOperation *operation)
{
  GgpuFilterPrivate *priv = filter_private (operation);
  const GeglRectangle bounds = source_bounds (operation, "input");
  const GeglRectangle aux_bounds = source_bounds (operation, "aux");
  const Babl *format = gegl_operation_get_source_format (operation, "input");
  const Babl *aux_format
      = gegl_rectangle_is_empty (&aux_bounds)
            ? NULL
            : ggpu_pixel_from_format (gegl_operation_get_source_format (operation, "aux")).format;
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  if (format != priv->format || aux_format != priv->aux_format
      || !gegl_rectangle_equal (&aux_bounds, &priv->aux_bounds)
      || gegl_rectangle_is_infinite_plane (&bounds)
             != gegl_rectangle_is_infinite_plane (&priv->bounds))
    plan_forget (GGPU_OPERATION (operation));
  if (!gegl_rectangle_equal (&bounds, &priv->bounds))
    {
      priv->statistics.is_known = FALSE;
      g_clear_object (&priv->whole);
    }
  plan_forget_if_file_changed (operation);
  priv->format = format;
  priv->aux_format = aux_format;
  priv->bounds = bounds;
  priv->aux_bounds = aux_bounds;
  if (aux_format)
    gegl_operation_set_format (operation, "aux", aux_format);

  GgpuCommon common = common_read (operation);
  const Babl *output = output_format (operation);
  if (format && output != format && !settings_are_good (operation))
    output = format;

  gegl_operation_set_format (operation, "input", common.pixel.format);
  gegl_operation_set_format (operation, "output", output);
}

static GeglRectangle
get_required_for_output (GeglOperation *operation, const char *pad, const GeglRectangle *roi)
{
  const GgpuFilterPrivate *priv = filter_private (operation);
  g_autoptr (GgpuPlan) plan = plan_get (operation);
  const GeglRectangle output = plan ? ggpu_plan_output_bounds (plan, &priv->bounds) : priv->bounds;
  GeglRectangle inside;

  if (!gegl_rectangle_intersect (&inside, roi, &output) || !plan)
    return inside;
  if (priv->answer)
    return (GeglRectangle){ 0 };
  if (g_str_equal (pad, "aux"))
    return ggpu_plan_required_aux (plan, priv->statistics.is_known, &priv->bounds,
                                   &priv->aux_bounds, &inside);
  return ggpu_plan_required (plan, priv->statistics.is_known, &priv->bounds, &inside);
}

static GeglRectangle
get_invalidated_by_change (GeglOperation *operation, const char *pad, const GeglRectangle *changed)
{
  GgpuFilterPrivate *priv = filter_private (operation);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);
  GeglRectangle all;

  priv->sweep = (GgpuSweep){ 0 };
  priv->statistics.is_known = FALSE;
  g_clear_object (&priv->whole);

  /* A change outside may have moved the edges, and with them every border. Those of a smaller aux
   * stand for all beyond them. */
  if (priv->plan && gegl_rectangle_contains (&priv->bounds, changed)
      && (!g_str_equal (pad, "aux") || gegl_rectangle_contains (&priv->aux_bounds, &priv->bounds)))
    return ggpu_plan_affected (priv->plan, &priv->bounds, changed);
  gegl_rectangle_bounding_box (&all, &priv->bounds, changed);
  return priv->plan ? ggpu_plan_output_bounds (priv->plan, &all) : all;
}

static GeglCachePolicy
cache_policy (GeglOperation *operation)
{
  GeglCachePolicy policy = GEGL_CACHE_POLICY_AUTO;
  gboolean dont_cache = FALSE;

  g_object_get (operation->node, "cache-policy", &policy, "dont-cache", &dont_cache, NULL);
  return policy == GEGL_CACHE_POLICY_AUTO && dont_cache ? GEGL_CACHE_POLICY_NEVER : policy;
}

/* Hosts ask for small chunks, and under a large halo each would read most of the picture again. */
static gboolean
should_enlarge (GeglOperation *operation, const GeglRectangle *roi)
{
  GgpuFilterPrivate *priv = filter_private (operation);
  g_autoptr (GgpuPlan) plan = plan_get (operation);

  /* A cached result would hide a change in the file. */
  if (!plan || priv->stamp || cache_policy (operation) == GEGL_CACHE_POLICY_NEVER
      || gegl_rectangle_is_infinite_plane (&priv->bounds))
    return FALSE;

  /* Not the required region, which spans the picture as soon as a window wraps round an edge. */
  GgpuHalo halo = ggpu_plan_halo (plan);
  const GeglRectangle output = ggpu_plan_output_bounds (plan, &priv->bounds);
  double window = MIN ((double)roi->width + halo.left + halo.right, output.width)
                  * MIN ((double)roi->height + halo.top + halo.bottom, output.height);
  double whole = ggpu_rect_area (&output);

  return (window > max_overlap * ggpu_rect_area (roi) && whole <= max_windows * window)
         || (ggpu_sweep_should_finish (&priv->sweep, ggpu_rect_area (roi), whole)
             && ggpu_backend_is_gpu ());
}

/* GEGL calls this first for each request. */
static GeglRectangle
get_cached_region (GeglOperation *operation, const GeglRectangle *roi)
{
  GgpuFilterPrivate *priv = filter_private (operation);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  plan_forget_if_file_changed (operation);
  g_set_object (&priv->answer, priv->whole);
  priv->asked_at = g_get_monotonic_time ();
  priv->is_enlarged = should_enlarge (operation, roi);
  return priv->is_enlarged ? ggpu_plan_output_bounds (priv->plan, &priv->bounds) : *roi;
}

static gboolean
chain_hand_on (GeglOperation *operation, GeglOperationContext *context, const GgpuChain *chain)
{
  GeglOperation *next = ggpu_chain_next (operation, context);
  if (!GGPU_IS_FILTER (next))
    return FALSE;

  g_autoptr (GgpuPlan) plan = plan_get (next);
  return plan
         && ggpu_chain_hand_on (context, chain, ggpu_operation_name (GGPU_OPERATION (next)), plan);
}

/* Not GEGL's target, which for an operation with get_cached_region() is a cache that keeps every
 * result. The context owns the buffer. */
static GeglBuffer *
output_new (GeglOperationContext *context, const GeglRectangle *rect, const Babl *format)
{
  GObject *output
      = g_object_new (GEGL_TYPE_BUFFER, "x", rect->x, "y", rect->y, "width", rect->width, "height",
                      rect->height, "format", format, "initialized", FALSE, NULL);

  gegl_operation_context_take_object (context, "output", output);
  return GEGL_BUFFER (output);
}

static void
progress_report (double fraction, gpointer operation)
{
  gegl_operation_progress (operation, fraction, "");
}

static gboolean
chain_run (GeglOperation *operation, GeglOperationContext *context, const GgpuChain *chain,
           const GeglRectangle *roi, GeglBuffer *output, GError **error)
{
  GgpuFilterPrivate *priv = filter_private (operation);
  const GeglRectangle bounds = ggpu_plan_output_bounds (chain->plan, &priv->bounds);
  GgpuRequest request = {
    .name = chain->name,
    .plan = chain->plan,
    .input = chain->input,
    .aux_bounds = priv->aux_bounds,
    .bounds = priv->bounds,
    .output = output,
    .statistics = &priv->statistics,
    .progress = progress_report,
    .progress_data = operation,
  };

  if (chain->plan->aux.format)
    request.aux = GEGL_BUFFER (gegl_operation_context_get_object (context, "aux"));
  return !gegl_rectangle_intersect (&request.rect, roi, &bounds) || ggpu_run (&request, error);
}

/* A processor that feeds a sink would copy our result into the node's cache anyway. */
static gboolean
should_keep_result (GeglOperation *operation, GeglOperationContext *context)
{
  GeglCachePolicy policy = cache_policy (operation);

  return filter_private (operation)->is_enlarged || policy == GEGL_CACHE_POLICY_ALWAYS
         || (policy == GEGL_CACHE_POLICY_AUTO && !filter_private (operation)->stamp
             && ggpu_chain_ends_before_sink (operation, context));
}

static void
whole_keep (GgpuFilterPrivate *priv, const GgpuPlan *plan, GeglBuffer *output)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  /* Else the next operation might work on it in place. */
  gegl_object_set_has_forked (G_OBJECT (output));
  if (plan == priv->plan)
    g_set_object (&priv->whole, output);
}

static gboolean
process (GeglOperation *operation, GeglOperationContext *context, const char *pad,
         const GeglRectangle *roi, int level)
{
  GgpuOperation *self = GGPU_OPERATION (operation);
  g_autoptr (GgpuPlan) plan = plan_get (self);
  GgpuFilterPrivate *priv = filter_private (self);
  g_autoptr (GError) error = NULL;

  if (priv->answer)
    {
      gegl_operation_context_take_object (context, "output",
                                          G_OBJECT (g_steal_pointer (&priv->answer)));
      return TRUE;
    }
  if (!plan)
    {
      ggpu_operation_pass_through (self, context);
      return TRUE;
    }

  g_autoptr (GgpuChain) chain = ggpu_chain_new (context, ggpu_operation_name (self), plan);
  gboolean makes_whole = ggpu_plan_is_whole (plan)
                         && gegl_rectangle_intersect (NULL, roi, &priv->bounds)
                         && !gegl_rectangle_contains (roi, &priv->bounds);
  gboolean keeps_result = !makes_whole && should_keep_result (operation, context);
  if (!keeps_result && chain_hand_on (operation, context, chain))
    return TRUE;

  const GeglRectangle *rect = makes_whole ? &priv->bounds : roi;
  GeglBuffer *output = keeps_result ? gegl_operation_context_get_target (context, "output")
                                    : output_new (context, rect, output_format (self));
  gboolean is_done = chain_run (operation, context, chain, rect, output, &error);
  if (is_done && makes_whole)
    whole_keep (priv, plan, output);
  ggpu_sweep_record (&priv->sweep, ggpu_rect_area (roi),
                     (double)(g_get_monotonic_time () - priv->asked_at) / G_TIME_SPAN_SECOND);
  ggpu_operation_set_error (self, error);
  if (!is_done)
    {
      gegl_operation_context_set_object (context, "input", G_OBJECT (chain->input));
      ggpu_operation_pass_through (self, context);
    }
  return is_done;
}

static void
finalize (GObject *object)
{
  GgpuFilterPrivate *priv = filter_private (object);

  g_clear_pointer (&priv->plan, ggpu_plan_unref);
  g_clear_pointer (&priv->previous, ggpu_plan_unref);
  g_clear_object (&priv->whole);
  g_clear_object (&priv->answer);
  g_free (priv->stamp);
  g_rec_mutex_clear (&priv->mutex);
  G_OBJECT_CLASS (ggpu_filter_parent_class)->finalize (object);
}

static void
ggpu_filter_init (GgpuFilter *self)
{
  g_rec_mutex_init (&filter_private (self)->mutex);
}

static void
ggpu_filter_class_init (GgpuFilterClass *klass)
{
  GeglOperationClass *operation_class = GEGL_OPERATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  operation_class->prepare = prepare;
  operation_class->get_bounding_box = get_bounding_box;
  operation_class->get_required_for_output = get_required_for_output;
  operation_class->get_invalidated_by_change = get_invalidated_by_change;
  operation_class->get_cached_region = get_cached_region;
  operation_class->process = process;
  GGPU_OPERATION_CLASS (klass)->changed = plan_forget;
  GGPU_OPERATION_CLASS (klass)->check = check;
}
