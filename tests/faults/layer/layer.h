/* An OpenCL library for tests. It forwards to the real loader, counts what passes, and fails or
 * lies on demand. The product opens it when GEGL_GPU_OPENCL_LIBRARY names it. */
#pragma once

#include <glib.h>

/* All that the product calls. Others reach the real loader unseen. Tests rely on the order. */
#define LAYER_CALLS(X)           \
  X (GetPlatformIDs)             \
  X (GetPlatformInfo)            \
  X (GetDeviceIDs)               \
  X (GetDeviceInfo)              \
  X (GetSupportedImageFormats)   \
  X (CreateContext)              \
  X (CreateCommandQueue)         \
  X (CreateBuffer)               \
  X (CreateSubBuffer)            \
  X (CreateImage)                \
  X (CreateSampler)              \
  X (CreateProgramWithSource)    \
  X (CreateProgramWithBinary)    \
  X (BuildProgram)               \
  X (GetProgramInfo)             \
  X (GetProgramBuildInfo)        \
  X (CreateKernel)               \
  X (GetKernelInfo)              \
  X (GetKernelWorkGroupInfo)     \
  X (SetKernelArg)               \
  X (EnqueueMapBuffer)           \
  X (EnqueueUnmapMemObject)      \
  X (EnqueueWriteBuffer)         \
  X (EnqueueWriteBufferRect)     \
  X (EnqueueFillBuffer)          \
  X (EnqueueCopyBufferRect)      \
  X (EnqueueCopyBufferToImage)   \
  X (EnqueueCopyImageToBuffer)   \
  X (EnqueueMarkerWithWaitList)  \
  X (EnqueueBarrierWithWaitList) \
  X (EnqueueNDRangeKernel)       \
  X (EnqueueReadBuffer)          \
  X (EnqueueReadBufferRect)      \
  X (Flush)                      \
  X (Finish)                     \
  X (WaitForEvents)              \
  X (GetEventInfo)               \
  X (GetEventProfilingInfo)      \
  X (RetainEvent)                \
  X (ReleaseEvent)               \
  X (ReleaseKernel)              \
  X (ReleaseProgram)             \
  X (ReleaseSampler)             \
  X (ReleaseMemObject)           \
  X (ReleaseCommandQueue)        \
  X (ReleaseContext)

#define LAYER_CALL_ENUM(name) CALL_##name,

typedef enum
{
  LAYER_CALLS (LAYER_CALL_ENUM) N_CALLS
} LayerCall;

/* GEGL_GPU_TEST_LAYER lists these by their lower-case names, between commas: "gpu,small". */
typedef enum
{
  TRAIT_GPU = 1 << 0,       /* The device says that it is a GPU. */
  TRAIT_SMALL = 1 << 1,     /* It has, and enforces, the least limits that the product supports. */
  TRAIT_RENAMED = 1 << 2,   /* The platform isn't called PoCL, so its programs are cached. */
  TRAIT_UPDATED = 1 << 3,   /* The driver has another version. */
  TRAIT_IDLE = 1 << 4,      /* Kernels succeed, and do nothing. */
  TRAIT_INEXACT = 1 << 5,   /* The first byte that clEnqueueReadBuffer reads is wrong. */
  TRAIT_BROKEN = 1 << 6,    /* Two platforms come first: a mute one, and one with a mute device. */
  TRAIT_LAME = 1 << 7,      /* A platform comes first whose GPU can't make a context. */
  TRAIT_FORGETFUL = 1 << 8, /* It refuses its own binaries. */
  TRAIT_GARBLING = 1 << 9,  /* One byte of what clEnqueueReadBufferRect reads is wrong. */
  TRAIT_SLOW = 1 << 10,     /* It says that it has one compute unit, at 1 MHz. */
  TRAIT_EMBEDDED = 1 << 11, /* It has only the embedded profile. */

  /* It has the vendor and the limits of a GPU of theirs. Without TRAIT_GPU it is an accelerator,
   * for which nothing is compiled in the background. */
  TRAIT_AMD = 1 << 12,
  TRAIT_INTEL = 1 << 13,
  TRAIT_NVIDIA = 1 << 14,

  /* The first real device claims a hundred times its clock, and needs 0.1 s for each launch. */
  TRAIT_BOASTFUL = 1 << 15,
} LayerTraits;

/* While GEGL_GPU_TEST_PACE holds a number, no kernel runs but the probe, so pixels mean nothing.
 * The device's time is that many nanoseconds for each byte that clEnqueueReadBufferRect reads. */

/* If GEGL_GPU_TEST_RECORD names a folder, the layer neither compiles nor runs any program but the
 * probe, so pixels mean nothing. It saves each as HASH.cl and HASH.options, and adds a line
 * "HASH KERNEL ITEMS/GROUP..." to the file `launches` for each launch, with a pair for each axis.
 */

typedef struct
{
  LayerCall call;
  int nth;          /* Counting from 1, from when the fault is set. 0 is no fault. */
  int status;       /* OpenCL's error. */
  gboolean lasting; /* Every later call of the kind fails too. */

  /* The command is accepted and never run, and its event holds the error. The same then happens to
   * a command that waits for that event. */
  gboolean late;
} LayerFault;

typedef struct
{
  int calls[N_CALLS]; /* Since the fault was set. */
  int bands;          /* Launches with an offset. */
  int faults;         /* Since the fault was set. */
  int objects;        /* Created and not released. */
  int events;         /* Those of them that are events. */
  guint64 most_bytes; /* The peak of device memory; staging buffers aren't counted. */
} LayerCounts;

/* The library exports one of these, as `layer_controls`. */
typedef struct
{
  void (*set_fault) (const LayerFault *fault);
  LayerCounts (*get_counts) (void);

  /* Makes calls of a kind wait until N_CALLS is passed. */
  void (*hold) (LayerCall call);
} LayerControls;
