#include "gegl/kernel.h"

#include "clij/dialect/folders.h"
#include "clij/user-kernel.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  GRecMutex mutex; /* Guards the rest. */

  /* The kernel or why there is none, and the file, function and state of the file that gave it. */
  GgpuUserKernel *kernel;
  GError *problem;
  char *origin;

  const Babl *formats[2];
  GeglRectangle bounds[2];

  /* With no margin the first request makes the whole picture, and the others share it. GEGL's own
   * cache would hide a change in the file. */
  GeglBuffer *whole;
  GError *failure; /* Of the last run. */

  /* The request being served. */
  gboolean is_good;
  GeglBuffer *answer;
} GgpuKernelOperationPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GgpuKernelOperation, ggpu_kernel_operation,
                                     GGPU_TYPE_OPERATION)

#define LOCKED_PRIVATE(self)                                                       \
  GgpuKernelOperationPrivate *priv                                                 \
      = ggpu_kernel_operation_get_instance_private (GGPU_KERNEL_OPERATION (self)); \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&priv->mutex)

static const char *const pads[] = { "input", "aux" };

static int
count_inputs (gpointer self)
{
  return GGPU_OPERATION_GET_CLASS (self)->description->has_aux ? 2 : 1;
}

static GgpuKernelSettings
settings_read (gpointer self)
{
  LOCKED_PRIVATE (self);
  const GgpuSettings *settings = ggpu_operation_settings (self);

  return (GgpuKernelSettings){
    .args = ggpu_settings_text (settings, "args"),
    .margin = ggpu_settings_int (settings, "margin"),
    .type = ggpu_settings_int (settings, "type"),
    .common = ggpu_common_read (settings, priv->formats[0]),
    .aux_format = priv->formats[1],
    .bounds = { priv->bounds[0], priv->bounds[1] },
  };
}

static void
result_forget (GgpuOperation *self)
{
  LOCKED_PRIVATE (self);

  g_clear_object (&priv->whole);
  g_clear_error (&priv->failure);
}

static void
kernel_refresh (gpointer self)
{
  LOCKED_PRIVATE (self);
  const char *file = ggpu_settings_text (ggpu_operation_settings (self), "file");
  const char *function = ggpu_settings_text (ggpu_operation_settings (self), "function");
  g_autofree char *stamp = ggpu_folders_stamp (file);
  g_autofree char *origin = g_strjoin ("\n", file, function, stamp, NULL);

  if (g_strcmp0 (origin, priv->origin) == 0)
    return;

  g_free (priv->origin);
  priv->origin = g_steal_pointer (&origin);
  g_clear_pointer (&priv->kernel, ggpu_user_kernel_free);
  g_clear_error (&priv->problem);
  result_forget (self);
  priv->kernel = ggpu_user_kernel_new (file, function, count_inputs (self), &priv->problem);
}

/* Sets the error if the settings are bad. That of a failed run stays until the next. */
static gboolean
settings_check (gpointer self)
{
  LOCKED_PRIVATE (self);
  const GgpuKernelSettings settings = settings_read (self);
  g_autoptr (GError) error = NULL;

  kernel_refresh (self);
  if (priv->kernel && priv->formats[0])
    ggpu_user_kernel_check (priv->kernel, &settings, &error);

  const GError *problem = priv->problem ? priv->problem : error;
  ggpu_operation_set_error (self, problem ? problem : priv->failure);
  return !problem;
}

static void
check (GgpuOperation *self)
{
  settings_check (self);
}

static void
prepare (GeglOperation *operation)
{
  LOCKED_PRIVATE (operation);

  for (int i = 0; i < count_inputs (operation); i++)
    {
      const GeglRectangle *found = gegl_operation_source_get_bounding_box (operation, pads[i]);
      const GeglRectangle bounds = found ? *found : (GeglRectangle){ 0 };
      const Babl *format = gegl_operation_get_source_format (operation, pads[i]);

      if (format != priv->formats[i] || !gegl_rectangle_equal (&bounds, &priv->bounds[i]))
        result_forget (GGPU_OPERATION (operation));
      priv->formats[i] = format;
      priv->bounds[i] = bounds;
      gegl_operation_set_format (operation, pads[i], ggpu_pixel_from_format (format).format);
    }

  const GgpuKernelSettings settings = settings_read (operation);
  gegl_operation_set_format (operation, "output", ggpu_common_output (&settings.common).format);
}

/* GEGL calls this first for each request. */
static GeglRectangle
get_cached_region (GeglOperation *operation, const GeglRectangle *roi)
{
  LOCKED_PRIVATE (operation);

  priv->is_good = settings_check (operation);
  g_clear_object (&priv->answer);
  if (priv->is_good)
    g_set_object (&priv->answer, priv->whole);
  return *roi;
}

static GeglRectangle
get_required_for_output (GeglOperation *operation, const char *pad, const GeglRectangle *roi)
{
  LOCKED_PRIVATE (operation);
  const GgpuKernelSettings settings = settings_read (operation);
  const int input = g_str_equal (pad, "aux");
  GeglRectangle inside;

  if (!gegl_rectangle_intersect (&inside, roi, &settings.bounds[0]) || priv->answer)
    return (GeglRectangle){ 0 };
  if (!priv->is_good)
    return input == 0 ? inside : (GeglRectangle){ 0 };
  return ggpu_kernel_settings_required (&settings, input, &inside);
}

static GeglRectangle
get_invalidated_by_change (GeglOperation *operation, const char *pad, const GeglRectangle *changed)
{
  const GgpuKernelSettings settings = settings_read (operation);

  result_forget (GGPU_OPERATION (operation));
  return ggpu_kernel_settings_affected (&settings, g_str_equal (pad, "aux"), changed);
}

static GeglBuffer *
answer_make (GgpuOperation *self, GeglOperationContext *context, const GeglRectangle *rect)
{
  LOCKED_PRIVATE (self);
  const GgpuKernelSettings settings = settings_read (self);
  GgpuKernelRequest request = {
    .name = ggpu_operation_name (self),
    .rect = settings.margin < 0 ? settings.bounds[0] : *rect,
  };

  for (int i = 0; i < count_inputs (self); i++)
    {
      request.inputs[i] = GEGL_BUFFER (gegl_operation_context_get_object (context, pads[i]));
      if (!request.inputs[i])
        return NULL;
    }

  g_clear_error (&priv->failure);
  GeglBuffer *answer = ggpu_user_kernel_run (priv->kernel, &settings, &request, &priv->failure);

  ggpu_operation_set_error (self, priv->failure);
  if (answer && !gegl_rectangle_equal (&request.rect, rect))
    {
      /* Else the next operation might work on it in place. */
      gegl_object_set_has_forked (G_OBJECT (answer));
      g_set_object (&priv->whole, answer);
    }
  return answer;
}

static gboolean
process (GeglOperation *operation, GeglOperationContext *context, const char *pad,
         const GeglRectangle *roi, int level)
{
  LOCKED_PRIVATE (operation);
  GeglBuffer *answer = g_steal_pointer (&priv->answer);
  GeglRectangle inside;

  if (!answer && priv->is_good && priv->kernel
      && gegl_rectangle_intersect (&inside, roi, &priv->bounds[0]))
    answer = answer_make (GGPU_OPERATION (operation), context, &inside);

  if (answer)
    gegl_operation_context_take_object (context, "output", G_OBJECT (answer));
  else
    ggpu_operation_pass_through (GGPU_OPERATION (operation), context);
  return TRUE;
}

static void
finalize (GObject *object)
{
  GgpuKernelOperationPrivate *priv
      = ggpu_kernel_operation_get_instance_private (GGPU_KERNEL_OPERATION (object));

  g_clear_pointer (&priv->kernel, ggpu_user_kernel_free);
  g_clear_error (&priv->problem);
  g_clear_error (&priv->failure);
  g_free (priv->origin);
  g_clear_object (&priv->whole);
  g_clear_object (&priv->answer);
  g_rec_mutex_clear (&priv->mutex);
  G_OBJECT_CLASS (ggpu_kernel_operation_parent_class)->finalize (object);
}

static void
ggpu_kernel_operation_init (GgpuKernelOperation *self)
{
  GgpuKernelOperationPrivate *priv = ggpu_kernel_operation_get_instance_private (self);

  g_rec_mutex_init (&priv->mutex);
}

static void
ggpu_kernel_operation_class_init (GgpuKernelOperationClass *klass)
{
  GeglOperationClass *operation_class = GEGL_OPERATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  operation_class->prepare = prepare;
  operation_class->get_cached_region = get_cached_region;
  operation_class->get_required_for_output = get_required_for_output;
  operation_class->get_invalidated_by_change = get_invalidated_by_change;
  operation_class->process = process;
  GGPU_OPERATION_CLASS (klass)->changed = result_forget;
  GGPU_OPERATION_CLASS (klass)->check = check;
}
