#include "run/backend.h"

#include "cl/speed.h"
#include "run/exit-guard.h"
#include "run/learnt.h"
#include "util/error.h"

/* Starting a GPU and loading a program take about this long. */
#define START_SECONDS 0.8

enum
{
  MOST_FAILURES = 3,
  LARGE_PIXELS = 256 * 256,
};

typedef enum
{
  STATE_UNTRIED,
  STATE_STARTING,
  STATE_RESTING, /* The GPU is known, and was the slower for the work in sight. */
  STATE_SETTLED,
} State;

static struct
{
  GMutex mutex;
  GCond changed;
  State state;
  GgpuContext *context;
  GError *problem; /* Why there is no context, once settled. */
  int failures;
  int told;

  /* For "auto". */
  double work_done;
  GgpuWork latest;
  gboolean loses; /* The last large piece went to the C path. */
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

gboolean
ggpu_backend_is_auto (void)
{
  return wanted_is ("auto");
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

  const gboolean has_device = ggpu_device_choose (ggpu_backend_wanted (), error) != NULL;

  ggpu_exit_guard_renew ();
  if (!has_device)
    return NULL;
  ggpu_speed_compare (ggpu_backend_wanted ());

  g_autoptr (GPtrArray) devices = ggpu_device_rank (ggpu_backend_wanted ());
  GgpuContext *context = NULL;

  for (guint i = 0; i < devices->len && !context; i++)
    {
      const GgpuDevice *device = devices->pdata[i];

      context = ggpu_context_new (device, i == 0 ? error : NULL);
      if (i == 0 && !context)
        g_prefix_error (error, "%s did not start: ", device->name);
    }
  if (context && ggpu_backend_is_auto ())
    ggpu_learnt_load (ggpu_context_device (context));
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
  g_cond_broadcast (&backend.changed);
  g_mutex_unlock (&backend.mutex);
  if (passed_over && is_first_telling ())
    g_warning ("%s. Filters run on %s instead.", passed_over->message, name);
}

/* With the mutex held. */
static gboolean
latest_wants_device (void)
{
  return backend.latest.pixels > 0
         && ggpu_learnt_choose (&backend.latest, FALSE).side == GGPU_SIDE_DEVICE;
}

/* Loads the drivers to see which GPU there is, but doesn't start it. */
static gboolean
backend_try_to_rest (void)
{
  const GgpuDevice *device = ggpu_device_choose ("auto", NULL);

  ggpu_exit_guard_renew ();
  if (!device || ggpu_speed_get (device) == 0)
    return FALSE;
  ggpu_learnt_load (device);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&backend.mutex);

  if (latest_wants_device ())
    return FALSE;
  backend.state = STATE_RESTING;
  g_cond_broadcast (&backend.changed);
  return TRUE;
}

static gpointer
backend_settle_in_background (gpointer unused)
{
  if (!backend_try_to_rest ())
    backend_settle ();
  return NULL;
}

/* With the mutex held. */
static void
backend_start_in_background (void)
{
  if (ggpu_exit_guard_spawn ("gegl-gpu start", backend_settle_in_background, NULL))
    backend.state = STATE_STARTING;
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
  while (backend.state == STATE_STARTING)
    g_cond_wait (&backend.changed, &backend.mutex);
  if (backend.state != STATE_SETTLED)
    {
      backend.state = STATE_STARTING;
      g_mutex_unlock (&backend.mutex);
      backend_settle ();
      g_mutex_lock (&backend.mutex);
    }

  GgpuContext *context = backend_result (error);

  g_mutex_unlock (&backend.mutex);
  return context;
}

gboolean
ggpu_backend_needs_no_device (const GError *error)
{
  return error->code == GGPU_ERROR_NO_DEVICE && (ggpu_backend_is_auto () || wanted_is ("native"));
}

static void
absence_tell (const GError *error)
{
  if (is_first_telling ())
    g_warning ("GEGL_GPU_DEVICE is %s, but %s. Filters run on the processor instead; "
               "\"gegl-gpu devices\" says more.",
               ggpu_backend_wanted (), error->message);
}

GgpuContext *
ggpu_backend_context (void)
{
  g_autoptr (GError) error = NULL;
  GgpuContext *context = wanted_is ("native") ? NULL : ggpu_backend_start (&error);

  if (error)
    absence_tell (error);
  return context;
}

GgpuContext *
ggpu_backend_choose (const GgpuWork *work, GgpuChoice *choice)
{
  g_autoptr (GError) error = NULL;

  g_mutex_lock (&backend.mutex);
  backend.latest = *work;
  if (backend.state == STATE_RESTING && latest_wants_device ())
    backend_start_in_background ();

  g_autoptr (GgpuContext) context = backend_result (&error);

  *choice = context ? ggpu_learnt_choose (work, TRUE) : (GgpuChoice){ GGPU_SIDE_PROCESSOR };
  if (context && work->pixels >= LARGE_PIXELS && !choice->is_trial)
    backend.loses = choice->side == GGPU_SIDE_PROCESSOR;
  g_mutex_unlock (&backend.mutex);
  if (error && error->code != GGPU_ERROR_NO_DEVICE)
    absence_tell (error);
  return choice->side == GGPU_SIDE_DEVICE ? g_steal_pointer (&context) : NULL;
}

void
ggpu_backend_expect (double seconds)
{
  g_mutex_lock (&backend.mutex);
  if (backend.state == STATE_UNTRIED && backend.work_done + seconds >= START_SECONDS)
    backend_start_in_background ();
  g_mutex_unlock (&backend.mutex);
}

void
ggpu_backend_record_time (const GgpuWork *work, GgpuChoice choice, double seconds)
{
  ggpu_learnt_record (work, choice, seconds);
  g_mutex_lock (&backend.mutex);
  backend.work_done += seconds;
  g_mutex_unlock (&backend.mutex);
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

  gboolean is_gpu = backend.context && !backend.loses
                    && ggpu_context_device (backend.context)->kind == GGPU_DEVICE_GPU;

  g_mutex_unlock (&backend.mutex);
  return is_gpu;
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
  else if (!ggpu_backend_is_auto ()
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
