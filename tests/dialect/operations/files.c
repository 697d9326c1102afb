/* Files that are wrong, and files that change. */
#include "operations.h"

typedef struct
{
  const char *name;
  const char *source; /* Of wrong.cl. */
  const char *settings;
  const char *text;
} Row;

#define WRONG "file=wrong.cl"

static const Row rows[] = {
  { "no-file", NULL, "file=absent.cl", "There is no absent.cl. Put it in /" },
  { "no-name", NULL, "file=''", "or name an example: despeckle.cl, difference.cl" },
  { "no-function", NULL, "file=v1.cl", "Choose a function: other, shift" },
  { "wrong-function", NULL, "file=v1.cl function=move", "no kernel “move”. It has: other, shift" },
  { "missing-arg", NULL, "file=clij2.cl args='by=1,1 gain=2'",
    "“offset” is missing. The kernel shift takes: int2 by, float gain, float offset" },
  { "unknown-arg", NULL, "file=move.cl args='by=1,1 src=2'",
    "“src” is unknown. The kernel move takes: int2 by" },
  { "wrong-arg", NULL, "file=move.cl args=by=1,0.5", "“1,0.5” is not 2 numbers of the type int" },
  { "source-as-arg", NULL, "file=move.cl args='by=1,get_global_id(0)'",
    "is not of the form name=number" },
  { "no-kernel", "int x;", WRONG, "has no function" },
  { "no-output", "kernel void k (IMAGE_src_TYPE src) { }", WRONG, "no output image" },
  { "pointer", "kernel void k (IMAGE_dst_TYPE dst, constant float *mat) { }", WRONG,
    "takes “constant float *mat”" },
  { "include", "\n#include \"other.h\"\nkernel void k (IMAGE_dst_TYPE dst) { }", WRONG,
    "wrong.cl:2: #include" },
};

static void
test_refusal (gconstpointer data)
{
  const Row *row = data;
  g_autofree char *chain = g_strconcat ("gpu-kernel ", row->settings, NULL);

  if (row->source)
    kernel_file_write ("wrong.cl", row->source);
  assert_refused (chain, row->text);
}

static void
write_constant (const char *value)
{
  g_autofree char *source = g_strdup_printf ("/* A comment. */\nkernel void fill (IMAGE_dst_TYPE "
                                             "dst)\n{\n  dst[get_global_id (0)] = %s;\n}\n",
                                             value);

  kernel_file_write ("edited.cl", source);
}

static void
assert_constant (GeglNode *node, const char *row)
{
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new_from_text (babl_format ("Y u8"), row);
  g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 1, 1);
  g_autofree char *message = NULL;

  gegl_node_get (node, "error", &message, NULL);
  g_assert_cmpstr (message, ==, "");
  ggpu_test_assert_images (output, expected, 0);
}

static void
test_editing (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y u8"), "1 2");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input),
                                        "gpu-kernel file=edited.cl");

  assert_node_refuses (node, input, "There is no edited.cl");
  write_constant ("5");
  assert_constant (node, "5 5");
  write_constant ("6");
  assert_constant (node, "6 6");
  write_constant ("six");
  assert_node_refuses (node, input, "edited.cl:4:28");
  write_constant ("5");
  assert_constant (node, "5 5");
}

void
add_file_tests (void)
{
  ggpu_test_add_rows ("/refusals", rows, test_refusal);
  g_test_add_func ("/files/editing", test_editing);
}
