#include "cl/batch.h"

#include "error.h"

#include <string.h>

GgpuBatch *
ggpu_batch_new_dry (GgpuContext *context)
{
  GgpuBatch *batch = g_new0 (GgpuBatch, 1);

  batch->context = context;
  batch->device = context->device;
  batch->memory = g_ptr_array_new ();
  batch->spare = g_ptr_array_new ();
  batch->host_data = g_ptr_array_new_with_free_func (g_free);
  batch->events = g_ptr_array_new ();
  batch->slots = g_ptr_array_new ();
  return batch;
}

GgpuBatch *
ggpu_batch_new (GgpuContext *context)
{
  GgpuBatch *batch = ggpu_batch_new_dry (context);

  batch->queue = ggpu_context_take_queue (context, &batch->error);
  return batch;
}

gboolean
ggpu_batch_is_live (const GgpuBatch *batch)
{
  return batch->queue && !batch->error;
}

void
ggpu_batch_fail (GgpuBatch *batch, int code, const char *message)
{
  if (!batch->error)
    batch->error = g_error_new_literal (GGPU_ERROR, code, message);
}

void
ggpu_batch_note (GgpuBatch *batch, const char *algorithm)
{
  char *notes = batch->stats.algorithm;

  if (*notes)
    g_strlcat (notes, "+", sizeof batch->stats.algorithm);
  g_strlcat (notes, algorithm, sizeof batch->stats.algorithm);
}

gboolean
ggpu_event_finish (cl_event event, cl_ulong span[2], GError **error)
{
  cl_int waited = ggpu_cl.WaitForEvents (1, &event);
  cl_int outcome = CL_COMPLETE;

  /* The command may still be running if it was the wait that failed, and its memory in use. */
  if (waited != CL_SUCCESS)
    {
      ggpu_cl.WaitForEvents (1, &event);
      ggpu_cl.GetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome,
                            NULL);
    }
  for (int i = 0; span && i < 2; i++)
    ggpu_cl.GetEventProfilingInfo (event, i ? CL_PROFILING_COMMAND_END : CL_PROFILING_COMMAND_START,
                                   sizeof span[i], &span[i], NULL);
  ggpu_cl.ReleaseEvent (event);
  return ggpu_cl_check (MIN (outcome, CL_COMPLETE), "a queued command", error)
         && ggpu_cl_check (waited, "clWaitForEvents", error);
}

/* The kernels' time runs from the start of the first launch to the end of the last. */
static void
batch_finish_timed (GgpuBatch *batch, cl_event event)
{
  cl_command_type type = 0;
  cl_ulong span[2] = { 0, 0 };

  ggpu_cl.GetEventInfo (event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
  if (!ggpu_event_finish (event, span, &batch->error))
    return;
  if (type != CL_COMMAND_NDRANGE_KERNEL)
    {
      batch->stats.upload += (double)(span[1] - span[0]) * 1e-9;
      return;
    }
  if (batch->launches_began == 0)
    batch->launches_began = span[0];
  batch->stats.kernels = (double)(span[1] - batch->launches_began) * 1e-9;
}

gboolean
ggpu_batch_wait (GgpuBatch *batch)
{
  for (guint i = 0; i < batch->events->len; i++)
    if (batch->stats.timed)
      batch_finish_timed (batch, batch->events->pdata[i]);
    else
      ggpu_event_finish (batch->events->pdata[i], NULL, &batch->error);
  for (guint i = 0; i < batch->slots->len; i++)
    ggpu_context_give_slot (batch->context, batch->slots->pdata[i]);
  g_ptr_array_set_size (batch->events, 0);
  g_ptr_array_set_size (batch->slots, 0);
  return !batch->error;
}

static void
stats_add (GgpuStats *sum, const GgpuStats *part)
{
  sum->compiles += part->compiles;
  sum->gather += part->gather;
  sum->upload += part->upload;
  sum->kernels += part->kernels;
  sum->download += part->download;
  sum->scatter += part->scatter;
  memcpy (sum->algorithm, part->algorithm, sizeof sum->algorithm);
}

gboolean
ggpu_batch_finish (GgpuBatch *batch, GgpuStats *stats, GError **error)
{
  ggpu_batch_wait (batch);
  if (batch->queue)
    ggpu_cl_check (ggpu_cl.Finish (batch->queue), "clFinish", &batch->error);

  gboolean success = !batch->error;

  if (batch->queue && success)
    ggpu_context_give_queue (batch->context, batch->queue);
  else if (batch->queue)
    ggpu_cl.ReleaseCommandQueue (batch->queue);
  for (guint i = 0; i < batch->memory->len; i++)
    {
      GgpuMemory *memory = batch->memory->pdata[i];

      if (memory->handle)
        ggpu_pool_give (batch->context->pool, memory);
      else
        g_free (memory);
    }
  if (stats)
    stats_add (stats, &batch->stats);
  if (!success)
    g_propagate_error (error, batch->error);
  g_ptr_array_unref (batch->memory);
  g_ptr_array_unref (batch->spare);
  g_ptr_array_unref (batch->host_data);
  g_ptr_array_unref (batch->events);
  g_ptr_array_unref (batch->slots);
  g_free (batch);
  return success;
}

guint64
ggpu_device_largest_buffer (const GgpuDevice *device)
{
  return MIN (device->most_allocation, G_MAXUINT32);
}

GgpuMemory *
ggpu_batch_alloc (GgpuBatch *batch, guint64 size)
{
  GgpuMemory *memory = NULL;

  size = ggpu_pool_round (size);
  for (guint i = 0; i < batch->spare->len; i++)
    {
      memory = batch->spare->pdata[i];
      if (memory->size >= size && memory->size / 2 <= size)
        return g_ptr_array_remove_index (batch->spare, i);
    }
  if (batch->queue && size > ggpu_device_largest_buffer (batch->device))
    ggpu_batch_fail (batch, GGPU_ERROR_MEMORY, "an image is larger than the device's buffers");
  memory = ggpu_batch_is_live (batch) ? ggpu_pool_take (batch->context->pool, size, &batch->error)
                                      : NULL;
  if (!memory)
    memory = g_memdup2 (&(GgpuMemory){ NULL, size }, sizeof (GgpuMemory));
  batch->bytes += size;
  batch->largest = MAX (batch->largest, size);
  g_ptr_array_add (batch->memory, memory);
  return memory;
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

GgpuMemory *
ggpu_batch_upload (GgpuBatch *batch, gconstpointer data, gsize size)
{
  GgpuMemory *memory = ggpu_batch_alloc (batch, size);
  cl_event event;

  if (!ggpu_batch_is_live (batch) || size == 0)
    return memory;

  gpointer copy = g_memdup2 (data, size);
  cl_int status = ggpu_cl.EnqueueWriteBuffer (batch->queue, memory->handle, CL_FALSE, 0, size, copy,
                                              0, NULL, &event);

  g_ptr_array_add (batch->host_data, copy);
  if (ggpu_cl_check (status, "clEnqueueWriteBuffer", &batch->error))
    g_ptr_array_add (batch->events, event);
  return memory;
}

GgpuMemory *
ggpu_batch_upload_reals (GgpuBatch *batch, const double *values, gsize count, gboolean as_double)
{
  if (as_double)
    return ggpu_batch_upload (batch, values, count * sizeof (double));

  g_autofree float *floats = g_new (float, count);

  for (gsize i = 0; i < count; i++)
    floats[i] = (float)values[i];
  return ggpu_batch_upload (batch, floats, count * sizeof (float));
}

void
ggpu_batch_read (GgpuBatch *batch, GgpuMemory *memory, gpointer data, gsize size)
{
  if (batch->queue && ggpu_batch_wait (batch))
    ggpu_cl_check (ggpu_cl.EnqueueReadBuffer (batch->queue, memory->handle, CL_TRUE, 0, size, data,
                                              0, NULL, NULL),
                   "clEnqueueReadBuffer", &batch->error);
  if (!ggpu_batch_is_live (batch))
    memset (data, 0, size);
}

GgpuProgram *
ggpu_batch_program (GgpuBatch *batch, const char *file, const char *definitions)
{
  gboolean compiled = FALSE;
  GgpuProgram *program = NULL;

  if (batch->is_impatient && !ggpu_context_has_program (batch->context, file, definitions))
    ggpu_batch_fail (batch, GGPU_ERROR_NOT_READY, "a program is not compiled yet");
  if (!batch->error)
    program = ggpu_context_program (batch->context, file, definitions, &compiled, &batch->error);
  batch->stats.compiles += compiled;
  return program;
}
