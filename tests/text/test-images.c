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
  assert_image (image_save ("gegl:exr-save", "tile", 0, "Y float", 2, 2, floats),
                "-1.5 0.25; 300 0", 0);
  assert_image (image_save ("gegl:exr-save", "tile", 16, "Y float", 2, 2, floats),
                "-1.5 0.25; 300 0", 0);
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

static void
test_bmp (void)
{
  static const guint8 bmp[]
      = { 'B',      'M',       62, [10] = 54, [14] = 40, [18] = 2, [22] = 1, [26] = 1, [28] = 24,
          [34] = 8, [54] = 51, 51, 51,        204,       204,      204,      0,        0 };

  assert_image (scratch_file ("whole", bmp, sizeof bmp), "0.2 0.8", 1e-7);
  assert_image_refused (scratch_file ("cut", bmp, 30), "ImageMagick");
}

/* ImageMagick's other kinds. The first row of this TGA file is the lowest. */
static void
test_tga (void)
{
  static const guint8 tga[]
      = { [2] = 2, [12] = 1, [14] = 2, [16] = 24, [18] = 51, 51, 51, 204, 204, 204 };

  assert_image (scratch_file ("whole.tga", tga, sizeof tga), "0.8; 0.2", 1e-7);
  assert_image_refused (scratch_file ("cut.tga", tga, sizeof tga - 3), "ImageMagick");
}

static void
test_gif (void)
{
  static const char gif[] = "GIF89a\2\0\1\0\x80\0\0\x33\x33\x33\xcc\xcc\xcc!\xf9\4\0\0\0\0\0"
                            ",\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0;";

  assert_image (scratch_file ("whole", gif, sizeof gif - 1), "0.2 0.8", 1e-7);
  for (gsize cut = 6; cut < sizeof gif - 2; cut++)
    assert_image_refused (scratch_file ("cut", gif, (gssize)cut), "ends before");
}

static void
test_black (void)
{
  assert_image (image_save ("gegl:png-save", "bitdepth", 8, "Y' u8", 2, 1, NULL), "0 0", 0);
  assert_image (image_save ("gegl:tiff-save", "bitdepth", -1, "Y' u8", 2, 1, NULL), "0 0", 0);
  assert_image (image_save ("gegl:exr-save", "tile", 0, "Y float", 2, 1, NULL), "0 0", 0);
  assert_image_refused (scratch_file ("svg", "<svg width='2' height='1'/>", -1), "all black");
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
test_cut_files (void)
{
  static const struct
  {
    const char *saver;
    const char *setting;
    int value;
    const char *cause;
  } kinds[] = {
    { "gegl:png-save", "bitdepth", 8, "could not load" },
    { "gegl:exr-save", "tile", 0, "cut short" },
    { "gegl:jpg-save", "progressive", FALSE, "JPEG file is damaged" },
    { "gegl:webp-save", "quality", 100, "ends before" },
  };
  guint8 pixels[64 * 64];

  allow_loader_warnings ();
  for (gsize i = 0; i < sizeof pixels; i++)
    pixels[i] = (guint8)(i * i % 251);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      const char *whole
          = image_save (kinds[i].saver, kinds[i].setting, kinds[i].value, "Y' u8", 64, 64, pixels);
      g_autofree char *bytes = NULL;
      gsize length = 0;

      g_assert_true (g_file_get_contents (whole, &bytes, &length, NULL));
      assert_image_refused (scratch_file ("head", bytes, 20), kinds[i].cause);
      assert_image_refused (scratch_file ("most", bytes, (gssize)length * 3 / 4), kinds[i].cause);
    }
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
test_without_magick (void)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));

  g_setenv ("PATH", scratch_file ("no-programs", NULL, 0), TRUE);
  assert_image_refused (scratch_file ("bmp", "BM\0\0", 4), "ImageMagick");
  test_jpeg (GINT_TO_POINTER (FALSE));
  test_gif ();
  test_webp ();
  g_setenv ("PATH", path, TRUE);
}

/* A page of a TIFF file that is 2 by 1 pixels, with one tag set to `value`. */
static void
tiff_add_page (GByteArray *tiff, int tag, int value, gboolean is_last)
{
  const guint16 tags[][2]
      = { { 254, 0 }, { 256, 2 }, { 257, 1 }, { 258, 16 }, { 259, 1 }, { 262, 1 },
          { 273, 8 }, { 274, 1 }, { 277, 1 }, { 279, 4 },  { 339, 1 } };

  g_byte_array_append (tiff, (const guint8[]){ 0, G_N_ELEMENTS (tags) }, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
    {
      guint16 number = tags[i][0] == tag ? value : tags[i][1];
      guint16 entry[] = { GUINT16_TO_BE (tags[i][0]), GUINT16_TO_BE (3),      0,
                          GUINT16_TO_BE (1),          GUINT16_TO_BE (number), 0 };

      g_byte_array_append (tiff, (const guint8 *)entry, sizeof entry);
    }

  guint32 next = is_last ? 0 : GUINT32_TO_BE (tiff->len + 4);

  g_byte_array_append (tiff, (const guint8 *)&next, sizeof next);
}

/* The tag is set on the last page. */
static const char *
tiff_save (int pages, int tag, int value)
{
  g_autoptr (GByteArray) tiff = g_byte_array_new ();

  g_byte_array_append (tiff, (const guint8 *)"MM\0*\0\0\0\14\x33\x33\xff\xff", 12);
  for (int page = 1; page <= pages; page++)
    tiff_add_page (tiff, page == pages ? tag : 0, value, page == pages);
  return scratch_file ("tiff", tiff->data, tiff->len);
}

static void
test_tiff (void)
{
  assert_image (tiff_save (1, 0, 0), "0.2 1", 1e-7);
  assert_image (tiff_save (2, 254, 1), "0.2 1", 1e-7);
  assert_image_refused (tiff_save (3, 0, 0), "has 3 pages");
  assert_image_refused (tiff_save (1, 339, 2), "signed");
  assert_image_refused (tiff_save (1, 279, 400), "cut short");
  assert_image_refused (tiff_save (1, 258, 64), "this kind of TIFF");
  assert_image_refused (tiff_save (1, 258, 12), "this kind of TIFF");
  assert_image_refused (tiff_save (1, 262, 5), "this kind of TIFF");
  assert_image_refused (tiff_save (1, 274, 4), "this kind of TIFF");
  assert_image_refused (tiff_save (1, 277, 3), "this kind of TIFF");
}

/* A PNG file of two greys, as ImageMagick converts it. */
static const char *
tiff_convert (const char *option, const char *value)
{
  static const guint8 pixels[] = { 51, 204 };
  const char *png = image_save ("gegl:png-save", "bitdepth", 8, "Y' u8", 2, 1, pixels);
  const char *tiff = scratch_file ("converted.tif", NULL, 0);
  const char *command[] = { "convert", png, "-strip", option, value, tiff, NULL };

  g_assert_true (g_spawn_sync (NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, NULL, NULL));
  return tiff;
}

static void
test_tiff_kinds (void)
{
  assert_image (tiff_convert ("-colorspace", "CMYK"), "0.2 0.8", 1e-4);
  assert_image (tiff_convert ("-compress", "JPEG"), "0.2 0.8", 0.02);
  assert_image (tiff_convert ("-compress", "Zstd"), "0.2 0.8", 1e-7);

  allow_loader_warnings ();
  assert_image_refused (tiff_save (1, 259, 8), "could not load"); /* The pixels aren't deflated. */
  assert_image_refused (tiff_save (1, 259, 60000), "could not load"); /* No such compression. */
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
  g_object_set (gegl_config (), "swap", NULL, NULL);
  gegl_init (NULL, NULL);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/image/stored-values", test_stored_values);
  g_test_add_func ("/image/colour", test_colour);
  g_test_add_func ("/image/bmp", test_bmp);
  g_test_add_func ("/image/bad-values", test_bad_values);
  g_test_add_func ("/image/tga", test_tga);
  g_test_add_func ("/image/black", test_black);
  g_test_add_func ("/image/tiff", test_tiff);
  g_test_add_func ("/image/tiff-kinds", test_tiff_kinds);
  g_test_add_data_func ("/image/progressive-jpeg", GINT_TO_POINTER (TRUE), test_jpeg);
  g_test_add_func ("/image/without-magick", test_without_magick);
  g_test_add_func ("/image/cut-files", test_cut_files);
  g_test_add_func ("/color/text", test_color_text);
  return g_test_run ();
}
