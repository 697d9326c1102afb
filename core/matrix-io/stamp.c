#include "matrix-io/stamp.h"

#include <glib/gstdio.h>

char *
ggpu_file_stamp (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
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
