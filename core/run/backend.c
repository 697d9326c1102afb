#include "run/backend.h"

#include "run/exit-guard.h"
#include "util/error.h"

/* Starting a GPU and loading a program take about this long. */
#define START_SECONDS 0.8

enum
{
  MOST_FAILURES = 3
};

typedef enum
{
  STATE_UNTRIED,
  STATE_STARTING,
  STATE_SETTLED,
} State;

static struct
{
  GMutex mutex;
  GCond settled;
  State state;
  GgpuContext *context;
  GError *problem; /* Why there is no context, once settled. */
  double work_done;
  int failures;
  int told;
} backend;

static gpointer
wanted_read (gpointer unused)
{
  const char *text = g_getenv ("GEGL_GPU_DEVICE");

  return g_strdup (text && *text ? text : "auto");
}

const char *
ggpu_backend_wanted (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, wanted_read, NULL);
}

static gboolean
wanted_is (const char *value)
{
  return g_str_equal (ggpu_backend_wanted (), value);
}

static gboolean
is_first_telling (void)
{
  return g_atomic_int_compare_and_exchange (&backend.told, FALSE, TRUE);
}

/* Tries the devices that match, best first. The error is that of the best, even if another starts.
 */
static GgpuContext *
context_open (GError **error)
{
  if (wanted_is ("native"))
    {
      g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_NO_DEVICE, "GEGL_GPU_DEVICE is native");
      return NULL;
    }

  const GgpuDevice *device = ggpu_device_choose (ggpu_backend_wanted (), error);
  GgpuContext *context = NULL;

  ggpu_exit_guard_renew ();
  for (; device && !context; device = ggpu_device_next (ggpu_backend_wanted (), device))
    {
      gboolean is_first = !*error;

      context = ggpu_context_new (device, is_first ? error : NULL);
      if (is_first && !context)
        g_prefix_error (error, "%s did not start: ", device->name);
    }
  return context;
}

static void
backend_settle (void)
{
  GError *problem = NULL;
  GgpuContext *context = context_open (&problem);
  g_autoptr (GError) passed_over = context ? g_steal_pointer (&problem) : NULL;
  const char *name = context ? ggpu_context_device (context)->name : NULL;

  g_mutex_lock (&backend.mutex);
  backend.context = context;
  backend.problem = problem;
  backend.state = STATE_SETTLED;
  g_cond_broadcast (&backend.settled);
  g_mutex_unlock (&backend.mutex);
  if (passed_over && is_first_telling ())
    g_warning ("%s. Filters run on %s instead.", passed_over->message, name);
}

static gpointer
backend_settle_in_background (gpointer unused)
{
  backend_settle ();
  ggpu_exit_guard_release ();
  return NULL;
}

/* With the mutex held. */
static void
backend_start_in_background (void)
{
  ggpu_exit_guard_hold ();

  GThread *thread = g_thread_try_new ("gegl-gpu start", backend_settle_in_background, NULL, NULL);

  if (thread)
    {
      backend.state = STATE_STARTING;
      g_thread_unref (thread);
    }
  else
    ggpu_exit_guard_release ();
}

/* With the mutex held. */
static GgpuContext *
backend_result (GError **error)
{
  if (backend.problem)
    g_propagate_error (error, g_error_copy (backend.problem));
  return backend.context ? ggpu_context_ref (backend.context) : NULL;
}

GgpuContext *
ggpu_backend_start (GError **error)
{
  g_mutex_lock (&backend.mutex);
  if (backend.state == STATE_UNTRIED)
    {
      backend.state = STATE_STARTING;
      g_mutex_unlock (&backend.mutex);
      backend_settle ();
      g_mutex_lock (&backend.mutex);
    }
  while (backend.state != STATE_SETTLED)
    g_cond_wait (&backend.settled, &backend.mutex);

  GgpuContext *context = backend_result (error);

  g_mutex_unlock (&backend.mutex);
  return context;
}

static GgpuContext *
backend_poll (double seconds, GError **error)
{
  g_mutex_lock (&backend.mutex);
  if (backend.state == STATE_UNTRIED && backend.work_done + seconds >= START_SECONDS)
    backend_start_in_background ();

  GgpuContext *context = backend_result (error);

  g_mutex_unlock (&backend.mutex);
  return context;
}

GgpuContext *
ggpu_backend_context (double seconds)
{
  g_autoptr (GError) error = NULL;
  gboolean automatic = wanted_is ("auto");

  if (wanted_is ("native"))
    return NULL;

  GgpuContext *context = automatic ? backend_poll (seconds, &error) : ggpu_backend_start (&error);

  if (error && !(automatic && error->code == GGPU_ERROR_NO_DEVICE) && is_first_telling ())
    g_warning ("GEGL_GPU_DEVICE is %s, but %s. Filters run on the processor instead; "
               "\"gegl-gpu devices\" says more.",
               ggpu_backend_wanted (), error->message);
  return context;
}

gboolean
ggpu_backend_is_pending (void)
{
  g_mutex_lock (&backend.mutex);

  gboolean pending = backend.state == STATE_STARTING;

  g_mutex_unlock (&backend.mutex);
  return pending;
}

gboolean
ggpu_backend_is_gpu (void)
{
  g_mutex_lock (&backend.mutex);

  gboolean is_gpu
      = backend.context && ggpu_context_device (backend.context)->kind == GGPU_DEVICE_GPU;

  g_mutex_unlock (&backend.mutex);
  return is_gpu;
}

void
ggpu_backend_count_work (double seconds)
{
  g_mutex_lock (&backend.mutex);
  backend.work_done += seconds;
  g_mutex_unlock (&backend.mutex);
}

void
ggpu_backend_report (const GgpuContext *context, const GError *error)
{
  const char *name = ggpu_context_device (context)->name;
  static int told_unsupported;

  if (error->code != GGPU_ERROR_UNSUPPORTED)
    {
      if (is_first_telling ())
        g_warning ("%s failed: %s. The work is tried again, or done on the processor.", name,
                   error->message);
    }
  else if (!wanted_is ("auto")
           && g_atomic_int_compare_and_exchange (&told_unsupported, FALSE, TRUE))
    g_warning ("%s can't run this filter: %s. It runs on the processor instead.", name,
               error->message);
}

void
ggpu_backend_record (gboolean failed)
{
  g_autoptr (GgpuContext) dropped = NULL;

  g_mutex_lock (&backend.mutex);
  backend.failures = failed ? backend.failures + 1 : 0;
  if (backend.failures >= MOST_FAILURES && backend.context)
    {
      dropped = g_steal_pointer (&backend.context);
      backend.problem = g_error_new (GGPU_ERROR, GGPU_ERROR_DEVICE, "%s keeps failing",
                                     ggpu_context_device (dropped)->name);
    }
  g_mutex_unlock (&backend.mutex);
  if (dropped)
    g_warning ("%s keeps failing. From now on filters run on the processor.",
               ggpu_context_device (dropped)->name);
}
