#include "cl/source.h"

#include "kernel-resources.h"

#include <string.h>

static gpointer
resource_open (gpointer unused)
{
  ggpu_kernels_register_resource ();
  return ggpu_kernels_get_resource ();
}

static GStrv
file_lines (const char *name)
{
  static GOnce once = G_ONCE_INIT;
  g_autofree char *path = g_strconcat ("/gegl-gpu/kernels/", name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (g_once (&once, resource_open, NULL), path,
                                                     G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_assert (bytes);
  return g_strsplit (g_bytes_get_data (bytes, NULL), "\n", -1);
}

static void
source_include (GString *source, const char *name, GHashTable *included) /* NOLINT(*-recursion) */
{
  static const char directive[] = "#include \"";

  if (!g_hash_table_add (included, g_strdup (name)))
    return;

  g_auto (GStrv) lines = file_lines (name);

  g_string_append_printf (source, "#line 1 \"%s\"\n", name);
  for (int i = 0; lines[i]; i++)
    if (g_str_has_prefix (lines[i], directive))
      {
        source_include (source, g_strdelimit (lines[i] + strlen (directive), "\"", '\0'), included);
        g_string_append_printf (source, "#line %d \"%s\"\n", i + 2, name);
      }
    else if (g_str_equal (lines[i], "#pragma once"))
      g_string_append_c (source, '\n');
    else
      g_string_append_c (g_string_append (source, lines[i]), '\n');
}

void
ggpu_source_append (GString *source, const char *names)
{
  g_autoptr (GHashTable) included = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) list = g_strsplit (names, " ", -1);

  for (char **name = list; *name; name++)
    source_include (source, *name, included);
}
