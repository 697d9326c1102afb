#include "run/debug.h"

gboolean
ggpu_debug_is_on (void)
{
  const char *debug = g_getenv ("GEGL_GPU_DEBUG");

  return debug && *debug && !g_str_equal (debug, "0");
}

static void
text_append_time (GString *text, const char *name, double seconds)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (text, " %s=%s", name,
                          g_ascii_formatd (number, sizeof number, "%.3f", seconds * 1e3));
}

void
ggpu_debug_print (const GgpuDebugLine *line)
{
  const double total = (double)(g_get_monotonic_time () - line->start) / G_TIME_SPAN_SECOND;
  const GeglRectangle *rect = &line->rect;
  const GgpuStats *stats = line->stats;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "gegl-gpu: op=%s backend=%s device=\"%s\" format=\"%s\"", line->name,
                   line->backend, line->device, babl_format_get_encoding (line->format));
  g_string_append_printf (text, " rect=%d,%d,%dx%d algorithm=%s pieces=%d compiles=%d", rect->x,
                          rect->y, rect->width, rect->height, line->algorithm, line->n_pieces,
                          stats->compiles);
  g_string_append_printf (text, " queued=%d bands=%d", stats->queued, stats->bands);
  g_string_append_printf (text, " transfer=%s", line->transfer);
  text_append_time (text, "gather", stats->gather);
  text_append_time (text, "upload", stats->upload);
  text_append_time (text, "kernels", stats->kernels);
  text_append_time (text, "download", stats->download);
  text_append_time (text, "scatter", stats->scatter);
  text_append_time (text, "total", total);
  g_printerr ("%s\n", text->str);
}
