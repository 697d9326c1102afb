#include "matrix-io/kernel-reader.h"

#include "matrix-io/clean.h"
#include "matrix-io/image.h"
#include "matrix-io/jpeg.h"
#include "matrix-io/npy.h"
#include "util/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

enum
{
  HEAD_BYTES = 4096,
  MAX_JPEG_BYTES = 64 << 20
};

/* Asked before opening, since opening a pipe waits for a writer. */
static gboolean
measure_file (const char *path, guint64 *size, GError **error)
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

/* Up to `limit` bytes. Not mapped: a file that is rewritten meanwhile would raise SIGBUS. */
static char *
read_start (const char *path, gsize limit, gsize *length, GError **error)
{
  g_autofree char *bytes = g_malloc (limit + 1);
  FILE *file = g_fopen (path, "rb");

  *length = file ? fread (bytes, 1, limit, file) : 0;

  gboolean done = (file && !ferror (file)) || ggpu_fail (error, "%s", g_strerror (errno));

  if (file)
    (void)fclose (file);
  return done ? g_steal_pointer (&bytes) : NULL;
}

static gboolean
check_text (const char *head, gsize length, guint64 size, GError **error)
{
  if (length >= 4 && memcmp (head, "PK\3\4", 4) == 0)
    return ggpu_fail (error, _ ("this is a zip file, such as .npz or .xlsx; save the kernel as "
                                ".npy or .csv"));
  if (length >= 9 && memcmp (head, "SIMPLE  =", 9) == 0)
    return ggpu_fail (error, _ ("GEGL can't give a FITS file's numbers; save the kernel as .npy"));
  if (!ggpu_text_is_plausible (head, length))
    return ggpu_fail (error, _ ("this is not text, a .npy file or an image that GEGL loads"));
  return ggpu_text_check_length (size, error);
}

static gboolean
check_jpeg (const char *path, guint64 size, GError **error)
{
  gsize length = 0;
  g_autofree char *bytes = read_start (path, MIN (size, MAX_JPEG_BYTES), &length, error);

  return bytes
         && (ggpu_jpeg_is_sound ((const guchar *)bytes, length)
             || ggpu_fail (error, _ ("the JPEG file is damaged, too large or of an unusual kind")));
}

static GgpuMatrix *
read_kernel (const char *path, GError **error)
{
  guint64 size = 0;
  gsize length = 0;
  g_autofree char *head
      = measure_file (path, &size, error) ? read_start (path, HEAD_BYTES, &length, error) : NULL;

  if (!head)
    return NULL;

  gboolean is_npy = ggpu_npy_has_magic (head, length);
  const char *loader = is_npy ? NULL : ggpu_image_find_loader (head, length);

  if (g_strcmp0 (loader, "gegl:jpg-load") == 0 && !check_jpeg (path, size, error))
    return NULL;
  if (loader)
    return ggpu_matrix_from_image (path, loader, error);
  if (!is_npy && !check_text (head, length, size, error))
    return NULL;

  g_autofree char *bytes
      = read_start (path, is_npy ? MIN (size, GGPU_NPY_MAX_BYTES) : size, &length, error);

  if (!bytes)
    return NULL;
  return is_npy ? ggpu_matrix_from_npy (bytes, length, error)
                : ggpu_matrix_from_text (bytes, (gssize)length, error);
}

GgpuMatrix *
ggpu_matrix_from_file (const char *path, GError **error)
{
  GgpuMatrix *matrix = read_kernel (path, error);

  if (!matrix)
    {
      g_autofree char *name = g_filename_display_name (path);

      g_prefix_error (error, "%s: ", name);
    }
  return matrix;
}
