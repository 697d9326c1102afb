/* A GeglGpuDevice is a queue: a batch that stays open from one call to the next.
 *
 * A function of this folder that takes a `device`, or an object of one, must be called with the
 * device's lock held, unless gegl-gpu.h or internal.h declares it. One that returns nothing leaves
 * its failure in the batch, for ggpu_queue_flush() or ggpu_queue_finish() to report. */
#pragma once

#include "cl/batch.h"
#include "clij/dialect/value.h"
#include "clij/objects/internal.h"
#include "clij/objects/object.h"

struct GeglGpuDevice
{
  GgpuObject object;
  GgpuContext *context;
  const GeglGpuDeviceInfo *info;
  int header_size; /* In front of a buffer's pixels; a sub-buffer may start there. */
  gboolean trims;  /* Whether closing it releases the idle device memory. */

  GRecMutex mutex;
  GgpuBatch *batch; /* NULL while nothing is under way. */
  gboolean borrows_batch;
  GgpuStats stats;
  cl_sampler samplers[GGPU_N_SAMPLERS];
};

#define GGPU_QUEUE_LOCK(device) \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&(device)->mutex)

GgpuBatch *ggpu_queue_batch (GeglGpuDevice *device);

/* Queues on the caller's batch until it is called with NULL. Meanwhile finishing only waits, and a
 * failure stays in the batch too. Nothing may be under way. */
void ggpu_queue_borrow (GeglGpuDevice *device, GgpuBatch *batch);

/* Starts what is queued. After a failure it waits instead, and the next batch starts clean. */
gboolean ggpu_queue_flush (GeglGpuDevice *device, GError **error);

gboolean ggpu_queue_finish (GeglGpuDevice *device, GError **error);

/* Memory that outlasts the batch; NULL after a failure. What is given back serves later commands at
 * once, and returns to the pool when the batch finishes. */
GgpuMemory *ggpu_queue_take_memory (GeglGpuDevice *device, gsize size);
void ggpu_queue_give_memory (GeglGpuDevice *device, GgpuMemory *memory);

/* Calls clEnqueue`name` if the batch is live, with the arguments between the queue and the wait
 * list. */
#define GGPU_ENQUEUE(batch, name, ...)                                                          \
  G_STMT_START                                                                                  \
  {                                                                                             \
    cl_event event = NULL;                                                                      \
    if (ggpu_batch_is_live (batch)                                                              \
        && ggpu_cl_check (ggpu_cl.Enqueue##name ((batch)->queue, __VA_ARGS__, 0, NULL, &event), \
                          "clEnqueue" #name, &(batch)->error))                                  \
      g_ptr_array_add ((batch)->events, event);                                                 \
  }                                                                                             \
  G_STMT_END
