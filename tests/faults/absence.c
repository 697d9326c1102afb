/* Machines with no OpenCL driver, or no loader library either. Nothing stands in for them: the
 * product opens the system's loader by its own names, in a process that is started anew. */
#include "job.h"
#include "scenario.h"

#include <dlfcn.h>
#include <string.h>

typedef struct
{
  const char *name;
  gboolean has_loader;
  gboolean has_driver;
  const char *cause;
} Machine;

static const Machine machines[] = {
  { "no-driver", TRUE, FALSE, "no OpenCL driver" },
  { "no-loader", FALSE, TRUE, "no OpenCL loader" },
  { "neither", FALSE, FALSE, "no OpenCL loader" },
};

static void
assert_loader (gboolean is_there)
{
  g_autofree char *maps = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  g_assert_cmpint (strstr (maps, "libOpenCL") != NULL, ==, is_there);
  g_assert_null (strstr (maps, "libpocl"));
  g_assert_cmpint (dlopen ("libOpenCL.so.1", RTLD_NOW) != NULL, ==, is_there);
  g_assert_true (is_there || !dlopen ("libOpenCL.so", RTLD_NOW));
}

/* A kernel is OpenCL C, so these can only keep the picture and say why. */
static void
assert_kernel_refuses (const char *operation, const Machine *machine)
{
  g_autoptr (Job) job = job_new (job_family, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, job->input), operation);
  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, NULL);

  ggpu_test_assert_images (output, job->input, 0);
  scenario_take_warnings (1, machine->cause);
}

static void
operation_check (const char *operation, const Machine *machine)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  gboolean has_aux = gegl_node_has_pad (ggpu_test_add_chain (graph, NULL, operation), "aux");

  if (g_str_has_prefix (operation, "gpu-kernel") || g_str_has_prefix (operation, "gpu-user-"))
    assert_kernel_refuses (operation, machine);
  else
    job_assert_back_end (
        job_run_spec (&(JobSpec){ operation, "R'G'B'A u8", 40, 30, .has_aux = has_aux }));
  scenario_take_warnings (0, "");
}

static void
run_every_operation (gconstpointer data)
{
  const Machine *machine = data;
  guint count, n_ours = 0;
  g_autofree char **names = gegl_list_operations (&count);

  job_run_family (FALSE);
  job_work_until_auto_starts ();
  job_run_family (FALSE);
  scenario_take_warnings (0, "");
  for (guint i = 0; i < count; i++)
    if (g_str_has_prefix (names[i], "ocl:"))
      {
        operation_check (names[i] + strlen ("ocl:"), machine);
        n_ours++;
      }
  g_assert_cmpuint (n_ours, >=, 11);
  assert_loader (machine->has_loader);
}

static void
test_machine (gconstpointer data)
{
  const Machine *machine = data;

  if (g_test_subprocess ())
    {
      if (!machine->has_driver)
        g_setenv ("OCL_ICD_VENDORS", "/nonexistent", TRUE);
      scenario_run (&(Scenario){ run_every_operation, machine, "auto",
                                 .variable = "GEGL_GPU_OPENCL_LIBRARY=" });
      return;
    }

  /* The dynamic linker reads its variable when a program starts, so a fork won't do. */
  g_autofree char *hider = g_test_build_filename (G_TEST_BUILT, "faults", "opencl-hider.so", NULL);

  if (!machine->has_loader)
    g_setenv ("LD_AUDIT", hider, TRUE);
  g_test_trap_subprocess (NULL, 0, 0);
  g_unsetenv ("LD_AUDIT");
  g_test_trap_assert_stderr ("");
  g_test_trap_assert_passed ();
}

void
absence_tests_add (void)
{
  ggpu_test_add_rows ("/absence", machines, test_machine);
}
