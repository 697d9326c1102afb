#include "matrix-io/image.h"

#include "matrix-io/check.h"
#include "matrix-io/clean.h"
#include "util/error.h"

#include <gegl-plugin.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

/* GEGL's last resort. We call ImageMagick ourselves, since this operation answers a failure with
 * the picture that it loaded before, and doesn't keep the stored numbers. */
#define MAGICK_LOADER "gegl:magick-load"

/* By content: that needs no MIME database, and survives a wrong extension. */
static const char *
loader_from_magic (const char *head, gsize length)
{
#define MAGIC(offset, bytes, loader)          \
  {                                           \
    offset, sizeof (bytes) - 1, bytes, loader \
  }
  static const struct
  {
    gsize offset;
    gsize length;
    const char *bytes;
    const char *loader;
  } formats[] = {
    MAGIC (0, "\x89PNG\r\n", "gegl:png-load"), MAGIC (0, "\xff\xd8\xff", "gegl:jpg-load"),
    MAGIC (0, "II*\0", "gegl:tiff-load"),      MAGIC (0, "MM\0*", "gegl:tiff-load"),
    MAGIC (0, "II+\0", "gegl:tiff-load"),      MAGIC (0, "MM\0+", "gegl:tiff-load"),
    MAGIC (0, "v/1\x01", "gegl:exr-load"),     MAGIC (0, "#?RADIANCE", "gegl:rgbe-load"),
    MAGIC (0, "#?RGBE", "gegl:rgbe-load"),     MAGIC (0, "GIF87a", "gegl:gif-load"),
    MAGIC (0, "GIF89a", "gegl:gif-load"),      MAGIC (8, "WEBPVP8", "gegl:webp-load"),
    MAGIC (0, "%PDF-", "gegl:pdf-load"),       MAGIC (0, "P2\n", "gegl:ppm-load"),
    MAGIC (0, "P3\n", "gegl:ppm-load"),        MAGIC (0, "P5\n", "gegl:ppm-load"),
    MAGIC (0, "P6\n", "gegl:ppm-load"),
  };
#undef MAGIC

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (length >= formats[i].offset + formats[i].length
        && memcmp (head + formats[i].offset, formats[i].bytes, formats[i].length) == 0)
      return formats[i].loader;
  return NULL;
}

const char *
ggpu_image_find_loader (const char *head, gsize length)
{
  const char *loader = loader_from_magic (head, length);

  if (loader)
    return loader;
  if (ggpu_text_is_plausible (head, length))
    return g_strstr_len (head, (gssize)length, "<svg") ? "gegl:svg-load" : NULL;

  if (length >= 2 && memcmp (head, "BM", 2) == 0)
    return MAGICK_LOADER;

  g_autofree char *content = g_content_type_guess (NULL, (const guchar *)head, length, NULL);
  g_autofree char *type = g_content_type_get_mime_type (content);

  return type && g_str_has_prefix (type, "image/") ? MAGICK_LOADER : NULL;
}

static GeglBuffer *
load_through_graph (GeglNode *node)
{
  GeglBuffer *buffer = NULL;
  GeglNode *sink = gegl_node_new_child (gegl_node_get_parent (node), "operation",
                                        "gegl:buffer-sink", "buffer", &buffer, NULL);

  gegl_node_link (node, sink);
  gegl_node_process (sink);
  return buffer;
}

/* A graph hides a loader's failure behind a blank image, so those loaders whose result tells of
 * one are called directly. */
static GeglBuffer *
run_loader (GeglNode *node, const GeglRectangle *box)
{
  static const char *const truthful[] = { "gegl:png-load", "gegl:tiff-load", NULL };
  GeglOperation *operation = gegl_node_get_gegl_operation (node);
  const Babl *format = gegl_operation_get_format (operation, "output");

  if (!format || !g_strv_contains (truthful, gegl_node_get_operation (node)))
    return load_through_graph (node);

  g_autoptr (GeglBuffer) buffer = gegl_buffer_new (box, format);

  if (!GEGL_OPERATION_SOURCE_GET_CLASS (operation)->process (operation, buffer, box, 0))
    return NULL;
  return g_steal_pointer (&buffer);
}

/* The buffer's own curve and space, so that babl changes only the type. */
static const Babl *
stored_format (const Babl *format, gboolean *is_grey)
{
  static const char *const names[2][3] = { { "RGB double", "R'G'B' double", "R~G~B~ double" },
                                           { "Y double", "Y' double", "Y~ double" } };
  BablModelFlag flags = babl_get_model_flags (format);
  int curve = flags & BABL_MODEL_FLAG_LINEAR ? 0 : flags & BABL_MODEL_FLAG_PERCEPTUAL ? 2 : 1;

  *is_grey = (flags & BABL_MODEL_FLAG_GRAY) != 0;
  return babl_format_with_space (names[*is_grey][curve],
                                 flags & BABL_MODEL_FLAG_CMYK ? NULL : format);
}

/* Rec. 709's weights, arranged to give equal channels back exactly. */
static double
luma (const double *rgb)
{
  return rgb[1] + 0.2126 * (rgb[0] - rgb[1]) + 0.0722 * (rgb[2] - rgb[1]);
}

static GgpuMatrix *
matrix_from_buffer (GeglBuffer *buffer, const GeglRectangle *box)
{
  gboolean is_grey = FALSE;
  const Babl *format = stored_format (gegl_buffer_get_format (buffer), &is_grey);
  GgpuMatrix *matrix = ggpu_matrix_new (box->width, box->height);
  g_autofree double *pixels = g_new (double, 3 * ggpu_matrix_size (matrix));

  gegl_buffer_get (buffer, box, 1, format, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    matrix->values[i] = is_grey ? pixels[i] : luma (pixels + 3 * i);
  return matrix;
}

static GgpuMatrix *
load_with_gegl (const char *path, const char *loader, GError **error)
{
  if (!gegl_has_operation (loader))
    {
      ggpu_fail (error, _ ("this image needs %s, which is not installed"), loader);
      return NULL;
    }

  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = gegl_node_new_child (graph, "operation", loader, "path", path, NULL);
  GeglRectangle box = gegl_node_get_bounding_box (node);
  gboolean is_empty = gegl_rectangle_is_empty (&box);

  if (!is_empty && !ggpu_matrix_check_size (box.width, box.height, error))
    return NULL;

  g_autoptr (GeglBuffer) buffer = is_empty ? NULL : run_loader (node, &box);

  if (!buffer)
    {
      ggpu_fail (error, _ ("GEGL could not load the image"));
      return NULL;
    }

  g_autoptr (GgpuMatrix) matrix = matrix_from_buffer (buffer, &box);

  return ggpu_matrix_check_finite (matrix, error) ? g_steal_pointer (&matrix) : NULL;
}

/* Through stdin, so that ImageMagick sees no file name that it could take for a command. */
static gboolean
convert_to_png (const char *path, const char *png)
{
  g_autofree char *name = g_ascii_strdown (path, -1);
  const char *input = g_str_has_suffix (name, ".tga") ? "tga:-[0]" : "-[0]"; /* It has no magic. */
  g_autofree char *magick = g_find_program_in_path ("magick");
  g_autoptr (GSubprocessLauncher) launcher
      = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_SILENCE);

  g_subprocess_launcher_set_stdin_file_path (launcher, path);
  g_subprocess_launcher_set_stdout_file_path (launcher, png);

  g_autoptr (GSubprocess) child = g_subprocess_launcher_spawn (
      launcher, NULL, magick ? magick : "convert", "-limit", "width", "1023", "-limit", "height",
      "1023", "-limit", "time", "10", input, "-strip", "png:-", NULL);

  return child && g_subprocess_wait_check (child, NULL, NULL);
}

static GgpuMatrix *
load_with_magick (const char *path, GError **error)
{
  g_autofree char *png = NULL;
  int descriptor = g_file_open_tmp ("gegl-gpu-XXXXXX.png", &png, NULL);
  GgpuMatrix *matrix = NULL;

  if (descriptor >= 0 && g_close (descriptor, NULL) && convert_to_png (path, png))
    matrix = load_with_gegl (png, "gegl:png-load", error);
  else
    ggpu_fail (error,
               _ ("this kind of image needs ImageMagick, which is missing or could not read it, "
                  "or a side is over %d"),
               GGPU_MATRIX_MAX_SIDE);
  if (png)
    g_remove (png);
  return matrix;
}

GgpuMatrix *
ggpu_matrix_from_image (const char *path, const char *loader, GError **error)
{
  if (g_str_equal (loader, MAGICK_LOADER))
    return load_with_magick (path, error);
  return load_with_gegl (path, loader, error);
}
