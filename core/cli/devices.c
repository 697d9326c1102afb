#include "cl/speed.h"
#include "cli/commands.h"
#include "run/backend.h"
#include "run/learnt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MEGAPIXEL 1e6

static const char *
yes_or_no (gboolean value)
{
  return value ? "yes" : "no";
}

static int
costs_compare (const void *a, const void *b)
{
  const GgpuKind *first = &((const GgpuCosts *)a)->kind;
  const GgpuKind *second = &((const GgpuCosts *)b)->kind;
  const int by_text = memcmp (first, second, offsetof (GgpuKind, pixel_size));

  return by_text != 0 ? by_text : first->level - second->level;
}

static char *
side_describe (const GgpuCosts *costs, GgpuSide side)
{
  const GgpuEstimate estimate = ggpu_costs_estimate (costs, side, 24 * MEGAPIXEL);

  return isinf (estimate.fixed) ? g_strdup ("not timed")
                                : g_strdup_printf ("%.2f + %.2f", estimate.fixed * 1e3,
                                                   estimate.per_pixel * MEGAPIXEL * 1e3);
}

static void
learnt_print (const GgpuDevice *device)
{
  g_autofree GgpuPolicy *policy = ggpu_learnt_read (device);

  if (policy->n_kinds == 0)
    {
      g_print ("   Learnt:      nothing yet\n");
      return;
    }
  qsort (policy->costs, policy->n_kinds, sizeof (GgpuCosts), costs_compare);
  g_print ("   Learnt:      milliseconds for a piece + for each megapixel\n"
           "      %-17s %-17s %5s %7s  %s\n",
           "C path", "Device", "Level", "Threads", "Work");
  for (const GgpuCosts *costs = policy->costs; costs < policy->costs + policy->n_kinds; costs++)
    {
      const GgpuKind *kind = &costs->kind;
      g_autofree char *on_processor = side_describe (costs, GGPU_SIDE_PROCESSOR);
      g_autofree char *on_device = side_describe (costs, GGPU_SIDE_DEVICE);

      g_print ("      %-17s %-17s %5d %7d  %s, %s\n", on_processor, on_device, kind->level,
               kind->n_threads, kind->name, kind->format);
    }
}

static void
gpu_print (const GgpuDevice *device)
{
  if (ggpu_speed_get (device) > 0)
    g_print ("   Speed:       %.2f billion multiply-adds a second\n",
             ggpu_speed_get (device) / 1e9);
  else
    g_print ("   Speed:       not measured yet\n");
  learnt_print (device);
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
  g_print ("   Transfers:   %s\n", device->is_mapped ? "mapped" : "staged");
  if (device->flaw)
    g_print ("   Unusable:    %s\n", device->flaw);
  else if (device->kind == GGPU_DEVICE_GPU)
    gpu_print (device);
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
  if (list->unloaded)
    g_print ("\nReinstall the driver that can't be loaded, or supply what its message names.\n");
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
    g_print (", and this is the best GPU as far as is known.\n"
             "It starts once there is enough work to repay that, and gets what it does faster\n"
             "than the built-in C path.\n");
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
  .description
  = "It also shows the speeds and times that auto has learnt, and starts no device. The\n"
    "exit status is 1 if GEGL_GPU_DEVICE asks for a device that is missing or unusable.\n",
  .run = devices_run,
};
