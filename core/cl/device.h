/* The machine's OpenCL devices, and the choice among them. Nothing here starts a device. */
#pragma once

#include <glib.h>

typedef enum
{
  GGPU_DEVICE_CPU,
  GGPU_DEVICE_ACCELERATOR,
  GGPU_DEVICE_GPU,
} GgpuDeviceKind;

/* Those that get kernels of their own shape, by their numbers on the PCI bus. */
enum
{
  GGPU_VENDOR_AMD = 0x1002,
  GGPU_VENDOR_INTEL = 0x8086,
  GGPU_VENDOR_NVIDIA = 0x10de,
};

typedef struct
{
  int index;
  GgpuDeviceKind kind;
  guint32 vendor_id; /* 0 for a processor, which has none of its maker's GPUs' limits. */
  char *name;
  char *vendor;
  char *version;
  char *driver_version;
  char *platform;
  char *platform_version;

  guint64 memory;
  guint64 most_allocation;
  guint64 local_memory;
  gsize most_group;      /* Work-items in a group, in all... */
  gsize most_items[3];   /* ...and along each axis. */
  gsize most_parameters; /* The bytes of a kernel's arguments. */
  guint32 compute_units;
  guint32 clock_mhz;
  gboolean has_doubles;
  gboolean has_images;
  gboolean shares_memory; /* With the host. */
  gboolean is_mapped;     /* Pixels go straight into its images, with no staging buffers. */
  int speed;              /* For speed.h alone. */

  const char *flaw; /* Why the device can't be used, or NULL. */
  gpointer id;
  gpointer platform_id;
} GgpuDevice;

typedef struct
{
  gboolean has_loader;
  GPtrArray *devices;   /* Of GgpuDevice, by index. */
  GPtrArray *problems;  /* Of strings: the loader, drivers, platforms and devices that failed. */
  const char *unloaded; /* The first of those about a driver that can't be loaded, or NULL. */
  gboolean has_empty_platform;
} GgpuDeviceList;

gboolean ggpu_device_is_pocl (const GgpuDevice *device);

/* Kernels address a buffer with 32 bits, so none is larger than this. */
guint64 ggpu_device_largest_buffer (const GgpuDevice *device);

/* Asks the drivers once, which may take most of a second. The list lives for ever. */
const GgpuDeviceList *ggpu_device_list (void);

/* The usable devices for a value of GEGL_GPU_DEVICE other than "native", the best first: for "auto"
 * the GPUs, for "opencl" all, or else the one with that index, or those with that in their name,
 * in either case. */
GPtrArray *ggpu_device_rank (const char *wanted);

/* The first of those. Fails with GGPU_ERROR_NO_DEVICE. */
const GgpuDevice *ggpu_device_choose (const char *wanted, GError **error);
