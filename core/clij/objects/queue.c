#include "clij/objects/queue.h"

#include "util/error.h"

enum
{
  MOST_EVENTS = 1024, /* A batch that has this many is finished, so that it can't grow for ever. */
  LEAST_HEADER = 128,
  PAGE_HEADER = 4096,
};

static void
queue_clear (gpointer data)
{
  GeglGpuDevice *device = data;

  ggpu_queue_finish (device, NULL);
  if (device->trims)
    ggpu_context_trim (device->context);
  for (int i = 0; i < GGPU_N_SAMPLERS; i++)
    if (device->samplers[i])
      ggpu_cl.ReleaseSampler (device->samplers[i]);
  g_rec_mutex_clear (&device->mutex);
  ggpu_context_unref (device->context);
}

/* Pixels start where a sub-buffer may. A page will do for a driver that doesn't say. */
static int
device_header_size (const GgpuDevice *device)
{
  cl_uint bits = 0;
  const cl_int status
      = ggpu_cl.GetDeviceInfo (device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);

  return status == CL_SUCCESS ? MAX ((int)bits / 8, LEAST_HEADER) : PAGE_HEADER;
}

GeglGpuDevice *
ggpu_queue_new (GgpuContext *context, GError **error)
{
  const GeglGpuDeviceInfo *const *list = gegl_gpu_list_devices (error);

  if (!list)
    return NULL;

  GeglGpuDevice *device = ggpu_object_new (sizeof *device, queue_clear);

  device->context = ggpu_context_ref (context);
  device->info = list[context->device->index];
  device->header_size = device_header_size (context->device);
  g_rec_mutex_init (&device->mutex);
  return device;
}

GgpuBatch *
ggpu_queue_batch (GeglGpuDevice *device)
{
  if (!device->batch)
    device->batch = ggpu_batch_new (device->context, device->stats.timed);
  return device->batch;
}

void
ggpu_queue_borrow (GeglGpuDevice *device, GgpuBatch *batch)
{
  device->batch = batch;
  device->borrows_batch = batch != NULL;
}

gboolean
ggpu_queue_finish (GeglGpuDevice *device, GError **error)
{
  if (device->borrows_batch)
    return ggpu_batch_wait (device->batch)
           || ggpu_fail_with (error, device->batch->error->code, "%s",
                              device->batch->error->message);
  return !device->batch
         || ggpu_batch_finish (g_steal_pointer (&device->batch), &device->stats, error);
}

gboolean
ggpu_queue_flush (GeglGpuDevice *device, GError **error)
{
  GgpuBatch *batch = ggpu_queue_batch (device);

  if (ggpu_batch_is_live (batch) && batch->events->len < MOST_EVENTS
      && ggpu_cl_check (ggpu_cl.Flush (batch->queue), "clFlush", &batch->error))
    return TRUE;
  return ggpu_queue_finish (device, error);
}

GgpuMemory *
ggpu_queue_take_memory (GeglGpuDevice *device, gsize size)
{
  GgpuBatch *batch = ggpu_queue_batch (device);
  GgpuMemory *memory = ggpu_batch_alloc (batch, size);

  if (!ggpu_batch_is_live (batch))
    return NULL;
  g_ptr_array_remove_fast (batch->memory, memory);
  return memory;
}

void
ggpu_queue_give_memory (GeglGpuDevice *device, GgpuMemory *memory)
{
  if (!memory)
    return;
  if (device->batch)
    {
      g_ptr_array_add (device->batch->memory, memory);
      ggpu_batch_release (device->batch, memory);
    }
  else
    ggpu_pool_give (device->context->pool, memory);
}
