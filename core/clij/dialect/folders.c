#include "clij/dialect/folders.h"

#include "clij/dialect/examples-resource.h"
#include "matrix-io/stamp.h"
#include "util/error.h"
#include "util/system.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

static const char examples_folder[] = "/gegl-gpu/examples/";

static gboolean
name_is_plain (const char *name)
{
  for (const char *at = name; *at; at++)
    if (g_ascii_iscntrl (*at) || strchr ("/\\:", *at))
      return FALSE;
  return g_str_has_suffix (name, ".cl") && g_utf8_validate (name, -1, NULL);
}

/* An empty entry of the variable is no folder, least of all the current one. */
static GStrv
list_folders (void)
{
  const char *variable = g_getenv ("GEGL_GPU_KERNEL_PATH");
  g_auto (GStrv) entries = g_strsplit (variable ? variable : "", G_SEARCHPATH_SEPARATOR_S, -1);
  GStrv folders = g_new0 (char *, g_strv_length (entries) + 2);
  int count = 0;

  for (char **entry = entries; *entry; entry++)
    if (**entry)
      folders[count++] = g_strdup (*entry);
  folders[count] = g_build_filename (g_get_user_data_dir (), "gegl-gpu", "kernels", NULL);
  return folders;
}

static char *
find_file (GStrv folders, const char *name)
{
  for (; *folders; folders++)
    {
      g_autofree char *path = g_build_filename (*folders, name, NULL);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static gboolean
folders_hold (GStrv folders, const char *resolved)
{
  g_autofree char *parent = g_path_get_dirname (resolved);

  for (; *folders; folders++)
    {
      g_autofree char *folder = ggpu_system_resolve_path (*folders);

      if (g_strcmp0 (folder, parent) == 0)
        return TRUE;
    }
  return FALSE;
}

static GgpuScript *
load_file (GStrv folders, const char *name, const char *path, GError **error)
{
  g_autofree char *resolved = ggpu_system_resolve_path (path);

  if (resolved && folders_hold (folders, resolved))
    return ggpu_script_new_from_file (name, resolved, error);

  ggpu_fail (error,
             _ ("file: %s is a link that leaves the trusted folders. Copy the file, or add its "
                "folder to GEGL_GPU_KERNEL_PATH"),
             name);
  return NULL;
}

static GBytes *
find_example (const char *name)
{
  g_autofree char *path = g_strconcat (examples_folder, name, NULL);

  return g_resource_lookup_data (ggpu_examples_get_resource (), path, 0, NULL);
}

static int
compare_names (const void *one, const void *other)
{
  return strcmp (*(char *const *)one, *(char *const *)other);
}

static GStrv
list_examples (void)
{
  GStrv names
      = g_resource_enumerate_children (ggpu_examples_get_resource (), examples_folder, 0, NULL);

  qsort (names, g_strv_length (names), sizeof *names, compare_names);
  return names;
}

static void
complain (GStrv folders, const char *name, GError **error)
{
  g_auto (GStrv) examples = list_examples ();
  g_autofree char *example_list = g_strjoinv (", ", examples);
  g_autofree char *folder_list = g_strjoinv (", ", folders);
  g_autofree char *places = g_filename_display_name (folder_list);
  g_autofree char *shown = g_utf8_make_valid (name, MIN ((gssize)strlen (name), 200));

  if (name_is_plain (name))
    ggpu_fail (error, _ ("file: There is no %s. Put it in %s, or name an example: %s"), shown,
               places, example_list);
  else
    ggpu_fail (error,
               _ ("file: “%s” is not the bare name of a .cl file. Put your file in %s and give its "
                  "name, or name an example: %s"),
               shown, places, example_list);
}

GgpuScript *
ggpu_folders_load (const char *name, GError **error)
{
  g_auto (GStrv) folders = list_folders ();
  g_autofree char *path = name_is_plain (name) ? find_file (folders, name) : NULL;
  g_autoptr (GBytes) example = name_is_plain (name) ? find_example (name) : NULL;

  if (path)
    return load_file (folders, name, path, error);
  if (example)
    return ggpu_script_new (name, g_bytes_get_data (example, NULL),
                            (gssize)g_bytes_get_size (example), error);

  complain (folders, name, error);
  return NULL;
}

static void
folder_list (const char *folder, gboolean (*is_wanted) (const char *text), GHashTable *names)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries && (name = g_dir_read_name (entries));)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *text = NULL;
      GStatBuf status;

      /* Reading a pipe would never end. */
      if (name_is_plain (name) && g_stat (path, &status) == 0 && S_ISREG (status.st_mode)
          && status.st_size <= GGPU_SCRIPT_MAX_SIZE && g_file_get_contents (path, &text, NULL, NULL)
          && is_wanted (text))
        g_hash_table_add (names, g_strdup (name));
    }
}

GStrv
ggpu_folders_list (gboolean (*is_wanted) (const char *text))
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) folders = list_folders ();
  g_auto (GStrv) examples = list_examples ();
  guint count;

  for (char **folder = folders; *folder; folder++)
    folder_list (*folder, is_wanted, names);
  for (char **name = examples; *name; name++)
    {
      g_autoptr (GBytes) example = find_example (*name);

      if (is_wanted (g_bytes_get_data (example, NULL)))
        g_hash_table_add (names, g_strdup (*name));
    }

  g_autofree GStrv list = (GStrv)g_hash_table_get_keys_as_array (names, &count);

  qsort (list, count, sizeof *list, compare_names);
  return g_strdupv (list);
}

char *
ggpu_folders_stamp (const char *name)
{
  g_auto (GStrv) folders = list_folders ();
  g_autofree char *path = name_is_plain (name) ? find_file (folders, name) : NULL;
  g_autofree char *stamp = path ? ggpu_file_stamp (path) : NULL;

  return g_strconcat (path ? path : "", "\n", stamp, NULL);
}

gboolean
ggpu_script_is_example (const GgpuScript *script)
{
  g_auto (GStrv) names = list_examples ();

  for (char **name = names; *name; name++)
    {
      g_autoptr (GBytes) example = find_example (*name);

      /* A resource ends with a zero byte. */
      if (g_str_equal (g_bytes_get_data (example, NULL), script->text))
        return TRUE;
    }
  return FALSE;
}
