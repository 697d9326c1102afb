#include "trace.h"

#include "support/log.h"

#include <stdio.h>
#include <string.h>

const char *const bench_phase_names[BENCH_N_PHASES]
    = { "gather", "upload", "kernels", "download", "scatter" };

static GMutex mutex;
static BenchTrace trace;

static double
line_number (const char *line, const char *name)
{
  g_autofree char *key = g_strconcat (" ", name, "=", NULL);
  const char *field = strstr (line, key);

  return field ? g_ascii_strtod (field + strlen (key), NULL) : 0;
}

static void
note_line (const char *line)
{
  g_autoptr (GgpuTestRequest) request = ggpu_test_request_new (line);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (!request)
    {
      fputs (line, stderr);
      return;
    }

  gboolean agrees = trace.requests++ == 0 || g_str_equal (trace.backend, request->backend);

  for (int i = 0; i < BENCH_N_PHASES; i++)
    trace.phases[i] += line_number (line, bench_phase_names[i]);
  trace.pieces += request->pieces;
  trace.compiles += request->compiles;
  trace.queued = request->queued;
  g_strlcpy (trace.backend, agrees ? request->backend : "mixed", sizeof trace.backend);
  g_strlcpy (trace.device, request->device, sizeof trace.device);
  g_strlcpy (trace.algorithm, request->algorithm, sizeof trace.algorithm);
}

static void
note_warning (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  fprintf (stderr, "%s: %s\n", domain, message);
  if (!*trace.warning)
    g_strlcpy (trace.warning, message, sizeof trace.warning);
}

void
bench_trace_init (void)
{
  g_set_printerr_handler (note_line);
  g_log_set_handler ("gegl-gpu", G_LOG_LEVEL_WARNING, note_warning, NULL);
}

void
bench_trace_begin (gboolean debug)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  trace = (BenchTrace){ 0 };
  if (debug)
    g_setenv ("GEGL_GPU_DEBUG", "1", TRUE);
  else
    g_unsetenv ("GEGL_GPU_DEBUG");
}

BenchTrace
bench_trace_end (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return trace;
}
