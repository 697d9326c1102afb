/* Making images, and moving their pixels. */
#include "library.h"

#include <string.h>

static const GeglGpuImageDesc shapes[] = {
  { .layout = GEGL_GPU_LAYOUT_1D, .width = 7 },
  { .layout = GEGL_GPU_LAYOUT_2D, .width = 7, .height = 5 },
  { .layout = GEGL_GPU_LAYOUT_2D_ARRAY, .width = 7, .height = 5, .depth = 3 },
  { .layout = GEGL_GPU_LAYOUT_3D, .width = 7, .height = 5, .depth = 3 },
};

/* OpenCL promises image objects of four channels, in all our types but double. */
static void
check_round_trip (GeglGpuImageDesc desc)
{
  const gboolean is_promised = desc.storage == GEGL_GPU_STORAGE_BUFFER
                               || (desc.channels == 4 && desc.type != GEGL_GPU_TYPE_DOUBLE);
  g_autoptr (GError) error = NULL;

  desc.struct_size = sizeof desc;
  g_autoptr (GeglGpuImage) blank = gegl_gpu_image_new (device, &desc, &error);
  if (!blank && !is_promised)
    {
      assert_failure (&error, GEGL_GPU_ERROR_UNSUPPORTED, "CL_IMAGE_FORMAT_NOT_SUPPORTED");
      return;
    }

  g_autofree double *ramp = ramp_new (&desc);
  g_autoptr (GeglGpuImage) image = image_new (desc, ramp);

  assert_image (blank, NULL);
  assert_image (image, ramp);
}

static void
test_every_kind (void)
{
  for (gsize shape = 0; shape < G_N_ELEMENTS (shapes); shape++)
    for (GeglGpuImageDesc desc = shapes[shape]; desc.storage <= GEGL_GPU_STORAGE_BACKED;
         desc.storage++)
      for (desc.type = GEGL_GPU_TYPE_U8; desc.type <= GEGL_GPU_TYPE_DOUBLE; desc.type++)
        for (desc.channels = 1; desc.channels <= 4; desc.channels++)
          check_round_trip (desc);
}

static void
test_stride (gconstpointer storage)
{
  const GeglGpuImageDesc desc = { .width = 2,
                                  .height = 1,
                                  .depth = 2,
                                  .channels = 4,
                                  .layout = GEGL_GPU_LAYOUT_3D,
                                  .storage = GPOINTER_TO_INT (storage) };
  const guint8 padded[] = { 1, 2, 3, 4, 5, 6, 7, 8, 99, 9, 10, 11, 12, 13, 14, 15, 16, 99 };
  g_autoptr (GeglGpuImage) image = image_new (desc, NULL);
  g_autofree double *ramp = ramp_new (&desc);
  g_autoptr (GError) error = NULL;
  guint8 back[sizeof padded];

  g_assert_true (gegl_gpu_image_upload (image, padded, 9, NULL));
  assert_image (image, ramp);
  memset (back, 99, sizeof back);
  g_assert_true (gegl_gpu_image_download (image, back, 9, NULL));
  g_assert_cmpmem (back, sizeof back, padded, sizeof padded);

  g_assert_false (gegl_gpu_image_upload (image, padded, 7, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "stride, 7,");
}

static void
test_map (gconstpointer storage)
{
  const GeglGpuImageDesc desc = { .type = GEGL_GPU_TYPE_FLOAT,
                                  .width = 1,
                                  .height = 2,
                                  .channels = 4,
                                  .storage = GPOINTER_TO_INT (storage) };
  g_autoptr (GeglGpuImage) image = image_new (desc, NULL);
  g_autoptr (GError) error = NULL;
  float *pixels = gegl_gpu_image_map (image, GEGL_ACCESS_WRITE, NULL);
  float spare[8];

  for (int i = 0; i < 8; i++)
    pixels[i] = i;
  g_assert_false (gegl_gpu_image_download (image, spare, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "is mapped");
  g_assert_null (gegl_gpu_image_filter (image, "min", NULL, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "is mapped");
  g_assert_true (gegl_gpu_image_unmap (image, NULL));

  pixels = gegl_gpu_image_map (image, GEGL_ACCESS_READWRITE, NULL);
  pixels[0] = pixels[7] * 2;
  g_assert_true (gegl_gpu_image_unmap (image, NULL));
  g_assert_false (gegl_gpu_image_unmap (image, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "not mapped");
  assert_image (image, (double[]){ 14, 1, 2, 3, 4, 5, 6, 7 });

  /* The last reference goes while it is mapped. */
  pixels = gegl_gpu_image_map (image, GEGL_ACCESS_READ, NULL);
  g_assert_cmpfloat (pixels[0], ==, 14);
}

static void
test_gegl_buffer (gconstpointer storage)
{
  const Babl *format = ggpu_test_format ("R'G'B'A u16@ProPhoto");
  const GeglRectangle part = { -3, 9, 150, 70 };
  g_autoptr (GgpuTestImage) picture
      = ggpu_test_image_new_seeded (format, GEGL_RECTANGLE (-10, 4, 300, 90), GGPU_TEST_NOISE, 1);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (picture);
  g_autoptr (GeglGpuImage) image
      = gegl_gpu_image_from_buffer (device, buffer, &part, NULL, GPOINTER_TO_INT (storage), NULL);
  g_autoptr (GeglBuffer) back = gegl_gpu_image_to_buffer (image, NULL);
  g_autoptr (GgpuTestImage) actual = ggpu_test_image_new_from_buffer (back, NULL, NULL);
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new_from_buffer (buffer, &part, NULL);

  g_assert_cmpint (gegl_gpu_image_get_desc (image)->type, ==, GEGL_GPU_TYPE_U16);
  expected->extent.x = expected->extent.y = 0;
  ggpu_test_assert_images (actual, expected, 0);
}

static void
test_gegl_formats (void)
{
  g_autoptr (GgpuTestImage) picture = ggpu_test_image_new_from_text (babl_format ("Y u8"), "0 255");
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (picture);
  g_autoptr (GeglGpuImage) floats
      = gegl_gpu_image_from_buffer (device, buffer, NULL, babl_format ("YA float"), 0, NULL);
  g_autoptr (GeglGpuImage) negative
      = image_new ((GeglGpuImageDesc){ .type = GEGL_GPU_TYPE_S16, .width = 1 }, NULL);
  g_autoptr (GError) error = NULL;

  assert_image (floats, (double[]){ 0, 1, 1, 1 });
  g_assert_null (
      gegl_gpu_image_from_buffer (device, buffer, NULL, babl_format ("CMYKA float"), 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_UNSUPPORTED, "CMYKA float");
  g_assert_null (
      gegl_gpu_image_from_buffer (device, buffer, GEGL_RECTANGLE (0, 0, 2, 0), NULL, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "can't be");
  g_assert_null (gegl_gpu_image_to_buffer (negative, &error));
  assert_failure (&error, GEGL_GPU_ERROR_UNSUPPORTED, "s16");
}

static void
test_refusals (void)
{
  const gsize size = sizeof (GeglGpuImageDesc);
  const struct
  {
    GeglGpuImageDesc desc;
    GeglGpuError code;
    const char *text;
  } rows[] = {
    { { 0, .width = 1 }, GEGL_GPU_ERROR_INVALID, "struct_size" },
    { { size, .width = 0 }, GEGL_GPU_ERROR_INVALID, "0×1×1" },
    { { size, .width = 2, .depth = 2 }, GEGL_GPU_ERROR_INVALID, "2-D image can't be 2×1×2" },
    { { size, .width = 1, .layout = 9 }, GEGL_GPU_ERROR_INVALID, "layout (9)" },
    { { size, .width = 1, .channels = 5 }, GEGL_GPU_ERROR_UNSUPPORTED, "5 channels" },
    { { size, .width = 1, .type = GEGL_GPU_TYPE_S64 }, GEGL_GPU_ERROR_UNSUPPORTED, "s64" },
    { { size, .width = 1, .type = GEGL_GPU_TYPE_DOUBLE, .storage = GEGL_GPU_STORAGE_OBJECT },
      GEGL_GPU_ERROR_UNSUPPORTED,
      "1 channels of double" },
    { { size, .width = 1 << 20, .channels = 4, .storage = GEGL_GPU_STORAGE_OBJECT },
      GEGL_GPU_ERROR_UNSUPPORTED,
      "1048576×1×1" },
    { { size, .width = G_MAXINT, .height = G_MAXINT }, GEGL_GPU_ERROR_MEMORY, "larger than" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (gegl_gpu_image_new (device, &rows[i].desc, &error));
      assert_failure (&error, rows[i].code, rows[i].text);
    }
}

static void
test_struct_sizes (void)
{
  struct
  {
    GeglGpuImageDesc desc;
    gint64 future;
  } newer = { { sizeof newer, .width = 3, .height = 2 }, 0 };
  const GeglGpuImageDesc older
      = { G_STRUCT_OFFSET (GeglGpuImageDesc, height), .width = 3, .height = 2 };
  g_autoptr (GeglGpuImage) from_newer = gegl_gpu_image_new (device, &newer.desc, NULL);
  g_autoptr (GeglGpuImage) from_older = gegl_gpu_image_new (device, &older, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (gegl_gpu_image_get_desc (from_newer)->height, ==, 2);
  g_assert_cmpint (gegl_gpu_image_get_desc (from_older)->height, ==, 1);
  newer.future = 1;
  g_assert_null (gegl_gpu_image_new (device, &newer.desc, &error));
  assert_failure (&error, GEGL_GPU_ERROR_UNSUPPORTED, "doesn't know");
}

/* main() allows 64 MiB. An image object needs as much again while it is filled. */
static void
test_budget (gconstpointer storage)
{
  GeglGpuImageDesc desc = { sizeof desc, .channels = 4, .width = 2048, .height = 3072,
                            .storage = GPOINTER_TO_INT (storage) };
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func (gegl_gpu_unref);
  g_autoptr (GError) error = NULL;

  while (!error && images->len < 3)
    g_ptr_array_add (images, gegl_gpu_image_new (device, &desc, &error));
  assert_failure (&error, GEGL_GPU_ERROR_MEMORY, "64 MiB");
  g_assert_nonnull (images->pdata[0]);

  g_ptr_array_set_size (images, 0);
  desc.height = 3500;
  gegl_gpu_unref (image_new (desc, NULL));
}

void
add_image_tests (void)
{
  static const char *const storages[] = { "buffer", "object", "backed" };
  static const struct
  {
    const char *name;
    GTestDataFunc function;
  } tests[] = { { "stride", test_stride },
                { "map", test_map },
                { "gegl-buffer", test_gegl_buffer },
                { "budget", test_budget } };

  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    for (int storage = 0; storage < 3; storage++)
      {
        g_autofree char *path = g_strdup_printf ("/images/%s/%s", tests[i].name, storages[storage]);

        g_test_add_data_func (path, GINT_TO_POINTER (storage), tests[i].function);
      }
  g_test_add_func ("/images/every-kind", test_every_kind);
  g_test_add_func ("/images/gegl-formats", test_gegl_formats);
  g_test_add_func ("/images/refusals", test_refusals);
  g_test_add_func ("/images/struct-sizes", test_struct_sizes);
}
