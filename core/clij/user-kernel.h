/* A kernel from the trusted folders, on the device that it may run on, with the roles that its
 * images have in a filter. docs/own-filter.md defines those, and the trust rules. */
#pragma once

#include "clij/objects/internal.h"

/* Reference-counted and never changed. */
typedef struct
{
  GgpuScript *script;
  const GgpuSignature *signature;
  int n_inputs;
  int inputs[2]; /* Parameters, or -1. */
  int output;
  GeglGpuKernel *kernel;
  char *origin; /* The file, the function and the state of the file. */
} GgpuUserKernel;

/* Reads the file and starts the device. It compiles nothing. */
GgpuUserKernel *ggpu_user_kernel_new (const char *file, const char *function, int n_inputs,
                                      GError **error);

/* NULL unless `kernel` is that function of that file, as the file is now. */
GgpuUserKernel *ggpu_user_kernel_ref_if_current (GgpuUserKernel *kernel, const char *file,
                                                 const char *function);

void ggpu_user_kernel_unref (GgpuUserKernel *kernel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuUserKernel, ggpu_user_kernel_unref)
