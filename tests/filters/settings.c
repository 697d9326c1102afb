/* Bad settings, and kernels in files. */
#include "reference/reference.h"
#include "support/support.h"

#include <glib/gstdio.h>

#define TEN "1 1 1 1 1 1 1 1 1 1 "
#define FIFTY TEN TEN TEN TEN TEN

typedef struct
{
  const char *name;
  const char *operation;
  const char *bad;
  const char *message; /* A pattern. */
  const char *good;
} Bad;

/* clang-format off */
static const Bad bads[] = {
  { "typo", "gpu-filter2d", "kernel='1 2 1\n2 x4 2'", "Kernel*line 2*x4*", "kernel='1 2'" },
  { "ragged", "gpu-filter2d", "kernel='1 2 3; 4 5'", "Kernel*", "kernel='1 2'" },
  { "no-kernel", "gpu-filter2d", "kernel=", "Kernel*", "kernel='1 2'" },
  { "nan-weight", "gpu-filter2d", "kernel='1 nan 1'", "Kernel*nan*", "kernel='1 2'" },
  { "nine-in-a-line", "gpu-filter2d", "kernel='1 1 1 1 1 1 1 1 1'", "*3x3*", "kernel='1 2'" },
  { "anchor-x", "gpu-filter2d", "anchor-x=3", "Anchor column (anchor-x)*3*", "anchor-x=2" },
  { "anchor-y", "gpu-filter2d precision=float", "anchor-y=3", "*anchor-y*3*", "anchor-y=2" },
  { "missing-file", "gpu-filter2d", "kernel-file=missing.txt", "*missing.txt*", "kernel-file=" },
  { "folder", "gpu-filter2d", "kernel-file=.", "*folder*", "kernel-file=" },
  { "even-laplacian", "gpu-laplacian", "ksize=4", "Kernel size (ksize)*4*odd*", "ksize=1" },
  { "even-sobel", "gpu-sobel", "ksize=2", "*ksize*2*odd*", "ksize=3" },
  { "footprint-typo", "gpu-min shape=custom", "footprint='1 l 1'", "Footprint*", "footprint='1 1'" },
  { "empty-footprint", "gpu-max shape=custom", "footprint='0 0'", "*footprint*", "footprint='1 1'" },
  { "median-footprint-size", "gpu-median shape=custom", "footprint='" FIFTY FIFTY FIFTY FIFTY "1 1'", "*202x1*201x201*", "footprint='1 1'" },
  { "footprint-anchor", "gpu-morphology shape=custom footprint='1 1'", "anchor-y=1", "*anchor-y*1*",
    "anchor-y=0" },
};
/* clang-format on */

/* Bad values in settings that the filter isn't using. */
static const GgpuTestFilter unused[] = {
  { "footprint", "gpu-min radius=1 footprint=x anchor-x=99" },
  { "ksize", "gpu-sobel scharr=true ksize=4" },
};

static GgpuTestImage *
image_new (void)
{
  return ggpu_test_image_new_seeded (babl_format ("R'G'B'A u8"), GEGL_RECTANGLE (3, -4, 40, 30),
                                     GGPU_TEST_HOLES, 1);
}

static char *
node_dup_error (GeglNode *node)
{
  char *error = NULL;

  gegl_node_get (node, "error", &error, NULL);
  return error;
}

static void
assert_passes_through (GeglNode *node, const GgpuTestImage *input, const char *message)
{
  ggpu_test_warnings_begin ();

  g_autoptr (GgpuTestImage) pieces = ggpu_test_render_in_pieces (node, 16, 16);
  g_autoptr (GgpuTestImage) whole = ggpu_test_render (node, NULL);
  g_auto (GStrv) warnings = ggpu_test_warnings_end ();
  g_autofree char *error = node_dup_error (node);

  ggpu_test_assert_images (pieces, input, 0);
  ggpu_test_assert_images (whole, input, 0);
  g_assert_cmpuint (g_strv_length (warnings), ==, 1);
  g_assert_true (g_str_has_prefix (warnings[0], "gpu-"));
  g_assert_true (g_str_has_suffix (warnings[0], error));
  if (!g_pattern_match_simple (message, error))
    g_error ("\"%s\" doesn't match \"%s\"", error, message);
}

static void
assert_filters (GeglNode *node, const GgpuTestImage *input, const char *filter)
{
  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, NULL);
  g_autofree char *error = node_dup_error (node);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ref_assert_filtered (input, filter, output);
  g_assert_cmpstr (error, ==, "");
}

static void
test_bad (gconstpointer data)
{
  const Bad *bad = data;
  g_autofree char *mended = g_strjoin (" ", bad->operation, bad->good, NULL);
  g_autoptr (GgpuTestImage) input = image_new ();
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), bad->operation);

  for (int round = 0; round < 2; round++)
    {
      ggpu_test_node_set (node, bad->bad);
      assert_passes_through (node, input, bad->message);
      ggpu_test_node_set (node, bad->good);
      assert_filters (node, input, mended);
    }
}

static void
test_unused (gconstpointer data)
{
  const char *filter = ((const GgpuTestFilter *)data)->filter;
  g_autoptr (GgpuTestImage) input = image_new ();
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filter);

  ref_assert_filtered (input, filter, output);
}

static void
file_write (const char *path, const char *text)
{
  FILE *file = fopen (path, "w");

  g_assert_nonnull (file);
  fputs (text, file);
  g_assert_cmpint (fclose (file), ==, 0);
}

/* No property changes, and the edits are in place, of one length and within a second. */
static void
test_changed_file (void)
{
  g_autofree char *path = ggpu_test_scratch_path ("kernel.txt");
  g_autoptr (GgpuTestImage) input = image_new ();
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input),
                                        "gpu-filter2d kernel=unreadable normalize=true");

  gegl_node_set (node, "kernel-file", path, NULL);
  assert_passes_through (node, input, "*kernel.txt*");
  file_write (path, "1 2 0\n0 1 5\n");
  assert_filters (node, input, "gpu-filter2d kernel='1 2 0; 0 1 5' normalize=true");

  /* The system's clock for files ticks only every few milliseconds. */
  g_usleep (20000);
  file_write (path, "7 0\n0 1\n1 1\n");
  assert_filters (node, input, "gpu-filter2d kernel='7 0; 0 1; 1 1' normalize=true");
  file_write (path, "1 ?\n");
  assert_passes_through (node, input, "*kernel.txt*");
  file_write (path, "1 1 2\n");
  assert_filters (node, input, "gpu-filter2d kernel='1 1 2' normalize=true");
  g_assert_cmpint (g_remove (path), ==, 0);
  assert_passes_through (node, input, "*kernel.txt*");
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/bad", bads, test_bad);
  ggpu_test_add_rows ("/unused", unused, test_unused);
  g_test_add_func ("/changed-kernel-file", test_changed_file);
  return ggpu_test_main ();
}
