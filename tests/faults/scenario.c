#include "scenario.h"

#include <dlfcn.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  SECONDS_TO_HANG = 900
};

const LayerControls *layer;

static char *cache_folder;
static GAsyncQueue *warnings;

static int
entry_remove (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
plug_ins_link (const char *folder)
{
  static const char *const names[] = { "gegl-gpu.so", "gegl-core.so", "gegl-common.so" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *relative = g_build_filename (folder, names[i], NULL);
      g_autofree char *path = g_canonicalize_filename (relative, NULL);
      g_autofree char *link = ggpu_test_scratch_path (names[i]);

      if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (link, G_FILE_TEST_EXISTS))
        g_assert_no_errno (symlink (path, link));
    }
}

/* GEGL's other plug-ins bring hundreds of libraries into each scenario, libOpenCL among them. */
static void
plug_ins_restrict (void)
{
  const char *path = g_getenv ("GEGL_PATH");

  g_assert_nonnull (path);

  g_auto (GStrv) folders = g_strsplit (path, ":", -1);
  g_autofree char *ours = ggpu_test_scratch_path ("");

  for (char **folder = folders; *folder; folder++)
    plug_ins_link (*folder);
  g_setenv ("GEGL_PATH", ours, TRUE);
}

void
scenarios_init (int *argc, char ***argv)
{
  ggpu_test_use_own_cache ();
  cache_folder = g_build_filename (g_get_user_cache_dir (), "gegl-gpu", NULL);
  g_unsetenv ("GEGL_GPU_MEMORY");

  /* Threads don't survive a fork. */
  g_setenv ("GEGL_THREADS", "1", TRUE);
  plug_ins_restrict ();
  ggpu_test_init (argc, argv);

  /* The first look for an operation loads the plug-ins. Once is enough. */
  g_assert_true (gegl_has_operation ("ocl:gpu-min"));
}

const char *
scenarios_cache_folder (void)
{
  return cache_folder;
}

void
scenarios_clear_cache (void)
{
  nftw (cache_folder, entry_remove, 8, FTW_DEPTH | FTW_PHYS);
}

void
scenarios_load_driver (void)
{
  dlopen ("libpocl.so.2", RTLD_NOW);
}

gpointer
scenarios_share (gsize size)
{
  gpointer memory = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

  g_assert_true (memory != MAP_FAILED);
  return memory;
}

static void
warning_keep (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  g_async_queue_push (warnings, g_strdup (message));
}

guint
scenario_count_warnings (void)
{
  return g_async_queue_length (warnings);
}

void
scenario_take_warnings (guint count, const char *words)
{
  g_autoptr (GString) all = g_string_new (NULL);
  guint taken = 0;
  gsize last = 0;

  for (char *message; (message = g_async_queue_try_pop (warnings)); taken++)
    {
      last = all->len;
      g_string_append_printf (all, "\n  %s", message);
      g_free (message);
    }
  if (taken != count || (taken > 0 && !strstr (all->str + last, words)))
    g_error ("expected %u warnings about \"%s\", and got %u%s", count, words, taken, all->str);
}

/* Unlike adding a variable, this is safe beside other threads. GLib would log each call. */
void
scenario_set_pace (const char *pace)
{
  g_assert_nonnull (g_getenv ("GEGL_GPU_TEST_PACE"));
  setenv ("GEGL_GPU_TEST_PACE", pace, TRUE);
}

static void
scenario_enter (const Scenario *scenario)
{
  g_autofree char *path = g_test_build_filename (G_TEST_BUILT, "faults", "opencl-layer.so", NULL);
  g_auto (GStrv) variable = g_strsplit (scenario->variable ? scenario->variable : "", "=", 2);

  alarm (SECONDS_TO_HANG);
  g_setenv ("GEGL_GPU_DEVICE", scenario->device ? scenario->device : "opencl", TRUE);
  g_setenv ("GEGL_GPU_OPENCL_LIBRARY", path, TRUE);
  g_setenv ("GEGL_GPU_TEST_LAYER", scenario->traits ? scenario->traits : "", TRUE);
  g_setenv ("GEGL_GPU_STAGING", scenario->is_mapped ? "" : "1", TRUE);
  if (g_strcmp0 (scenario->device, "auto") == 0 && !scenario->remembers)
    scenarios_clear_cache ();
  if (scenario->variable)
    g_setenv (variable[0], variable[1], TRUE);

  if (g_str_equal (g_getenv ("GEGL_GPU_OPENCL_LIBRARY"), path))
    {
      void *library = dlopen (path, RTLD_NOW);

      if (!library)
        g_error ("%s", dlerror ());
      layer = dlsym (library, "layer_controls");
    }

  warnings = g_async_queue_new ();
  g_log_set_handler ("gegl-gpu", G_LOG_LEVEL_WARNING, warning_keep, NULL);
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  g_log_set_fatal_mask ("GEGL", G_LOG_LEVEL_WARNING);
  g_object_set (gegl_config (), "threads", scenario->threads ? scenario->threads : 3, NULL);
}

GPid
scenario_start (const Scenario *scenario)
{
  fflush (NULL);

  GPid pid = fork ();

  g_assert_cmpint (pid, >=, 0);
  if (pid > 0)
    return pid;
  scenario_enter (scenario);
  scenario->run (scenario->data);
  scenario_take_warnings (0, "");
  exit (EXIT_SUCCESS);
}

gboolean
scenario_wait (GPid pid)
{
  g_autoptr (GError) error = NULL;
  int status;

  g_assert_cmpint (waitpid (pid, &status, 0), ==, pid);
  if (!g_spawn_check_wait_status (status, &error))
    g_test_fail_printf ("%s", error->message);
  return !error;
}

void
scenario_run (const Scenario *scenario)
{
  scenario_wait (scenario_start (scenario));
}

static void
test_scenario (gconstpointer scenario)
{
  scenario_run (scenario);
}

void
scenarios_add (const ScenarioTest *tests, gsize count)
{
  for (gsize i = 0; i < count; i++)
    g_test_add_data_func (tests[i].path, &tests[i].scenario, test_scenario);
}
