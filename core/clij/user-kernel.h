/* A user's kernel as a filter: what gpu-kernel and gpu-kernel2 run. docs/own-filter.md defines the
 * settings and the trust rules. Not thread-safe. */
#pragma once

#include "filters/filters.h"

enum
{
  GGPU_KERNEL_MOST_MARGIN = 2000
};

/* Stored in users' files by number: only append. */
typedef enum
{
  GGPU_KERNEL_TYPE_INPUT,
  GGPU_KERNEL_TYPE_U8,
  GGPU_KERNEL_TYPE_U16,
  GGPU_KERNEL_TYPE_FLOAT,
} GgpuKernelType;

typedef struct
{
  const char *args;
  int margin;
  GgpuKernelType type;
  GgpuCommon common; /* Its border is not read. */
  const Babl *aux_format;
  GeglRectangle bounds[2]; /* Of the input and of aux. */
} GgpuKernelSettings;

typedef struct
{
  const char *name;      /* For the debug line. */
  GeglBuffer *inputs[2]; /* Each holds ggpu_kernel_settings_required() of `rect`. */
  GeglRectangle rect;    /* Inside the input's bounds. */
} GgpuKernelRequest;

typedef struct GgpuUserKernel GgpuUserKernel;

/* Reads `file` from the trusted folders, and starts the device on which it may run. */
GgpuUserKernel *ggpu_user_kernel_new (const char *file, const char *function, int n_inputs,
                                      GError **error);
void ggpu_user_kernel_free (GgpuUserKernel *kernel);

/* Finds what is wrong with the settings, compiling if it must, and runs nothing. */
gboolean ggpu_user_kernel_check (GgpuUserKernel *kernel, const GgpuKernelSettings *settings,
                                 GError **error);

/* A new buffer that holds the request's rectangle, in the format of ggpu_common_output(). */
GeglBuffer *ggpu_user_kernel_run (GgpuUserKernel *kernel, const GgpuKernelSettings *settings,
                                  const GgpuKernelRequest *request, GError **error);

/* The part of the input (0) or of aux (1) that `rect` depends on. */
GeglRectangle ggpu_kernel_settings_required (const GgpuKernelSettings *settings, int input,
                                             const GeglRectangle *rect);

/* The part of the output that depends on `changed`, of either input. */
GeglRectangle ggpu_kernel_settings_affected (const GgpuKernelSettings *settings, int input,
                                             const GeglRectangle *changed);
