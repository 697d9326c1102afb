/* A program that knows only the header of version 0.1.0, run with today's library. It calls every
 * function, and so notices a changed signature, struct or enum. */
#include "gegl-gpu.h"

#include <dlfcn.h>

static GeglGpuDevice *device;

static const guint8 pixels[2][4] = { { 10, 50, 30, 70 }, { 90, 20, 60, 40 } };

static GeglGpuImage *
image_new (void)
{
  const GeglGpuImageDesc desc
      = { sizeof desc, .width = 4, .height = 2, .format = babl_format ("Y' u8") };
  GeglGpuImage *image = gegl_gpu_image_new (device, &desc, NULL);

  g_assert_true (gegl_gpu_image_upload (image, pixels, 0, NULL));
  return image;
}

static void
assert_pixels (GeglGpuImage *image, const void *expected)
{
  guint8 actual[sizeof pixels];

  g_assert_true (gegl_gpu_image_download (image, actual, 0, NULL));
  g_assert_cmpmem (actual, sizeof actual, expected, sizeof actual);
}

/* A binary from that time asks the dynamic linker for these two names. */
static void
test_names (void)
{
  void *library = dlopen ("libgegl-gpu.so.0", RTLD_NOW | RTLD_NOLOAD);

  g_assert_nonnull (library);
  g_assert_nonnull (dlvsym (library, "gegl_gpu_image_filter", "GEGL_GPU_0.1"));
  dlclose (library);
}

static void
test_devices (void)
{
  const GeglGpuDeviceInfo *info = gegl_gpu_device_get_info (device);
  g_autoptr (GError) error = NULL;

  g_test_message ("%s, %s %s", info->name, info->platform, info->driver);
  g_assert_true (gegl_gpu_list_devices (NULL)[info->index] == info);
  g_assert_cmpuint (info->max_allocation, <=, info->memory);
  g_assert_cmpuint (info->local_memory, >=, 32 << 10);
  g_assert_cmpuint (info->max_group_sides[2], >=, 1);
  g_assert_cmpuint (info->max_group_sides[2], <=, info->max_group_size);
  g_assert_null (gegl_gpu_device_open ("no such card", &error));
  g_assert_error (error, GEGL_GPU_ERROR, GEGL_GPU_ERROR_NO_DEVICE);
}

static void
test_images (void)
{
  g_autoptr (GeglGpuImage) image = image_new ();
  g_autoptr (GeglBuffer) buffer = gegl_gpu_image_to_buffer (image, NULL);
  g_autoptr (GeglGpuImage) copy
      = gegl_gpu_image_from_buffer (device, buffer, NULL, NULL, GEGL_GPU_STORAGE_OBJECT, NULL);
  g_autoptr (GeglGpuImage) same = gegl_gpu_ref (copy);
  const GeglGpuImageDesc *desc = gegl_gpu_image_get_desc (same);
  const guint8 *mapped = gegl_gpu_image_map (same, GEGL_ACCESS_READ, NULL);

  g_assert_cmpint (desc->type, ==, GEGL_GPU_TYPE_U8);
  g_assert_cmpint (desc->channels, ==, 1);
  g_assert_cmpint (desc->width, ==, 4);
  g_assert_cmpint (desc->height, ==, 2);
  g_assert_cmpint (desc->depth, ==, 1);
  g_assert_cmpint (desc->layout, ==, GEGL_GPU_LAYOUT_2D);
  g_assert_cmpint (desc->storage, ==, GEGL_GPU_STORAGE_OBJECT);
  g_assert_true (desc->format == babl_format ("Y' u8"));
  g_assert_cmpmem (mapped, sizeof pixels, pixels, sizeof pixels);
  g_assert_true (gegl_gpu_image_unmap (same, NULL));
}

static void
test_filters (void)
{
  static const int one = 1;
  static const float shift[] = { 0, 0, 1 };
  static const struct
  {
    const char *filter;
    GeglGpuArg args[2];
    guint8 expected[sizeof pixels];
  } rows[] = {
#define RADIUS GEGL_GPU_ARG_SCALAR ("radius", GEGL_GPU_TYPE_S32, &one)
#define STORED GEGL_GPU_ARG_TEXT ("light", "stored")
    { "min", { RADIUS, GEGL_GPU_ARG_TEXT ("radius-y", "0") }, { 10, 10, 30, 30, 20, 20, 20, 40 } },
    { "max", { RADIUS, GEGL_GPU_ARG_TEXT ("border", "wrap") }, { 90, 90, 70, 90, 90, 90, 70, 90 } },
    { "morphology",
      { RADIUS, GEGL_GPU_ARG_TEXT ("mode", "close") },
      { 90, 70, 70, 70, 90, 70, 70, 70 } },
    { "median",
      { RADIUS, GEGL_GPU_ARG_TEXT ("radius-y", "0") },
      { 10, 30, 50, 70, 90, 60, 40, 40 } },
    { "boxblur", { RADIUS, STORED }, { 38, 39, 47, 53, 52, 48, 43, 50 } },
    { "gaussian",
      { GEGL_GPU_ARG_TEXT ("sigma", "0.3"), STORED },
      { 10, 50, 30, 70, 89, 21, 60, 40 } },
    { "filter2d",
      { GEGL_GPU_ARG_MATRIX ("kernel", GEGL_GPU_TYPE_FLOAT, 1, 3, shift), STORED },
      { 50, 30, 70, 70, 20, 60, 40, 40 } },
    { "laplacian",
      { GEGL_GPU_ARG_TEXT ("absolute", "true"), STORED },
      { 120, 90, 90, 70, 150, 140, 90, 50 } },
    { "sobel", { GEGL_GPU_ARG_TEXT ("direction", "y"), STORED }, { 210, 50, 0, 0, 210, 50, 0, 0 } },
  };
  g_autoptr (GeglGpuImage) image = image_new ();
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (GeglGpuImage) result
          = gegl_gpu_image_filter (image, rows[i].filter, rows[i].args, 2, &error);

      g_test_message ("%s", rows[i].filter);
      g_assert_no_error (error);
      assert_pixels (result, rows[i].expected);
    }
  g_assert_null (gegl_gpu_image_filter (image, "gaussian", rows[0].args, 1, &error));
  g_assert_error (error, GEGL_GPU_ERROR, GEGL_GPU_ERROR_INVALID);
}

static void
test_kernels (void)
{
  static const char source[]
      = "kernel void add (global const uchar *src, global uchar *dst, constant uchar *table,\n"
        "                 int2 step, local uchar *room) {\n"
        "  const int i = get_global_id (0);\n"
        "  room[get_local_id (0)] = src[i];\n"
        "  dst[i] = room[get_local_id (0)] + table[1] + step.y + EXTRA;\n"
        "}\n";
  static const char *const defines[] = { "EXTRA=100", NULL };
  static const guint8 table[] = { 0, 2 };
  static const int step[] = { 0, 3 };
  static const guint8 expected[] = { 10, 50, 135, 175, 195, 125, 60, 40 };
  const GeglGpuKernelDesc desc = { sizeof desc, source, "add", "add.cl", FALSE, defines };
  const GeglGpuLaunch launch = { sizeof launch, { 3 }, { 2 }, { 2 }, GEGL_GPU_FIT_ROUND };
  g_autoptr (GeglGpuImage) src = image_new ();
  g_autoptr (GeglGpuImage) dst = image_new ();
  g_autoptr (GeglGpuKernel) kernel = gegl_gpu_kernel_new (device, &desc, NULL);
  const GeglGpuArg kept[] = { GEGL_GPU_ARG_IMAGE ("src", src), GEGL_GPU_ARG_IMAGE ("dst", dst) };
  const GeglGpuArg once[] = {
    GEGL_GPU_ARG_BYTES ("table", table, sizeof table),
    GEGL_GPU_ARG_VECTOR ("step", GEGL_GPU_TYPE_S32, 2, step),
    GEGL_GPU_ARG_LOCAL ("room", 2),
  };

  g_assert_true (gegl_gpu_kernel_set (kernel, kept, G_N_ELEMENTS (kept), NULL));

  const GeglGpuKernelInfo *info = gegl_gpu_kernel_get_info (kernel, NULL);
  g_autoptr (GeglGpuEvent) event
      = gegl_gpu_kernel_launch (kernel, &launch, once, G_N_ELEMENTS (once), NULL);

  g_assert_cmpstr (info->name, ==, "add");
  g_assert_cmpstr (info->arg_names[info->n_args - 1], ==, "room");
  g_assert_cmpuint (info->max_group_size, >=, 2);
  g_assert_nonnull (info->build_log);
  g_assert_true (gegl_gpu_event_wait (event, NULL));
  assert_pixels (dst, expected);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  g_test_init (&argc, &argv, NULL);
  gegl_init (NULL, NULL);
  device = gegl_gpu_device_open (NULL, &error);
  g_assert_no_error (error);
  g_test_add_func ("/released/names", test_names);
  g_test_add_func ("/released/devices", test_devices);
  g_test_add_func ("/released/images", test_images);
  g_test_add_func ("/released/filters", test_filters);
  g_test_add_func ("/released/kernels", test_kernels);

  const int status = g_test_run ();

  gegl_gpu_unref (device);
  gegl_exit ();
  return status;
}
