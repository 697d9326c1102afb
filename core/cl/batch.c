#include "cl/batch.h"

#include "util/error.h"

#include <string.h>

GgpuBatch *
ggpu_batch_new_dry (GgpuContext *context, GPtrArray *missing)
{
  GgpuBatch *batch = g_new0 (GgpuBatch, 1);

  batch->context = context;
  batch->device = context->device;
  batch->missing = missing;
  batch->memory = g_ptr_array_new ();
  batch->spare = g_ptr_array_new ();
  batch->host_data = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  batch->events = g_ptr_array_new ();
  return batch;
}

GgpuBatch *
ggpu_batch_new (GgpuContext *context, gboolean is_timed)
{
  GgpuBatch *batch = ggpu_batch_new_dry (context, NULL);

  batch->stats.timed = is_timed != FALSE;
  batch->queue = ggpu_batch_take_queue (batch);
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
ggpu_event_has_ended (cl_event event)
{
  cl_int status = CL_COMPLETE;

  ggpu_cl.GetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status <= CL_COMPLETE;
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

/* The kernels' time includes the gaps between launches. */
static void
batch_finish_timed (GgpuBatch *batch, cl_event event)
{
  cl_command_type type = 0;
  cl_ulong span[2] = { 0, 0 };

  ggpu_cl.GetEventInfo (event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
  if (!ggpu_event_finish (event, span, &batch->error))
    return;
  if (type == CL_COMMAND_NDRANGE_KERNEL)
    {
      batch->stats.kernels
          += (double)(span[1] - (batch->launch_ended ? batch->launch_ended : span[0])) * 1e-9;
      batch->launch_ended = span[1];
      return;
    }
  batch->stats.upload += (double)(span[1] - span[0]) * 1e-9;
}

gboolean
ggpu_batch_wait_until (GgpuBatch *batch, guint mark)
{
  guint count = mark > batch->n_finished ? mark - batch->n_finished : 0;

  for (guint i = 0; i < count; i++)
    if (batch->stats.timed)
      batch_finish_timed (batch, batch->events->pdata[i]);
    else
      ggpu_event_finish (batch->events->pdata[i], NULL, &batch->error);
  g_ptr_array_remove_range (batch->events, 0, count);
  batch->n_finished += count;
  return !batch->error;
}

gboolean
ggpu_batch_wait (GgpuBatch *batch)
{
  return ggpu_batch_wait_until (batch, batch->n_finished + batch->events->len);
}

guint
ggpu_batch_mark (GgpuBatch *batch)
{
  ggpu_cl_check (ggpu_cl.Flush (batch->queue), "clFlush", &batch->error);
  return batch->n_finished + batch->events->len;
}

gboolean
ggpu_batch_has_reached (const GgpuBatch *batch, guint mark)
{
  return mark <= batch->n_finished
         || ggpu_event_has_ended (batch->events->pdata[mark - batch->n_finished - 1]);
}

cl_command_queue
ggpu_batch_take_queue (GgpuBatch *batch)
{
  return ggpu_context_take_queue (batch->context, batch->stats.timed, &batch->error);
}

void
ggpu_batch_drop_queue (GgpuBatch *batch, cl_command_queue queue)
{
  ggpu_cl_check (ggpu_cl.Finish (queue), "clFinish", &batch->error);
  if (batch->error)
    ggpu_cl.ReleaseCommandQueue (queue);
  else
    ggpu_context_give_queue (batch->context, batch->stats.timed, queue);
}

void
ggpu_stats_add (GgpuStats *sum, const GgpuStats *part)
{
  sum->compiles += part->compiles;
  sum->bands += part->bands;
  sum->gather += part->gather;
  sum->upload += part->upload;
  sum->kernels += part->kernels;
  sum->download += part->download;
  sum->scatter += part->scatter;
  if (*part->algorithm)
    memcpy (sum->algorithm, part->algorithm, sizeof sum->algorithm);
}

gboolean
ggpu_batch_finish (GgpuBatch *batch, GgpuStats *stats, GError **error)
{
  ggpu_batch_wait (batch);
  if (batch->queue)
    ggpu_batch_drop_queue (batch, batch->queue);

  gboolean success = !batch->error;

  for (guint i = 0; i < batch->memory->len; i++)
    {
      GgpuMemory *memory = batch->memory->pdata[i];

      if (!success || !memory->handle)
        g_clear_pointer (&memory->table, g_bytes_unref);
      if (memory->handle)
        ggpu_pool_give (batch->context->pool, memory);
      else
        g_free (memory);
    }
  if (stats)
    ggpu_stats_add (stats, &batch->stats);
  if (!success)
    g_propagate_error (error, batch->error);
  g_ptr_array_unref (batch->memory);
  g_clear_pointer (&batch->transforms, g_ptr_array_unref);
  g_ptr_array_unref (batch->spare);
  g_ptr_array_unref (batch->host_data);
  g_ptr_array_unref (batch->events);
  g_free (batch);
  return success;
}

GgpuProgram *
ggpu_batch_take_recipe (GgpuBatch *batch, char *recipe)
{
  g_autofree char *own = recipe;
  GgpuPrograms *programs = batch->context->programs;
  GgpuProgram *program = batch->error ? NULL : ggpu_programs_find (programs, own);

  if (program || batch->error)
    return program;
  if (!batch->missing)
    {
      ggpu_programs_build (programs, &own, 1, &batch->stats.compiles, &batch->error);
      return ggpu_programs_find (programs, own);
    }
  if (!g_ptr_array_find_with_equal_func (batch->missing, own, g_str_equal, NULL))
    g_ptr_array_add (batch->missing, g_steal_pointer (&own));
  return NULL;
}

GgpuProgram *
ggpu_batch_program (GgpuBatch *batch, const char *file, const char *definitions)
{
  return ggpu_batch_take_recipe (batch, ggpu_recipe_new (definitions, file));
}
