#include "util/system.h"

#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

char *
ggpu_system_resolve_path (const char *path)
{
  return realpath (path, NULL);
}

char *
ggpu_system_describe_file (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return NULL;
  return g_strdup_printf ("%llu:%llu:%lld:%lld:%lld.%ld", (unsigned long long)status.st_dev,
                          (unsigned long long)status.st_ino, (long long)status.st_size,
                          (long long)status.st_mtime, (long long)status.st_ctime,
                          (long)status.st_ctim.tv_nsec);
}

void
ggpu_system_at_exit (void (*function) (void))
{
  (void)atexit (function);
}

GStrv
ggpu_system_get_arguments (char **argv)
{
  return g_strdupv (argv);
}
