#include "run/warm-up.h"

#include "cl/programs.h"
#include "cl/render.h"
#include "run/backend.h"
#include "run/exit-guard.h"
#include "util/error.h"

typedef struct
{
  GgpuContext *context;
  GgpuPlan *plan;
  GeglRectangle bounds;
  GeglRectangle rect;
} Task;

static int is_busy;

static void
task_end (Task *task)
{
  ggpu_context_unref (task->context);
  ggpu_plan_unref (task->plan);
  g_free (task);
  g_atomic_int_set (&is_busy, FALSE);
}

static gpointer
task_run (gpointer data)
{
  Task *task = data;
  GError *error = NULL;
  guint64 bytes;

  if (!ggpu_cl_measure (task->context, task->plan, &task->bounds, &task->rect, TRUE, &bytes, NULL,
                        &error)
      && error->code != GGPU_ERROR_UNSUPPORTED)
    {
      ggpu_backend_report (task->context, error);
      ggpu_backend_record (TRUE);
    }
  g_clear_error (&error);
  task_end (task);
  return NULL;
}

void
ggpu_warm_up (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
              const GeglRectangle *rect)
{
  if (!g_atomic_int_compare_and_exchange (&is_busy, FALSE, TRUE))
    return;

  Task *task = g_new (Task, 1);

  *task = (Task){ ggpu_context_ref (context), ggpu_plan_ref (plan), *bounds, *rect };
  if (!ggpu_exit_guard_spawn ("gegl-gpu compile", task_run, task))
    task_end (task);
}

static int has_neighbours_thread;

static void
neighbours_end (GgpuContext *context)
{
  ggpu_context_unref (context);
  g_atomic_int_set (&has_neighbours_thread, FALSE);
}

static gpointer
neighbours_build (gpointer context)
{
  GgpuPrograms *programs = ggpu_context_programs (context);
  int compiles = 0;

  while (ggpu_programs_count_queued (programs) > 0 && !ggpu_exit_guard_is_waiting ())
    ggpu_programs_build_queued (programs, &compiles, NULL);
  neighbours_end (context);
  return NULL;
}

void
ggpu_warm_up_neighbours (GgpuContext *context)
{
  if (ggpu_programs_count_queued (ggpu_context_programs (context)) == 0
      || !g_atomic_int_compare_and_exchange (&has_neighbours_thread, FALSE, TRUE))
    return;
  if (!ggpu_exit_guard_spawn ("gegl-gpu compile", neighbours_build, ggpu_context_ref (context)))
    neighbours_end (context);
}

gboolean
ggpu_warm_up_is_busy (void)
{
  return g_atomic_int_get (&is_busy);
}

gboolean
ggpu_warm_up_is_off (void)
{
  return !ggpu_backend_is_auto ();
}
