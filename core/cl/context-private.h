/* What a context keeps for the rest of core/cl to reuse: programs, memory, queues and staging
 * buffers. */
#pragma once

#include "cl/context.h"
#include "cl/pool.h"
#include "cl/programs.h"

enum
{
  GGPU_STAGING_SIZE = 2 << 20, /* Pinning costs about a millisecond for each of these. */
  GGPU_MOST_STAGING_BUFFERS = 48,
};

/* Pinned host memory, which the bus moves several times faster than any other. */
typedef struct
{
  cl_mem handle;
  guint8 *data;
} GgpuStagingBuffer;

struct GgpuContext
{
  const GgpuDevice *device;
  cl_context handle;
  guint64 budget;
  gboolean has_fast_exp2; /* The probe has found kernels/fast-exp2.h accurate. */
  GgpuPool *pool;
  GgpuPrograms *programs;

  cl_command_queue staging_queue; /* Maps and unmaps the staging buffers. */
  GAsyncQueue *idle_queues[2];    /* Without and with profiling. */
  GAsyncQueue *idle_staging;
};

/* An in-order queue. Give it back empty, or release it if a command failed. Only a timed one's
 * events have times, which doubles a driver's work for each command. */
cl_command_queue ggpu_context_take_queue (GgpuContext *context, gboolean is_timed, GError **error);
void ggpu_context_give_queue (GgpuContext *context, gboolean is_timed, cl_command_queue queue);

GgpuStagingBuffer *ggpu_context_take_staging (GgpuContext *context, GError **error);
void ggpu_context_give_staging (GgpuContext *context, GgpuStagingBuffer *staging);

/* Runs a small kernel whose answer is known, and sets `has_fast_exp2`. */
gboolean ggpu_context_probe (GgpuContext *context, GError **error);
