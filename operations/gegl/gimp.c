#include "gegl/gimp.h"

#include <gmodule.h>

enum
{
  LINE_LENGTH = 34 /* In characters. */
};

/* 3002006 for 3.2.6, and 0 in any other program. */
static guint
host_version (void)
{
  static const char *const names[]
      = { "gimp_major_version", "gimp_minor_version", "gimp_micro_version" };
  GModule *host = g_module_open (NULL, G_MODULE_BIND_LAZY);
  guint version = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      gpointer part = NULL;

      version = 1000 * version + (g_module_symbol (host, names[i], &part) ? *(guint *)part : 0);
    }
  g_module_close (host);
  return version;
}

gboolean
ggpu_gimp_takes_file_paths (void)
{
  return host_version () >= 3002006;
}

void
ggpu_gimp_break_lines (char *message)
{
  char *line = message;
  char *space = NULL; /* The line's last. */

  if (!*message || host_version () < 3000000)
    return;
  for (char *at = message; *at; at = g_utf8_next_char (at))
    {
      if (*at == ' ' || *at == '\n')
        space = at;
      if (space && (*at == '\n' || g_utf8_pointer_to_offset (line, at) >= LINE_LENGTH))
        {
          *space = '\n';
          line = space + 1;
          space = NULL;
        }
    }
}
