#include "cl/source.h"

#include "kernel-resources.h"
#include "plan/step.h"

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

/* The file enums.h: the host's numbers as macros, which a kernel can test with #if. */
static void
source_append_enums (GString *source)
{
#define DEFINE_AS(name, value) g_string_append_printf (source, "#define " name " %d\n", value)
#define DEFINE(name) DEFINE_AS (#name, GGPU_##name)
#define DEFINE_FORMAT(name) DEFINE_AS ("FORMAT_" #name, GGPU_TYPE_##name)
  DEFINE_FORMAT (U8);
  DEFINE_FORMAT (U16);
  DEFINE_FORMAT (U32);
  DEFINE_FORMAT (HALF);
  DEFINE_FORMAT (FLOAT);
  DEFINE_FORMAT (DOUBLE);
  DEFINE (BORDER_CLAMP);
  DEFINE (BORDER_REFLECT);
  DEFINE (BORDER_REFLECT_101);
  DEFINE (BORDER_WRAP);
  DEFINE (BORDER_CONSTANT);
  DEFINE (BORDER_IGNORE);
  DEFINE (ALPHA_WEIGHTED);
  DEFINE (ALPHA_SEPARATE);
  DEFINE (ALPHA_KEEP);
  DEFINE (ALPHA_ONLY);
  DEFINE (CURVE_LINEAR);
  DEFINE (CURVE_SRGB);
  DEFINE (CURVE_GAMMA);
  DEFINE (CURVE_TABLE);
  DEFINE (MOST_INPUTS);
  DEFINE_AS ("MOST_CHANNELS", GGPU_MAX_CHANNELS);
}

static void
source_include (GString *source, const char *name, GHashTable *included) /* NOLINT(*-recursion) */
{
  static const char directive[] = "#include \"";

  if (!g_hash_table_add (included, g_strdup (name)))
    return;
  if (g_str_equal (name, "enums.h"))
    {
      source_append_enums (source);
      return;
    }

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
