/* The line that GEGL_GPU_DEBUG prints for each request. */
#pragma once

#include "cl/stats.h"

#include <gegl.h>

typedef struct
{
  const char *name;
  const char *backend;
  const char *device;
  const char *transfer;
  const Babl *format;
  GeglRectangle rect;
  const char *algorithm;
  int n_pieces;
  const GgpuStats *stats;
  gint64 start; /* By g_get_monotonic_time(). */
} GgpuDebugLine;

gboolean ggpu_debug_is_on (void);
void ggpu_debug_print (const GgpuDebugLine *line);
