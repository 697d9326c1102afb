#include "matrix-io/stamp.h"

#include <glib/gstdio.h>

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
  GStatBuf status;

  if (g_stat (expanded, &status) != 0)
    return g_strdup ("missing");

#ifdef __linux__
  long long nanoseconds = status.st_ctim.tv_nsec;
#else
  long long nanoseconds = 0;
#endif

  /* The change time catches a copy that keeps its size and modification time. */
  return g_strdup_printf ("%llu:%llu:%lld:%lld:%lld.%lld", (unsigned long long)status.st_dev,
                          (unsigned long long)status.st_ino, (long long)status.st_size,
                          (long long)status.st_mtime, (long long)status.st_ctime, nanoseconds);
}
