/* gpu-kernel2 and its second input. */
#include "operations.h"

typedef struct
{
  const char *name;
  const char *format;
  const char *input;
  const char *aux_format;
  const char *aux;
  int aux_x;
  const char *settings;
  const char *output;
} Row;

#define SUM "file=sum.cl "

static const Row rows[] = {
  { "default", "Y u8", "10 50", "Y u8", "30 20", 0, "", "20 30" },
  { "own-type", "Y u8", "1 2", "Y u16", "100 300", 0, SUM, "101 255" },
  { "fixed-type", "Y u8", "1 2", "Y u16", "257 514", 0, SUM "type=u8", "2 4" },
  { "colours", "R'G'B'A u8", "1 2 3 4", "R'G'B' u8", "10 20 30", 0, SUM, "11 22 33 4" },
  { "grey-for-colours", "R'G'B' u8", "1 2 3", "Y' u8", "10", 0, SUM, "11 12 13" },
  { "colours-for-grey", "Y' u8", "1", "R'G'B' u8", "80 80 80", 0, SUM, "81" },
  { "no-alpha-is-opaque", "YA u8", "1 5", "Y u8", "10", 0, "alpha=separate", "9 250" },
  { "smaller", "Y u8", "1 1 1 1 1; 2 2 2 2 2", "Y u8", "10 20", 0, SUM,
    "11 21 21 21 21; 12 22 22 22 22" },
  { "smaller-with-margin", "Y u8", "1 1 1 1 1; 2 2 2 2 2", "Y u8", "10 20", 0, SUM "margin=0",
    "11 21 21 21 21; 12 22 22 22 22" },
  { "to-the-right", "Y u8", "1 1 1 1 1", "Y u8", "10 20", 2, SUM, "11 11 11 21 21" },
  { "to-the-right-with-margin", "Y u8", "1 1 1 1 1", "Y u8", "10 20", 2, SUM "margin=1",
    "11 11 11 21 21" },
  { "to-the-left", "Y u8", "1 1", "Y u8", "10 20 30 40", -1, SUM "margin=0", "21 31" },
  { "far-away", "Y u8", "1 1", "Y u8", "10 20", -9, SUM, "21 21" },
  { "own-size", "Y u8", "0 0", "Y u8", "0 0 0; 0 0 0", 0, "file=size.cl", "32 32" },
};

static void
test_aux (gconstpointer data)
{
  const Row *row = data;
  const Babl *format = ggpu_test_format (row->format);
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (format, row->input);
  g_autoptr (GgpuTestImage) aux
      = ggpu_test_image_new_from_text (ggpu_test_format (row->aux_format), row->aux);
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new_from_text (format, row->output);
  g_autofree char *chain = g_strconcat ("gpu-kernel2 ", row->settings, NULL);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain);

  aux->extent.x = row->aux_x;
  gegl_node_connect_to (ggpu_test_add_image (graph, aux), "output", node, "aux");

  g_autoptr (GgpuTestImage) pieces = ggpu_test_render_in_pieces (node, 1, 1);
  g_autoptr (GgpuTestImage) whole = ggpu_test_render (node, NULL);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_assert_images (pieces, expected, 0);
  ggpu_test_assert_images (whole, expected, 0);
}

static void
test_infinite_aux (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y u8"), "10 200");
  g_autoptr (GgpuTestImage) expected
      = ggpu_test_image_new_from_text (babl_format ("Y u8"), "245 55");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node
      = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), "gpu-kernel2 type=u8");
  g_autoptr (GObject) white = G_OBJECT (gegl_color_new ("white"));

  gegl_node_connect_to (
      gegl_node_new_child (graph, "operation", "gegl:color", "value", white, NULL), "output", node,
      "aux");

  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, NULL);
  ggpu_test_assert_images (output, expected, 0);
}

static void
test_refusals (void)
{
  assert_refused ("gpu-kernel2", "needs a second picture");
  assert_refused ("gpu-kernel2 file=move.cl", "input images of the kernel move is 1");
  assert_refused ("gpu-kernel file=sum.cl", "input images of the kernel sum is 2");
}

void
add_aux_tests (void)
{
  kernel_file_write (
      "sum.cl",
      "kernel void sum (DTYPE_IMAGE_IN_2D src, DTYPE_IMAGE_IN_2D mask, DTYPE_IMAGE_OUT_2D dst) {\n"
      "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
      "  WRITE_IMAGE_2D (dst, at, READ_IMAGE_2D (src, 0, at).x + READ_IMAGE_2D (mask, 0, at).x);\n"
      "}");
  kernel_file_write ("size.cl",
                     "kernel void size (IMAGE_a_TYPE a, IMAGE_b_TYPE b, IMAGE_dst_TYPE dst) {\n"
                     "  dst[get_global_id (0)] = 10 * GET_IMAGE_WIDTH (b) + GET_IMAGE_HEIGHT (b);\n"
                     "}");
  ggpu_test_add_rows ("/aux", rows, test_aux);
  g_test_add_func ("/aux/infinite", test_infinite_aux);
  g_test_add_func ("/aux/refusals", test_refusals);
}
