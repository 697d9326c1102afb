#include "gegl/filter.h"

#include "filters/extend.h"
#include "gegl/chain.h"
#include "gegl/neighbours.h"
#include "gegl/server.h"
#include "matrix-io/stamp.h"
#include "plan/region.h"
#include "util/error.h"

typedef struct
{
  GRecMutex mutex; /* Guards the plan and what it was made from. */
  gboolean is_planned;
  GgpuPlan *plan;            /* NULL if the settings are bad. */
  const Babl *output_format; /* Under that plan. */
  const Babl *format;
  const Babl *aux_format;  /* NULL if aux is missing or empty. */
  char *stamp;             /* NULL if the plan depends on no file. */
  gboolean may_plan_later; /* The planner failed for a passing reason. */

  /* The last good plan, and what its reductions have found, which outlives a change of other
   * settings. */
  GgpuPlan *previous;
  GgpuStatistics statistics;

  GeglRectangle bounds; /* The input's and those of aux, at the last prepare(). */
  GeglRectangle aux_bounds;
  gboolean is_outdated; /* The file has changed, and the nodes after ours have yet to hear of it. */
  GSource *watch;

  GgpuServer *server;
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
  g_clear_pointer (&priv->plan, ggpu_plan_unref);
  ggpu_server_forget (priv->server, NULL);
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
      priv->output_format = output_format (self);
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

static void
plan_forget_if_file_changed (gpointer self)
{
  GgpuFilterPrivate *priv = filter_private (self);
  char *stamp = stamp_new (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);
  gboolean has_changed = g_strcmp0 (stamp, priv->stamp) != 0;

  priv->is_outdated |= has_changed && priv->is_planned && priv->stamp;
  if (has_changed || priv->may_plan_later)
    plan_forget (self);
  g_free (priv->stamp);
  priv->stamp = stamp;
}

/* Not for prepare(), where an invalidation can deadlock. */
static void
file_check (gpointer self)
{
  GgpuFilterPrivate *priv = filter_private (self);

  plan_forget_if_file_changed (self);
  g_rec_mutex_lock (&priv->mutex);
  gboolean is_outdated = priv->is_outdated;
  priv->is_outdated = FALSE;
  g_rec_mutex_unlock (&priv->mutex);

  if (!is_outdated)
    return;

  /* The output's bounds can depend on the kernel: first the old ones, and then the new. */
  gegl_operation_invalidate (self, NULL, FALSE);

  GeglRectangle bounds = gegl_operation_get_bounding_box (self);
  gegl_operation_invalidate (self, &bounds, FALSE);
}

static gboolean
watch_tick (gpointer ref)
{
  g_autoptr (GgpuFilter) self = g_weak_ref_get (ref);
  if (!self)
    return G_SOURCE_REMOVE;

  GgpuFilterPrivate *priv = filter_private (self);

  file_check (self);
  ggpu_server_take_back (priv->server);

  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  if (!priv->stamp)
    g_clear_pointer (&priv->watch, g_source_unref);
  return priv->watch != NULL;
}

/* GEGL asks nothing of a node while a later cache is valid. So in a host with a main loop, a timer
 * looks at the file, and takes back what a failed request has left. */
static void
watch_start (gpointer self, gboolean has_failed)
{
  GgpuFilterPrivate *priv = filter_private (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  if (!priv->watch && (priv->stamp || has_failed))
    priv->watch = ggpu_operation_attach_source (self, g_timeout_source_new_seconds (1), watch_tick);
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
      ggpu_server_forget (priv->server, NULL);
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
  ggpu_server_prepare (priv->server);
}

static GeglRectangle
get_invalidated_by_change (GeglOperation *operation, const char *pad, const GeglRectangle *changed)
{
  GgpuFilterPrivate *priv = filter_private (operation);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);
  GeglRectangle all;

  priv->statistics.is_known = FALSE;

  /* A change outside may have moved the edges, and with them every border. Those of a smaller aux
   * stand for all beyond them. */
  if (priv->plan && gegl_rectangle_contains (&priv->bounds, changed)
      && (!g_str_equal (pad, "aux") || gegl_rectangle_contains (&priv->aux_bounds, &priv->bounds)))
    return ggpu_plan_affected (priv->plan, &priv->bounds, changed);
  gegl_rectangle_bounding_box (&all, &priv->bounds, changed);
  return priv->plan ? ggpu_plan_output_bounds (priv->plan, &all) : all;
}

/* `plan` may be NULL. */
static GeglRectangle
output_bounds (const GgpuFilterPrivate *priv, const GgpuPlan *plan)
{
  return plan ? ggpu_plan_output_bounds (plan, &priv->bounds) : priv->bounds;
}

static void
on_invalidated (gpointer self, const GeglRectangle *rect)
{
  GgpuFilterPrivate *priv = filter_private (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);
  const GeglRectangle all = output_bounds (priv, priv->plan);

  if (gegl_rectangle_contains (rect, &all))
    ggpu_server_forget (priv->server, NULL);
  else if (gegl_rectangle_intersect (NULL, rect, &all))
    ggpu_server_forget (priv->server, rect);
}

static void
attach (GeglOperation *operation)
{
  GEGL_OPERATION_CLASS (ggpu_filter_parent_class)->attach (operation);
  g_signal_connect_object (operation->node, "invalidated", G_CALLBACK (on_invalidated), operation,
                           G_CONNECT_SWAPPED);
}

static GgpuFilterState
state_read (gpointer self, GgpuPlan *plan)
{
  GgpuFilterPrivate *priv = filter_private (self);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex);

  return (GgpuFilterState){ plan,         priv->output_format, output_bounds (priv, plan),
                            priv->bounds, priv->aux_bounds,    &priv->statistics };
}

/* What we keep would hide the earlier filters from GEGL, and with them a change in their files. */
static void
files_check_before (GeglOperation *operation)
{
  g_autoptr (GPtrArray) nodes = ggpu_nodes_before (operation);

  for (guint i = 0; i < nodes->len; i++)
    if (GGPU_IS_FILTER (gegl_node_get_gegl_operation (nodes->pdata[i])))
      file_check (gegl_node_get_gegl_operation (nodes->pdata[i]));
}

/* GEGL calls this first for each request. Its own way to enlarge one has only its cache to keep the
 * result in, so ours stay hidden from it. */
static GeglRectangle
get_cached_region (GeglOperation *operation, const GeglRectangle *roi)
{
  GgpuFilterPrivate *priv = filter_private (operation);

  if (ggpu_server_keeps_results (priv->server) || priv->statistics.is_known)
    files_check_before (operation);
  file_check (operation);

  g_autoptr (GgpuPlan) plan = plan_get (operation);
  const GgpuFilterState state = state_read (operation, plan);

  ggpu_server_open (priv->server, &state, roi);
  return *roi;
}

static GeglRectangle
get_required_for_output (GeglOperation *operation, const char *pad, const GeglRectangle *roi)
{
  g_autoptr (GgpuPlan) plan = plan_get (operation);
  const GgpuFilterState state = state_read (operation, plan);

  return ggpu_server_required (filter_private (operation)->server, &state, pad, roi);
}

static gboolean
process (GeglOperation *operation, GeglOperationContext *context, const char *pad,
         const GeglRectangle *roi, int level)
{
  GeglOperation *reader = ggpu_chain_next (operation, context);
  g_autoptr (GgpuPlan) plan = plan_get (operation);
  g_autoptr (GgpuPlan) next_plan = GGPU_IS_FILTER (reader) ? plan_get (reader) : NULL;
  const GgpuFilterState state = state_read (operation, plan);
  const GgpuNextFilter next
      = { next_plan ? ggpu_operation_name (GGPU_OPERATION (reader)) : NULL, next_plan };
  gboolean is_done
      = ggpu_server_process (filter_private (operation)->server, &state, &next, context, roi);

  watch_start (operation, !is_done);
  return is_done;
}

static void
finalize (GObject *object)
{
  GgpuFilterPrivate *priv = filter_private (object);

  g_clear_pointer (&priv->plan, ggpu_plan_unref);
  g_clear_pointer (&priv->previous, ggpu_plan_unref);
  ggpu_server_free (priv->server);
  if (priv->watch)
    g_source_destroy (priv->watch);
  g_clear_pointer (&priv->watch, g_source_unref);
  g_free (priv->stamp);
  g_rec_mutex_clear (&priv->mutex);
  G_OBJECT_CLASS (ggpu_filter_parent_class)->finalize (object);
}

static void
ggpu_filter_init (GgpuFilter *self)
{
  g_rec_mutex_init (&filter_private (self)->mutex);
  filter_private (self)->server = ggpu_server_new (GGPU_OPERATION (self));
}

static void
ggpu_filter_class_init (GgpuFilterClass *klass)
{
  GeglOperationClass *operation_class = GEGL_OPERATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  operation_class->attach = attach;
  operation_class->prepare = prepare;
  operation_class->get_bounding_box = get_bounding_box;
  operation_class->get_required_for_output = get_required_for_output;
  operation_class->get_invalidated_by_change = get_invalidated_by_change;
  operation_class->get_cached_region = get_cached_region;
  operation_class->process = process;
  GGPU_OPERATION_CLASS (klass)->changed = plan_forget;
  GGPU_OPERATION_CLASS (klass)->check = check;
}
