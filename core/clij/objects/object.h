/* What the four kinds of object in gegl-gpu.h share. */
#pragma once

#include "api/gegl-gpu.h"
#include "util/error.h"

/* In a public function: returns `failed` and sets `error` if the argument is NULL. */
#define GGPU_NEED(argument, failed)                                 \
  G_STMT_START                                                      \
  {                                                                 \
    if (!(argument))                                                \
      {                                                             \
        ggpu_fail (error, "%s: “" #argument "” is NULL", __func__); \
        return failed;                                              \
      }                                                             \
  }                                                                 \
  G_STMT_END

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
