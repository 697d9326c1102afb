#include "matrix-io/stamp.h"

#include "util/system.h"

char *
ggpu_path_expand (const char *path)
{
  return path[0] == '~' && G_IS_DIR_SEPARATOR (path[1])
             ? g_build_filename (g_get_home_dir (), path + 1, NULL)
             : g_strdup (path);
}

char *
ggpu_file_stamp (const char *path)
{
  g_autofree char *expanded = ggpu_path_expand (path);
  char *description = ggpu_system_describe_file (expanded);

  return description ? description : g_strdup ("missing");
}
