#include "cl/context-private.h"
#include "util/error.h"

enum
{
  MOST_IDLE_QUEUES = 8
};

static gpointer
budget_from_environment (gpointer unused)
{
  static guint64 mebibytes;
  const char *text = g_getenv ("GEGL_GPU_MEMORY");

  if (text && *text && !g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT32, &mebibytes, NULL))
    g_warning ("GEGL_GPU_MEMORY is \"%s\", which is not a number of MiB from 1 up; ignoring it",
               text);
  return &mebibytes;
}

/* The display and other programs need memory too, and more where it is the host's own. */
static guint64
device_budget (const GgpuDevice *device)
{
  static GOnce once = G_ONCE_INIT;
  guint64 asked = *(guint64 *)g_once (&once, budget_from_environment, NULL) << 20;

  if (asked > 0)
    return MIN (asked, device->memory);
  return MIN (device->memory / 2, (guint64)(device->shares_memory ? 1 : 8) << 30);
}

GgpuContext *
ggpu_context_new (const GgpuDevice *device, GError **error)
{
  cl_context_properties properties[]
      = { CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform_id, 0 };
  cl_device_id id = device->id;
  cl_int status;
  cl_context handle = ggpu_cl.CreateContext (properties, 1, &id, NULL, NULL, &status);

  if (!ggpu_cl_check (status, "clCreateContext", error))
    return NULL;

  g_autoptr (GgpuContext) context = g_atomic_rc_box_new0 (GgpuContext);

  context->device = device;
  context->handle = handle;
  context->budget = device_budget (device);
  context->pool = ggpu_pool_new (handle, device->is_mapped, context->budget);
  context->idle_queues[FALSE] = g_async_queue_new ();
  context->idle_queues[TRUE] = g_async_queue_new ();
  context->idle_staging = g_async_queue_new ();
  context->programs = ggpu_programs_new (handle, device);
  context->staging_queue = ggpu_context_take_queue (context, FALSE, error);
  if (!context->staging_queue || !ggpu_context_probe (context, error))
    return NULL;
  return g_steal_pointer (&context);
}

GgpuContext *
ggpu_context_ref (GgpuContext *context)
{
  return g_atomic_rc_box_acquire (context);
}

static void
queues_free (GAsyncQueue *queues)
{
  for (cl_command_queue queue; (queue = g_async_queue_try_pop (queues));)
    ggpu_cl.ReleaseCommandQueue (queue);
  g_async_queue_unref (queues);
}

static void
context_clear (gpointer data)
{
  GgpuContext *context = data;

  ggpu_context_trim (context);
  queues_free (context->idle_queues[FALSE]);
  queues_free (context->idle_queues[TRUE]);
  if (context->staging_queue)
    ggpu_cl.ReleaseCommandQueue (context->staging_queue);
  g_async_queue_unref (context->idle_staging);
  ggpu_programs_free (context->programs);
  ggpu_pool_free (context->pool);
  ggpu_cl.ReleaseContext (context->handle);
}

void
ggpu_context_unref (GgpuContext *context)
{
  g_atomic_rc_box_release_full (context, context_clear);
}

const GgpuDevice *
ggpu_context_device (const GgpuContext *context)
{
  return context->device;
}

GgpuPrograms *
ggpu_context_programs (const GgpuContext *context)
{
  return context->programs;
}

guint64
ggpu_context_budget (const GgpuContext *context)
{
  return context->budget;
}

static void
staging_free (GgpuContext *context, GgpuStagingBuffer *staging)
{
  ggpu_cl.EnqueueUnmapMemObject (context->staging_queue, staging->handle, staging->data, 0, NULL,
                                 NULL);
  ggpu_cl.Finish (context->staging_queue);
  ggpu_cl.ReleaseMemObject (staging->handle);
  g_free (staging);
}

void
ggpu_context_trim (GgpuContext *context)
{
  for (GgpuStagingBuffer *staging; (staging = g_async_queue_try_pop (context->idle_staging));)
    staging_free (context, staging);
  ggpu_pool_trim (context->pool);
}

cl_command_queue
ggpu_context_take_queue (GgpuContext *context, gboolean is_timed, GError **error)
{
  cl_command_queue queue = g_async_queue_try_pop (context->idle_queues[is_timed]);
  cl_int status = CL_SUCCESS;

  if (!queue)
    queue = ggpu_cl.CreateCommandQueue (context->handle, context->device->id,
                                        is_timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
  return ggpu_cl_check (status, "clCreateCommandQueue", error) ? queue : NULL;
}

void
ggpu_context_give_queue (GgpuContext *context, gboolean is_timed, cl_command_queue queue)
{
  if (g_async_queue_length (context->idle_queues[is_timed]) < MOST_IDLE_QUEUES)
    g_async_queue_push_front (context->idle_queues[is_timed], queue);
  else
    ggpu_cl.ReleaseCommandQueue (queue);
}

GgpuStagingBuffer *
ggpu_context_take_staging (GgpuContext *context, GError **error)
{
  GgpuStagingBuffer *staging = g_async_queue_try_pop (context->idle_staging);
  cl_int status;

  if (staging)
    return staging;

  cl_mem handle = ggpu_cl.CreateBuffer (context->handle, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                        GGPU_STAGING_SIZE, NULL, &status);

  if (!ggpu_cl_check (status, "clCreateBuffer", error))
    return NULL;

  guint8 *data = ggpu_cl.EnqueueMapBuffer (context->staging_queue, handle, CL_TRUE,
                                           CL_MAP_READ | CL_MAP_WRITE, 0, GGPU_STAGING_SIZE, 0,
                                           NULL, NULL, &status);

  if (ggpu_cl_check (status, "clEnqueueMapBuffer", error))
    return g_memdup2 (&(GgpuStagingBuffer){ handle, data }, sizeof (GgpuStagingBuffer));
  ggpu_cl.ReleaseMemObject (handle);
  return NULL;
}

void
ggpu_context_give_staging (GgpuContext *context, GgpuStagingBuffer *staging)
{
  if (g_async_queue_length (context->idle_staging) < GGPU_MOST_STAGING_BUFFERS)
    g_async_queue_push_front (context->idle_staging, staging);
  else
    staging_free (context, staging);
}
