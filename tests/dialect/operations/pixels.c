/* What gpu-kernel does to pixels. */
#include "operations.h"

#define MOVE "gpu-kernel file=move.cl args=by=2,-1 "
#define SHIFT "gpu-kernel file=clij2.cl "

typedef enum
{
  COLORS = 1,
  ALPHA = 2,
} Moved;

typedef struct
{
  const char *name;
  const char *format;
  const char *chain;
  Moved moved;
  double tolerance;
} Row;

static const Row rows[] = {
  { "v1", "R'G'B' u8", "gpu-kernel file=v1.cl function=shift args='by=2,-1 gain=1 offset=0'",
    COLORS, 0 },
  { "clij2", "R'G'B'A u8", SHIFT "args='offset = 0; gain=1e0, by=2, -1'", COLORS, 0 },
  { "clesperanto", "Y' u8", "gpu-kernel file=clesperanto.cl args='by=2,-1 gain=1 offset=0'", COLORS,
    0 },
  { "u16", "R'G'B'A u16@ProPhoto", MOVE, COLORS, 0 },
  { "u32", "YA u32", MOVE, COLORS, 0 },
  { "half", "RGBA half", MOVE, COLORS, 0 },
  { "float", "CMYKA float", MOVE, COLORS, 0 },
  { "double", "RGB double", MOVE, COLORS, 0 },
  { "separate", "RaGaBaA float", MOVE "alpha=separate", COLORS | ALPHA, 0 },
  { "only", "R'G'B'A u8", MOVE "alpha=only light=linear", ALPHA, 0 },
  { "only-without-alpha", "R'G'B' u8", MOVE "alpha=only", 0, 0 },
  { "margin", "R'G'B'A u8", MOVE "margin=2", COLORS, 0 },
  { "wide-margin", "R'G'B'A u8", MOVE "margin=2000", COLORS, 0 },
  { "through-float", "R'G'B'A u16", MOVE "type=float", COLORS, 0 },
  { "through-linear", "R'G'B'A u8", MOVE "type=float light=linear", COLORS, 0 },
  { "through-u8", "R'G'B'A u16", MOVE "type=u8", COLORS, 0.5 / 255 },
};

static GgpuTestImage *
expect_moved (const GgpuTestImage *input, Moved moved)
{
  const GeglRectangle *box = &input->extent;
  const int colors = input->channels - babl_format_has_alpha (input->format);
  GgpuTestImage *expected = ggpu_test_image_new (input->format, box);

  for (int y = box->y; y < box->y + box->height; y++)
    for (int x = box->x; x < box->x + box->width; x++)
      for (int c = 0; c < input->channels; c++)
        ggpu_test_image_at (expected, x, y)[c]
            = moved & (c < colors ? COLORS : ALPHA) ? ggpu_test_image_at (
                  input, MIN (x + 2, box->x + box->width - 1), MAX (y - 1, box->y))[c]
                                                    : ggpu_test_image_at (input, x, y)[c];
  return expected;
}

static void
test_move (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GgpuTestImage) input = picture_new (row->format, GGPU_TEST_NAN | GGPU_TEST_HUGE);
  g_autoptr (GgpuTestImage) expected = expect_moved (input, row->moved);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), row->chain);
  g_autoptr (GgpuTestImage) pieces = ggpu_test_render_in_pieces (node, 16, 9);
  g_autoptr (GgpuTestImage) whole = ggpu_test_filter (input, row->chain);

  ggpu_test_assert_images (whole, expected, row->tolerance);
  ggpu_test_assert_images (pieces, expected, row->tolerance);
}

typedef struct
{
  const char *name;
  const char *format;
  const char *input;
  const char *chain;
  const char *output_format;
  const char *output;
  double tolerance;
} Numbers;

#define HALVE SHIFT "args='by=0,0 gain=0.5 offset=0' "
#define ADD_3 SHIFT "args='by=0,0 gain=1 offset=3' "

static const Numbers numbers[] = {
  { "stored", "Y' u8", "0 100 254", ADD_3, "Y' u8", "3 103 255", 0 },
  { "truncates", "Y' u8", "3 255", HALVE, "Y' u8", "1 127", 0 },
  { "type-u8", "Y'A u16", "257 12345", ADD_3 "type=u8", "Y'A u16", "1028 12345", 0 },
  { "type-u16", "Y float", "0 1", ADD_3 "type=u16", "Y float", "0.0000457770656 1", 1e-12 },
  { "type-float", "Y u8", "0 255", ADD_3 "type=float", "Y u8", "255 255", 0 },
  { "precision", "YA u8", "51 255", ADD_3 "type=float precision=float", "YA float", "3.2 1", 1e-6 },
  { "precision-range", "Y u8", "0 102 255",
    SHIFT "args='by=0,0 gain=2.5 offset=-127.5' precision=float", "Y float", "-0.5 0.5 2", 1e-6 },
  { "precision-fixed-type", "Y float", "0 1",
    SHIFT "args='by=0,0 gain=2 offset=-51' type=u8 precision=float", "Y float", "-0.2 1.8", 1e-6 },
  { "linear", "Y' u8", "255 0", HALVE "type=float light=linear", "Y' u8", "188 0", 0 },
  { "perceptual", "Y float", "1", HALVE "light=perceptual", "Y float", "0.21404", 1e-4 },
  { "straightened", "YaA float", "0.25 0.5", ADD_3, "YaA float", "1.75 0.5", 1e-6 },
  { "weighted", "YA float", "0.5 0.5 nan 0", ADD_3 "alpha=weighted", "YA float",
    "0.92857143 3.5 1 3", 1e-6 },
  { "weighted-to-nothing", "YA float", "0.5 1",
    SHIFT "args='by=0,0 gain=1 offset=-1' alpha=weighted", "YA float", "0 0", 0 },
  { "despeckle", "Y' u8", "5 9 6; 7 200 0; 8 8 3", "gpu-kernel", "Y' u8", "5 9 6; 7 9 0; 8 8 3",
    0 },
  { "unsharp", "Y' u8", "30 30 90 90", "gpu-kernel file=unsharp.cl args='radius=1 amount=1.03'",
    "Y' u8", "30 9 111 90", 0 },
  { "kuwahara", "Y' u8", "30 34 90 90", "gpu-kernel file=kuwahara.cl args=radius=1", "Y' u8",
    "30 32 90 90", 0 },
  { "unsharp-wild", "Y' u8", "0 255",
    "gpu-kernel file=unsharp.cl args='radius=2147483647 amount=3e38'", "Y' u8", "0 255", 0 },
  { "kuwahara-wild", "Y' u8", "7 9", "gpu-kernel file=kuwahara.cl args=radius=-2147483648", "Y' u8",
    "7 9", 0 },
};

static void
check_numbers (const Numbers *row)
{
  g_autoptr (GgpuTestImage) input
      = ggpu_test_image_new_from_text (ggpu_test_format (row->format), row->input);
  g_autoptr (GgpuTestImage) expected
      = ggpu_test_image_new_from_text (ggpu_test_format (row->output_format), row->output);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, row->chain);

  ggpu_test_assert_images (output, expected, row->tolerance);
}

static void
test_numbers (gconstpointer row)
{
  check_numbers (row);
}

static void
check_source (const char *source, const char *input, const char *output)
{
  kernel_file_write ("own.cl", source);
  check_numbers (&(Numbers){ NULL, "Y u8", input, "gpu-kernel file=own.cl", "Y u8", output, 0 });
}

/* The launch is rounded up, and the extra work-items would write to the last pixel. */
static void
test_unwritten_pixels (void)
{
  check_source ("kernel void mark (IMAGE_dst_TYPE dst) {\n"
                "  const int x = get_global_id (0), y = get_global_id (1);\n"
                "  if (x != 1) WRITE_IMAGE (dst, (int2) (x < 3 && y < 1 ? 0 : 2, 0), 9);\n"
                "}",
                "1 2 3", "9 2 3");
}

static void
test_exact_launch (void)
{
  check_source ("kernel void count (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {\n"
                "  dst[get_global_id (1) * get_global_size (0) + get_global_id (0)]\n"
                "      = 10 * get_global_size (0) + get_global_size (1);\n"
                "}",
                "0 0 0; 0 0 0", "32 32 32; 32 32 32");
}

/* Neither compiles for an input of integers and an output of floats. */
static void
test_precision_of_choosy_kernels (void)
{
  kernel_file_write ("one-type.cl",
                     "float first (IMAGE_src_TYPE image) { return image[0]; }\n"
                     "kernel void k (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {\n"
                     "  WRITE_IMAGE (dst, (int2) (0), first (src) - 3 * first (dst));\n"
                     "}");
  check_numbers (&(Numbers){ NULL, "Y u8", "51", "gpu-kernel file=one-type.cl precision=float",
                             "Y float", "-0.4", 1e-6 });
  kernel_file_write ("bits.cl",
                     "kernel void k (IMAGE_dst_TYPE dst) { dst[get_global_id (0)] ^= 255; }");
  check_numbers (&(Numbers){ NULL, "Y u8", "51", "gpu-kernel file=bits.cl precision=float",
                             "Y float", "0.8", 1e-6 });
}

static void
test_write_through_macro (void)
{
  check_source ("#define STORE(k, value) WRITE_##k##_IMAGE (k, at, value)\n"
                "kernel void triple (IMAGE_a_TYPE a, IMAGE_b_TYPE b) {\n"
                "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
                "  STORE (b, 3 * READ_IMAGE (a, 0, at).x);\n"
                "}",
                "1 2 3", "3 6 9");
}

/* A pixel is 1 if its work-item sees one launch over the picture, plus 2 if it is in fact in a
 * later slice. */
static void
test_slices (void)
{
  g_autoptr (GgpuTestImage) input
      = ggpu_test_image_new (babl_format ("Y u8"), GEGL_RECTANGLE (0, 0, 500, 606));

  kernel_file_write (
      "look.cl",
      "kernel void look (IMAGE_dst_TYPE dst) {\n"
      "  const int4 at = (int4) (get_global_id (0), get_global_id (1), get_global_id (2), 0);\n"
      "  const bool is_one = get_global_size (0) == 500 && get_global_size (1) == 606\n"
      "      && get_global_offset (1) == 0 && get_work_dim () == 2\n"
      "      && get_num_groups (1) * get_local_size (1) == 606\n"
      "      && get_group_id (1) * get_local_size (1) + get_local_id (1) == at.y;\n"
      "#undef get_global_offset\n"
      "  dst[at.y * 500 + at.x + at.z] += is_one + 2 * (get_global_offset (1) > 0);\n"
      "}");

  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, "gpu-kernel file=look.cl");
  g_autoptr (GgpuTestImage) ends = ggpu_test_image_new_from_text (input->format, "1 3");
  const gsize size = ggpu_test_image_size (output);

  g_assert_cmpfloat (output->values[0], ==, ends->values[0]);
  g_assert_cmpfloat (output->values[size - 1], ==, ends->values[1]);
  for (gsize i = 1; i < size; i++)
    g_assert_true (output->values[i] == output->values[i - 1]
                   || output->values[i] == ends->values[1]);
}

static void
test_interpolation (void)
{
  check_source ("constant sampler_t blend = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
                "kernel void between (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {\n"
                "  const int x = get_global_id (0);\n"
                "  WRITE_dst_IMAGE (dst, (int2) (x, 0), READ_src_IMAGE (src, blend, (float2) (x + "
                "1, 0.5f)).x + 0.5f);\n"
                "}",
                "10 20 60", "15 40 60");
}

static void
test_compiles_once (void)
{
  g_autoptr (GgpuTestImage) input = picture_new ("Y u8", GGPU_TEST_NOISE);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *crop = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input),
                                        "crop x=0 y=5 width=9 height=9");
  GeglNode *node = ggpu_test_add_chain (graph, crop, MOVE);

  ggpu_test_image_free (ggpu_test_render (node, NULL));
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_node_set (crop, "width=21 height=4");
  ggpu_test_node_set (node, "args=by=0,0");

  g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 5, 3);
  g_autoptr (GgpuTestImage) expected = ggpu_test_render (crop, NULL);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  ggpu_test_assert_images (output, expected, 0);
  g_assert_cmpuint (requests->len, ==, 1);
  g_assert_cmpint (((GgpuTestRequest *)requests->pdata[0])->compiles, ==, 0);
}

/* The whole result is kept between requests: no later operation may change it, and a change of the
 * input must. */
static void
test_kept_result (void)
{
  g_autoptr (GgpuTestImage) input = picture_new ("RGBA float", GGPU_TEST_NOISE);
  g_autoptr (GgpuTestImage) other = picture_new ("RGBA float", GGPU_TEST_SLOPES);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (input);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), MOVE);

  ggpu_test_image_free (
      ggpu_test_render_in_pieces (ggpu_test_add_chain (graph, node, "invert-linear"), 9, 9));
  for (int round = 0; round < 2; round++)
    {
      g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 9, 9);
      g_autoptr (GgpuTestImage) expected = expect_moved (round ? other : input, COLORS);

      ggpu_test_assert_images (output, expected, 0);
      ggpu_test_image_write (other, buffer);
    }
}

/* main() allows 2 MiB. */
static void
test_small_memory (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      babl_format ("RGBA float"), GEGL_RECTANGLE (0, 0, 400, 300), GGPU_TEST_NOISE, 1);
  g_autoptr (GgpuTestImage) expected = expect_moved (input, COLORS);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, MOVE "margin=2");
  g_autoptr (GeglNode) graph = gegl_node_new ();

  ggpu_test_assert_images (output, expected, 0);
  assert_node_refuses (ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), MOVE), input,
                       "Set the margin");
}

static void
test_infinite_and_empty (void)
{
  const GeglRectangle rect = { -7, 2, 20, 9 };
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *board = ggpu_test_add_chain (graph, NULL, "checkerboard x=3 y=2");
  GeglNode *node = ggpu_test_add_chain (graph, board, MOVE "margin=2");
  GeglNode *empty = ggpu_test_add_chain (graph, NULL, MOVE);
  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, &rect);
  g_autoptr (GgpuTestImage) expected = ggpu_test_render (board, GEGL_RECTANGLE (-5, 1, 20, 9));
  guint8 pixel = 1;

  expected->extent = rect;
  ggpu_test_assert_images (output, expected, 0);
  gegl_node_blit (empty, 1, GEGL_RECTANGLE (0, 0, 1, 1), babl_format ("Y u8"), &pixel, 0,
                  GEGL_BLIT_DEFAULT);

  ggpu_test_node_set (node, "margin=-1");
  ggpu_test_warnings_begin ();
  ggpu_test_image_free (ggpu_test_render (node, &rect));

  g_auto (GStrv) warnings = ggpu_test_warnings_end ();
  g_assert_cmpstrv (
      warnings, ((const char *[]){
                    "gpu-kernel: The picture has no edges. Crop it, or set the margin", NULL }));
}

void
add_pixel_tests (void)
{
  ggpu_test_add_rows ("/move", rows, test_move);
  ggpu_test_add_rows ("/numbers", numbers, test_numbers);
  g_test_add_func ("/launch/unwritten-pixels", test_unwritten_pixels);
  g_test_add_func ("/launch/exact", test_exact_launch);
  g_test_add_func ("/launch/slices", test_slices);
  g_test_add_func ("/launch/write-through-macro", test_write_through_macro);
  g_test_add_func ("/launch/precision-of-choosy-kernels", test_precision_of_choosy_kernels);
  g_test_add_func ("/launch/interpolation", test_interpolation);
  g_test_add_func ("/requests/compiles-once", test_compiles_once);
  g_test_add_func ("/requests/kept-result", test_kept_result);
  g_test_add_func ("/requests/small-memory", test_small_memory);
  g_test_add_func ("/requests/infinite-and-empty", test_infinite_and_empty);
}
