#include "matrix-io/kernel-reader.h"

#include "matrix-io/check.h"
#include "matrix-io/clean.h"
#include "matrix-io/formats.h"
#include "matrix-io/stamp.h"
#include "util/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

/* Asked before opening, since opening a pipe waits for a writer. */
static gboolean
file_check (const char *path, guint64 *size, GError **error)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    return ggpu_fail (error, "%s", g_strerror (errno));
  if (S_ISDIR (status.st_mode))
    return ggpu_fail (error, _ ("this is a folder, not a file"));
  if (!S_ISREG (status.st_mode))
    return ggpu_fail (error, _ ("this is a pipe, a socket or a device, not a regular file"));
  *size = status.st_size;
  return TRUE;
}

/* Of a huge file only as much as shows that it is too long for text. It may still start with a
 * kernel, as a PDF or an animation does. */
static gboolean
file_read (const char *path, char **bytes, gsize *length, GError **error)
{
  guint64 size = 0;

  if (!file_check (path, &size, error))
    return FALSE;
  size = MIN (size, GGPU_TEXT_MAX_BYTES + 1);
  *bytes = g_malloc0 (size + 1);

  /* Not stdio: on Windows, GLib's FILE may belong to another C library than ours. */
  g_autoptr (GError) cause = NULL;
  g_autoptr (GIOChannel) file = g_io_channel_new_file (path, "r", &cause);

  if (file)
    g_io_channel_set_encoding (file, NULL, NULL);
  if (file && size > 0)
    g_io_channel_read_chars (file, *bytes, size, length, &cause);
  return !cause || ggpu_fail (error, "%s", cause->message);
}

/* By content: that needs no MIME database, and survives a wrong extension. */
static GgpuMatrix *
file_parse (const char *path, const char *bytes, gsize length, GError **error)
{
  if (GGPU_HAS_MAGIC (bytes, length, 0, GGPU_NPY_MAGIC))
    return ggpu_matrix_from_npy (bytes, length, error);
  if (GGPU_HAS_MAGIC (bytes, length, 0, GGPU_FITS_MAGIC))
    return ggpu_matrix_from_fits (bytes, length, error);
  if (GGPU_HAS_MAGIC (bytes, length, 0, "#?RADIANCE")
      || GGPU_HAS_MAGIC (bytes, length, 0, "#?RGBE"))
    return ggpu_matrix_from_radiance (bytes, length, error);
  if (ggpu_netpbm_has_magic (bytes))
    return ggpu_matrix_from_netpbm (bytes, length, error);
  if (ggpu_image_find_loader (bytes, length))
    return ggpu_matrix_from_image (path, bytes, length, error);

  if (GGPU_HAS_MAGIC (bytes, length, 0, "PK\3\4"))
    ggpu_fail (error, _ ("this is a zip file, such as .npz or .xlsx; save the kernel as "
                         ".npy or .csv"));
  else if (!ggpu_text_is_plausible (bytes, MIN (length, GGPU_HEAD_BYTES)))
    ggpu_fail (error, _ ("this kind of file can't be read; save the kernel as text, .npy, FITS, "
                         "TIFF or PNG"));
  else
    return ggpu_matrix_from_text (bytes, (gssize)length, error);
  return NULL;
}

GgpuMatrix *
ggpu_matrix_from_file (const char *path, GError **error)
{
  g_autofree char *expanded = ggpu_path_expand (path);
  g_autofree char *bytes = NULL;
  gsize length = 0;
  g_autoptr (GgpuMatrix) matrix = file_read (expanded, &bytes, &length, error)
                                      ? file_parse (expanded, bytes, length, error)
                                      : NULL;

  if (matrix && ggpu_matrix_check_finite (matrix, error))
    return g_steal_pointer (&matrix);

  g_autofree char *name = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", name);
  return NULL;
}
