/* Kernels from image files. Most of GEGL's loaders make up what a damaged file lacks, and the one
 * for JPEG may end the process. So files are checked first. ImageMagick converts the other kinds.
 */
#include "matrix-io/array.h"
#include "matrix-io/check.h"
#include "matrix-io/clean.h"
#include "matrix-io/formats.h"
#include "matrix-io/jpeg.h"
#include "util/error.h"

#include <gegl-plugin.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>

enum
{
  EXR_TILED = 0x200,
  EXR_DEEP_OR_PARTS = 0x1800,
  GIF_HAS_PALETTE = 0x80,
  WEBP_ANIMATED = 2,
};

const char *
ggpu_image_find_loader (const char *bytes, gsize length)
{
#define HAS(offset, magic) GGPU_HAS_MAGIC (bytes, length, offset, magic)
  if (HAS (0, "\x89PNG\r\n"))
    return "gegl:png-load";
  if (HAS (0, "II*\0") || HAS (0, "MM\0*") || HAS (0, "II+\0") || HAS (0, "MM\0+"))
    return "gegl:tiff-load";
  if (HAS (0, "v/1\x01"))
    return "gegl:exr-load";
  if (HAS (0, "%PDF-"))
    return "gegl:pdf-load";
  if (HAS (0, "\xff\xd8\xff"))
    return "gegl:jpg-load";
  if (HAS (0, "GIF87a") || HAS (0, "GIF89a"))
    return "gegl:gif-load";
  if (HAS (8, "WEBPVP8"))
    return HAS (15, "X") && length > 20 && bytes[20] & WEBP_ANIMATED ? "webp:-" : "gegl:webp-load";

  gsize head = MIN (length, GGPU_HEAD_BYTES);

  if (ggpu_text_is_plausible (bytes, head))
    return g_strstr_len (bytes, (gssize)head, "<svg") ? "gegl:svg-load" : NULL;
  if (HAS (0, "BM"))
    return "bmp:-";
#undef HAS

  g_autofree char *content = g_content_type_guess (NULL, (const guchar *)bytes, head, NULL);
  g_autofree char *type = g_content_type_get_mime_type (content);

  return type && g_str_has_prefix (type, "image/") ? "-" : NULL;
}

/* A little-endian number, or one too large for any offset if the file ends first. */
static guint64
load_number (const char *bytes, gsize length, guint64 at, int size)
{
  return at < length && length - at >= (gsize)size
             ? MIN (ggpu_bits_load (bytes + at, size, FALSE), G_MAXUINT32)
             : G_MAXUINT32;
}

/* Whether it has one plain picture, with all the chunks that the table after its header lists. */
static gboolean
exr_is_whole (const char *bytes, gsize length)
{
  guint64 flags = load_number (bytes, length, 4, 4);
  int chunk_header = flags & EXR_TILED ? 20 : 8;
  guint64 first_chunk = G_MAXUINT64;
  guint64 at = 8;

  /* An attribute has a name, a type, a size and a value. */
  while (at < length && bytes[at])
    {
      for (int i = 0; i < 2 && at < length; i++)
        at += strlen (bytes + at) + 1;
      at += 4 + load_number (bytes, length, at, 4);
    }
  for (at++; at < first_chunk; at += 8)
    {
      guint64 chunk = load_number (bytes, length, at, 8);
      guint64 data = chunk + chunk_header;

      if (chunk <= at || data + load_number (bytes, length, data - 4, 4) > length)
        return FALSE;
      first_chunk = MIN (first_chunk, chunk);
    }
  return !(flags & EXR_DEEP_OR_PARTS);
}

static guint64
gif_palette_size (guint64 flags)
{
  return flags & GIF_HAS_PALETTE ? 6U << (flags & 7) : 0;
}

/* Whether the first frame has its end. It and the extensions before it are chains of blocks. */
static gboolean
gif_is_whole (const char *bytes, gsize length)
{
  for (guint64 at = 13 + gif_palette_size (load_number (bytes, length, 10, 1)); at < length; at++)
    {
      gboolean is_frame = bytes[at] == ',';

      at += is_frame ? 11 + gif_palette_size (load_number (bytes, length, at + 9, 1)) : 2;
      while (at < length && bytes[at])
        at += 1 + (guchar)bytes[at];
      if (is_frame)
        return at < length;
    }
  return FALSE;
}

static gboolean
check_image (const char *loader, const char *bytes, gsize length, GError **error)
{
  if (g_str_equal (loader, "gegl:tiff-load"))
    return ggpu_tiff_check (bytes, length, error);
  if (g_str_equal (loader, "gegl:exr-load") && !exr_is_whole (bytes, length))
    return ggpu_fail (error, _ ("the OpenEXR file is cut short, or is not one plain picture"));
  if (g_str_equal (loader, "gegl:jpg-load") && !ggpu_jpeg_is_sound ((const guchar *)bytes, length))
    return ggpu_fail (error, _ ("the JPEG file is damaged, too large or of an unusual kind"));
  if ((g_str_equal (loader, "gegl:gif-load") && !gif_is_whole (bytes, length))
      || (g_str_equal (loader, "gegl:webp-load") && load_number (bytes, length, 4, 4) + 8 > length))
    return ggpu_fail (error, _ ("the file ends before the array does"));
  return TRUE;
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

static _Thread_local gboolean loader_has_warned;

static void
note_warning (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  loader_has_warned = TRUE;
  g_log_default_handler (domain, level, message, data);
}

/* Some loaders tell only by a warning that they could not decode the pixels, as when libtiff lacks
 * the file's compression. They log in the default domain. */
static GeglBuffer *
run_watched_loader (GeglNode *node, const GeglRectangle *box)
{
  static const char *const watched[]
      = { "gegl:tiff-load", "gegl:gif-load", "gegl:webp-load", "gegl:exr-load", NULL };

  if (!g_strv_contains (watched, gegl_node_get_operation (node)))
    return run_loader (node, box);
  loader_has_warned = FALSE;

  guint handler = g_log_set_handler (NULL, G_LOG_LEVEL_WARNING, note_warning, NULL);
  g_autoptr (GeglBuffer) buffer = run_loader (node, box);

  g_log_remove_handler (NULL, handler);
  return loader_has_warned ? NULL : g_steal_pointer (&buffer);
}

/* The buffer's own curve and space, without alpha. Straight pixels keep their type too: babl picks
 * its way between colour models by timing, and some ways are a little inexact. */
static const Babl *
stored_format (const Babl *format)
{
  static const char *const models[2][3] = { { "RGB", "R'G'B'", "R~G~B~" }, { "Y", "Y'", "Y~" } };
  BablModelFlag flags = babl_get_model_flags (format);
  int curve = flags & BABL_MODEL_FLAG_LINEAR ? 0 : flags & BABL_MODEL_FLAG_PERCEPTUAL ? 2 : 1;

  /* With no profile, babl takes what the inks leave for linear light. */
  if (flags & BABL_MODEL_FLAG_CMYK)
    return babl_format (babl_space_is_cmyk (babl_format_get_space (format)) ? "R'G'B' double"
                                                                            : "RGB double");

  gboolean is_straight = !(flags & BABL_MODEL_FLAG_ASSOCIATED) && !babl_format_is_palette (format);
  g_autofree char *name
      = g_strjoin (" ", models[(flags & BABL_MODEL_FLAG_GRAY) != 0][curve],
                   is_straight ? babl_get_name (babl_format_get_type (format, 0)) : "double", NULL);

  return babl_format_with_space (name, format);
}

static GgpuMatrix *
matrix_from_buffer (GeglBuffer *buffer, const GeglRectangle *box)
{
  const Babl *format = stored_format (gegl_buffer_get_format (buffer));
  const int channels = babl_format_get_n_components (format);
  GgpuMatrix *matrix = ggpu_matrix_new (box->width, box->height);
  const gsize count = ggpu_matrix_size (matrix);
  g_autofree guint8 *stored = g_malloc_n (count, babl_format_get_bytes_per_pixel (format));
  g_autofree double *pixels = g_new (double, channels *count);

  gegl_buffer_get (buffer, box, 1, format, stored, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  babl_process (babl_fish (babl_format_n (babl_format_get_type (format, 0), channels),
                           babl_format_n (babl_type ("double"), channels)),
                stored, pixels, (long)count);
  for (gsize i = 0; i < count; i++)
    matrix->values[i] = channels == 1 ? pixels[i] : ggpu_luma (pixels + 3 * i);
  return matrix;
}

static GgpuMatrix *
load_with_gegl (const char *path, const char *loader, GError **error)
{
  /* These also answer a damaged file with black. */
  static const char *const silent[] = { "gegl:webp-load", "gegl:svg-load", "gegl:pdf-load", NULL };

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

  g_autoptr (GeglBuffer) buffer = is_empty ? NULL : run_watched_loader (node, &box);

  if (!buffer)
    {
      ggpu_fail (error, _ ("GEGL could not load the image"));
      return NULL;
    }

  g_autoptr (GgpuMatrix) matrix = matrix_from_buffer (buffer, &box);

  if (ggpu_matrix_count_taps (matrix) > 0 || !g_strv_contains (silent, loader))
    return g_steal_pointer (&matrix);
  ggpu_fail (error, _ ("the image is all black, or could not be loaded"));
  return NULL;
}

/* Only in PATH's absolute folders. Windows would look in the current one first, which may be a
 * stranger's. */
static char *
program_find (const char *name)
{
  const char *variable = g_getenv ("PATH");
  g_auto (GStrv) folders = g_strsplit (variable ? variable : "", G_SEARCHPATH_SEPARATOR_S, -1);
  char *found = NULL;

  for (char **folder = folders; *folder && !found; folder++)
    {
      g_autofree char *path = g_build_filename (*folder, name, NULL);

      found = g_path_is_absolute (path) ? g_find_program_in_path (path) : NULL;
    }
  return found;
}

/* The picture as a PPM file, or NULL. It goes through stdin, so that ImageMagick sees no file name
 * that it could take for a command. */
static GBytes *
magick_convert (const char *path, const char *input)
{
  const GSubprocessFlags flags = G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE;
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  g_autofree char *program = program_find ("magick");
  g_autoptr (GBytes) piped = NULL;
  g_autoptr (GBytes) output = NULL;

#ifdef G_OS_WIN32
  /* Here GLib can't give a child a file, and "convert" is a tool for disks. */
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  if (!file)
    return NULL;
  piped = g_mapped_file_get_bytes (file);
  g_subprocess_launcher_set_flags (launcher, flags | G_SUBPROCESS_FLAGS_STDIN_PIPE);
#else
  g_subprocess_launcher_set_stdin_file_path (launcher, path);
  if (!program)
    program = program_find ("convert");
#endif
  if (!program)
    return NULL;

  g_autoptr (GSubprocess) child = g_subprocess_launcher_spawn (
      launcher, NULL, program, "-regard-warnings", "-limit", "width", "1023", "-limit", "height",
      "1023", "-limit", "time", "10", input, "-delete", "1--1", "-auto-orient", "-strip", "-depth",
      "16", "-compress", "none", "ppm:-", NULL);

  return child && g_subprocess_communicate (child, piped, NULL, &output, NULL, NULL)
                 && g_subprocess_get_successful (child)
             ? g_steal_pointer (&output)
             : NULL;
}

static GgpuMatrix *
load_with_magick (const char *path, const char *input, GError **error)
{
  g_autofree char *name = g_ascii_strdown (path, -1);

  /* TGA has no magic. */
  gboolean is_tga = g_str_equal (input, "-") && g_str_has_suffix (name, ".tga");
  g_autoptr (GBytes) output = magick_convert (path, is_tga ? "tga:-" : input);

  if (output && g_bytes_get_size (output) > 0)
    {
      g_autofree char *ppm = g_strndup (g_bytes_get_data (output, NULL), g_bytes_get_size (output));

      if (ggpu_netpbm_has_magic (ppm))
        return ggpu_matrix_from_netpbm (ppm, strlen (ppm), error);
    }
  ggpu_fail (error,
             _ ("this kind of image needs ImageMagick, which is missing or could not read it, "
                "or a side is over %d"),
             GGPU_MATRIX_MAX_SIDE);
  return NULL;
}

GgpuMatrix *
ggpu_matrix_from_image (const char *path, const char *bytes, gsize length, GError **error)
{
  const char *loader = ggpu_image_find_loader (bytes, length);

  if (!g_str_has_prefix (loader, "gegl:"))
    return load_with_magick (path, loader, error);
  return check_image (loader, bytes, length, error) ? load_with_gegl (path, loader, error) : NULL;
}
