/* A started OpenCL device. Reference-counted and thread-safe. */
#pragma once

#include "cl/device.h"

typedef struct GgpuContext GgpuContext;
typedef struct GgpuPrograms GgpuPrograms;

/* Starts the device and checks that it gives a known answer. Its budget of memory is
 * GEGL_GPU_MEMORY, or else a share of what it has. */
GgpuContext *ggpu_context_new (const GgpuDevice *device, GError **error);
GgpuContext *ggpu_context_ref (GgpuContext *context);
void ggpu_context_unref (GgpuContext *context);

const GgpuDevice *ggpu_context_device (const GgpuContext *context);
GgpuPrograms *ggpu_context_programs (const GgpuContext *context);
guint64 ggpu_context_budget (const GgpuContext *context);

/* Releases the idle memory to the driver. */
void ggpu_context_trim (GgpuContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuContext, ggpu_context_unref)
