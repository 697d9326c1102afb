/* A compiled OpenCL program and its kernels. Thread-safe. */
#pragma once

#include "cl/device.h"
#include "cl/loader.h"

typedef struct GgpuProgram GgpuProgram;

typedef struct
{
  cl_kernel handle;
  gsize most_group;
  GMutex mutex; /* Held from setting the arguments until the launch is queued. */
} GgpuClKernel;

/* Loads the program from the disk cache, or else compiles it and sets `compiled`. A compile error
 * is GGPU_ERROR_BUILD, whose message is the compiler's log. */
GgpuProgram *ggpu_program_new (cl_context context, const GgpuDevice *device, const char *source,
                               const char *options, gboolean *compiled, GError **error);
void ggpu_program_free (GgpuProgram *program);

/* The program owns the kernel. */
GgpuClKernel *ggpu_program_kernel (GgpuProgram *program, const char *name, GError **error);

/* Sets one of 32 marks, and says whether it is new. */
gboolean ggpu_program_mark (GgpuProgram *program, int mark);

/* The compiler's warnings, for g_free(). */
char *ggpu_program_log (const GgpuProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuProgram, ggpu_program_free)
