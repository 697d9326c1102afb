/* Times filters through GEGL for gegl-gpu-bench: a job on each line of stdin, and its answer on
 * stdout. Besides those of check.h, a job has these fields:
 *   format, width, height  the input
 *   photo                  1 for the picture of photo.h, and otherwise noise
 *   chain, host            see hosts.h
 *   editing                see editing.h
 *   runs, budget           the timed runs, and the ms after which no further one starts
 *   debug                  1 to time with the debug line on, and answer with its phases
 *   alone                  1 to time the kernels with no transfer beside them
 *   floor                  1 to time the floor after each run, under the same conditions
 *   pace                   GEGL_GPU_TEST_PACE, for the fault tests' mock GPU
 *   settle                 1 to wait for compiles in the background, even with no runs
 *   warm                   1 to keep one graph for all runs; each has a new one otherwise */
#include "check.h"
#include "editing.h"
#include "hosts.h"
#include "photo.h"
#include "support/support.h"
#include "trace.h"
#include "traffic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* An idle GPU takes up to 0.04 ms to start a launch, which the peers hide behind a filler. So
 * shorter kernels than this are timed as the mean of several in a row, the gaps between them
 * included. */
static const double short_kernels_ms = 0.5;
static const int short_kernels_in_a_row = 8;

typedef struct
{
  BenchJob *job;
  GeglBuffer *input;
  BenchGraph *graph;
  double first_ms;
  double processor_ms; /* Of the last run, on all threads. */
  int copies;          /* Of the filter, in one chain. */
} Measurement;

static GeglBuffer *
input_get (GHashTable *inputs, BenchJob *job)
{
  const char *format = bench_job_text (job, "format");
  GeglRectangle extent
      = { 0, 0, (int)bench_job_number (job, "width"), (int)bench_job_number (job, "height") };
  gboolean is_photo = bench_job_number (job, "photo") != 0;
  g_autofree char *key
      = g_strdup_printf ("%s %d %d %d", format, extent.width, extent.height, is_photo);

  if (!g_hash_table_contains (inputs, key))
    g_hash_table_insert (inputs, g_strdup (key),
                         (is_photo ? bench_buffer_new_photo
                                   : bench_buffer_new_random) (&extent, babl_format (format)));
  return g_hash_table_lookup (inputs, key);
}

static void
memory_forget_peak (void)
{
  FILE *file = fopen ("/proc/self/clear_refs", "w");

  if (file)
    {
      fputs ("5", file);
      fclose (file);
    }
}

static GeglBuffer *
run_once (Measurement *measurement, gboolean debug, double *ms, BenchTrace *trace)
{
  if (!measurement->graph || !bench_job_number (measurement->job, "warm"))
    {
      const char *filter = bench_job_text (measurement->job, "chain");
      g_autoptr (GString) chain = g_string_new (filter);

      for (int i = 1; i < measurement->copies; i++)
        g_string_append_printf (chain, " %s", filter);
      g_strdelimit (chain->str, "|", ' ');
      g_clear_pointer (&measurement->graph, bench_graph_free);
      measurement->graph = bench_graph_new (measurement->input, chain->str);
    }
  bench_trace_begin (debug);

  clock_t ticks = clock ();
  gint64 start = g_get_monotonic_time ();
  GeglBuffer *output
      = bench_graph_render (measurement->graph, bench_job_text (measurement->job, "host"));

  *ms = bench_ms_since (start);
  measurement->processor_ms = (double)(clock () - ticks) * 1000 / CLOCKS_PER_SEC;
  *trace = bench_trace_end ();
  trace->phases[BENCH_KERNELS] /= measurement->copies;
  return output;
}

static gboolean
reply_problem (GString *reply, const char *problem)
{
  if (problem && *problem)
    bench_reply_text (reply, "error", problem);
  return problem && *problem;
}

static void
wait_for_compiles (Measurement *measurement, BenchTrace trace)
{
  for (double ms; trace.queued > 0;)
    {
      g_usleep (G_USEC_PER_SEC / 5);
      g_clear_pointer (&measurement->graph, bench_graph_free);
      g_object_unref (run_once (measurement, TRUE, &ms, &trace));
    }
}

static gboolean
warm_up (Measurement *measurement, GString *reply)
{
  BenchTrace trace;

  memory_forget_peak ();

  double resident = bench_memory_read ("VmRSS:");
  g_autoptr (GeglBuffer) output = run_once (measurement, TRUE, &measurement->first_ms, &trace);

  bench_reply_number (reply, "growth", bench_memory_read ("VmHWM:") - resident);
  bench_reply_number (reply, "first", measurement->first_ms);
  bench_reply_number (reply, "requests", trace.requests);
  bench_reply_number (reply, "pieces", trace.pieces);
  bench_reply_number (reply, "compiles", trace.compiles);
  bench_reply_text (reply, "backend", trace.backend);
  bench_reply_text (reply, "device", trace.device);
  bench_reply_text (reply, "algorithm", trace.algorithm);
  if (reply_problem (reply, trace.warning))
    return FALSE;
  if (bench_job_number (measurement->job, "runs") + bench_job_number (measurement->job, "settle")
      > 0)
    wait_for_compiles (measurement, trace);

  g_autofree char *wrong = bench_check (measurement->job, measurement->input, output);

  return !reply_problem (reply, wrong);
}

static void
repeat_if_short (Measurement *measurement)
{
  BenchTrace trace;
  double ms;

  g_object_unref (run_once (measurement, TRUE, &ms, &trace));
  if (trace.phases[BENCH_KERNELS] < short_kernels_ms)
    {
      measurement->copies = short_kernels_in_a_row;
      g_clear_pointer (&measurement->graph, bench_graph_free);
    }
}

static double
time_floor (GeglBuffer *input)
{
  gint64 start = g_get_monotonic_time ();
  GeglBuffer *copy = bench_buffer_new_copy (input);
  double ms = bench_ms_since (start);

  g_object_unref (copy);
  return ms;
}

static void
time_runs (Measurement *measurement, int wanted, GString *reply)
{
  gboolean debug = bench_job_number (measurement->job, "debug") != 0;
  gboolean with_floor = bench_job_number (measurement->job, "floor") != 0;
  double budget = bench_job_number (measurement->job, "budget");
  g_autofree double *times = g_new0 (double, wanted *(BENCH_N_PHASES + 3));
  double *floors = times + wanted;
  double *processor = floors + wanted;
  double *phases = processor + wanted;
  gboolean has_phases = FALSE;
  int runs = 0;

  if (bench_job_number (measurement->job, "alone") != 0)
    repeat_if_short (measurement);
  do
    {
      BenchTrace trace;

      g_object_unref (run_once (measurement, debug, &times[runs], &trace));
      if (reply_problem (reply,
                         debug && !trace.requests ? "the filter did not run" : trace.warning))
        return;
      processor[runs] = measurement->processor_ms;
      floors[runs] = with_floor ? time_floor (measurement->input) : 0;
      for (int i = 0; i < BENCH_N_PHASES; i++)
        phases[i * wanted + runs] = trace.phases[i];
      has_phases = g_str_equal (trace.backend, "opencl");

      /* A single stall must not be the only run. */
      budget -= MIN (times[runs], measurement->first_ms);
    }
  while (++runs < wanted && budget > 0);

  bench_reply_number (reply, "ms", bench_median (times, runs));
  bench_reply_number (reply, "processor", bench_median (processor, runs));
  bench_reply_number (reply, "runs", runs);
  if (with_floor)
    bench_reply_number (reply, "floor", bench_median (floors, runs));
  for (int i = 0; has_phases && i < BENCH_N_PHASES; i++)
    bench_reply_number (reply, bench_phase_names[i], bench_median (phases + i * wanted, runs));
}

static void
serve (const char *line, GHashTable *inputs)
{
  g_autoptr (GHashTable) job = bench_job_parse (line);
  g_autoptr (GString) reply = g_string_new (NULL);
  Measurement measurement = { .job = job, .input = input_get (inputs, job), .copies = 1 };
  int runs = (int)bench_job_number (job, "runs");
  int threads = 0;

  g_object_get (gegl_config (), "threads", &threads, NULL);
  g_setenv ("GEGL_GPU_OVERLAP", bench_job_number (job, "alone") != 0 ? "0" : "1", TRUE);
  if (*bench_job_text (job, "pace"))
    g_setenv ("GEGL_GPU_TEST_PACE", bench_job_text (job, "pace"), TRUE);
  bench_reply_number (reply, "threads", threads);
  if (*bench_job_text (job, "editing"))
    bench_session_run (job, measurement.input, reply);
  else if (warm_up (&measurement, reply) && runs > 0)
    time_runs (&measurement, runs, reply);
  g_clear_pointer (&measurement.graph, bench_graph_free);
  printf ("answer\t%s\n", reply->str);
  fflush (stdout);
}

int
main (int argc, char **argv)
{
  char *line = NULL;
  size_t capacity = 0;

  g_object_set (gegl_config (), "application-license", "GPL3", NULL);
  gegl_init (&argc, &argv);
  if (!gegl_has_operation ("gegl:nop"))
    {
      g_printerr ("GEGL_PATH must name GEGL's own modules. With --baseline, their folder must not "
                  "hold gegl-gpu.so.\n");
      return 1;
    }
  g_object_set (gegl_config (), "swap", NULL, "tile-cache-size", (guint64)1 << 40, NULL);
  bench_trace_init ();

  GHashTable *inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);

  while (getline (&line, &capacity, stdin) > 0)
    serve (line, inputs);
  free (line);
  g_hash_table_unref (inputs);
  ggpu_test_exit_gegl ();
  return 0;
}
