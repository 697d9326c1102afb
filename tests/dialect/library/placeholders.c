/* Every placeholder of the three generations, on buffers and image objects. */
#include "library.h"

#include <math.h>

/* Each of these kernels makes, from a u8 `src`, a float `mask` and a number,
 *
 *   dst (x + 1, y, z) = src (x - 2, y + 1, z + 1) * mask (x, y, z) + 1000 * sizes + number
 *
 * in s16, where `sizes` is src's width + 2 * its height + 4 * its depth - dst's width. So it reads
 * and writes beyond the edges. */
static const char v1[] = NEAREST
    "DTYPE_IN peek (DTYPE_IMAGE_IN_2D image, int2 at) { return READ_IMAGE_2D (image, sampler, "
    "at).x; }\n"
    "__kernel void flat (DTYPE_IMAGE_IN_2D mask, DTYPE_IMAGE_IN_2D src, DTYPE_IMAGE_OUT_2D dst, "
    "DTYPE_OUT number)\n"
    "{\n"
    "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
    "  const int sizes = GET_IMAGE_WIDTH (src) + 2 * GET_IMAGE_HEIGHT (src) + 4 * GET_IMAGE_DEPTH "
    "(src) - GET_IMAGE_OUT_WIDTH (dst);\n"
    "  const DTYPE_IN value = CONVERT_DTYPE_IN (peek (src, at + (int2) (-2, 1)) + 0.9f);\n"
    "  WRITE_IMAGE_2D (dst, at + (int2) (1, 0), CONVERT_DTYPE_OUT (value * READ_IMAGE_2D (mask, "
    "sampler, at).x + 1000 * sizes + number));\n"
    "}\n"
    "__kernel void deep (DTYPE_IMAGE_IN_3D mask, DTYPE_IMAGE_IN_3D src, DTYPE_IMAGE_OUT_3D dst, "
    "DTYPE_OUT number)\n"
    "{\n"
    "  const int4 at = (int4) (get_global_id (0), get_global_id (1), get_global_id (2), 0);\n"
    "  const int sizes = GET_IMAGE_IN_WIDTH (src) + GET_IMAGE_IN_HEIGHT (src) + "
    "GET_IMAGE_OUT_HEIGHT (dst)\n"
    "      + 3 * GET_IMAGE_IN_DEPTH (src) + GET_IMAGE_OUT_DEPTH (dst) - GET_IMAGE_WIDTH (dst);\n"
    "  const DTYPE_IN value = READ_IMAGE_3D (src, sampler, at + (int4) (-2, 1, 1, 0)).x;\n"
    "  WRITE_IMAGE_3D (dst, at + (int4) (1, 0, 0, 0), CONVERT_DTYPE_OUT (value * READ_IMAGE_3D "
    "(mask, sampler, at).x + 1000 * sizes + number));\n"
    "}\n";

/* `mask` is declared with another image's macro. */
static const char clij2[]
    = NEAREST "__kernel void shift (IMAGE_src_TYPE mask, IMAGE_src_TYPE src, IMAGE_dst_TYPE const "
              "dst, IMAGE_dst_PIXEL_TYPE number)\n"
              "{\n"
              "  const int x = get_global_id (0), y = get_global_id (1), z = get_global_id (2);\n"
              "  const POS_src_TYPE at = POS_src_INSTANCE (x, y, z, 0);\n"
              "  const int sizes = GET_IMAGE_WIDTH (src) + 2 * GET_IMAGE_HEIGHT (src) + 4 * "
              "GET_IMAGE_DEPTH (src) - GET_IMAGE_WIDTH (dst);\n"
              "  const IMAGE_src_PIXEL_TYPE value = READ_src_IMAGE (src, sampler, at + "
              "POS_src_INSTANCE (-2, 1, 1, 0)).x;\n"
              "  WRITE_dst_IMAGE (dst, POS_dst_INSTANCE (x + 1, y, z, 0),\n"
              "      CONVERT_dst_PIXEL_TYPE (value * READ_mask_IMAGE (mask, sampler, at).x + 1000 "
              "* sizes + number));\n"
              "}\n";

/* Only the write shows that `result` is an output. */
static const char clesperanto[] = NEAREST
    "#if defined USE_UCHAR && defined USE_FLOAT && defined USE_SHORT && !defined USE_INT \\\n"
    "    && defined USE_1D + defined USE_2D + defined USE_3D == 1\n"
    "__kernel void shift (IMAGE_mask_TYPE mask, IMAGE_src_TYPE src, IMAGE_result_TYPE result, "
    "const short number)\n"
    "{\n"
    "  const int x = get_global_id (0), y = get_global_id (1), z = get_global_id (2);\n"
    "  const POS_mask_TYPE at = POS_mask_INSTANCE (x, y, z, 0);\n"
    "#if defined USE_1D\n  const int sizes = 2 + 4; const int typed = at;\n"
    "#elif defined USE_2D\n  const int sizes = 2 * GET_IMAGE_HEIGHT (src) + 4; const int2 typed = "
    "at;\n"
    "#else\n  const int sizes = 2 * GET_IMAGE_HEIGHT (src) + 4 * GET_IMAGE_DEPTH (src); const int4 "
    "typed = at;\n"
    "#endif\n"
    "  const IMAGE_src_PIXEL_TYPE value = READ_IMAGE (src, sampler, POS_src_INSTANCE (x - 2, y + "
    "1, z + 1, 0)).x;\n"
    "  WRITE_IMAGE (result, POS_result_INSTANCE (x + 1, y, z, 0),\n"
    "      CONVERT_result_PIXEL_TYPE (value * READ_IMAGE (mask, sampler, typed).x + 1000 * sizes + "
    "number));\n"
    "}\n"
    "#endif\n";

typedef struct
{
  const char *name;
  const char *source;
  const char *function;
  GeglGpuLayout layout;
  GeglGpuStorage storage;
} Row;

static const Row rows[] = {
  { "v1/buffer-2d", v1, "flat", GEGL_GPU_LAYOUT_2D, GEGL_GPU_STORAGE_BUFFER },
  { "v1/buffer-3d", v1, "deep", GEGL_GPU_LAYOUT_3D, GEGL_GPU_STORAGE_BUFFER },
  { "v1/object-2d", v1, "flat", GEGL_GPU_LAYOUT_2D, GEGL_GPU_STORAGE_OBJECT },
  { "v1/object-3d", v1, "deep", GEGL_GPU_LAYOUT_3D, GEGL_GPU_STORAGE_OBJECT },
  { "clij2/buffer-2d", clij2, NULL, GEGL_GPU_LAYOUT_2D, GEGL_GPU_STORAGE_BUFFER },
  { "clij2/buffer-3d", clij2, NULL, GEGL_GPU_LAYOUT_3D, GEGL_GPU_STORAGE_BUFFER },
  { "clij2/backed-2d", clij2, NULL, GEGL_GPU_LAYOUT_2D, GEGL_GPU_STORAGE_BACKED },
  { "clij2/object-3d", clij2, NULL, GEGL_GPU_LAYOUT_3D, GEGL_GPU_STORAGE_OBJECT },
  { "clij2/object-array", clij2, NULL, GEGL_GPU_LAYOUT_2D_ARRAY, GEGL_GPU_STORAGE_OBJECT },
  { "clesperanto/buffer-1d", clesperanto, NULL, GEGL_GPU_LAYOUT_1D, GEGL_GPU_STORAGE_BUFFER },
  { "clesperanto/buffer-2d", clesperanto, NULL, GEGL_GPU_LAYOUT_2D, GEGL_GPU_STORAGE_BUFFER },
  { "clesperanto/buffer-3d", clesperanto, NULL, GEGL_GPU_LAYOUT_3D, GEGL_GPU_STORAGE_BUFFER },
  { "clesperanto/object-1d", clesperanto, NULL, GEGL_GPU_LAYOUT_1D, GEGL_GPU_STORAGE_OBJECT },
  { "clesperanto/object-2d", clesperanto, NULL, GEGL_GPU_LAYOUT_2D, GEGL_GPU_STORAGE_OBJECT },
  { "clesperanto/object-3d", clesperanto, NULL, GEGL_GPU_LAYOUT_3D, GEGL_GPU_STORAGE_OBJECT },
};

static double *
expect_shifted (const GeglGpuImageDesc *desc, const double *src, const double *mask, int number)
{
  double *expected = g_new0 (double, desc_count (desc));
  const int width = desc->width;
  const int height = desc->height;

  for (int z = 0; z < desc->depth; z++)
    for (int y = 0; y < height; y++)
      for (int x = 0; x + 1 < width; x++)
        {
          const int at = (z * height + y) * width + x;
          const int from = (MIN (z + 1, desc->depth - 1) * height + MIN (y + 1, height - 1)) * width
                           + MAX (x - 2, 0);
          const double value
              = src[from] * mask[at] + 1000 * (2 * height + 4 * desc->depth) + number;

          expected[at + 1] = CLAMP (trunc (value), G_MININT16, G_MAXINT16);
        }
  return expected;
}

static const GeglGpuKernelInfo *
check_shift (GeglGpuKernel *kernel, const Row *row, int side)
{
  GeglGpuImageDesc desc = { .width = side + 3, .layout = row->layout, .storage = row->storage };
  const gint16 number = -20001;
  const GeglGpuLaunch launch = { sizeof launch, .local = { 4, 1, 1 }, .fit = GEGL_GPU_FIT_ROUND };

  desc.height = row->layout == GEGL_GPU_LAYOUT_1D ? 1 : side;
  desc.depth
      = row->layout == GEGL_GPU_LAYOUT_1D || row->layout == GEGL_GPU_LAYOUT_2D ? 1 : side - 1;

  g_autofree double *ramp = ramp_new (&desc);
  g_autofree double *weights = ramp_new (&desc);
  for (gsize i = 0; i < desc_count (&desc); i++)
    weights[i] = i % 4 ? weights[i] / 4 : i % 8 ? 65536 : -65536;

  g_autoptr (GeglGpuImage) src = image_new (desc, ramp);
  desc.type = GEGL_GPU_TYPE_FLOAT;
  g_autoptr (GeglGpuImage) mask = image_new (desc, weights);
  desc.type = GEGL_GPU_TYPE_S16;
  g_autoptr (GeglGpuImage) dst = image_new (desc, NULL);
  g_autofree double *expected = expect_shifted (&desc, ramp, weights, number);

  g_assert_true (
      gegl_gpu_kernel_set (kernel,
                           ARGS (GEGL_GPU_ARG_SCALAR ("number", GEGL_GPU_TYPE_S16, &number),
                                 { .index = 0, .kind = GEGL_GPU_ARG_KIND_IMAGE, .data = mask },
                                 { .index = 1, .kind = GEGL_GPU_ARG_KIND_IMAGE, .data = src },
                                 { .index = 2, .kind = GEGL_GPU_ARG_KIND_IMAGE, .data = dst }),
                           NULL));
  kernel_run (kernel, &launch, NULL, 0);
  assert_image (dst, expected);
  return gegl_gpu_kernel_get_info (kernel, NULL);
}

/* A second size gets the same program. */
static void
test_generation (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GeglGpuKernel) kernel = kernel_new (row->source, row->function);
  const GeglGpuKernelInfo *first = check_shift (kernel, row, 3);

  g_assert_true (check_shift (kernel, row, 4) == first);
}

/* PoCL has no half objects of one channel, so there that type stays in buffers. */
static GeglGpuStorage
choose_storage (GeglGpuType type, GeglGpuStorage wanted)
{
  const char *platform = gegl_gpu_device_get_info (device)->platform;

  return type == GEGL_GPU_TYPE_HALF && g_str_has_prefix (platform, "Portable")
             ? GEGL_GPU_STORAGE_BUFFER
             : wanted;
}

/* One kernel has an input and an output of each type. It copies the first pixel, and converts four
 * numbers for the others. */
static void
test_types (gconstpointer storage)
{
  static const double converted[][5] = {
    [GEGL_GPU_TYPE_U8] = { G_MAXUINT8, 2, 0, G_MAXUINT8, 0 },
    [GEGL_GPU_TYPE_S8] = { G_MININT8, 2, -2, G_MAXINT8, G_MININT8 },
    [GEGL_GPU_TYPE_U16] = { G_MAXUINT16, 2, 0, G_MAXUINT16, 0 },
    [GEGL_GPU_TYPE_S16] = { G_MININT16, 2, -2, G_MAXINT16, G_MININT16 },
    [GEGL_GPU_TYPE_U32] = { G_MAXUINT32 - 2, 2, 0, G_MAXUINT32, 0 },
    [GEGL_GPU_TYPE_S32] = { G_MININT32 + 3, 2, -2, G_MAXINT32, G_MININT32 },
    [GEGL_GPU_TYPE_HALF] = { 0.125, 2.75, -2.75, INFINITY, -INFINITY },
    [GEGL_GPU_TYPE_FLOAT] = { 0.1F, 2.75, -2.75, 0x1p40, -0x1p40 },
    [GEGL_GPU_TYPE_DOUBLE] = { 1e300, 2.75, -2.75, 0x1p40, -0x1p40 },
  };
  const int n_types = storage ? GEGL_GPU_TYPE_DOUBLE : GEGL_GPU_TYPE_DOUBLE + 1;
  g_autoptr (GString) head = g_string_new (NEAREST "kernel void convert_each (float4 numbers");
  g_autoptr (GString) body = g_string_new (") {\n");
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func (gegl_gpu_unref);
  GeglGpuArg args[2 * G_N_ELEMENTS (converted) + 1]
      = { GEGL_GPU_ARG_TEXT ("numbers", "2.75,-2.75,1099511627776,-1099511627776") };

  for (int type = 0; type < n_types; type++)
    {
      g_string_append (head, ", IMAGE_src$_TYPE src$, IMAGE_dst$_TYPE dst$");
      g_string_append (body, "WRITE_IMAGE (dst$, (int2) (0), CONVERT_dst$_PIXEL_TYPE (READ_IMAGE "
                             "(src$, sampler, (int2) (0)).x));\n"
                             "for (int i = 0; i < 4; i++)\n"
                             "  WRITE_IMAGE (dst$, (int2) (i + 1, 0), CONVERT_dst$_PIXEL_TYPE "
                             "(shuffle (numbers, (uint2) (i)).x));\n");
      g_string_replace (head, "$", (char[]){ (char)('0' + type), 0 }, 0);
      g_string_replace (body, "$", (char[]){ (char)('0' + type), 0 }, 0);
      for (int width = 1; width <= 5; width += 4)
        {
          GeglGpuImage *image = image_new (
              (GeglGpuImageDesc){ .type = type,
                                  .width = width,
                                  .storage = choose_storage (type, GPOINTER_TO_INT (storage)) },
              width == 1 ? converted[type] : NULL);

          g_ptr_array_add (images, image);
          args[images->len] = (GeglGpuArg){ .index = (int)images->len,
                                            .kind = GEGL_GPU_ARG_KIND_IMAGE,
                                            .data = image };
        }
    }
  g_string_append_printf (head, "%s}\n", body->str);

  g_autoptr (GeglGpuKernel) kernel = kernel_new (head->str, NULL);
  kernel_run (kernel, &(GeglGpuLaunch){ sizeof (GeglGpuLaunch), .global = { 1 } }, args,
              2 * n_types + 1);
  for (int type = 0; type < n_types; type++)
    assert_image (images->pdata[2 * type + 1], converted[type]);
}

typedef struct
{
  const char *name;
  GeglGpuType type;
  int channels;
  GeglGpuStorage storage;
} Channels;

static const Channels channel_rows[] = {
  { "half-2", GEGL_GPU_TYPE_HALF, 2, GEGL_GPU_STORAGE_BUFFER },
  { "u8-3", GEGL_GPU_TYPE_U8, 3, GEGL_GPU_STORAGE_BUFFER },
  { "half-4-object", GEGL_GPU_TYPE_HALF, 4, GEGL_GPU_STORAGE_OBJECT },
};

static void
test_channels (gconstpointer data)
{
  const Channels *row = data;
  const GeglGpuImageDesc desc = {
    .type = row->type, .channels = row->channels, .width = 3, .height = 2, .storage = row->storage
  };
  g_autoptr (GeglGpuKernel) kernel = kernel_new (
      NEAREST
      "kernel void grow (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {\n"
      "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
      "  const IMAGE_src_PIXEL_TYPE pixel = READ_PIXEL (src, sampler, at);\n"
      "  WRITE_IMAGE (dst, at, CONVERT_dst_PIXEL_TYPE (pixel + READ_IMAGE (src, sampler, at).y));\n"
      "}",
      NULL);
  g_autofree double *ramp = ramp_new (&desc);
  g_autofree double *expected = ramp_new (&desc);
  g_autoptr (GeglGpuImage) src = image_new (desc, ramp);
  g_autoptr (GeglGpuImage) dst = image_new (desc, NULL);

  for (gsize i = 0; i < desc_count (&desc); i++)
    expected[i] += ramp[i - i % row->channels + 1];
  kernel_run (kernel, NULL,
              ARGS (GEGL_GPU_ARG_IMAGE ("src", src), GEGL_GPU_ARG_IMAGE ("dst", dst)));
  assert_image (dst, expected);
}

/* A buffer ignores the sampler, and an image object obeys it. In a clEsperanto file that
 * interpolates, an object's positions are floats. */
static void
test_samplers (void)
{
  g_autoptr (GeglGpuKernel) kernel = kernel_new (
      "__constant sampler_t zero = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
      "__constant sampler_t blend = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
      "kernel void look (IMAGE_flat_TYPE flat, IMAGE_real_TYPE real, IMAGE_dst_TYPE dst) {\n"
      "  dst[0] = READ_IMAGE (flat, zero, (int2) (5, 0)).x;\n"
      "  dst[1] = READ_IMAGE (real, zero, (int2) (5, 0)).x;\n"
      "  dst[2] = READ_IMAGE (real, blend, POS_real_INSTANCE (1.25f, 0.5f, 0, 0)).x;\n"
      "  dst[3] = flat[1] + MAX_ARRAY_SIZE;\n"
      "  dst[4] = (int)(M_PI * 100) + (int)(M_LN2 * 10) * 1000;\n"
      "}",
      NULL);
  GeglGpuImageDesc desc = { .type = GEGL_GPU_TYPE_FLOAT, .width = 5 };
  g_autoptr (GeglGpuImage) dst = image_new (desc, NULL);
  g_autoptr (GError) error = NULL;

  desc.width = 2;
  g_autoptr (GeglGpuImage) flat = image_new (desc, (double[]){ 10, 20 });
  desc.storage = GEGL_GPU_STORAGE_OBJECT;
  g_autoptr (GeglGpuImage) real = image_new (desc, (double[]){ 10, 20 });

  kernel_run (kernel, &(GeglGpuLaunch){ sizeof (GeglGpuLaunch), .global = { 1 } },
              ARGS (GEGL_GPU_ARG_IMAGE ("flat", flat), GEGL_GPU_ARG_IMAGE ("real", real),
                    GEGL_GPU_ARG_IMAGE ("dst", dst)));
  assert_image (dst, (double[]){ 20, 0, 17.5, 1020, 6314 });
  g_assert_false (gegl_gpu_kernel_set (kernel, ARGS (GEGL_GPU_ARG_IMAGE ("flat", real)), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "indexes it");
}

/* A pointer and an image object see each other's writes. */
static void
test_backed (void)
{
  g_autoptr (GeglGpuKernel) kernel
      = kernel_new (NEAREST "kernel void both (global const float *list, IMAGE_src_TYPE src, "
                            "global float *sums, IMAGE_dst_TYPE dst) {\n"
                            "  const int x = get_global_id (0);\n"
                            "  sums[x] = READ_IMAGE (src, sampler, (int2) (x, 0)).x + 1;\n"
                            "  WRITE_IMAGE (dst, (int2) (x, 0), list[x] * 10);\n"
                            "}",
                    NULL);
  const GeglGpuImageDesc desc
      = { .type = GEGL_GPU_TYPE_FLOAT, .width = 2, .storage = GEGL_GPU_STORAGE_BACKED };
  g_autoptr (GeglGpuImage) start = image_new (desc, (double[]){ 1, 2 });
  g_autoptr (GeglGpuImage) sums = image_new (desc, NULL);
  g_autoptr (GeglGpuImage) tens = image_new (desc, NULL);
  g_autoptr (GeglGpuImage) last = image_new (desc, NULL);

  kernel_run (kernel, NULL,
              ARGS (GEGL_GPU_ARG_IMAGE ("list", start), GEGL_GPU_ARG_IMAGE ("src", start),
                    GEGL_GPU_ARG_IMAGE ("sums", sums), GEGL_GPU_ARG_IMAGE ("dst", tens)));
  kernel_run (kernel, NULL,
              ARGS (GEGL_GPU_ARG_IMAGE ("list", tens), GEGL_GPU_ARG_IMAGE ("src", sums),
                    GEGL_GPU_ARG_IMAGE ("sums", start), GEGL_GPU_ARG_IMAGE ("dst", last)));
  assert_image (start, (double[]){ 3, 4 });
  assert_image (last, (double[]){ 100, 200 });
}

/* An image that is handed to a function for another type must not be misread. */
static void
test_wrong_helper (void)
{
  g_autoptr (GeglGpuKernel) kernel = kernel_new (
      "float first (IMAGE_src_TYPE image) { return READ_IMAGE (image, 0, (int2) (0)).x; }\n"
      "kernel void mix_up (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) { dst[0] = first (dst); }",
      NULL);
  g_autoptr (GeglGpuImage) src = image_new ((GeglGpuImageDesc){ .width = 1 }, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (gegl_gpu_kernel_set (kernel, ARGS (GEGL_GPU_ARG_IMAGE ("src", src)), NULL));
  g_assert_null (gegl_gpu_kernel_get_info (kernel, &error));
  assert_failure (&error, GEGL_GPU_ERROR_BUILD, "source:2:");
}

void
add_placeholder_tests (void)
{
  ggpu_test_add_rows ("/placeholders", rows, test_generation);
  ggpu_test_add_rows ("/placeholders/channels", channel_rows, test_channels);
  g_test_add_data_func ("/placeholders/types/buffer", GINT_TO_POINTER (GEGL_GPU_STORAGE_BUFFER),
                        test_types);
  g_test_add_data_func ("/placeholders/types/object", GINT_TO_POINTER (GEGL_GPU_STORAGE_OBJECT),
                        test_types);
  g_test_add_func ("/placeholders/samplers", test_samplers);
  g_test_add_func ("/placeholders/backed", test_backed);
  g_test_add_func ("/placeholders/wrong-helper", test_wrong_helper);
}
