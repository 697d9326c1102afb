/* What is compiled when, on a device that poses as a GPU. The tests' OpenCL layer records each
 * program in place of running it, so pixels mean nothing here. */
#include "support/support.h"

#include <glib/gstdio.h>

#define FORMAT "R'G'B'A u8"

typedef struct
{
  const char *name;
  const char *filter;
  const char *property;
  double first;
  double step;
  int most_at_first; /* Programs. */
} Slider;

static const Slider sliders[] = {
  { "min", "gpu-min", "radius", 1, 1, 1 },
  { "disc", "gpu-max shape=disc", "radius", 1, 0.7, 1 },
  { "top-hat", "gpu-morphology mode=top-hat", "radius", 1, 1, 3 },
  { "boxblur", "gpu-boxblur", "radius", 1, 2, 1 },
  { "gaussian", "gpu-gaussian", "sigma", 0.3, 0.4, 1 },
  { "median", "gpu-median", "radius", 1, 0.25, 1 },
  { "percentile", "gpu-median radius=3", "percentile", 1, 2, 1 },
  { "scale", "gpu-filter2d", "scale", -2, 0.125, 1 },
  { "delta", "gpu-sobel", "delta", -0.5, 0.03125, 1 },
  { "laplacian", "gpu-laplacian", "sigma", 0.1, 0.1, 1 },
  { "unsharp", "gpu-unsharp", "threshold", 0, 0.01, 1 },
  { "bilateral", "gpu-bilateral", "sigma", 0.5, 0.5, 1 },
  { "deconvolve", "gpu-deconvolve size=0.6", "iterations", 1, 1, 5 },
  { "guided", "gpu-guided", "radius", 1, 2, 5 },
};

static GgpuTestRequest *
chain_run (const char *filter, const char *setting)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      babl_format (FORMAT), GEGL_RECTANGLE (0, 0, 64, 48), GGPU_TEST_NOISE, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source = ggpu_test_add_image (graph, input);
  GeglNode *node = ggpu_test_add_chain (graph, source, filter);

  if (setting)
    ggpu_test_node_set (node, setting);
  if (gegl_node_has_pad (node, "aux"))
    gegl_node_connect_to (source, "output", node, "aux");
  ggpu_test_image_free (ggpu_test_render (node, NULL));

  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  return g_ptr_array_steal_index (requests, requests->len - 1);
}

/* The first request, once it has been repeated until nothing waits to be compiled. */
static GgpuTestRequest *
chain_settle (const char *filter, const char *setting)
{
  GgpuTestRequest *first = chain_run (filter, setting);

  for (int queued = first->queued; queued > 0; g_usleep (G_USEC_PER_SEC / 50))
    {
      g_autoptr (GgpuTestRequest) again = chain_run (filter, setting);

      queued = again->queued;
    }
  return first;
}

/* The first value waits only for its own programs, and no later one waits. */
static void
slider_drag (const Slider *slider)
{
  for (int i = 0; i < 50; i++)
    {
      g_autofree char *setting
          = g_strdup_printf ("%s=%g", slider->property, slider->first + i * slider->step);
      g_autoptr (GgpuTestRequest) request = chain_settle (slider->filter, setting);

      if (i == 0 ? request->compiles < 1 || request->compiles > slider->most_at_first
                 : request->compiles > 0)
        g_error ("%s: %s", setting, request->line);
    }
}

/* In a process of its own, where no other slider has compiled its programs. */
static void
test_slider (gconstpointer slider)
{
  if (g_test_subprocess ())
    {
      slider_drag (slider);
      return;
    }
  g_test_trap_subprocess (NULL, 0,
                          G_TEST_SUBPROCESS_INHERIT_STDOUT | G_TEST_SUBPROCESS_INHERIT_STDERR);
  if (!g_test_trap_has_passed ())
    g_test_fail ();
}

static int
programs_count (void)
{
  g_autoptr (GDir) folder = g_dir_open (g_getenv ("GEGL_GPU_TEST_RECORD"), 0, NULL);
  int count = 0;

  for (const char *name; (name = g_dir_read_name (folder));)
    count += g_str_has_suffix (name, ".cl");
  return count;
}

static void
test_prepare (void)
{
  const char *argv[] = { "gegl-gpu", "prepare", "--format", FORMAT, NULL };
  int status;
  guint n_operations;
  g_autofree char **operations = gegl_list_operations (&n_operations);
  int n_tried = 0;

  g_assert_true (g_spawn_sync (NULL, (char **)argv, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                               NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);

  const int n_prepared = programs_count ();

  for (guint i = 0; i < n_operations; i++)
    if (g_str_has_prefix (operations[i], "ocl:gpu-")
        && !g_regex_match_simple ("kernel|user", operations[i], 0, 0))
      {
        g_autoptr (GgpuTestRequest) request = chain_settle (operations[i], NULL);

        if (programs_count () > n_prepared)
          g_error ("it was not prepared for %s", request->line);
        n_tried++;
      }
  g_assert_cmpint (n_tried, >=, 20);
}

int
main (int argc, char **argv)
{
  g_autofree char *record = ggpu_test_scratch_path ("record");

  g_assert_no_errno (g_mkdir (record, 0700));
  g_setenv ("GEGL_GPU_TEST_RECORD", record, TRUE);
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/slider", sliders, test_slider);
  g_test_add_func ("/prepare", test_prepare);
  return ggpu_test_main ();
}
