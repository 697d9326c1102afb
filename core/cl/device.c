#include "cl/device.h"

#include "cl/loader.h"
#include "cl/speed.h"
#include "util/error.h"

#include <string.h>

enum
{
  MOST_LISTED = 64,
  MOST_TEXT = 1024,
  LEAST_GROUP = 64,
  PLATFORM_NOT_FOUND = -1001, /* What the ICD loader says when no driver is installed. */
};

/* These three ask nothing once `error` is set. */
static void
device_ask (cl_device_id id, cl_device_info what, gsize size, gpointer value, GError **error)
{
  if (!*error)
    ggpu_cl_check (ggpu_cl.GetDeviceInfo (id, what, size, value, NULL), "clGetDeviceInfo", error);
}

static char *
device_text (cl_device_id id, cl_device_info what, GError **error)
{
  char text[MOST_TEXT] = "";

  device_ask (id, what, sizeof text - 1, text, error);
  return g_utf8_make_valid (g_strstrip (text), -1);
}

static char *
platform_text (cl_platform_id id, cl_platform_info what, GError **error)
{
  char text[MOST_TEXT] = "";

  if (!*error)
    ggpu_cl_check (ggpu_cl.GetPlatformInfo (id, what, sizeof text - 1, text, NULL),
                   "clGetPlatformInfo", error);
  return g_utf8_make_valid (g_strstrip (text), -1);
}

static gboolean
device_flag (cl_device_id id, cl_device_info what, GError **error)
{
  cl_bool value = CL_FALSE;

  device_ask (id, what, sizeof value, &value, error);
  return value != CL_FALSE;
}

static const char *
device_find_flaw (const GgpuDevice *device, GError **error)
{
  if (g_str_has_prefix (device->version, "OpenCL 1.0")
      || g_str_has_prefix (device->version, "OpenCL 1.1"))
    return "it is older than OpenCL 1.2";

  /* That profile may lack 64-bit integers and rounding to nearest, which kernels assume. */
  g_autofree char *profile = device_text (device->id, CL_DEVICE_PROFILE, error);

  if (g_str_equal (profile, "EMBEDDED_PROFILE"))
    return "it has only OpenCL's embedded profile";
  if (!device_flag (device->id, CL_DEVICE_AVAILABLE, error))
    return "it is not available";
  if (!device_flag (device->id, CL_DEVICE_COMPILER_AVAILABLE, error))
    return "it has no compiler";
  if (device_flag (device->id, CL_DEVICE_ENDIAN_LITTLE, error) != (G_BYTE_ORDER == G_LITTLE_ENDIAN))
    return "its byte order is not the processor's";
  if (device->most_group < LEAST_GROUP)
    return "its work-groups hold fewer than 64 items";
  return NULL;
}

static gboolean
device_wants_mapping (const GgpuDevice *device)
{
  const char *staging = g_getenv ("GEGL_GPU_STAGING");

  return staging && *staging ? g_str_equal (staging, "0") : device->shares_memory;
}

static void
device_read_limits (GgpuDevice *device, GError **error)
{
  cl_device_id id = device->id;
  cl_device_fp_config doubles = 0;
  size_t items[MOST_LISTED] = { 0 };

  device_ask (id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof (cl_ulong), &device->memory, error);
  device_ask (id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof (cl_ulong), &device->most_allocation, error);
  device_ask (id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof (cl_ulong), &device->local_memory, error);
  device_ask (id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof (size_t), &device->most_group, error);
  device_ask (id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, error);
  device_ask (id, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof (size_t), &device->most_parameters, error);
  device_ask (id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof (cl_uint), &device->compute_units, error);
  device_ask (id, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof (cl_uint), &device->clock_mhz, error);
  memcpy (device->most_items, items, sizeof device->most_items);
  device->has_images = device_flag (id, CL_DEVICE_IMAGE_SUPPORT, error);
  device->shares_memory = device_flag (id, CL_DEVICE_HOST_UNIFIED_MEMORY, error);
  device->is_mapped = device_wants_mapping (device);

  /* A device without doubles may refuse the question. */
  ggpu_cl.GetDeviceInfo (id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
  device->has_doubles = doubles != 0;
}

gboolean
ggpu_device_is_pocl (const GgpuDevice *device)
{
  return g_str_equal (device->platform, "Portable Computing Language");
}

guint64
ggpu_device_largest_buffer (const GgpuDevice *device)
{
  return MIN (device->most_allocation, G_MAXUINT32);
}

static void
device_free (GgpuDevice *device)
{
  g_free (device->name);
  g_free (device->vendor);
  g_free (device->version);
  g_free (device->driver_version);
  g_free (device->platform);
  g_free (device->platform_version);
  g_free (device);
}

static void
list_add_device (GgpuDeviceList *list, cl_platform_id platform, cl_device_id id)
{
  g_autoptr (GError) error = NULL;
  GgpuDevice *device = g_new0 (GgpuDevice, 1);
  cl_device_type type = 0;

  device->index = (int)list->devices->len;
  device->id = id;
  device->platform_id = platform;
  device->platform = platform_text (platform, CL_PLATFORM_NAME, &error);
  device->platform_version = platform_text (platform, CL_PLATFORM_VERSION, &error);
  device->name = device_text (id, CL_DEVICE_NAME, &error);
  device->vendor = device_text (id, CL_DEVICE_VENDOR, &error);
  device->version = device_text (id, CL_DEVICE_VERSION, &error);
  device->driver_version = device_text (id, CL_DRIVER_VERSION, &error);
  device_ask (id, CL_DEVICE_TYPE, sizeof type, &type, &error);
  device->kind = type & CL_DEVICE_TYPE_CPU   ? GGPU_DEVICE_CPU
                 : type & CL_DEVICE_TYPE_GPU ? GGPU_DEVICE_GPU
                                             : GGPU_DEVICE_ACCELERATOR;
  if (device->kind != GGPU_DEVICE_CPU)
    device_ask (id, CL_DEVICE_VENDOR_ID, sizeof (cl_uint), &device->vendor_id, &error);
  device_read_limits (device, &error);
  device->flaw = device_find_flaw (device, &error);
  if (!error)
    {
      ggpu_speed_recall (device);
      g_ptr_array_add (list->devices, device);
      return;
    }
  g_ptr_array_add (list->problems, g_strdup_printf ("a device of the platform \"%s\": %s",
                                                    device->platform, error->message));
  device_free (device);
}

static void
list_add_platform (GgpuDeviceList *list, cl_platform_id platform)
{
  g_autoptr (GError) error = NULL;
  cl_device_id ids[MOST_LISTED];
  cl_uint count = 0;
  cl_int status = ggpu_cl.GetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MOST_LISTED, ids, &count);

  /* Mesa has platforms for GPUs that the machine may lack. */
  if (status == CL_DEVICE_NOT_FOUND)
    {
      list->has_empty_platform = TRUE;
      return;
    }
  if (!ggpu_cl_check (status, "clGetDeviceIDs", &error))
    {
      g_autoptr (GError) ignored = NULL;
      g_autofree char *name = platform_text (platform, CL_PLATFORM_NAME, &ignored);

      g_ptr_array_add (list->problems,
                       g_strdup_printf ("the platform \"%s\": %s", name, error->message));
      return;
    }
  for (cl_uint i = 0; i < MIN (count, MOST_LISTED); i++)
    list_add_device (list, platform, ids[i]);
}

static gpointer
list_new (gpointer unused)
{
  g_autoptr (GError) error = NULL;
  GgpuDeviceList *list = g_new0 (GgpuDeviceList, 1);
  cl_platform_id platforms[MOST_LISTED];
  cl_uint count = 0;

  list->devices = g_ptr_array_new ();
  list->problems = g_ptr_array_new ();
  list->has_loader = ggpu_cl_load (&error);
  if (list->has_loader)
    {
      cl_int status = ggpu_cl.GetPlatformIDs (MOST_LISTED, platforms, &count);

      if (status == PLATFORM_NOT_FOUND || !ggpu_cl_check (status, "clGetPlatformIDs", &error))
        count = 0;
    }
  if (error)
    g_ptr_array_add (list->problems, g_strdup (error->message));
  else
    ggpu_cl_find_unloaded (count, list->problems);
  if (!error && list->problems->len > 0)
    list->unloaded = list->problems->pdata[0];
  for (cl_uint i = 0; i < MIN (count, MOST_LISTED); i++)
    list_add_platform (list, platforms[i]);
  return list;
}

const GgpuDeviceList *
ggpu_device_list (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, list_new, NULL);
}

static gboolean
device_matches (const GgpuDevice *device, const char *wanted)
{
  g_autofree char *name = g_ascii_strdown (device->name, -1);
  g_autofree char *part = g_ascii_strdown (wanted, -1);
  guint64 index;

  if (g_str_equal (wanted, "auto"))
    return device->kind == GGPU_DEVICE_GPU;
  if (g_ascii_string_to_unsigned (wanted, 10, 0, MOST_LISTED, &index, NULL))
    return device->index == (int)index;
  return g_str_equal (wanted, "opencl") || strstr (name, part);
}

/* GPUs before the rest, and the fastest first. One that is not measured leads, so that it is tried.
 * Among those, cards come before integrated ones, and then size decides. */
static gboolean
device_is_better (const GgpuDevice *a, const GgpuDevice *b)
{
  const double speed_a = ggpu_speed_get (a);
  const double speed_b = ggpu_speed_get (b);

  if (a->kind != b->kind)
    return a->kind > b->kind;
  if (speed_a != speed_b)
    return speed_a == 0 || (speed_b > 0 && speed_a > speed_b);
  if (a->shares_memory != b->shares_memory)
    return !a->shares_memory;
  return (guint64)a->compute_units * a->clock_mhz > (guint64)b->compute_units * b->clock_mhz;
}

static GPtrArray *
devices_rank (const char *wanted, gboolean are_flawed)
{
  const GPtrArray *all = ggpu_device_list ()->devices;
  GPtrArray *ranked = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      GgpuDevice *device = all->pdata[i];
      guint place = 0;

      if (!device_matches (device, wanted) || (device->flaw != NULL) != are_flawed)
        continue;
      while (place < ranked->len && !device_is_better (device, ranked->pdata[place]))
        place++;
      g_ptr_array_insert (ranked, (int)place, device);
    }
  return ranked;
}

GPtrArray *
ggpu_device_rank (const char *wanted)
{
  return devices_rank (wanted, FALSE);
}

static char *
absence_explain (const char *wanted)
{
  const GgpuDeviceList *list = ggpu_device_list ();
  g_autoptr (GPtrArray) flawed = devices_rank (wanted, TRUE);
  const GgpuDevice *best = flawed->len > 0 ? flawed->pdata[0] : NULL;

  if (best)
    return g_strdup_printf ("%s can't be used: %s", best->name, best->flaw);
  if (list->devices->len == 0)
    return g_strdup (list->problems->len > 0    ? list->problems->pdata[0]
                     : list->has_empty_platform ? "no OpenCL driver finds a device"
                                                : "no OpenCL driver is installed");

  g_autofree char *lack = g_str_equal (wanted, "auto")
                              ? g_strdup ("no OpenCL device is a GPU")
                              : g_strdup_printf ("no OpenCL device matches \"%s\"", wanted);

  return g_strjoin (", and ", lack, list->unloaded, NULL);
}

const GgpuDevice *
ggpu_device_choose (const char *wanted, GError **error)
{
  g_autoptr (GPtrArray) devices = ggpu_device_rank (wanted);

  if (devices->len > 0)
    return devices->pdata[0];

  g_autofree char *reason = absence_explain (wanted);

  g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_NO_DEVICE, reason);
  return NULL;
}
