#include "common.h"

GgpuTestImage *
picture_new (const GeglRectangle *extent, guint32 seed)
{
  return ggpu_test_image_new_seeded (babl_format ("R'G'B'A u8"), extent, GGPU_TEST_SLOPES, seed);
}

const char *
kernel_file_write (int place)
{
  static char *path;
  static int n_writes;
  g_autoptr (GString) text = g_string_new (NULL);

  if (!path)
    path = ggpu_test_scratch_path ("kernel.txt");
  for (int i = 0; i < 9; i++)
    g_string_append_printf (text, "%d%c", i == place, i % 3 == 2 ? '\n' : ' ');

  /* The clock of a file system can be coarse, so each version has a size of its own. */
  g_string_append_printf (text, "%*s", ++n_writes, "\n");
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  return path;
}

double
requests_take_pixels (GeglRectangle *box)
{
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  double pixels = 0;

  *box = (GeglRectangle){ 0 };
  for (guint i = 0; i < requests->len; i++)
    {
      const GgpuTestRequest *request = requests->pdata[i];

      gegl_rectangle_bounding_box (box, box, &request->rect);
      pixels += (double)request->rect.width * request->rect.height;
    }
  return pixels;
}
