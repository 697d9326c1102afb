/* Hands over to the program in apply/, which alone needs libvips. */
#include "cli/commands.h"

#include <errno.h>
#include <unistd.h>

#define PROGRAM "gegl-gpu-apply"

static GgpuExit
apply_run (char **words)
{
#ifdef G_OS_WIN32
  g_printerr (
      "gegl-gpu apply: this command is not available on Windows. GIMP's gegl.exe can run the "
      "filters on a file.\n");
#else
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = self ? g_path_get_dirname (self) : NULL;
  g_autofree char *path = folder ? g_build_filename (folder, PROGRAM, NULL) : g_strdup (PROGRAM);

  g_free (words[0]);
  words[0] = g_strdup (path);
  execvp (path, words);
  g_printerr ("gegl-gpu apply: can't run %s: %s. It is installed only where libvips is.\n", path,
              g_strerror (errno));
#endif
  return GGPU_EXIT_FAILURE;
}

const GgpuCommand ggpu_command_apply = {
  .name = "apply",
  .summary = GGPU_APPLY_SUMMARY,
  .parses_its_words = TRUE,
  .run = apply_run,
};
