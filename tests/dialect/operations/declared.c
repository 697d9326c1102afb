/* Files that declare a filter: gpu-user-NAME. */
#include "operations.h"

#include <gegl-plugin.h>
#include <sys/stat.h>

/* dst (x) = gain * src (x + by), negated if `flips`. */
#define SHIFT                                                                                      \
  "kernel void k (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, char by, float the_gain, int flips) {\n" \
  "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"                             \
  "  const float value = the_gain * READ_IMAGE (src, 0, at + (int2) (by, 0)).x;\n"                 \
  "  WRITE_IMAGE (dst, at, flips ? 1 - value : value);\n"                                          \
  "}\n"

#define CONTROLS                                                                              \
  "// @slider by min=-3 max=2 default=1 label=\"Größe des Schritts\" tooltip='In pixels'\n" \
  "// @slider the_gain min=0 max=4 default=0.5\n"                                             \
  "// @switch flips\n"

static const char bad[] = "// @filter Mended\n// @slider by min=0 max=1,5 default=0\n" SHIFT;

void
declared_files_write (void)
{
  g_autofree char *fifo
      = g_build_filename (g_getenv ("GEGL_GPU_KERNEL_PATH"), "never-ends.cl", NULL);

  kernel_file_write ("My_Shift.cl",
                     "// @filter Shift it\n// @description Moves the picture\n" CONTROLS
                     "// @margin by\n" SHIFT);
  kernel_file_write ("bad.cl", bad);
  kernel_file_write ("mention.cl", "/* By someone@filters.example */\n" SHIFT);
  kernel_file_write ("größe.cl", "// @filter Size\n");
  kernel_file_write ("pair.cl",
                     "/* @filter Pair\n @type u8\n @light stored\n @alpha only */\n"
                     "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b, IMAGE_dst_TYPE dst) {\n"
                     "  dst[get_global_id (0)] = a[get_global_id (0)] + b[0] + 1;\n"
                     "}");
  g_assert_no_errno (mkfifo (fifo, 0600));
}

static void
test_registration (void)
{
  const char *name = "ocl:gpu-user-my-shift";
  GParamSpec *by = gegl_operation_find_property (name, "by");
  GParamSpecDouble *gain = G_PARAM_SPEC_DOUBLE (gegl_operation_find_property (name, "the-gain"));

  g_assert_cmpstr (gegl_operation_get_key (name, "gimp:menu-label"), ==, "Shift it...");
  g_assert_cmpstr (gegl_operation_get_key (name, "description"), ==, "Moves the picture");
  g_assert_cmpstr (g_param_spec_get_nick (by), ==, "Größe des Schritts");
  g_assert_cmpstr (g_param_spec_get_blurb (by), ==, "In pixels");
  g_assert_cmpint (G_PARAM_SPEC_INT (by)->minimum, ==, -3);
  g_assert_cmpint (GEGL_PARAM_SPEC_INT (by)->ui_maximum, ==, 2);
  g_assert_cmpfloat (gain->default_value, ==, 0.5);
  g_assert_cmpint (GEGL_PARAM_SPEC_DOUBLE (gain)->ui_digits, ==, 3);
  g_assert_true (G_IS_PARAM_SPEC_BOOLEAN (gegl_operation_find_property (name, "flips")));
  g_assert_false (gegl_has_operation ("ocl:gpu-user-mention"));
  g_assert_false (gegl_has_operation ("ocl:gpu-user-move"));
}

/* It must run before any test that uses a filter. GEGL's own modules may load OpenCL's loader, but
 * no driver. */
static void
test_no_device_at_start (void)
{
  g_autofree char *maps = NULL;

  g_assert_true (gegl_has_operation ("ocl:gpu-user-kuwahara"));
  g_assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  g_assert_null (strstr (maps, "libpocl"));
}

static void
assert_row (GeglNode *node, const char *format, const char *row)
{
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new_from_text (babl_format (format), row);
  g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 1, 1);

  ggpu_test_assert_images (output, expected, 0);
}

static GeglNode *
add_filter (GeglNode *graph, const char *format, const char *row, const char *chain)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format (format), row);

  return ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain);
}

/* With no cache each pixel is a request, so a margin that lagged behind its slider would show. */
static void
test_sliders (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = add_filter (graph, "Y' u8", "10 20 30 40 50", "gpu-user-my-shift");

  gegl_node_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);
  assert_row (node, "Y' u8", "10 15 20 25 25");
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_node_set (node, "by=-3 the-gain=2 flips=true");
  assert_row (node, "Y' u8", "235 235 235 235 215");

  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  g_assert_cmpuint (requests->len, ==, 5);
  g_assert_cmpint (((GgpuTestRequest *)requests->pdata[0])->compiles, ==, 0);
}

/* GIMP hands linear floats to the second filter of a stack. Half of white is 0.214 there. */
static void
test_default_light (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y float"), "1");
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, "gpu-user-my-shift");

  g_assert_cmpfloat_with_epsilon (output->values[0], 0.21404, 1e-4);
}

static void
test_two_inputs (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = add_filter (graph, "YA u16", "257 514", "gpu-user-pair");

  gegl_node_connect_to (add_filter (graph, "YA u8", "10 20", "nop"), "output", node, "aux");
  assert_row (node, "YA u16", "257 5911");
  ggpu_test_node_set (node, "alpha=keep");
  assert_row (node, "YA u16", "3084 514");
}

static void
test_bad_then_mended (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y' u8"), "10 20");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), "gpu-user-bad");

  assert_node_refuses (node, input, "bad.cl:2: @slider: “1,5” is not a number of the type char");
  kernel_file_write ("bad.cl", "// @filter Mended\n" CONTROLS SHIFT);
  assert_row (node, "Y' u8", "10 10");
  kernel_file_write ("bad.cl", SHIFT);
  assert_node_refuses (node, input, "bad.cl has no @filter any more");
  assert_refused ("gpu-user-grc3b6c39fe", "größe.cl has no function");
}

static void
test_kuwahara (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();

  assert_row (add_filter (graph, "Y' u8", "30 34 90 90", "gpu-user-kuwahara radius=1"), "Y' u8",
              "30 32 90 90");
}

void
add_declared_tests (void)
{
  g_test_add_func ("/declared/no-device-at-start", test_no_device_at_start);
  g_test_add_func ("/declared/registration", test_registration);
  g_test_add_func ("/declared/sliders", test_sliders);
  g_test_add_func ("/declared/default-light", test_default_light);
  g_test_add_func ("/declared/two-inputs", test_two_inputs);
  g_test_add_func ("/declared/bad-then-mended", test_bad_then_mended);
  g_test_add_func ("/declared/kuwahara", test_kuwahara);
}
