/* Launches a user's kernel on a piece of a picture, once for each channel. */
#pragma once

#include "cl/steps.h"
#include "clij/objects/internal.h"

typedef struct
{
  GgpuType type; /* Whose range the kernel's numbers have. */
  int parameter; /* -1 if the kernel doesn't read it. */
} GgpuChannelInput;

/* How a kernel is called, whatever the piece. */
typedef struct
{
  GeglGpuKernel *kernel;
  GgpuImageForm *forms; /* From ggpu_channel_call_compile(). */
  GArray *numbers;      /* Of GeglGpuArg. */
  GgpuChannelInput inputs[GGPU_N_SOURCES];
  int n_inputs;

  /* The kernel's output has the first input's range and size, and starts as a copy of it. */
  int output_parameter;
} GgpuChannelCall;

/* Compiles the kernel for the inputs' types, checks the numbers, and sets `forms`, for g_free().
 * With `wants_floats` its output keeps fractions, and numbers outside its range. */
gboolean ggpu_channel_call_compile (GgpuChannelCall *call, gboolean wants_floats, GError **error);

/* The launcher of a custom step: see cl/custom.h. */
void ggpu_channel_call_launch (const GgpuChannelCall *call, GgpuBatch *batch,
                               const GgpuClPlan *work, const GgpuClImage *output);
