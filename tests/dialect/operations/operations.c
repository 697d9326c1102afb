#include "operations.h"

#include <string.h>

/* dst (x, y) = gain * src (x + dx, y + dy) + offset, in each generation. */
static const char shift_v1[] = "__kernel void other (DTYPE_IMAGE_OUT_3D dst) { }\n"
                               "__kernel void shift (DTYPE_IMAGE_OUT_2D dst, DTYPE_IMAGE_IN_2D "
                               "src, int2 by, float gain, float offset) {\n"
                               "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
                               "  WRITE_IMAGE_2D (dst, at, CONVERT_DTYPE_OUT (gain * READ_IMAGE_2D "
                               "(src, 0, at + by).x + offset));\n"
                               "}\n";

static const char shift_clij2[]
    = "__kernel void shift (IMAGE_src_TYPE src, IMAGE_flag_dst_TYPE flag_dst, IMAGE_dst_TYPE dst,\n"
      "                     int2 by, float gain, float offset) {\n"
      "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
      "  WRITE_flag_dst_IMAGE (flag_dst, at, 1);\n"
      "  WRITE_dst_IMAGE (dst, at, CONVERT_dst_PIXEL_TYPE (gain * READ_src_IMAGE (src, 0, at + "
      "by).x + offset));\n"
      "}\n";

/* It compiles only for 3-D images. */
static const char shift_clesperanto[]
    = "__kernel void shift (IMAGE_src_TYPE src, IMAGE_dst0_TYPE dst0, IMAGE_dst1_TYPE dst1,\n"
      "                     int2 by, float gain, float offset) {\n"
      "  const int4 at = POS_src_INSTANCE (get_global_id (0), get_global_id (1), 0, 0);\n"
      "  WRITE_IMAGE (dst0, at, 1);\n"
      "  WRITE_IMAGE (dst1, at, gain * READ_IMAGE (src, 0, at + (int4) (by, 0, 0)).x + offset);\n"
      "}\n";

/* The same, with no arithmetic to round. */
static const char move[]
    = "__kernel void move (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, int2 by) {\n"
      "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
      "  WRITE_IMAGE (dst, at, READ_IMAGE (src, 0, at + by).x);\n"
      "}\n";

void
kernel_file_write (const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (g_getenv ("GEGL_GPU_KERNEL_PATH"), name, NULL);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

GgpuTestImage *
picture_new (const char *format, GgpuTestContent content)
{
  return ggpu_test_image_new_seeded (ggpu_test_format (format), GEGL_RECTANGLE (-5, 3, 37, 22),
                                     content, 7);
}

void
assert_node_refuses (GeglNode *node, const GgpuTestImage *input, const char *text)
{
  g_autofree char *message = NULL;

  g_ptr_array_unref (ggpu_test_take_requests ());
  ggpu_test_warnings_begin ();

  g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 20, 20);
  g_auto (GStrv) warnings = ggpu_test_warnings_end ();
  g_autoptr (GPtrArray) requests = ggpu_test_take_requests ();

  gegl_node_get (node, "error", &message, NULL);
  if (!strstr (message, text))
    g_error ("“%s” lacks “%s”", message, text);
  g_assert_cmpuint (g_strv_length (warnings), ==, 1);
  g_assert_nonnull (strstr (warnings[0], message));
  g_assert_cmpuint (requests->len, ==, 0);
  ggpu_test_assert_images (output, input, 0);
}

void
assert_refused (const char *chain, const char *text)
{
  g_autoptr (GgpuTestImage) input = picture_new ("Y u8", GGPU_TEST_NOISE);
  g_autoptr (GeglNode) graph = gegl_node_new ();

  assert_node_refuses (ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain),
                       input, text);
}

int
main (int argc, char **argv)
{
  const char *program = argv[0];
  const gboolean is_child = g_strcmp0 (argv[1], "--child") == 0;

  g_setenv ("GEGL_GPU_MEMORY", "2", TRUE);

  g_autofree char *folder = ggpu_test_scratch_path ("kernels");
  g_mkdir_with_parents (folder, 0700);
  g_setenv ("GEGL_GPU_KERNEL_PATH", folder, TRUE);
  kernel_file_write ("v1.cl", shift_v1);
  kernel_file_write ("clij2.cl", shift_clij2);
  kernel_file_write ("clesperanto.cl", shift_clesperanto);
  kernel_file_write ("move.cl", move);
  declared_files_write ();
  ggpu_test_init (&argc, &argv);

  if (is_child)
    g_test_add_func ("/child", trust_run_child);
  else
    {
      add_declared_tests ();
      add_pixel_tests ();
      add_aux_tests ();
      add_file_tests ();
      add_trust_tests (program);
    }
  return ggpu_test_main ();
}
