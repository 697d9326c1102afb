#include "support/support.h"

#include <glib/gstdio.h>

static char *scratch;

void
ggpu_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  ggpu_test_log_init ();
  g_setenv ("GEGL_GPU_STAGING", "1", FALSE);

  /* Some stock operations load only under this licence, and only if it is set first. */
  g_object_set (gegl_config (), "application-license", "GPL3", "swap", NULL, NULL);
  gegl_init (NULL, NULL);
}

void
ggpu_test_add_array (const char *prefix, gconstpointer rows, gsize n_rows, gsize row_size,
                     GTestDataFunc function)
{
  for (gsize i = 0; i < n_rows; i++)
    {
      gconstpointer row = (const char *)rows + i * row_size;
      g_autofree char *path = g_strconcat (prefix, "/", *(const char *const *)row, NULL);

      g_test_add_data_func (path, row, function);
    }
}

char *
ggpu_test_scratch_path (const char *name)
{
  if (!scratch)
    scratch = g_dir_make_tmp ("gegl-gpu-test-XXXXXX", NULL);
  g_assert_nonnull (scratch);
  return g_build_filename (scratch, name, NULL);
}

/* GLib reads the variable once. babl and PoCL keep their folders, or babl would make the new one
 * again at exit. */
void
ggpu_test_use_own_cache (void)
{
  g_autofree char *old = g_strdup (g_getenv ("XDG_CACHE_HOME"));
  g_autofree char *own = ggpu_test_scratch_path ("cache");

  g_assert_no_errno (g_mkdir (own, 0700));
  g_setenv ("XDG_CACHE_HOME", own, TRUE);
  g_assert_cmpstr (g_get_user_cache_dir (), ==, own);
  if (old)
    g_setenv ("XDG_CACHE_HOME", old, TRUE);
  else
    g_unsetenv ("XDG_CACHE_HOME");
}

static void
tree_remove (const char *path)
{
  g_autoptr (GDir) folder
      = g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (path, 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      tree_remove (child);
    }
  g_remove (path);
}

/* gegl_exit() stops the thread that writes the swap file, and warns if that had work left. */
void
ggpu_test_exit_gegl (void)
{
  gboolean is_busy;

  while (g_object_get (gegl_stats (), "swap-busy", &is_busy, NULL), is_busy)
    g_usleep (1000);
  gegl_exit ();
}

int
ggpu_test_main (void)
{
  int status = g_test_run ();

  ggpu_test_exit_gegl ();
  if (scratch)
    tree_remove (scratch);
  return status;
}

gboolean
ggpu_test_is_small (void)
{
  return g_getenv ("GEGL_GPU_TEST_SMALL") != NULL;
}
