#include "cli/commands.h"

#include <stdio.h>

GgpuExit
ggpu_usage_error (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *message = g_strdup_vprintf (format, arguments);

  va_end (arguments);
  g_printerr ("%s: %s\nTry \"%s --help\".\n", g_get_prgname (), message, g_get_prgname ());
  return GGPU_EXIT_USAGE;
}

GgpuExit
ggpu_exit_status (GgpuExit status)
{
  if (fflush (stdout) == 0 && !ferror (stdout))
    return status;
  g_printerr ("%s: can't write the output\n", g_get_prgname ());
  return GGPU_EXIT_FAILURE;
}
