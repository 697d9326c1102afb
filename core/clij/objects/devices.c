/* The list of devices, as gegl-gpu.h shows it. */
#include "cl/speed.h"
#include "clij/objects/queue.h"

#include <string.h>

static GeglGpuDeviceInfo *
info_new (const GgpuDevice *device)
{
  GeglGpuDeviceInfo info = {
    .index = device->index,
    .name = device->name,
    .platform = device->platform,
    .driver = device->driver_version,
    .is_gpu = device->kind == GGPU_DEVICE_GPU,
    .has_doubles = device->has_doubles,
    .has_image_objects = device->has_images,
    .compute_units = (int)device->compute_units,
    .memory = device->memory,
    .max_allocation = ggpu_device_largest_buffer (device),
    .local_memory = device->local_memory,
    .constant_memory = 64 << 10, /* What OpenCL promises, should the driver not say. */
    .max_group_size = device->most_group,
  };

  memcpy (info.max_group_sides, device->most_items, sizeof info.max_group_sides);
  ggpu_cl.GetDeviceInfo (device->id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof (cl_ulong),
                         &info.constant_memory, NULL);
  return g_memdup2 (&info, sizeof info);
}

static gpointer
list_new (gpointer unused)
{
  const GPtrArray *devices = ggpu_device_list ()->devices;
  GeglGpuDeviceInfo **list = g_new0 (GeglGpuDeviceInfo *, devices->len + 1);

  for (guint i = 0; i < devices->len; i++)
    list[i] = info_new (devices->pdata[i]);
  return list;
}

const GeglGpuDeviceInfo *const *
gegl_gpu_list_devices (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const GeglGpuDeviceInfo *const *list = g_once (&once, list_new, NULL);

  if (list[0])
    return list;

  /* Its failure says why there is none. */
  ggpu_device_choose ("opencl", error);
  return NULL;
}

GgpuContext *
ggpu_context_shared (const GgpuDevice *device, GError **error)
{
  static GMutex mutex;
  static GgpuContext **contexts;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (!contexts)
    contexts = g_new0 (GgpuContext *, ggpu_device_list ()->devices->len);
  if (!contexts[device->index])
    contexts[device->index] = ggpu_context_new (device, error);
  return contexts[device->index];
}

static const char *
default_choice (void)
{
  static const char *const no_device[] = { "", "auto", "native", NULL };
  const char *wanted = g_getenv ("GEGL_GPU_DEVICE");

  return wanted && !g_strv_contains (no_device, wanted) ? wanted : "opencl";
}

GeglGpuDevice *
gegl_gpu_device_open (const char *choice, GError **error)
{
  const char *wanted = choice ? choice : default_choice ();

  ggpu_speed_compare (wanted);

  const GgpuDevice *device = ggpu_device_choose (wanted, error);
  GgpuContext *context = device ? ggpu_context_shared (device, error) : NULL;
  GeglGpuDevice *queue = context ? ggpu_queue_new (context, error) : NULL;

  if (queue)
    queue->trims = TRUE;
  return queue;
}

const GeglGpuDeviceInfo *
gegl_gpu_device_get_info (GeglGpuDevice *device)
{
  g_return_val_if_fail (device, NULL);

  return device->info;
}
