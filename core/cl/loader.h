/* OpenCL's entry points, found at run time so that the core loads on a machine without them. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120

#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <glib.h>

#define GGPU_CL_FUNCTIONS(X)   \
  X (BuildProgram)             \
  X (CreateBuffer)             \
  X (CreateCommandQueue)       \
  X (CreateContext)            \
  X (CreateImage)              \
  X (CreateKernel)             \
  X (CreateProgramWithBinary)  \
  X (CreateProgramWithSource)  \
  X (CreateSampler)            \
  X (CreateSubBuffer)          \
  X (EnqueueCopyBufferRect)    \
  X (EnqueueCopyBufferToImage) \
  X (EnqueueCopyImageToBuffer) \
  X (EnqueueFillBuffer)        \
  X (EnqueueMapBuffer)         \
  X (EnqueueNDRangeKernel)     \
  X (EnqueueReadBuffer)        \
  X (EnqueueReadBufferRect)    \
  X (EnqueueUnmapMemObject)    \
  X (EnqueueWriteBuffer)       \
  X (EnqueueWriteBufferRect)   \
  X (Finish)                   \
  X (Flush)                    \
  X (GetDeviceIDs)             \
  X (GetDeviceInfo)            \
  X (GetEventInfo)             \
  X (GetEventProfilingInfo)    \
  X (GetKernelInfo)            \
  X (GetKernelWorkGroupInfo)   \
  X (GetPlatformIDs)           \
  X (GetPlatformInfo)          \
  X (GetProgramBuildInfo)      \
  X (GetProgramInfo)           \
  X (GetSupportedImageFormats) \
  X (ReleaseCommandQueue)      \
  X (ReleaseContext)           \
  X (ReleaseEvent)             \
  X (ReleaseKernel)            \
  X (ReleaseMemObject)         \
  X (ReleaseProgram)           \
  X (ReleaseSampler)           \
  X (RetainEvent)              \
  X (SetKernelArg)             \
  X (WaitForEvents)

#define GGPU_CL_DECLARE(name) __typeof__ (&cl##name) (name);

typedef struct
{
  GGPU_CL_FUNCTIONS (GGPU_CL_DECLARE)
} GgpuCl;

/* Filled once ggpu_cl_load() has succeeded. */
extern GgpuCl ggpu_cl;

/* Opens the library that GEGL_GPU_OPENCL_LIBRARY names, or else the platform's loader, once. */
gboolean ggpu_cl_load (GError **error);

/* The loader passes over a driver that it can't open, in silence. If it has found fewer platforms
 * than there are vendor files, this adds a string for each such driver, with the system's reason.
 */
void ggpu_cl_find_unloaded (guint n_platforms, GPtrArray *problems);

/* Such as "CL_OUT_OF_RESOURCES". */
const char *ggpu_cl_status_name (cl_int status);

/* Whether `status` is success. If not, sets GGPU_ERROR_MEMORY or GGPU_ERROR_DEVICE, naming `call`,
 * unless the error is set already. */
gboolean ggpu_cl_check (cl_int status, const char *call, GError **error);
