/* A user's file of kernels, read once. Failures are GGPU_ERROR_SETTINGS. */
#pragma once

#include "clij/dialect/placeholder.h"
#include "clij/dialect/signature.h"

enum
{
  GGPU_SCRIPT_MAX_SIZE = 4 << 20
};

/* Reference-counted and never changed. */
typedef struct
{
  char *name; /* For messages. */
  char *text;
  GgpuTokens tokens;
  GPtrArray *kernels; /* Of GgpuSignature; never empty. */
  GgpuGeneration generation;
  gboolean interpolates;  /* It names CLK_FILTER_LINEAR. */
  gboolean calls_objects; /* It calls one of OpenCL's own functions for image objects. */
  gboolean sees_launch;   /* It can tell how its work-items are grouped, or how many there are. */
} GgpuScript;

/* `length` is in bytes, or -1 for a string. */
GgpuScript *ggpu_script_new (const char *name, const char *text, gssize length, GError **error);

/* Only a regular file is read. Messages call it `name`. */
GgpuScript *ggpu_script_new_from_file (const char *name, const char *path, GError **error);

GgpuScript *ggpu_script_ref (const GgpuScript *script);
void ggpu_script_unref (GgpuScript *script);

/* The kernel called `function`, or the only one if that is NULL or empty. */
const GgpuSignature *ggpu_script_find (const GgpuScript *script, const char *function,
                                       GError **error);

/* The kernels' names, each once, and then NULL. Free the array alone. */
const char **ggpu_script_list (const GgpuScript *script);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuScript, ggpu_script_unref)
