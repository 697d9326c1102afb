/* Saves programs for other compilers, in place of running them. */
#include "state.h"

#include <stdio.h>
#include <string.h>

static const char *
record_folder (void)
{
  return g_getenv ("GEGL_GPU_TEST_RECORD");
}

/* `mode` is that of fopen(). */
static void
record_write (const char *name, const char *ending, const char *mode, const char *text)
{
  g_autofree char *path = g_strconcat (record_folder (), "/", name, ending, NULL);
  FILE *file = fopen (path, mode);

  if (!file || fprintf (file, "%s\n", text) < 0 || fclose (file) != 0)
    g_error ("can't write %s", path);
}

const char *
record_source (Object *program, const char *source)
{
  if (!record_folder ())
    return source;

  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA1, source, -1);

  program->record = g_intern_string (hash);
  program->is_stand_in = !strstr (source, "\"probe.cl\"");
  record_write (hash, ".cl", "w", source);
  return program->is_stand_in ? "__kernel void stand_in (void) {}" : source;
}

const char *
record_kernel (Object *kernel, cl_program program, const char *name)
{
  const Object parent = object_get (program);

  if (!parent.record)
    return name;

  g_autofree char *record = g_strjoin (" ", parent.record, name, NULL);

  kernel->record = g_intern_string (record);
  kernel->is_stand_in = parent.is_stand_in;
  return kernel->is_stand_in ? "stand_in" : name;
}

void
record_options (cl_program program, const char *options)
{
  const char *hash = object_get (program).record;

  if (hash)
    record_write (hash, ".options", "w", options ? options : "");
}

void
record_launch (cl_kernel kernel, cl_uint dimensions, const size_t *items, const size_t *group)
{
  const char *record = object_get (kernel).record;

  if (!record)
    return;

  g_autoptr (GString) line = g_string_new (record);

  for (cl_uint i = 0; i < dimensions; i++)
    g_string_append_printf (line, " %zu/%zu", items[i], group ? group[i] : 0);
  record_write ("launches", "", "a", line->str);
}
