/* A batch's device memory, and the small writes and reads that fill and empty it. */
#include "cl/batch.h"

#include "util/error.h"

#include <string.h>

enum
{
  MOST_TABLE_SIZE = 1 << 20 /* The pool keeps a table's copy on the host too. */
};

/* Takes `memory` from the pool if it is NULL. */
static GgpuMemory *
batch_hold (GgpuBatch *batch, GgpuMemory *memory, guint64 size)
{
  size = ggpu_pool_round (size);
  if (batch->queue && size > ggpu_device_largest_buffer (batch->device))
    ggpu_batch_fail (batch, GGPU_ERROR_MEMORY, "an image is larger than the device's buffers");
  if (!memory && ggpu_batch_is_live (batch))
    memory = ggpu_pool_take (batch->context->pool, size, &batch->error);
  if (!memory)
    memory = g_memdup2 (&(GgpuMemory){ NULL, size }, sizeof (GgpuMemory));
  batch->bytes += size;
  batch->largest = MAX (batch->largest, size);
  g_ptr_array_add (batch->memory, memory);
  return memory;
}

GgpuMemory *
ggpu_batch_alloc (GgpuBatch *batch, guint64 size)
{
  size = ggpu_pool_round (size);
  for (guint i = 0; i < batch->spare->len; i++)
    {
      const GgpuMemory *memory = batch->spare->pdata[i];

      if (memory->size >= size && memory->size / 2 <= size)
        return g_ptr_array_remove_index (batch->spare, i);
    }
  return batch_hold (batch, NULL, size);
}

void
ggpu_batch_release (GgpuBatch *batch, GgpuMemory *memory)
{
  if (memory && g_ptr_array_find (batch->memory, memory, NULL))
    g_ptr_array_add (batch->spare, memory);
}

GgpuClImage
ggpu_batch_image (GgpuBatch *batch, int x, int y, int width, int height, gsize pixel_size)
{
  gsize pitch = ((gsize)width + GGPU_IMAGE_RUN - 1) / GGPU_IMAGE_RUN * GGPU_IMAGE_RUN * pixel_size;

  return (GgpuClImage){
    ggpu_batch_alloc (batch, (guint64)pitch * height), x, y, width, height, pixel_size, pitch
  };
}

static void
batch_write (GgpuBatch *batch, const GgpuMemory *memory, GBytes *bytes)
{
  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  cl_event event;

  if (!ggpu_batch_is_live (batch) || size == 0)
    return;
  g_ptr_array_add (batch->host_data, g_bytes_ref (bytes));
  if (ggpu_cl_check (ggpu_cl.EnqueueWriteBuffer (batch->queue, memory->handle, CL_FALSE, 0, size,
                                                 data, 0, NULL, &event),
                     "clEnqueueWriteBuffer", &batch->error))
    g_ptr_array_add (batch->events, event);
}

GgpuMemory *
ggpu_batch_upload (GgpuBatch *batch, gconstpointer data, gsize size)
{
  GgpuMemory *memory = ggpu_batch_alloc (batch, size);
  g_autoptr (GBytes) copy = g_bytes_new (data, ggpu_batch_is_live (batch) ? size : 0);

  batch_write (batch, memory, copy);
  return memory;
}

GgpuMemory *
ggpu_batch_table (GgpuBatch *batch, gconstpointer data, gsize size)
{
  g_autoptr (GBytes) table = g_bytes_new_static (data, size);

  if (size > MOST_TABLE_SIZE)
    return ggpu_batch_upload (batch, data, size);
  for (guint i = 0; i < batch->memory->len; i++)
    if (ggpu_memory_holds (batch->memory->pdata[i], table))
      return batch->memory->pdata[i];

  GgpuMemory *memory = batch_hold (
      batch, ggpu_batch_is_live (batch) ? ggpu_pool_take_table (batch->context->pool, table) : NULL,
      size);

  if (!memory->table)
    {
      memory->table = g_bytes_new (data, size);
      batch_write (batch, memory, memory->table);
    }
  return memory;
}

GBytes *
ggpu_reals_new (const double *values, gsize count, gboolean as_double)
{
  if (as_double)
    return g_bytes_new (values, count * sizeof (double));

  float *floats = g_new (float, count);

  for (gsize i = 0; i < count; i++)
    floats[i] = (float)values[i];
  return g_bytes_new_take (floats, count * sizeof (float));
}

GgpuMemory *
ggpu_batch_table_of_reals (GgpuBatch *batch, const double *values, gsize count, gboolean as_double)
{
  g_autoptr (GBytes) reals = ggpu_reals_new (values, count, as_double);

  return ggpu_batch_table (batch, g_bytes_get_data (reals, NULL), g_bytes_get_size (reals));
}

static void
queue_read (GgpuBatch *batch, cl_command_queue queue, GgpuMemory *memory, gpointer data, gsize size)
{
  if (ggpu_batch_is_live (batch))
    ggpu_cl_check (
        ggpu_cl.EnqueueReadBuffer (queue, memory->handle, CL_TRUE, 0, size, data, 0, NULL, NULL),
        "clEnqueueReadBuffer", &batch->error);
  if (!ggpu_batch_is_live (batch))
    memset (data, 0, size);
}

void
ggpu_batch_read (GgpuBatch *batch, GgpuMemory *memory, gpointer data, gsize size)
{
  ggpu_batch_wait (batch);
  queue_read (batch, batch->queue, memory, data, size);
}

void
ggpu_batch_read_after (GgpuBatch *batch, guint mark, GgpuMemory *memory, gpointer data, gsize size)
{
  cl_command_queue queue = NULL;

  if (ggpu_batch_is_live (batch))
    {
      ggpu_batch_mark (batch); /* Sends off the later commands. */
      if (ggpu_batch_wait_until (batch, mark))
        queue = ggpu_batch_take_queue (batch);
    }
  queue_read (batch, queue, memory, data, size);
  if (queue)
    ggpu_batch_drop_queue (batch, queue);
}
