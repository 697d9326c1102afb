#include "matrix-io/color.h"
#include "reader-tests.h"

#include <gegl.h>
#include <glib/gstdio.h>
#include <math.h>

/* Saves pixels with one of GEGL's savers and one of its settings. The file has no extension. */
static const char *
image_save (const char *saver, const char *setting, int value, const char *format_name, int width,
            int height, const void *pixels)
{
  const char *path = scratch_file (saver + sizeof "gegl", NULL, 0);
  const Babl *format = babl_format (format_name);
  g_autoptr (GeglBuffer) buffer = gegl_buffer_new (GEGL_RECTANGLE (0, 0, width, height), format);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source
      = gegl_node_new_child (graph, "operation", "gegl:buffer-source", "buffer", buffer, NULL);
  GeglNode *sink
      = gegl_node_new_child (graph, "operation", saver, "path", path, setting, value, NULL);

  if (pixels)
    gegl_buffer_set (buffer, NULL, 0, format, pixels, GEGL_AUTO_ROWSTRIDE);
  gegl_node_link (source, sink);
  gegl_node_process (sink);
  return path;
}

static void
assert_image (const char *path, const char *kernel, double tolerance)
{
  GError *error = NULL;

  assert_kernel (ggpu_matrix_from_file (path, &error), &error, kernel, tolerance);
}

static void
assert_image_refused (const char *path, const char *cause)
{
  GError *error = NULL;

  assert_refusal (ggpu_matrix_from_file (path, &error), &error, cause);
}

static void
test_stored_values (void)
{
  static const guint8 bytes[] = { 0, 51, 102, 153, 204, 255 };
  static const guint16 words[] = { 13107, 65535 };
  static const float floats[] = { -1.5F, 0.25F, 300, 0 };

  assert_image (image_save ("gegl:png-save", "bitdepth", 8, "Y' u8", 3, 2, bytes),
                "0 0.2 0.4; 0.6 0.8 1", 1e-7);
  assert_image (image_save ("gegl:png-save", "bitdepth", 16, "Y' u16", 1, 2, words), "0.2; 1",
                1e-7);
  assert_image (image_save ("gegl:tiff-save", "bitdepth", -1, "Y' float", 2, 2, floats),
                "-1.5 0.25; 300 0", 0);
  assert_image (scratch_file ("plain", "P2\n2 1\n255\n51 255\n", -1), "0.2 1", 1e-7);
}

static void
test_colour (void)
{
  static const guint8 pixels[] = { 51, 51, 51, 255, 0, 255, 0, 255, 102, 102, 102, 0 };

  assert_image (image_save ("gegl:png-save", "bitdepth", 8, "R'G'B'A u8", 3, 1, pixels),
                "0.2 0.7152 0.4", 1e-7);
}

static void
test_webp (void)
{
  static const guint8 pixels[] = { 102, 102, 102, 102, 102, 102 };

  assert_image (image_save ("gegl:webp-save", "quality", 100, "R'G'B' u8", 2, 1, pixels), "0.4 0.4",
                0.01);
}

/* GEGL has no loader of its own for BMP. */
static void
test_bmp (void)
{
  static const guint8 bmp[]
      = { 'B',      'M',       62, [10] = 54, [14] = 40, [18] = 2, [22] = 1, [26] = 1, [28] = 24,
          [34] = 8, [54] = 51, 51, 51,        204,       204,      204,      0,        0 };

  assert_image (scratch_file ("whole", bmp, sizeof bmp), "0.2 0.8", 1e-7);
  assert_image_refused (scratch_file ("cut", bmp, 30), "ImageMagick");
}

static void
test_bad_values (void)
{
  static const float floats[] = { 1, NAN };

  assert_image_refused (image_save ("gegl:tiff-save", "bitdepth", -1, "Y' float", 2, 1, floats),
                        "row 1, column 2 is not a finite");
  assert_image_refused (image_save ("gegl:png-save", "bitdepth", 8, "Y' u8", 1024, 1, NULL),
                        "is 1024x1, but a side");
}

/* GEGL's loaders have warnings of their own for damaged files. Ours stay fatal. */
static void
allow_loader_warnings (void)
{
  g_log_set_always_fatal (G_LOG_FATAL_MASK);
  g_log_set_fatal_mask (G_LOG_DOMAIN, G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
}

static void
test_cut_png (void)
{
  const char *whole = image_save ("gegl:png-save", "bitdepth", 8, "Y' u8", 64, 64, NULL);
  g_autofree char *bytes = NULL;
  gsize length = 0;

  allow_loader_warnings ();
  g_assert_true (g_file_get_contents (whole, &bytes, &length, NULL));
  assert_image_refused (scratch_file ("head", bytes, 12), "could not load");
  assert_image_refused (scratch_file ("most", bytes, (gssize)length - 30), "could not load");
}

/* After the colour profile, which is babl's to check. */
static gsize
find_tables (const char *jpeg)
{
  const guchar *bytes = (const guchar *)jpeg;
  gsize at = 2;

  while (bytes[at + 1] >= 0xe0)
    at += 2 + (bytes[at + 2] << 8 | bytes[at + 3]);
  return at;
}

/* Unchecked, some of these files make libjpeg end the process. */
static void
test_jpeg (gconstpointer progressive)
{
  static const guint8 pixels[] = { 102, 102, 102, 102, 102, 102 };
  const char *whole = image_save ("gegl:jpg-save", "progressive", GPOINTER_TO_INT (progressive),
                                  "R'G'B' u8", 2, 1, pixels);
  g_autofree char *bytes = NULL;
  gsize length = 0;

  assert_image (whole, "0.4 0.4", 0.01);
  g_assert_true (g_file_get_contents (whole, &bytes, &length, NULL));
  for (gsize cut = 4; cut < length; cut += 13)
    assert_image_refused (scratch_file ("cut", bytes, (gssize)cut), "JPEG file is damaged");
  allow_loader_warnings ();
  for (gsize at = find_tables (bytes); at < length; at++)
    {
      g_autoptr (GError) error = NULL;

      bytes[at] ^= 0x25;

      g_autoptr (GgpuMatrix) matrix
          = ggpu_matrix_from_file (scratch_file ("changed", bytes, (gssize)length), &error);

      g_assert_true (!matrix != !error);
      bytes[at] ^= 0x25;
    }
}

static void
test_color_text (void)
{
  const Babl *format = babl_format ("R'G'B'A u16");

  for (guint16 level = 0; level < 3000; level++)
    {
      const guint16 pixel[4] = { level, level * 21, G_MAXUINT16 - level, level * 3 };
      GeglColor *color = gegl_color_new (NULL);
      float before[4], after[4];

      gegl_color_set_pixel (color, format, pixel);

      g_autofree char *text = ggpu_color_to_text (color);
      GeglColor *again = ggpu_color_from_text (text);

      gegl_color_get_pixel (color, babl_format ("RGBA float"), before);
      gegl_color_get_pixel (again, babl_format ("RGBA float"), after);
      g_assert_cmpmem (after, sizeof after, before, sizeof before);
      g_object_unref (again);
      g_object_unref (color);
    }
}

int
main (int argc, char **argv)
{
  g_object_set (gegl_config (), "swap", "RAM", NULL);
  gegl_init (NULL, NULL);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/image/stored-values", test_stored_values);
  g_test_add_func ("/image/colour", test_colour);
  g_test_add_func ("/image/webp", test_webp);
  g_test_add_func ("/image/bmp", test_bmp);
  g_test_add_func ("/image/bad-values", test_bad_values);
  g_test_add_func ("/image/cut-png", test_cut_png);
  g_test_add_data_func ("/image/jpeg", GINT_TO_POINTER (FALSE), test_jpeg);
  g_test_add_data_func ("/image/progressive-jpeg", GINT_TO_POINTER (TRUE), test_jpeg);
  g_test_add_func ("/color/text", test_color_text);
  return g_test_run ();
}
