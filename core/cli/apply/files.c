#include "cli/apply/files.h"

#include "cli/apply/picture.h"
#include "util/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static void
file_clear (gpointer data)
{
  GgpuFile *file = data;

  g_free (file->input);
  g_free (file->output);
}

static int
files_compare (gconstpointer a, gconstpointer b)
{
  return strcmp (((const GgpuFile *)a)->input, ((const GgpuFile *)b)->input);
}

/* Takes the path. */
static void
files_add (GArray *files, char *input)
{
  GStatBuf status;
  const GgpuFile file = { input, .size = g_stat (input, &status) == 0 ? status.st_size : 0 };

  g_array_append_val (files, file);
}

static gboolean
files_add_folder (GArray *files, const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  const guint first = files->len;

  if (!folder)
    return FALSE;
  for (const char *name; (name = g_dir_read_name (folder));)
    if (*name != '.' && ggpu_format_for_name (name))
      files_add (files, g_build_filename (path, name, NULL));
  if (files->len == first)
    return ggpu_fail (error, "there is no " GGPU_FORMAT_NAMES " file in %s", path);
  qsort (&g_array_index (files, GgpuFile, first), files->len - first, sizeof (GgpuFile),
         files_compare);
  return TRUE;
}

static char *
output_in_folder (const char *input, const char *folder, const char *suffix)
{
  g_autofree char *name = g_path_get_basename (input);
  char *dot = strrchr (name, '.');

  if (suffix && dot && dot != name)
    *dot = '\0';

  g_autofree char *new_name = g_strconcat (name, suffix, NULL);

  return g_build_filename (folder, new_name, NULL);
}

static gboolean
files_aim_at_folder (GArray *files, const char *folder, const char *suffix, GError **error)
{
  g_autoptr (GHashTable) inputs = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < files->len; i++)
    {
      GgpuFile *file = &g_array_index (files, GgpuFile, i);

      file->output = output_in_folder (file->input, folder, suffix);

      const char *rival = g_hash_table_lookup (inputs, file->output);

      if (rival)
        return ggpu_fail (error, "%s and %s would both become %s", rival, file->input,
                          file->output);
      g_hash_table_insert (inputs, file->output, file->input);
    }
  return g_mkdir_with_parents (folder, ACCESSPERMS) == 0
         || ggpu_fail (error, "can't make the folder %s: %s", folder, g_strerror (errno));
}

static gboolean
files_fill (GArray *files, char *const *inputs, const char *output, const char *suffix,
            GError **error)
{
  gboolean is_one_file = !inputs[1];

  for (; *inputs; inputs++)
    if (!g_file_test (*inputs, G_FILE_TEST_IS_DIR))
      files_add (files, g_strdup (*inputs));
    else if (files_add_folder (files, *inputs, error))
      is_one_file = FALSE;
    else
      return FALSE;

  if (g_str_has_suffix (output, G_DIR_SEPARATOR_S) || g_file_test (output, G_FILE_TEST_IS_DIR)
      || (!is_one_file && !ggpu_format_for_name (output)))
    return files_aim_at_folder (files, output, suffix, error);
  if (!is_one_file || suffix)
    return ggpu_fail (error, "with %s, the output must be a folder, not %s",
                      suffix ? "--format" : "several inputs", output);
  g_array_index (files, GgpuFile, 0).output = g_strdup (output);
  return ggpu_format_for_name (output)
         || ggpu_fail (error,
                       "%s doesn't end like a " GGPU_FORMAT_NAMES " file. End a new folder with /",
                       output);
}

GArray *
ggpu_files_list (char *const *inputs, const char *output, const char *suffix, GError **error)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (GgpuFile));

  g_array_set_clear_func (files, file_clear);
  return files_fill (files, inputs, output, suffix, error) ? g_steal_pointer (&files) : NULL;
}
