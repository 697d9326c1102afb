/* What the four kinds of object in gegl-gpu.h share. */
#pragma once

#include "api/gegl-gpu.h"

/* The first member of each. */
typedef struct
{
  GDestroyNotify clear;
} GgpuObject;

/* An object of zeros. gegl_gpu_unref() calls `clear` before it frees the object. */
gpointer ggpu_object_new (gsize size, GDestroyNotify clear);

/* Copies a caller's struct that starts with its own size, and may be older or newer than ours. */
gboolean ggpu_struct_adopt (gpointer ours, gsize size, gconstpointer theirs, const char *name,
                            GError **error);
