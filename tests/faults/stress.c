/* Many threads, and many requests. */
#include "job.h"
#include "scenario.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

enum
{
  N_THREADS = 8,
  N_ROUNDS = 5,
  N_REQUESTS = 10000,
  N_WARMING = 1000,
};

typedef struct
{
  GPtrArray *jobs;
  guint first;
} Worker;

static gpointer
worker_run (gpointer data)
{
  const Worker *worker = data;

  for (guint i = 0; i < N_ROUNDS * worker->jobs->len; i++)
    job_check (worker->jobs->pdata[(worker->first + i) % worker->jobs->len], NULL);
  return NULL;
}

/* Each thread makes graph after graph, and its first request races the others' for the device's
 * start. Each job has a twin with other pixels, so that crossed kernel arguments show. */
static JobReport
threads_run (const JobSpec *specs)
{
  g_autoptr (GPtrArray) jobs = g_ptr_array_new_with_free_func ((GDestroyNotify)job_free);
  Worker workers[N_THREADS];
  GThread *threads[N_THREADS];

  for (const JobSpec *spec = specs; spec->filter; spec++)
    for (guint32 seed = 1; seed <= 2; seed++)
      g_ptr_array_add (jobs, job_new (spec, seed));
  for (guint i = 0; i < N_THREADS; i++)
    {
      workers[i] = (Worker){ jobs, i };
      threads[i] = g_thread_new ("graphs", worker_run, &workers[i]);
    }
  for (guint i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);

  JobReport report = job_take_report ();

  g_assert_cmpint (report.requests, ==, (gint64)N_THREADS * N_ROUNDS * jobs->len);
  return report;
}

static void
run_threads (gconstpointer unused)
{
  job_assert_back_end (threads_run (job_family));
  g_assert_cmpint (layer->get_counts ().calls[CALL_CreateContext], <=, 1);
}

static void
run_threads_in_little_memory (gconstpointer unused)
{
  job_assert_back_end (threads_run (
      (JobSpec[]){ { "gpu-max radius=2 radius-y=1", "RGBA float", 200, 200 }, { NULL } }));
  g_assert_cmpuint (layer->get_counts ().most_bytes, <=, 2 << 20);
}

static void
run_threads_as_device_dies (gconstpointer unused)
{
  layer->set_fault (&(LayerFault){ CALL_EnqueueNDRangeKernel, 40, CL_OUT_OF_RESOURCES,
                                   .lasting = TRUE, .late = TRUE });

  JobReport report = threads_run ((JobSpec[]){ job_chain, { NULL } });

  g_assert_cmpint (report.on_device, >, 0);
  g_assert_cmpint (report.on_processor, >, 0);
  scenario_take_warnings (2, "keeps failing");
  g_assert_cmpint (layer->get_counts ().objects, ==, 0);
}

/* Bytes in use on the heap, and in all mappings. */
static void
memory_measure (gint64 *heap, gint64 *resident)
{
  struct mallinfo2 info = mallinfo2 ();
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &text, NULL, NULL));
  *heap = (gint64)(info.uordblks + info.hblkhd);
  *resident = g_ascii_strtoll (strchr (text, ' '), NULL, 10) * sysconf (_SC_PAGESIZE);
}

/* A slider is dragged while the view moves. */
static void
run_requests (gconstpointer unused)
{
  g_autoptr (Job) job = job_new (&job_chain, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *last = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, job->input), job->chain);
  gint64 heap[2] = { 0 }, resident[2] = { 0 };
  int objects = 0;

  for (int i = 0; i < N_WARMING + N_REQUESTS; i++)
    {
      if (i == N_WARMING)
        {
          memory_measure (&heap[0], &resident[0]);
          objects = layer->get_counts ().objects;
        }
      gegl_node_set (last, "scale", 1 + (i + 1) * 1e-5, NULL);
      ggpu_test_image_free (ggpu_test_render (last, GEGL_RECTANGLE (i % 31, i % 23, 9 + i % 7, 8)));
      job_assert_back_end (job_take_report ());
    }
  memory_measure (&heap[1], &resident[1]);
  g_test_message ("the heap grew by %" G_GINT64_FORMAT " bytes, and resident memory by "
                  "%" G_GINT64_FORMAT,
                  heap[1] - heap[0], resident[1] - resident[0]);

  /* Less than malloc's smallest block for each request. */
  g_assert_cmpint (heap[1] - heap[0], <, (gint64)N_REQUESTS * 16);
  g_assert_cmpint (resident[1] - resident[0], <, 4 << 20);
  g_assert_cmpint (layer->get_counts ().objects, ==, objects);
  gegl_node_set (last, "scale", 1.0, NULL);
  job_check (job, last);
}

void
stress_tests_add (void)
{
  static const ScenarioTest tests[] = {
    { "/threads/opencl", { run_threads } },
    { "/threads/native", { run_threads, .device = "native" } },
    { "/threads/little-memory", { run_threads_in_little_memory, .variable = "GEGL_GPU_MEMORY=2" } },
    { "/threads/device-dies", { run_threads_as_device_dies } },
    { "/flat-memory/opencl", { run_requests } },
    { "/flat-memory/native", { run_requests, .device = "native" } },
  };

  scenarios_add (tests, G_N_ELEMENTS (tests));
}
