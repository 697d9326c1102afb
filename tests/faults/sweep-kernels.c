/* Fails each OpenCL call of gpu-kernel and gpu-kernel2 in turn. They have no C path, so the pixels
 * are right, or else they pass unchanged and one warning names OpenCL's error. One lack of memory
 * costs nothing. The node's next request is right, and nothing leaks. */
#include "trials.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <string.h>

/* Taking a pixel's difference from the mean away leaves the mean. */
#define MEAN "gpu-kernel file=unsharp.cl 'args=radius=1 amount=-1'"

typedef struct
{
  const char *name;
  const char *chain;
  gboolean has_aux;
} Usage;

static const Usage usages[] = {
  { "whole", MEAN },
  { "margin", MEAN " margin=1" },
  { "two-inputs", "gpu-kernel2 file=difference.cl margin=0", TRUE },
};

static const JobSpec mean = { "gpu-boxblur radius=1 light=stored alpha=keep", "Y'A u8", 40, 33 };

typedef struct
{
  const Usage *usage;
  Job *jobs[2];
  GgpuTestImage *aux;
  GeglBuffer *buffer;
  GeglNode *graph;
  GeglNode *node;
} Bench;

static void
bench_open (Bench *bench, const Usage *usage)
{
  *bench = (Bench){ usage, { job_new (&mean, 1), job_new (&mean, 2) } };
  bench->aux = ggpu_test_image_new_seeded (bench->jobs[0]->input->format,
                                           &bench->jobs[0]->input->extent, GGPU_TEST_NOISE, 3);
  bench->buffer = ggpu_test_image_to_buffer (bench->jobs[0]->input);
  bench->graph = gegl_node_new ();
  bench->node = ggpu_test_add_chain (
      bench->graph, ggpu_test_add_buffer (bench->graph, bench->buffer), usage->chain);
  gegl_node_set (bench->node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);
  if (usage->has_aux)
    gegl_node_connect_to (ggpu_test_add_image (bench->graph, bench->aux), "output", bench->node,
                          "aux");
}

static void
bench_close (Bench *bench, gboolean has_device)
{
  g_object_unref (bench->graph);
  g_object_unref (bench->buffer);
  if (has_device)
    {
      device_drop (bench->jobs[0], CALL_CreateProgramWithSource);
      scenario_take_warnings (2, "keeps failing");
    }
  g_assert_cmpint (layer->get_counts ().objects, ==, 0);
  job_free (bench->jobs[0]);
  job_free (bench->jobs[1]);
  ggpu_test_image_free (bench->aux);
}

static char *
bench_judge (const Bench *bench, const Job *job, const GgpuTestImage *output)
{
  if (!bench->usage->has_aux)
    return ref_result_judge (job->expected, output);

  for (gsize i = 0; i < ggpu_test_image_size (output); i++)
    {
      const double input = job->input->values[i];
      const double right = i % 2 ? input : fabs (input - bench->aux->values[i]);

      if (fabs (output->values[i] - right) > 1e-9)
        return g_strdup_printf ("value %zu is %g, not %g", i, output->values[i], right);
    }
  return NULL;
}

static char *
bench_attempt (gpointer data, const LayerFault *fault)
{
  const Bench *bench = data;
  const Job *job = bench->jobs[fault->nth == 0];
  g_autofree char *message = NULL;

  ggpu_test_image_write (job->input, bench->buffer);

  g_autoptr (GgpuTestImage) output = ggpu_test_render (bench->node, NULL);
  const JobReport report = job_take_report ();

  /* Reading it checks the settings again, so only a failed run is sure to show there. */
  gegl_node_get (bench->node, "error", &message, NULL);
  if (scenario_count_warnings () == 0)
    return report.on_device == 1 && !*message ? bench_judge (bench, job, output)
                                              : g_strdup ("it failed, and didn't warn");

  const gboolean has_device = layer->get_counts ().objects > 0;

  if (fault->nth == 0 || (has_device && fault->status == CL_OUT_OF_RESOURCES))
    return g_strdup_printf ("it gave up: %s", message);
  scenario_take_warnings (1, has_device ? fault_name_status (fault) : "needs an OpenCL device");
  ggpu_test_assert_images (output, job->input, 0);
  if (call_is_per_request (fault->call) && !strstr (message, fault_name_status (fault)))
    return g_strdup_printf ("its error is “%s”", message);
  return NULL;
}

static void
run_warm (gconstpointer usage)
{
  Bench bench;

  bench_open (&bench, usage);
  g_test_message ("%d faults",
                  sweep_in_process (&(Sweep){ bench_attempt, &bench, call_is_per_request }));
  bench_close (&bench, TRUE);
}

static void
test_warm (gconstpointer usage)
{
  scenario_run (&(Scenario){ run_warm, usage });
}

/* A node looks for its device when it is made. A device that didn't start stays away. */
static void
run_first (gconstpointer usage)
{
  const LayerFault *fault = trial_begin ();
  Bench bench;
  const Sweep sweep = { bench_attempt, &bench };

  bench_open (&bench, usage);
  sweep_attempt (&sweep, fault);

  const gboolean has_device = trial_end ().objects > 0;

  if (has_device)
    sweep_attempt (&sweep, &(LayerFault){ 0 });
  bench_close (&bench, has_device);
}

static void
test_first (void)
{
  sweep_in_scenarios (&(Scenario){ run_first, usages, .threads = 1 }, call_is_preparation, NULL);
}

void
kernel_sweep_tests_add (void)
{
  ggpu_test_add_rows ("/sweep-kernels", usages, test_warm);
  g_test_add_func ("/sweep-kernels/first-request", test_first);
}
