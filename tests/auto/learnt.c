/* The file of what "auto" has learnt. Each session is a process of its own, which saves at exit. */
#include "run/learnt.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const GgpuDevice device = { .name = "GPU",
                                   .version = "OpenCL 3.0",
                                   .driver_version = "1",
                                   .platform = "Platform",
                                   .platform_version = "OpenCL 3.0" };

static char *
folder_path (void)
{
  return g_build_filename (g_get_user_cache_dir (), "gegl-gpu", NULL);
}

/* Learns that the device is slow at the kind `number`, if it doesn't know that. Its exit status
 * says whether it knew. */
static pid_t
session_start (int number)
{
  const GgpuWork work = ggpu_work_new ("filter", "u8", 8, number + 1, 1e-8, 0.01);
  const pid_t pid = fork ();

  g_assert_cmpint (pid, >=, 0);
  if (pid > 0)
    return pid;
  ggpu_learnt_load (&device);

  const gboolean knew = ggpu_learnt_choose (&work, FALSE).side == GGPU_SIDE_PROCESSOR;

  for (int i = 0; i < 2; i++)
    ggpu_learnt_record (&work, (GgpuChoice){ GGPU_SIDE_DEVICE, TRUE }, 1);
  g_assert_cmpint (ggpu_learnt_choose (&work, FALSE).side, ==, GGPU_SIDE_PROCESSOR);
  exit (knew ? 0 : 2);
}

static gboolean
session_knew (pid_t pid)
{
  int status;

  g_assert_cmpint (waitpid (pid, &status, 0), ==, pid);
  g_assert_true (WIFEXITED (status) && WEXITSTATUS (status) % 2 == 0);
  return WEXITSTATUS (status) == 0;
}

static int
count_kinds (const GgpuDevice *whose)
{
  g_autofree GgpuPolicy *policy = ggpu_learnt_read (whose);

  return policy->n_kinds;
}

/* Fails if there are several. */
static char *
file_path (void)
{
  g_autofree char *folder = folder_path ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  char *path = g_build_filename (folder, g_dir_read_name (dir), NULL);

  g_assert_null (g_dir_read_name (dir));
  return path;
}

static void
test_remembers (void)
{
  GgpuDevice updated = device;

  g_assert_false (session_knew (session_start (0)));
  g_assert_false (session_knew (session_start (1)));
  g_assert_true (session_knew (session_start (0)));
  g_assert_cmpint (count_kinds (&device), ==, 2);
  updated.driver_version = "2";
  g_assert_cmpint (count_kinds (&updated), ==, 0);
}

static void
test_at_once (void)
{
  pid_t pids[8];

  session_knew (session_start (0));
  for (int i = 0; i < (int)G_N_ELEMENTS (pids); i++)
    pids[i] = session_start (i + 1);
  for (gsize i = 0; i < G_N_ELEMENTS (pids); i++)
    g_assert_false (session_knew (pids[i]));
  g_free (file_path ());
  g_assert_cmpint (count_kinds (&device), >, 1);
  g_assert_true (session_knew (session_start (0)));
}

static void
test_damaged (void)
{
  session_knew (session_start (0));

  g_autofree char *path = file_path ();

  g_assert_no_errno (truncate (path, 200));
  g_assert_false (session_knew (session_start (0)));
  g_assert_true (session_knew (session_start (0)));
}

/* Not even root can write where a file stands in the folder's place. */
static void
test_unwritable (void)
{
  g_autofree char *folder = folder_path ();

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
  g_assert_true (g_file_set_contents (folder, "", 0, NULL));
  for (int i = 0; i < 2; i++)
    g_assert_false (session_knew (session_start (0)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/learnt/remembers", test_remembers);
  g_test_add_func ("/learnt/at-once", test_at_once);
  g_test_add_func ("/learnt/damaged", test_damaged);
  g_test_add_func ("/learnt/unwritable", test_unwritable);
  return g_test_run ();
}
