/* Files of weights and of kernels: their names, their changes, and which of them are trusted. */
#include "windows-tests.h"

#include <glib/gstdio.h>
#include <string.h>

/* No code page has all these letters. */
#define FOLDER "Kerne für 测试"

static void
file_write (const char *path, const char *text)
{
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

/* The filter's input is 1 2. */
static GeglNode *
filter_new (GeglNode *graph, const char *chain)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y' float"), "1 2");

  return ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain);
}

static void
assert_node_makes (GeglNode *node, const char *row)
{
  g_autoptr (GgpuTestImage) expected
      = ggpu_test_image_new_from_text (babl_format ("Y' float"), row);
  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, NULL);

  ggpu_test_assert_images (output, expected, 1e-5);
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
}

static void
assert_makes (const char *chain, const char *row)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();

  assert_node_makes (filter_new (graph, chain), row);
}

static void
assert_refuses (const char *chain, const char *reason)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();

  ggpu_test_warnings_begin ();
  ggpu_test_image_free (ggpu_test_render (filter_new (graph, chain), NULL));

  g_auto (GStrv) warnings = ggpu_test_warnings_end ();

  if (!warnings[0] || !strstr (warnings[0], reason))
    g_error ("%s: “%s” lacks “%s”", chain, warnings[0], reason);
}

static void
test_weights (void)
{
  file_write (FOLDER "\\wéights 3.txt", "3\r\n");
  assert_makes ("gpu-filter2d normalize=false 'kernel-file=" FOLDER "\\wéights 3.txt'", "3 6");
  assert_refuses ("gpu-filter2d 'kernel-file=" FOLDER "'", "this is a folder");
  assert_refuses ("gpu-filter2d 'kernel-file=" FOLDER "/nö.txt'", "测试/nö.txt: No such file");
}

/* The file keeps its identity and its size, and changes several times in a second. */
static void
test_quick_changes (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = NULL;

  for (int weight = 2; weight < 10; weight++)
    {
      g_autofree char *text = g_strdup_printf ("%d", weight);
      g_autofree char *row = g_strdup_printf ("%d %d", weight, 2 * weight);

      g_usleep (G_USEC_PER_SEC / 20);
      file_write ("changing.txt", text);
      if (!node)
        node = filter_new (graph, "gpu-filter2d normalize=false kernel-file=changing.txt");
      assert_node_makes (node, row);
    }
}

/* The current folder has magick.exe, and tools\convert.exe and more tools\magick.exe are copies. */
static void
test_magick (void)
{
  static const char chain[] = "gpu-filter2d normalize=false kernel-file=bytes.bmp";
  g_autofree char *before = g_strdup (g_getenv ("PATH"));
  g_autofree char *here = g_get_current_dir ();
  g_autofree char *without = g_strdup_printf (".;;%s\\tools;%s", here, before);
  g_autofree char *with = g_strdup_printf ("%s\\more tools;%s", here, before);

  /* Text mode would drop the 13, and stop at the 26. The bytes add up to 255. */
  g_assert_true (g_file_set_contents ("bytes.bmp", "BM\r\n\x1a\x01\x00\x02\x01\x3b", 10, NULL));
  g_setenv ("PATH", without, TRUE);
  assert_refuses (chain, "needs ImageMagick");
  g_setenv ("PATH", with, TRUE);

  /* Of that, 62 lie to the right of the anchor, and 1 on it. */
  assert_makes (
      "gpu-filter2d normalize=false light=stored border=clamp anchor-x=5 kernel-file=bytes.bmp",
      "1.243137255 1.247058824");
  g_setenv ("PATH", before, TRUE);
}

static void
trust (const char *folders)
{
  static const char fill[] = "kernel void fill (IMAGE_dst_TYPE dst)\r\n"
                             "{ dst[get_global_id (0)] = \\\r\n9; }\r\n";

  file_write (FOLDER "\\füll.cl", fill);
  file_write ("outside.cl", fill);
  g_setenv ("GEGL_GPU_KERNEL_PATH", folders, TRUE);
}

static void
test_names (void)
{
  trust (";C:\\nowhere;;" FOLDER);
  assert_makes ("gpu-kernel file=füll.cl", "9 9");
  assert_refuses ("gpu-kernel file=outside.cl", "There is no outside.cl");
  assert_refuses ("gpu-kernel 'file=..\\outside.cl'", "is not the bare name");
  assert_refuses ("gpu-kernel file=C:outside.cl", "is not the bare name");
  assert_refuses ("gpu-kernel file=füll.cl:stream.cl", "is not the bare name");
  assert_refuses ("gpu-kernel file=nul.cl", "nul.cl");
}

/* FOLDER has links to outside.cl and to füll.cl, and "linked" is a link to FOLDER. */
static void
test_links (void)
{
  trust (FOLDER);
  assert_refuses ("gpu-kernel file=leaving.cl", "leaves the trusted folders");
  assert_makes ("gpu-kernel file=staying.cl", "9 9");
  trust ("linked");
  assert_refuses ("gpu-kernel file=leaving.cl", "leaves the trusted folders");
  assert_makes ("gpu-kernel file=füll.cl", "9 9");
}

static void
test_case (void)
{
  trust ("KERNE FÜR 测试/");
  assert_makes ("gpu-kernel file=FÜLL.cl", "9 9");
  assert_makes ("gpu-kernel file=Staying.cl", "9 9");
  assert_refuses ("gpu-kernel file=LEAVING.cl", "leaves the trusted folders");
}

void
add_path_tests (void)
{
  g_test_add_func ("/files/weights", test_weights);
  g_test_add_func ("/files/quick-changes", test_quick_changes);
  g_test_add_func ("/files/magick", test_magick);
  g_test_add_func ("/trust/names", test_names);
  g_test_add_func ("/trust/links", test_links);
  g_test_add_func ("/trust/case", test_case);
}
