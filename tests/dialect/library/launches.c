/* Kernel objects, work sizes, events and threads. */
#include "library.h"

#include <string.h>

#define SIZE sizeof (GeglGpuLaunch)

static const char source[]
    = "#define REPORT \\\n"
      "  for (int i = 0; i < 3; i++) \\\n"
      "    if (get_global_id (0) == get_global_offset (0) && get_global_id (1) == "
      "get_global_offset (1) \\\n"
      "        && get_global_id (2) == get_global_offset (2)) \\\n"
      "      vstore3 ((int3) (get_global_size (i), get_local_size (i), get_global_id (i)), i, "
      "out)\n"
      "kernel void loose (global int *out) { REPORT; }\n"
      "kernel __attribute__ ((reqd_work_group_size (4, 2, 1))) void fixed (global int *out) { "
      "REPORT; }\n"
      "kernel void add (global int *out, int amount) { out[get_global_id (0)] += amount; }\n"
      "kernel void idle (int amount) { }\n";

static GeglGpuImage *
ints_new (int count)
{
  return image_new ((GeglGpuImageDesc){ .type = GEGL_GPU_TYPE_S32, .width = count }, NULL);
}

static void
test_info (void)
{
  g_autoptr (GeglGpuKernel) fixed = kernel_new (source, "fixed");
  g_autoptr (GeglGpuKernel) add = kernel_new (source, "add");
  const GeglGpuKernelInfo *info = gegl_gpu_kernel_get_info (add, NULL);

  g_assert_cmpstr (info->name, ==, "add");
  g_assert_cmpint (info->n_args, ==, 2);
  g_assert_cmpstrv (info->arg_names, ((const char *[]){ "out", "amount", NULL }));
  g_assert_cmpuint (info->compiled_group_size[0], ==, 0);
  g_assert_cmpuint (info->preferred_multiple, >=, 1);
  g_assert_cmpuint (info->max_group_size, >=, info->preferred_multiple);

  info = gegl_gpu_kernel_get_info (fixed, NULL);
  g_assert_cmpmem (info->compiled_group_size, 3 * sizeof (gsize), ((gsize[]){ 4, 2, 1 }),
                   3 * sizeof (gsize));
}

static void
test_build_log (void)
{
  const GeglGpuKernelDesc desc = {
    sizeof desc,
    .source = "/* one\n   two */\n"
              "kernel void other (IMAGE_a_TYPE a)\n{\n  int unread = broken;\n}\n"
              "kernel void wrong (IMAGE_dst_TYPE dst)\n{\n  WRITE_IMAGE (dst, (int2) (0), 1);\n  "
              "mistake = 1;\n}\n",
    .function = "wrong",
    .file_name = "my \"first\".cl",
  };
  g_autoptr (GeglGpuKernel) kernel = gegl_gpu_kernel_new (device, &desc, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (gegl_gpu_kernel_get_info (kernel, &error));
  g_assert_null (strstr (error->message, "broken"));
  assert_failure (&error, GEGL_GPU_ERROR_BUILD, "my \"first\".cl:10:3");
}

static void
test_hidden (void)
{
  g_autoptr (GeglGpuKernel) kernel = kernel_new (
      "#ifdef NEVER\nkernel void hidden (int a) { }\n#endif\nkernel void shown () { }", "hidden");
  g_autoptr (GError) error = NULL;

  g_assert_null (gegl_gpu_kernel_get_info (kernel, &error));
  assert_failure (&error, GEGL_GPU_ERROR_BUILD, "source:2: hidden: an #if hides");
}

static void
test_defines (void)
{
  GeglGpuKernelDesc desc = {
    sizeof desc,
    "kernel void put (IMAGE_dst_TYPE dst) { dst[0] = FLAG + BINS + MAX_ARRAY_SIZE; }",
    .defines = (const char *[]){ "FLAG", "BINS=2 * 10", "MAX_ARRAY_SIZE=300", NULL },
  };
  g_autoptr (GeglGpuKernel) kernel = gegl_gpu_kernel_new (device, &desc, NULL);
  g_autoptr (GeglGpuImage) out = ints_new (1);
  g_autoptr (GError) error = NULL;

  kernel_run (kernel, NULL, ARGS (GEGL_GPU_ARG_IMAGE ("dst", out)));
  assert_image (out, (double[]){ 321 });

  desc.defines = (const char *[]){ "A=1\nB", NULL };
  g_assert_null (gegl_gpu_kernel_new (device, &desc, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "NAME=VALUE");
}

typedef struct
{
  const char *name;
  const char *function;
  GeglGpuLaunch launch;
  double expected[9]; /* For each axis: the global size, the local size and the offset. */
} Sizes;

static const Sizes sizes[] = {
  { "exact",
    "loose",
    { SIZE, { 8, 6, 2 }, { 5, 0, 7 }, { 4, 2, 1 } },
    { 8, 4, 5, 6, 2, 0, 2, 1, 7 } },
  { "round",
    "loose",
    { SIZE, { 9, 3 }, { 1 }, { 4, 2 }, GEGL_GPU_FIT_ROUND },
    { 12, 4, 1, 4, 2, 0, 1, 1, 0 } },
  { "round-chosen",
    "loose",
    { SIZE, { 3, 2 }, { 1 }, .fit = GEGL_GPU_FIT_ROUND },
    { 4, 4, 1, 2, 2, 0, 1, 1, 0 } },
  { "best", "loose", { SIZE, { 7, 3 }, .fit = GEGL_GPU_FIT_BEST }, { 7, 7, 0, 3, 3, 0, 1, 1, 0 } },
  { "best-limited",
    "loose",
    { SIZE, { 20, 14 }, { 1 }, { 4, 6 }, GEGL_GPU_FIT_BEST },
    { 20, 4, 1, 14, 2, 0, 1, 1, 0 } },
  { "compiled",
    "fixed",
    { SIZE, { 0 }, .fit = GEGL_GPU_FIT_ROUND },
    { 12, 4, 0, 2, 2, 0, 1, 1, 0 } },
};

static void
test_sizes (gconstpointer data)
{
  const Sizes *row = data;
  g_autoptr (GeglGpuKernel) kernel = kernel_new (source, row->function);
  g_autoptr (GeglGpuImage) out = ints_new (9);

  kernel_run (kernel, &row->launch, ARGS (GEGL_GPU_ARG_IMAGE ("out", out)));
  assert_image (out, row->expected);
}

static void
test_impossible_sizes (void)
{
  const gsize *sides = gegl_gpu_device_get_info (device)->max_group_sides;
  const struct
  {
    gboolean is_fixed;
    GeglGpuLaunch launch;
    const char *text;
  } rows[] = {
    { FALSE,
      { SIZE, { 10, 4 }, .local = { 4, 2 } },
      "10×4×1 is no multiple of the local size 4×2×1" },
    { FALSE, { SIZE, { sides[0] * 2 }, .local = { sides[0] * 2 } }, "device's limit" },
    { FALSE, { SIZE, { sides[0], sides[1] }, .local = { sides[0], sides[1] } }, "kernel's limit" },
    { FALSE, { SIZE, { G_MAXSIZE } }, "too large" },
    { FALSE, { SIZE, { 4 }, { G_MAXSIZE } }, "too large" },
    { FALSE, { SIZE, { 0, 4 } }, "no x" },
    { FALSE, { SIZE, { 4 }, .local = { 0, 2 } }, "no x" },
    { FALSE, { SIZE, { 4 }, .fit = 7 }, "fit 7" },
    { FALSE, { SIZE, { 4 }, .n_wait_for = 1 }, "wait list" },
    { TRUE, { SIZE, { 8, 8 }, .local = { 8, 1 } }, "compiled size, 4×2×1" },
    { TRUE, { SIZE, { 6, 8 }, .fit = GEGL_GPU_FIT_BEST }, "no multiple" },
  };
  g_autoptr (GeglGpuKernel) any = kernel_new (source, "loose");
  g_autoptr (GeglGpuKernel) fixed = kernel_new (source, "fixed");
  g_autoptr (GeglGpuKernel) idle = kernel_new (source, "idle");
  g_autoptr (GeglGpuImage) out = ints_new (9);
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_assert_null (gegl_gpu_kernel_launch (rows[i].is_fixed ? fixed : any, &rows[i].launch,
                                             ARGS (GEGL_GPU_ARG_IMAGE ("out", out)), &error));
      assert_failure (&error, GEGL_GPU_ERROR_INVALID, rows[i].text);
    }
  g_assert_null (
      gegl_gpu_kernel_launch (idle, NULL, ARGS (GEGL_GPU_ARG_TEXT ("amount", "1")), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "needs a global size");
  assert_image (out, NULL);
}

/* The event outlives its kernel, its image and our reference to its device. */
static void
test_events (void)
{
  const GeglGpuKernelDesc desc = { sizeof desc, source, .function = "add" };
  g_autoptr (GeglGpuKernel) kernel = kernel_new (source, "add");
  g_autoptr (GeglGpuImage) out = ints_new (2);
  GeglGpuDevice *other = gegl_gpu_device_open (NULL, NULL);
  GeglGpuKernel *other_kernel = gegl_gpu_kernel_new (other, &desc, NULL);
  GeglGpuImage *other_out = gegl_gpu_image_new (other, gegl_gpu_image_get_desc (out), NULL);
  g_autoptr (GeglGpuEvent) first = gegl_gpu_kernel_launch (
      other_kernel, NULL,
      ARGS (GEGL_GPU_ARG_IMAGE ("out", other_out), GEGL_GPU_ARG_TEXT ("amount", "1")), NULL);

  gegl_gpu_unref (other);
  gegl_gpu_unref (other_kernel);
  gegl_gpu_unref (other_out);

  const GeglGpuLaunch after = { SIZE, .n_wait_for = 1, .wait_for = &first };
  g_autoptr (GeglGpuEvent) second = gegl_gpu_kernel_launch (
      kernel, &after, ARGS (GEGL_GPU_ARG_IMAGE ("out", out), GEGL_GPU_ARG_TEXT ("amount", "5")),
      NULL);

  g_assert_true (gegl_gpu_event_wait (second, NULL));
  g_assert_true (gegl_gpu_event_wait (second, NULL));
  g_assert_true (gegl_gpu_event_wait (first, NULL));
  assert_image (out, (double[]){ 5, 5 });
}

static gpointer
add_often (gpointer kernel)
{
  g_autoptr (GeglGpuImage) own = ints_new (2);

  for (int i = 0; i < 200; i++)
    {
      kernel_run (kernel, NULL, NULL, 0);
      kernel_run (kernel, NULL,
                  ARGS (GEGL_GPU_ARG_IMAGE ("out", own), GEGL_GPU_ARG_TEXT ("amount", "3")));
    }
  assert_image (own, (double[]){ 600, 600 });
  return NULL;
}

static void
test_threads (void)
{
  g_autoptr (GeglGpuKernel) kernel = kernel_new (source, "add");
  g_autoptr (GeglGpuImage) shared = ints_new (2);
  GThread *threads[4];

  g_assert_true (gegl_gpu_kernel_set (
      kernel, ARGS (GEGL_GPU_ARG_IMAGE ("out", shared), GEGL_GPU_ARG_TEXT ("amount", "1")), NULL));
  for (int i = 0; i < 4; i++)
    threads[i] = g_thread_new ("adder", add_often, kernel);
  for (int i = 0; i < 4; i++)
    g_thread_join (threads[i]);
  assert_image (shared, (double[]){ 800, 800 });
}

void
add_launch_tests (void)
{
  g_test_add_func ("/kernels/info", test_info);
  g_test_add_func ("/kernels/build-log", test_build_log);
  g_test_add_func ("/kernels/hidden", test_hidden);
  g_test_add_func ("/kernels/defines", test_defines);
  ggpu_test_add_rows ("/launches/sizes", sizes, test_sizes);
  g_test_add_func ("/launches/impossible-sizes", test_impossible_sizes);
  g_test_add_func ("/launches/events", test_events);
  g_test_add_func ("/launches/threads", test_threads);
}
