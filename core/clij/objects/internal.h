/* What the operations and the command need of the objects of gegl-gpu.h, beyond that header. */
#pragma once

#include "cl/context.h"
#include "clij/dialect/assemble.h"

/* One context for each device, which lives for ever, so that all its users share one budget. */
GgpuContext *ggpu_context_shared (const GgpuDevice *device, GError **error);

GeglGpuDevice *ggpu_queue_new (GgpuContext *context, GError **error);

/* As gegl_gpu_kernel_new(), but the `source` and `file_name` of `desc` are not read. */
GeglGpuKernel *ggpu_kernel_new (GeglGpuDevice *device, const GgpuScript *script,
                                const GeglGpuKernelDesc *desc, GError **error);

/* Compiles for `forms`, which has one for each parameter. A failure is remembered. */
const GeglGpuKernelInfo *ggpu_kernel_compile (GeglGpuKernel *kernel, const GgpuImageForm *forms,
                                              GError **error);

/* The same for a kernel that may have been written for other images than 2-D buffers. It sets the
 * layouts and storages in `forms` to the first that compile, among buffers and objects, in 2-D and
 * 3-D. An object that may be interpolated is given floats, since OpenCL blends no integers. */
const GeglGpuKernelInfo *ggpu_kernel_find_forms (GeglGpuKernel *kernel, GgpuImageForm *forms,
                                                 GError **error);
