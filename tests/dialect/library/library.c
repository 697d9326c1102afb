#include "library.h"

#include <string.h>

GeglGpuDevice *device;

gsize
desc_count (const GeglGpuImageDesc *desc)
{
  return (gsize)desc->width * MAX (desc->height, 1) * MAX (desc->depth, 1)
         * MAX (desc->channels, 1);
}

double *
ramp_new (const GeglGpuImageDesc *desc)
{
  double *values = g_new (double, desc_count (desc));

  for (gsize i = 0; i < desc_count (desc); i++)
    values[i] = (double)(i % 100 + 1);
  return values;
}

#define EACH_PLAIN_TYPE(X) \
  X (U8, guint8)           \
  X (S8, gint8)            \
  X (U16, guint16)         \
  X (S16, gint16) X (U32, guint32) X (S32, gint32) X (FLOAT, float) X (DOUBLE, double)

#define ENCODE(name, c_type)                                             \
  for (gsize i = 0; desc.type == GEGL_GPU_TYPE_##name && i < count; i++) \
    ((c_type *)stored)[i] = (c_type)values[i];

#define DECODE(name, c_type)                                             \
  for (gsize i = 0; desc.type == GEGL_GPU_TYPE_##name && i < count; i++) \
    values[i] = ((c_type *)stored)[i];

GeglGpuImage *
image_new (GeglGpuImageDesc desc, const double *values)
{
  const gsize count = desc_count (&desc);
  g_autofree gpointer stored = g_new0 (double, count);
  g_autoptr (GError) error = NULL;

  desc.struct_size = sizeof desc;
  GeglGpuImage *image = gegl_gpu_image_new (device, &desc, &error);
  g_assert_no_error (error);
  if (!values)
    return image;

  EACH_PLAIN_TYPE (ENCODE)
  if (desc.type == GEGL_GPU_TYPE_HALF)
    ggpu_test_encode (babl_format ("Y half"), values, stored, count);
  g_assert_true (gegl_gpu_image_upload (image, stored, 0, &error));
  return image;
}

double *
image_read (GeglGpuImage *image)
{
  const GeglGpuImageDesc desc = *gegl_gpu_image_get_desc (image);
  const gsize count = desc_count (&desc);
  g_autofree gpointer stored = g_new0 (double, count);
  double *values = g_new0 (double, count);
  g_autoptr (GError) error = NULL;

  gegl_gpu_image_download (image, stored, 0, &error);
  g_assert_no_error (error);
  EACH_PLAIN_TYPE (DECODE)
  if (desc.type == GEGL_GPU_TYPE_HALF)
    ggpu_test_decode (babl_format ("Y half"), stored, values, count);
  return values;
}

void
assert_image (GeglGpuImage *image, const double *expected)
{
  const GeglGpuImageDesc *desc = gegl_gpu_image_get_desc (image);
  g_autofree double *values = image_read (image);

  for (gsize i = 0; i < desc_count (desc); i++)
    if (values[i] != (expected ? expected[i] : 0))
      g_error ("Number %d of an image of type %d, layout %d and storage %d is %.17g, not %.17g",
               (int)i, desc->type, desc->layout, desc->storage, values[i],
               expected ? expected[i] : 0);
}

GeglGpuKernel *
kernel_new (const char *source, const char *function)
{
  const GeglGpuKernelDesc desc = { sizeof desc, .source = source, .function = function };
  g_autoptr (GError) error = NULL;
  GeglGpuKernel *kernel = gegl_gpu_kernel_new (device, &desc, &error);

  g_assert_no_error (error);
  return kernel;
}

void
kernel_run (GeglGpuKernel *kernel, const GeglGpuLaunch *launch, const GeglGpuArg *args, int n_args)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GeglGpuEvent) event = gegl_gpu_kernel_launch (kernel, launch, args, n_args, &error);

  g_assert_no_error (error);
  g_assert_nonnull (event);
}

void
assert_failure (GError **error, GeglGpuError code, const char *text)
{
  g_assert_error (*error, GEGL_GPU_ERROR, (int)code);
  if (!strstr ((*error)->message, text))
    g_error ("“%s” lacks “%s”", (*error)->message, text);
  g_clear_error (error);
}

static void
test_devices (void)
{
  const GeglGpuDeviceInfo *const *list = gegl_gpu_list_devices (NULL);
  const GeglGpuDeviceInfo *info = gegl_gpu_device_get_info (device);
  g_autofree char *index = g_strdup_printf ("%d", info->index);
  g_autoptr (GeglGpuDevice) by_index = gegl_gpu_device_open (index, NULL);
  g_autoptr (GeglGpuDevice) by_name = gegl_gpu_device_open (info->name + 1, NULL);
  g_autoptr (GError) error = NULL;

  g_test_message ("%s, %s %s", info->name, info->platform, info->driver);
  g_assert_true (list[info->index] == info);
  g_assert_true (gegl_gpu_device_get_info (by_index) == info);
  g_assert_cmpstr (gegl_gpu_device_get_info (by_name)->name, ==, info->name);

  /* What OpenCL 1.2 promises. */
  g_assert_cmpint (info->compute_units, >=, 1);
  g_assert_cmpuint (info->local_memory, >=, 32 << 10);
  g_assert_cmpuint (info->constant_memory, >=, 64 << 10);
  g_assert_cmpuint (info->max_allocation, <=, info->memory);
  g_assert_cmpuint (info->max_group_sides[0], <=, info->max_group_size);

  g_assert_null (gegl_gpu_device_open ("no such card", &error));
  assert_failure (&error, GEGL_GPU_ERROR_NO_DEVICE, "no such card");
}

/* The loader is opened once in a process, and main() has done that. */
static void
test_other_loader (gconstpointer program)
{
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "GEGL_GPU_OPENCL_LIBRARY",
                                                 "/nonexistent/loader.so", TRUE);
  const char *argv[] = { program, "--list-devices", NULL };
  g_autofree char *output = NULL;

  g_assert_true (g_spawn_sync (NULL, (char **)argv, environment, G_SPAWN_DEFAULT, NULL, NULL,
                               &output, NULL, NULL, NULL));
  g_assert_nonnull (strstr (output, "/nonexistent/loader.so"));
}

static void
assert_null_refused (gboolean succeeded, GError **error, const char *argument)
{
  g_autofree char *text = g_strdup_printf ("“%s” is NULL", argument);

  g_assert_false (succeeded);
  assert_failure (error, GEGL_GPU_ERROR_INVALID, text);
}

static void
test_null_arguments (void)
{
  const GeglGpuImageDesc desc = { sizeof desc, .width = 1, .height = 1 };
  g_autoptr (GeglGpuImage) image = image_new (desc, NULL);
  g_autoptr (GeglGpuKernel) kernel = kernel_new ("kernel void k (int a) { }", NULL);
  g_autoptr (GeglBuffer) buffer
      = gegl_buffer_new (GEGL_RECTANGLE (0, 0, 1, 1), babl_format ("Y u8"));
  GError *error = NULL;
  guint8 pixel[4];

#define REFUSED(call, argument) assert_null_refused (!!gegl_gpu_##call, &error, argument)
  REFUSED (image_new (NULL, &desc, &error), "device");
  REFUSED (image_new (device, NULL, &error), "desc");
  REFUSED (image_from_buffer (NULL, buffer, NULL, NULL, 0, &error), "device");
  REFUSED (image_from_buffer (device, NULL, NULL, NULL, 0, &error), "buffer");
  REFUSED (image_to_buffer (NULL, &error), "image");
  REFUSED (image_upload (NULL, pixel, 0, &error), "image");
  REFUSED (image_upload (image, NULL, 0, &error), "pixels");
  REFUSED (image_download (NULL, pixel, 0, &error), "image");
  REFUSED (image_download (image, NULL, 0, &error), "pixels");
  REFUSED (image_map (NULL, GEGL_ACCESS_READ, &error), "image");
  REFUSED (image_unmap (NULL, &error), "image");
  REFUSED (image_filter (NULL, "min", NULL, 0, &error), "image");
  REFUSED (image_filter (image, NULL, NULL, 0, &error), "filter");
  REFUSED (image_filter (image, "min", NULL, 1, &error), "args");
  REFUSED (kernel_new (NULL, &(GeglGpuKernelDesc){ sizeof (GeglGpuKernelDesc) }, &error), "device");
  REFUSED (kernel_new (device, NULL, &error), "desc");
  REFUSED (kernel_get_info (NULL, &error), "kernel");
  REFUSED (kernel_set (NULL, NULL, 0, &error), "kernel");
  REFUSED (kernel_set (kernel, NULL, 1, &error), "args");
  REFUSED (kernel_launch (NULL, NULL, NULL, 0, &error), "kernel");
  REFUSED (kernel_launch (kernel, NULL, NULL, 1, &error), "args");
  REFUSED (event_wait (NULL, &error), "event");
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (g_strcmp0 (argv[1], "--list-devices") == 0)
    {
      g_print ("%s\n", gegl_gpu_list_devices (&error) ? "found" : error->message);
      return 0;
    }

  g_setenv ("GEGL_GPU_MEMORY", "64", TRUE);
  ggpu_test_init (&argc, &argv);
  device = gegl_gpu_device_open (NULL, &error);
  g_assert_no_error (error);

  g_test_add_func ("/devices/list", test_devices);
  g_test_add_data_func ("/devices/other-loader", argv[0], test_other_loader);
  g_test_add_func ("/null-arguments", test_null_arguments);
  add_image_tests ();
  add_filter_tests ();
  add_argument_tests ();
  add_launch_tests ();
  add_placeholder_tests ();

  const int status = ggpu_test_main ();
  gegl_gpu_unref (device);
  return status;
}
