#include "text/image.h"

#include "text/clean.h"
#include "text/scanner.h"

#include <gegl-plugin.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>

/* By content first: that needs no MIME database, and survives a wrong extension. */
static const char *
loader_from_magic (const char *head, gsize length)
{
  static const struct
  {
    const char *magic;
    const char *loader;
  } formats[] = {
    { "\x89PNG\r\n", "gegl:png-load" }, { "\xff\xd8\xff", "gegl:jpg-load" },
    { "v/1\x01", "gegl:exr-load" },     { "#?RADIANCE", "gegl:rgbe-load" },
    { "#?RGBE", "gegl:rgbe-load" },     { "GIF87a", "gegl:gif-load" },
    { "GIF89a", "gegl:gif-load" },      { "%PDF-", "gegl:pdf-load" },
    { "P2\n", "gegl:ppm-load" },        { "P3\n", "gegl:ppm-load" },
    { "P5\n", "gegl:ppm-load" },        { "P6\n", "gegl:ppm-load" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (length >= strlen (formats[i].magic)
        && memcmp (head, formats[i].magic, strlen (formats[i].magic)) == 0)
      return formats[i].loader;
  if (length >= 4 && (memcmp (head, "II*", 4) == 0 || memcmp (head, "MM\0*", 4) == 0))
    return "gegl:tiff-load";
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

  g_autofree char *content = g_content_type_guess (NULL, (const guchar *)head, length, NULL);
  g_autofree char *type = g_content_type_get_mime_type (content);

  return type && g_str_has_prefix (type, "image/") ? gegl_operation_handlers_get_loader (type)
                                                   : NULL;
}

/* A graph would hide the loader's failure, and give a blank image. */
static GeglBuffer *
run_loader (GeglNode *node, const GeglRectangle *box)
{
  GeglOperation *operation = gegl_node_get_gegl_operation (node);
  const Babl *format = gegl_operation_get_format (operation, "output");
  GeglBuffer *buffer = NULL;

  if (!format || !GEGL_IS_OPERATION_SOURCE (operation)
      || !GEGL_OPERATION_SOURCE_GET_CLASS (operation)->process)
    {
      GeglNode *sink = gegl_node_new_child (gegl_node_get_parent (node), "operation",
                                            "gegl:buffer-sink", "buffer", &buffer, NULL);

      gegl_node_link (node, sink);
      gegl_node_process (sink);
      return buffer;
    }
  buffer = gegl_buffer_new (box, format);
  if (!GEGL_OPERATION_SOURCE_GET_CLASS (operation)->process (operation, buffer, box, 0))
    g_clear_object (&buffer);
  return buffer;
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

GgpuMatrix *
ggpu_kernel_from_image (const char *path, const char *loader, GError **error)
{
  if (!gegl_has_operation (loader))
    {
      ggpu_refuse (error, _ ("this image needs %s, which is not installed"), loader);
      return NULL;
    }

  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = gegl_node_new_child (graph, "operation", loader, "path", path, NULL);
  GeglRectangle box = gegl_node_get_bounding_box (node);
  gboolean is_empty = gegl_rectangle_is_empty (&box);

  if (!is_empty && !ggpu_kernel_check_size (box.width, box.height, error))
    return NULL;

  g_autoptr (GeglBuffer) buffer = is_empty ? NULL : run_loader (node, &box);

  if (!buffer)
    {
      ggpu_refuse (error, _ ("GEGL could not load the image"));
      return NULL;
    }

  g_autoptr (GgpuMatrix) matrix = matrix_from_buffer (buffer, &box);

  return ggpu_kernel_check_finite (matrix, error) ? g_steal_pointer (&matrix) : NULL;
}
