/* Launches and their events. */
#include "clij/dialect/work-size.h"
#include "clij/objects/kernel.h"
#include "util/error.h"

#include <string.h>

struct GeglGpuEvent
{
  GgpuObject object;
  GeglGpuDevice *device;
  cl_event handle;
};

typedef struct
{
  GeglGpuKernel *kernel;
  const GgpuParameter *parameters;
  int count;
  const GeglGpuArg **args; /* By parameter. */
  const GgpuVariant *variant;
  GgpuBatch *batch;
  GPtrArray *tables; /* The memory that holds numbers or bytes for pointers. */
} Call;

static GeglGpuImage *
call_image (const Call *call, int index)
{
  const GeglGpuArg *arg = call->args[index];

  return arg->kind == GEGL_GPU_ARG_KIND_IMAGE ? (GeglGpuImage *)arg->data : NULL;
}

static gboolean
call_check_complete (const Call *call, GError **error)
{
  for (int i = 0; i < call->count; i++)
    if (call->args[i] ? call_image (call, i) && !ggpu_image_check_idle (call_image (call, i), error)
                      : !ggpu_fail (error, "it is missing"))
      return ggpu_kernel_blame (call->kernel, i, error);
  return TRUE;
}

static gboolean
call_check_local_memory (const Call *call, GError **error)
{
  const GeglGpuDeviceInfo *info = call->kernel->device->info;
  guint64 needed = call->variant->local_memory;

  for (int i = 0; i < call->count; i++)
    if (call->args[i]->kind == GEGL_GPU_ARG_KIND_LOCAL)
      needed += call->args[i]->size;

  return needed <= info->local_memory
         || ggpu_fail (error,
                       "%s needs %" G_GUINT64_FORMAT
                       " bytes of local memory; %s has %" G_GUINT64_FORMAT,
                       call->variant->info.name, needed, info->name, info->local_memory);
}

static const GeglGpuImage *
call_first_output (const Call *call)
{
  for (int i = 0; i < call->count; i++)
    if (call->parameters[i].is_output && call_image (call, i))
      return call_image (call, i);
  return NULL;
}

static gboolean
call_fit (const Call *call, GeglGpuLaunch *launch, GError **error)
{
  const GeglGpuKernelInfo *info = &call->variant->info;
  const GeglGpuImage *output = call_first_output (call);
  GgpuGroupLimits limits
      = { .max_size = info->max_group_size, .multiple = info->preferred_multiple };

  if (!launch->global[0] && (launch->global[1] || launch->global[2]))
    return ggpu_fail (error, "The global size has no x");
  if (!launch->global[0] && !output)
    return ggpu_fail (error, "%s has no output image, so it needs a global size", info->name);
  if (!launch->global[0])
    memcpy (launch->global,
            (gsize[]){ output->desc.width, output->desc.height, output->desc.depth },
            sizeof launch->global);

  memcpy (limits.max_sides, call->kernel->device->info->max_group_sides, sizeof limits.max_sides);
  memcpy (limits.compiled, info->compiled_group_size, sizeof limits.compiled);
  return ggpu_work_size_fit (launch, &limits, error);
}

static gboolean
call_set (const Call *call, int index, gsize size, gconstpointer value, GError **error)
{
  if (!ggpu_batch_is_live (call->batch))
    return TRUE;

  const cl_int status = ggpu_cl.SetKernelArg (call->variant->handle, index, size, value);
  if (status == CL_INVALID_ARG_SIZE)
    return ggpu_fail (error, "it can't take %" G_GSIZE_FORMAT " bytes (CL_INVALID_ARG_SIZE)", size);
  return ggpu_cl_check (status, "clSetKernelArg", error);
}

static gboolean
call_check_constant (const Call *call, int index, gsize size, GError **error)
{
  const GeglGpuDeviceInfo *info = call->kernel->device->info;

  return !call->parameters[index].is_constant || size <= info->constant_memory
         || ggpu_fail (error,
                       "it is larger than the %" G_GUINT64_FORMAT " bytes of constant memory of %s",
                       info->constant_memory, info->name);
}

static gboolean
call_set_image (const Call *call, int index, GError **error)
{
  const GgpuParameter *parameter = &call->parameters[index];
  GeglGpuImage *image = call_image (call, index);
  cl_mem handle = ggpu_parameter_takes_texture (parameter, image)
                      ? ggpu_image_open_texture (image)
                      : ggpu_image_open_buffer (image, GEGL_ACCESS_READWRITE);

  if (parameter->kind == GGPU_PARAMETER_POINTER)
    handle = ggpu_image_pixels (image).memory->handle;
  return call_check_constant (call, index, image->size, error)
         && call_set (call, index, sizeof (cl_mem), &handle, error);
}

static gboolean
call_set_sampler (const Call *call, int index, GError **error)
{
  static const cl_addressing_mode modes[] = {
    [GEGL_GPU_SAMPLER_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE,
    [GEGL_GPU_SAMPLER_ZERO] = CL_ADDRESS_CLAMP,
    [GEGL_GPU_SAMPLER_REPEAT] = CL_ADDRESS_REPEAT,
    [GEGL_GPU_SAMPLER_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
  };
  const gsize flags = call->args[index]->size;
  GeglGpuDevice *device = call->kernel->device;
  cl_sampler *sampler = &device->samplers[flags];
  cl_int status = CL_SUCCESS;

  if (!*sampler)
    *sampler = ggpu_cl.CreateSampler (
        device->context->handle, (flags & GEGL_GPU_SAMPLER_NORMALIZED) != 0,
        modes[flags % G_N_ELEMENTS (modes)],
        flags & GEGL_GPU_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
  return ggpu_cl_check (status, "clCreateSampler", error)
         && call_set (call, index, sizeof (cl_sampler), sampler, error);
}

static gboolean
call_set_value (const Call *call, int index, GError **error)
{
  g_autoptr (GBytes) value = ggpu_kernel_value (call->kernel, call->args, index, error);
  gsize size = 0;
  gconstpointer data = value ? g_bytes_get_data (value, &size) : NULL;

  if (!value || !call_check_constant (call, index, size, error))
    return FALSE;
  if (call->parameters[index].kind != GGPU_PARAMETER_POINTER)
    return call_set (call, index, size, data, error);

  GgpuMemory *table = ggpu_batch_upload (call->batch, data, size);
  g_ptr_array_add (call->tables, table);
  return call_set (call, index, sizeof (cl_mem), &table->handle, error);
}

static gboolean
call_set_arg (const Call *call, int index, GError **error)
{
  switch (call->args[index]->kind)
    {
    case GEGL_GPU_ARG_KIND_IMAGE:
      return call_set_image (call, index, error);
    case GEGL_GPU_ARG_KIND_SAMPLER:
      return call_set_sampler (call, index, error);
    case GEGL_GPU_ARG_KIND_LOCAL:
      return call_set (call, index, call->args[index]->size, NULL, error);
    default:
      return call_set_value (call, index, error);
    }
}

/* An event of another context can't be in a wait list, so the host waits for it. */
static gboolean
call_list_events (const Call *call, const GeglGpuLaunch *launch, GPtrArray *handles, GError **error)
{
  for (int i = 0; i < launch->n_wait_for; i++)
    {
      GeglGpuEvent *event = launch->wait_for ? launch->wait_for[i] : NULL;

      if (!event)
        return ggpu_fail (error, "The event %d of the wait list is NULL", i);
      if (event->device->context == call->kernel->device->context)
        g_ptr_array_add (handles, event->handle);
      else if (!gegl_gpu_event_wait (event, error))
        return FALSE;
    }
  return TRUE;
}

static cl_uint
launch_dimensions (const GeglGpuLaunch *launch)
{
  cl_uint dimensions = 3;

  while (dimensions > 1 && launch->global[dimensions - 1] == 1 && !launch->offset[dimensions - 1])
    dimensions--;
  return dimensions;
}

static cl_event
call_enqueue (const Call *call, const GeglGpuLaunch *launch, GError **error)
{
  g_autoptr (GPtrArray) wait_for = g_ptr_array_new ();
  GgpuBatch *batch = call->batch;
  cl_event event = NULL;

  if (!call_list_events (call, launch, wait_for, error))
    return NULL;
  for (int i = 0; i < call->count; i++)
    if (!call_set_arg (call, i, error))
      {
        ggpu_kernel_blame (call->kernel, i, error);
        return NULL;
      }

  if (!ggpu_batch_is_live (batch)
      || !ggpu_cl_check (
          ggpu_cl.EnqueueNDRangeKernel (batch->queue, call->variant->handle,
                                        launch_dimensions (launch), launch->offset, launch->global,
                                        launch->local[0] ? launch->local : NULL, wait_for->len,
                                        wait_for->len ? (cl_event *)wait_for->pdata : NULL, &event),
          "clEnqueueNDRangeKernel", &batch->error))
    return NULL;

  g_ptr_array_add (batch->events, event);
  return event;
}

static void
call_close (const Call *call, gboolean was_launched)
{
  for (int i = 0; i < call->count && was_launched; i++)
    {
      const GgpuParameter *parameter = &call->parameters[i];
      GeglGpuImage *image = call_image (call, i);

      if (image && ggpu_parameter_takes_texture (parameter, image))
        ggpu_image_close_texture (image, parameter->is_output);
      else if (image)
        ggpu_image_close_buffer (image,
                                 parameter->is_output ? GEGL_ACCESS_WRITE : GEGL_ACCESS_READ);
    }
  for (guint i = 0; i < call->tables->len; i++)
    ggpu_batch_release (call->batch, call->tables->pdata[i]);
}

/* The batch owns the event. A failure may be left in the batch instead of `error`. */
static cl_event
kernel_enqueue (GeglGpuKernel *kernel, const GeglGpuLaunch *launch, const GeglGpuArg *args,
                int n_args, GError **error)
{
  const GgpuSignature *signature = kernel->signature;
  g_autofree const GeglGpuArg **placed
      = g_memdup2 (kernel->args, (signature->n_parameters + 1) * sizeof (GeglGpuArg *));
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  Call call = { kernel, signature->parameters, signature->n_parameters, placed, .tables = tables };
  GeglGpuLaunch fitted = *launch;

  if (!ggpu_kernel_place_args (kernel, args, n_args, placed, error)
      || !call_check_complete (&call, error))
    return NULL;

  call.variant = ggpu_kernel_variant (kernel, placed, error);
  if (!call.variant || !call_check_local_memory (&call, error) || !call_fit (&call, &fitted, error))
    return NULL;

  call.batch = ggpu_queue_batch (kernel->device);

  cl_event event = call_enqueue (&call, &fitted, error);
  call_close (&call, event != NULL);
  return event;
}

static void
event_clear (gpointer data)
{
  GeglGpuEvent *event = data;

  ggpu_cl.ReleaseEvent (event->handle);
  gegl_gpu_unref (event->device);
}

static GeglGpuEvent *
event_new (GeglGpuDevice *device, cl_event handle, GError **error)
{
  if (!ggpu_cl_check (ggpu_cl.RetainEvent (handle), "clRetainEvent", error))
    return NULL;

  GeglGpuEvent *event = ggpu_object_new (sizeof *event, event_clear);

  event->handle = handle;
  event->device = gegl_gpu_ref (device);
  return event;
}

GeglGpuEvent *
gegl_gpu_kernel_launch (GeglGpuKernel *kernel, const GeglGpuLaunch *launch, const GeglGpuArg *args,
                        int n_args, GError **error)
{
  GGPU_NEED (kernel, NULL);
  if (n_args > 0)
    GGPU_NEED (args, NULL);

  GGPU_QUEUE_LOCK (kernel->device);
  GeglGpuLaunch ours = { 0 };

  if (launch && !ggpu_struct_adopt (&ours, sizeof ours, launch, "GeglGpuLaunch", error))
    return NULL;

  cl_event handle = kernel_enqueue (kernel, &ours, args, n_args, error);
  g_autoptr (GeglGpuEvent) event = handle ? event_new (kernel->device, handle, error) : NULL;

  return ggpu_queue_flush (kernel->device, error && *error ? NULL : error)
             ? g_steal_pointer (&event)
             : NULL;
}

gboolean
gegl_gpu_event_wait (GeglGpuEvent *event, GError **error)
{
  GGPU_NEED (event, FALSE);

  return ggpu_cl_check (ggpu_cl.RetainEvent (event->handle), "clRetainEvent", error)
         && ggpu_event_finish (event->handle, NULL, error);
}
