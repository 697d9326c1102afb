/* Runs a user's kernel on a piece of a picture, once for each channel, in one trip through the
 * device. */
#pragma once

#include "cl/stats.h"
#include "clij/objects/internal.h"
#include "plan/step.h"
#include "tiles/tiles.h"

typedef struct
{
  GgpuSource source; /* Gives `pixel`. */
  GgpuPixel pixel;
  GgpuType type;        /* Whose range the kernel's numbers have. */
  GeglRectangle window; /* What the kernel gets. Those of two inputs start at the same place. */
  int parameter;        /* -1 if the kernel doesn't read it. */
} GgpuChannelInput;

typedef struct
{
  GeglGpuKernel *kernel;
  GgpuImageForm *forms;  /* From ggpu_channel_job_compile(). */
  const GArray *numbers; /* Of GeglGpuArg. */
  GgpuChannelInput inputs[2];
  int n_inputs;
  GgpuAlpha alpha;

  /* The kernel's output has the first input's type and window, and starts as a copy of it. */
  int output_parameter;
  GgpuPixel output;
  GgpuSink sink;
} GgpuChannelJob;

/* Compiles the kernel for the inputs' types, checks the numbers, and sets `forms`, for g_free(). It
 * reads no source, window or sink. */
gboolean ggpu_channel_job_compile (GgpuChannelJob *job, GgpuStats *stats, GError **error);

/* `rect` lies in the first window. Fails with GGPU_ERROR_MEMORY if it doesn't fit the device. */
gboolean ggpu_channel_job_render (const GgpuChannelJob *job, const GeglRectangle *rect,
                                  GgpuStats *stats, GError **error);
