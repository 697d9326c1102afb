/* Each kind of argument reaches the kernel, and each wrong one is named. */
#include "library.h"

#include <string.h>

#define F32 GEGL_GPU_TYPE_FLOAT

static const char source[]
    = "typedef struct { int count; float weight; } Pair;\n"
      "typedef float real;\n"
      "#define PUT(value) *out++ = (value)\n"
      "__kernel void gather (__global float *out, char a, unsigned short b, long c, real d, int2 "
      "e,\n"
      "    uchar3 f, float8 g, float4 small, float16 large, Pair pair, __constant float *table,\n"
      "    const __global uchar *bytes, __local float *room, __global const short *list,\n"
      "    __read_only image2d_t picture, sampler_t sampler)\n"
      "{\n"
      "  PUT (a); PUT (b); PUT (c >> 32); PUT (d); PUT (e.y); PUT (f.z); PUT (g.s4); PUT (g.s5);\n"
      "  PUT (small.z); PUT (large.s3); PUT (large.s4); PUT (large.sa); PUT (pair.count);\n"
      "  PUT (pair.weight); PUT (table[4]); PUT (bytes[2]);\n"
      "  room[7] = list[1];\n"
      "  PUT (room[7]);\n"
      "  PUT (read_imagef (picture, sampler, (float2) (1.25f, 0.5f)).x);\n"
      "}\n";

static const float nine[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
static const GeglGpuLaunch once = { sizeof once, .global = { 1 } };

typedef struct
{
  GeglGpuKernel *kernel;
  GeglGpuImage *out;
  GeglGpuImage *list;
  GeglGpuImage *picture;
} Fixture;

static void
fixture_set_up (Fixture *fixture, gconstpointer double_as_float)
{
  const GeglGpuKernelDesc desc
      = { sizeof desc, source, .double_as_float = double_as_float != NULL };
  const struct
  {
    int count;
    float weight;
  } pair = { 12, 0.5F };
  g_autoptr (GError) error = NULL;

  fixture->kernel = gegl_gpu_kernel_new (device, &desc, NULL);
  fixture->out = image_new ((GeglGpuImageDesc){ .type = F32, .width = 18 }, NULL);
  fixture->list = image_new ((GeglGpuImageDesc){ .type = GEGL_GPU_TYPE_S16, .width = 2 },
                             (double[]){ 1, -300 });
  fixture->picture = image_new (
      (GeglGpuImageDesc){ .type = F32, .width = 2, .storage = GEGL_GPU_STORAGE_OBJECT },
      (double[]){ 10, 20 });
  gegl_gpu_kernel_set (
      fixture->kernel,
      ARGS (
          GEGL_GPU_ARG_IMAGE ("out", fixture->out),
          { .index = 1, .type = GEGL_GPU_TYPE_S8, .rows = 1, .columns = 1, .data = &(gint8){ -7 } },
          GEGL_GPU_ARG_TEXT ("b", "65535"),
          GEGL_GPU_ARG_SCALAR ("c", GEGL_GPU_TYPE_S64, &(gint64){ (gint64)5 << 32 }),
          GEGL_GPU_ARG_SCALAR ("d", F32, &nine[1]), GEGL_GPU_ARG_TEXT ("e", "3, -4"),
          GEGL_GPU_ARG_VECTOR ("f", GEGL_GPU_TYPE_U8, 3, "abc"),
          GEGL_GPU_ARG_VECTOR ("g", F32, 5, nine), GEGL_GPU_ARG_MATRIX ("small", F32, 2, 2, nine),
          GEGL_GPU_ARG_MATRIX ("large", F32, 3, 3, nine),
          GEGL_GPU_ARG_BYTES ("pair", &pair, sizeof pair),
          GEGL_GPU_ARG_VECTOR ("table", F32, 9, nine), GEGL_GPU_ARG_BYTES ("bytes", "xyz", 3),
          GEGL_GPU_ARG_LOCAL ("room", 8 * sizeof (float)),
          GEGL_GPU_ARG_IMAGE ("list", fixture->list),
          GEGL_GPU_ARG_IMAGE ("picture", fixture->picture),
          GEGL_GPU_ARG_SAMPLER ("sampler", GEGL_GPU_SAMPLER_EDGE)),
      &error);
  g_assert_no_error (error);
}

static void
fixture_tear_down (Fixture *fixture, gconstpointer unused)
{
  gegl_gpu_unref (fixture->out);
  gegl_gpu_unref (fixture->list);
  gegl_gpu_unref (fixture->picture);
  gegl_gpu_unref (fixture->kernel);
}

/* The number at `index` of a launch with one argument changed. */
static double
fixture_try (Fixture *fixture, GeglGpuArg arg, int index)
{
  kernel_run (fixture->kernel, &once, &arg, 1);

  g_autofree double *values = image_read (fixture->out);
  return values[index];
}

static void
assert_set_arguments (Fixture *fixture)
{
  kernel_run (fixture->kernel, &once, NULL, 0);
  assert_image (fixture->out, (double[]){ -7, 65535, 5, 2, -4, 'c', 5, 0, 3, 0, 4, 9, 12, 0.5, 5,
                                          'z', -300, 20 });
}

static void
test_kinds (Fixture *fixture, gconstpointer unused)
{
  const float sixteen[16] = { [4] = 44, [10] = 1010 };

  assert_set_arguments (fixture);
  g_assert_cmpfloat (
      fixture_try (fixture, (GeglGpuArg)GEGL_GPU_ARG_MATRIX ("large", F32, 4, 4, sixteen), 11), ==,
      1010);
  g_assert_cmpfloat (
      fixture_try (fixture, (GeglGpuArg)GEGL_GPU_ARG_VECTOR ("large", F32, 16, sixteen), 10), ==,
      44);
  g_assert_cmpfloat (
      fixture_try (fixture, (GeglGpuArg)GEGL_GPU_ARG_MATRIX ("large", F32, 3, 2, nine), 10), ==, 3);

  /* What a launch was given is gone after it. */
  assert_set_arguments (fixture);
}

/* The picture is 10 20, and the kernel reads at x = 1.25. */
static void
test_samplers (Fixture *fixture, gconstpointer unused)
{
  static const struct
  {
    int sampler;
    double expected;
  } rows[] = {
    { GEGL_GPU_SAMPLER_LINEAR, 17.5 },
    { GEGL_GPU_SAMPLER_NORMALIZED | GEGL_GPU_SAMPLER_EDGE, 20 },
    { GEGL_GPU_SAMPLER_NORMALIZED | GEGL_GPU_SAMPLER_ZERO, 0 },
    { GEGL_GPU_SAMPLER_NORMALIZED | GEGL_GPU_SAMPLER_REPEAT, 10 },
    { GEGL_GPU_SAMPLER_NORMALIZED | GEGL_GPU_SAMPLER_MIRROR, 20 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    g_assert_cmpfloat (
        fixture_try (fixture, (GeglGpuArg)GEGL_GPU_ARG_SAMPLER ("sampler", rows[i].sampler), 17),
        ==, rows[i].expected);
}

static void
test_double_as_float (Fixture *fixture, gconstpointer unused)
{
  const double doubles[] = { 0.1, 0.2, 0.3, 0.4, 0.7 };

  g_assert_cmpfloat (
      fixture_try (fixture, (GeglGpuArg)GEGL_GPU_ARG_SCALAR ("d", GEGL_GPU_TYPE_DOUBLE, doubles),
                   3),
      ==, 0.1F);
  g_assert_cmpfloat (
      fixture_try (fixture,
                   (GeglGpuArg)GEGL_GPU_ARG_MATRIX ("small", GEGL_GPU_TYPE_DOUBLE, 2, 2, doubles),
                   8),
      ==, 0.3F);
  g_assert_cmpfloat (
      fixture_try (fixture,
                   (GeglGpuArg)GEGL_GPU_ARG_VECTOR ("table", GEGL_GPU_TYPE_DOUBLE, 5, doubles), 14),
      ==, 0.7F);
}

static void
test_refusals (Fixture *fixture, gconstpointer unused)
{
  g_autoptr (GeglGpuDevice) other = gegl_gpu_device_open (NULL, NULL);
  g_autoptr (GeglGpuImage) foreign
      = gegl_gpu_image_new (other, gegl_gpu_image_get_desc (fixture->out), NULL);
  g_autoptr (GeglGpuImage) volume
      = image_new ((GeglGpuImageDesc){ .type = F32,
                                       .width = 2,
                                       .depth = 2,
                                       .layout = GEGL_GPU_LAYOUT_3D,
                                       .storage = GEGL_GPU_STORAGE_OBJECT },
                   NULL);
  const struct
  {
    GeglGpuArg arg;
    const char *text;
  } rows[] = {
    { GEGL_GPU_ARG_TEXT ("z", "1"), "no parameter “z” in gather (__global float *out, char a," },
    { { .index = 17 }, "no parameter 17" },
    { GEGL_GPU_ARG_SCALAR ("a", F32, nine), "“char a” of gather: it takes char, not float" },
    { GEGL_GPU_ARG_SCALAR ("d", GEGL_GPU_TYPE_DOUBLE, nine), "double_as_float" },
    { GEGL_GPU_ARG_SCALAR ("d", F32, NULL), "NULL" },
    { GEGL_GPU_ARG_SCALAR ("d", 99, nine), "type, 99," },
    { GEGL_GPU_ARG_VECTOR ("d", F32, 2, nine), "1×2 numbers" },
    { GEGL_GPU_ARG_VECTOR ("g", F32, 4, nine), "1×4 numbers" },
    { GEGL_GPU_ARG_VECTOR ("g", F32, 9, nine), "1×9 numbers" },
    { GEGL_GPU_ARG_MATRIX ("small", F32, 3, 3, nine), "3×3 numbers" },
    { GEGL_GPU_ARG_VECTOR ("table", GEGL_GPU_TYPE_S32, 9, nine), "takes float, not int" },
    { GEGL_GPU_ARG_VECTOR ("out", F32, 9, nine), "can't take numbers" },
    { GEGL_GPU_ARG_TEXT ("a", "128"), "“128” is not a number of the type char" },
    { GEGL_GPU_ARG_TEXT ("e", "1"), "not 2 numbers" },
    { GEGL_GPU_ARG_BYTES ("list", "", 0), "size is 0" },
    { GEGL_GPU_ARG_BYTES ("picture", nine, 8), "can't take bytes" },
    { GEGL_GPU_ARG_LOCAL ("table", 8), "can't take local memory" },
    { GEGL_GPU_ARG_IMAGE ("a", fixture->out), "can't take an image" },
    { GEGL_GPU_ARG_IMAGE ("out", fixture->list), "an image of float, not of s16" },
    { GEGL_GPU_ARG_IMAGE ("out", fixture->picture), "takes a buffer" },
    { GEGL_GPU_ARG_IMAGE ("out", foreign), "another GeglGpuDevice" },
    { GEGL_GPU_ARG_IMAGE ("picture", fixture->out), "takes an image object" },
    { GEGL_GPU_ARG_IMAGE ("picture", volume), "another layout" },
    { GEGL_GPU_ARG_SAMPLER ("sampler", GEGL_GPU_SAMPLER_REPEAT), "normalised" },
    { GEGL_GPU_ARG_SAMPLER ("sampler", 16), "unknown flags" },
  };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_assert_false (gegl_gpu_kernel_set (
          fixture->kernel, ARGS (GEGL_GPU_ARG_TEXT ("b", "1"), rows[i].arg), &error));
      assert_failure (&error, GEGL_GPU_ERROR_INVALID, rows[i].text);
      g_assert_null (gegl_gpu_kernel_launch (fixture->kernel, &once, &rows[i].arg, 1, &error));
      assert_failure (&error, GEGL_GPU_ERROR_INVALID, rows[i].text);
    }
  assert_set_arguments (fixture);
}

static void
test_limits (Fixture *fixture, gconstpointer unused)
{
  const GeglGpuDeviceInfo *info = gegl_gpu_device_get_info (device);
  const gsize size = info->constant_memory + 4;
  g_autofree gpointer zeros = g_malloc0 (size);
  g_autoptr (GError) error = NULL;

  g_assert_null (gegl_gpu_kernel_launch (
      fixture->kernel, &once, ARGS (GEGL_GPU_ARG_LOCAL ("room", info->local_memory + 1)), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "bytes of local memory");
  g_assert_null (gegl_gpu_kernel_launch (fixture->kernel, &once,
                                         ARGS (GEGL_GPU_ARG_BYTES ("table", zeros, size)), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "bytes of constant memory");

  g_assert_nonnull (gegl_gpu_image_map (fixture->list, GEGL_ACCESS_READ, NULL));
  g_assert_null (gegl_gpu_kernel_launch (fixture->kernel, &once, NULL, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "*list” of gather: The image is mapped");
  g_assert_true (gegl_gpu_image_unmap (fixture->list, NULL));
  assert_set_arguments (fixture);
}

static void
test_missing (void)
{
  g_autoptr (GeglGpuKernel) kernel = kernel_new (source, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (gegl_gpu_kernel_launch (kernel, &once, NULL, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "“__global float *out” of gather: it is missing");
}

void
add_argument_tests (void)
{
  g_test_add ("/arguments/kinds", Fixture, NULL, fixture_set_up, test_kinds, fixture_tear_down);
  g_test_add ("/arguments/samplers", Fixture, NULL, fixture_set_up, test_samplers,
              fixture_tear_down);
  g_test_add ("/arguments/double-as-float", Fixture, "yes", fixture_set_up, test_double_as_float,
              fixture_tear_down);
  g_test_add ("/arguments/refusals", Fixture, NULL, fixture_set_up, test_refusals,
              fixture_tear_down);
  g_test_add ("/arguments/limits", Fixture, NULL, fixture_set_up, test_limits, fixture_tear_down);
  g_test_add_func ("/arguments/missing", test_missing);
}
