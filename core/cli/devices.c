#include "cl/device.h"
#include "cli/commands.h"
#include "run/backend.h"

static const char *
yes_or_no (gboolean value)
{
  return value ? "yes" : "no";
}

static void
device_print (const GgpuDevice *device)
{
  static const char *const kinds[] = {
    [GGPU_DEVICE_CPU] = "CPU",
    [GGPU_DEVICE_ACCELERATOR] = "accelerator",
    [GGPU_DEVICE_GPU] = "GPU",
  };

  g_print ("%d: %s\n", device->index, device->name);
  g_print ("   Kind:        %s by %s, %u compute units at %u MHz\n", kinds[device->kind],
           device->vendor, device->compute_units, device->clock_mhz);
  g_print ("   Platform:    %s\n", device->platform);
  g_print ("   Driver:      %s (%s)\n", device->driver_version, device->version);
  g_print ("   Memory:      %" G_GUINT64_FORMAT " MiB%s, at most %" G_GUINT64_FORMAT
           " MiB in one buffer\n",
           device->memory >> 20, device->shares_memory ? " shared with the host" : "",
           device->most_allocation >> 20);
  g_print ("   Work-groups: %zu items, %" G_GUINT64_FORMAT " KiB of local memory\n",
           device->most_group, device->local_memory >> 10);
  g_print ("   Doubles:     %s\n", yes_or_no (device->has_doubles));
  g_print ("   Images:      %s\n", yes_or_no (device->has_images));
  if (device->flaw)
    g_print ("   Unusable:    %s\n", device->flaw);
  g_print ("\n");
}

static gboolean
list_has_gpu (const GgpuDeviceList *list)
{
  for (guint i = 0; i < list->devices->len; i++)
    {
      const GgpuDevice *device = list->devices->pdata[i];

      if (device->kind == GGPU_DEVICE_GPU && !device->flaw)
        return TRUE;
    }
  return FALSE;
}

static void
advice_print (const GgpuDeviceList *list)
{
  g_print ("\nTo use a GPU, install %s. On Debian and Ubuntu:\n",
           list->has_loader ? "its OpenCL driver" : "the OpenCL loader and the GPU's driver");
  if (!list->has_loader)
    g_print ("   The loader:  ocl-icd-libopencl1\n");
  g_print ("   AMD:         mesa-opencl-icd, and set RUSTICL_ENABLE=radeonsi; or AMD's ROCm\n"
           "   Intel:       intel-opencl-icd\n"
           "   NVIDIA:      nvidia-opencl-icd (on Ubuntu it comes with NVIDIA's driver)\n");
  if (list->devices->len == 0)
    g_print ("   No GPU:      pocl-opencl-icd, which only gpu-kernel and gpu-kernel2 need\n");
}

static GgpuExit
choice_print (void)
{
  const char *wanted = ggpu_backend_wanted ();
  gboolean automatic = g_str_equal (wanted, "auto");
  g_autoptr (GError) error = NULL;
  const GgpuDevice *device
      = g_str_equal (wanted, "native") ? NULL : ggpu_device_choose (wanted, &error);

  if (device)
    g_print ("Filters run on device %d, %s.\n", device->index, device->name);
  else
    g_print ("Filters run on the processor, by the built-in C path.\n");

  g_print ("Why: GEGL_GPU_DEVICE is %s", wanted);
  if (error)
    g_print (", %s %s.\n", automatic ? "and" : "but", error->message);
  else if (automatic)
    g_print (", and this is the best GPU. It starts once there is\n"
             "enough work to repay that; until then the built-in C path does the work.\n");
  else
    g_print ("%s.\n", device ? ", and this is the best device that matches" : "");
  return error && !automatic ? GGPU_EXIT_FAILURE : GGPU_EXIT_SUCCESS;
}

static GgpuExit
devices_run (char **operands)
{
  const GgpuDeviceList *list = ggpu_device_list ();

  for (guint i = 0; i < list->devices->len; i++)
    device_print (list->devices->pdata[i]);
  for (guint i = 0; i < list->problems->len; i++)
    g_print ("Problem: %s\n\n", (const char *)list->problems->pdata[i]);

  GgpuExit status = choice_print ();

  if (!list_has_gpu (list))
    advice_print (list);
  return status;
}

const GgpuCommand ggpu_command_devices = {
  .name = "devices",
  .summary = "List the OpenCL devices, and say which one the filters use and why",
  .description = "It starts no device. The exit status is 1 if GEGL_GPU_DEVICE asks for a device\n"
                 "that is missing or unusable.\n",
  .run = devices_run,
};
