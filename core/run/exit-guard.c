#include "run/exit-guard.h"

#include "util/system.h"

#define MOST_WAIT (20 * G_TIME_SPAN_SECOND)

static GMutex mutex;
static GCond released;
static int held;
static int n_waiting;
static gint64 deadline; /* Set by the first wait since the latest hold; all hooks share it. */

#ifdef __GLIBC__
/* What C++ uses for thread_local. exit() runs these first, before any library's destructor. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_thread_atexit_impl (void (*function) (void *), void *data, void *symbol_of_library);
#endif

static void
guard_wait (void)
{
  g_mutex_lock (&mutex);
  g_atomic_int_inc (&n_waiting);
  while (held)
    {
      if (deadline == 0)
        deadline = g_get_monotonic_time () + MOST_WAIT;
      if (!g_cond_wait_until (&released, &mutex, deadline))
        break;
    }
  g_atomic_int_add (&n_waiting, -1);
  g_mutex_unlock (&mutex);
}

G_GNUC_UNUSED static void
guard_wait_at_thread_exit (void *unused)
{
  guard_wait ();
}

void
ggpu_exit_guard_hold (void)
{
  g_mutex_lock (&mutex);
  held++;
  deadline = 0;
  g_mutex_unlock (&mutex);
#ifdef __GLIBC__
  static _Thread_local gboolean is_hooked;

  if (!is_hooked)
    is_hooked = __cxa_thread_atexit_impl (guard_wait_at_thread_exit, NULL, &held) == 0;
#endif
  ggpu_exit_guard_renew ();
}

void
ggpu_exit_guard_renew (void)
{
  ggpu_system_at_exit (guard_wait);
}

void
ggpu_exit_guard_release (void)
{
  g_mutex_lock (&mutex);
  held--;
  g_cond_broadcast (&released);
  g_mutex_unlock (&mutex);
}

gboolean
ggpu_exit_guard_is_waiting (void)
{
  return g_atomic_int_get (&n_waiting) > 0;
}

typedef struct
{
  GThreadFunc function;
  gpointer data;
} Task;

static gpointer
task_run (gpointer data)
{
  Task *task = data;

  task->function (task->data);
  g_free (task);
  ggpu_exit_guard_release ();
  return NULL;
}

gboolean
ggpu_exit_guard_spawn (const char *name, GThreadFunc function, gpointer data)
{
  Task *task = g_memdup2 (&(Task){ function, data }, sizeof (Task));

  ggpu_exit_guard_hold ();

  GThread *thread = g_thread_try_new (name, task_run, task, NULL);

  if (thread)
    {
      g_thread_unref (thread);
      return TRUE;
    }
  g_free (task);
  ggpu_exit_guard_release ();
  return FALSE;
}
