/* Radiance's RGBE pictures. GEGL's loader reads past the end of a short file, and multiplies by the
 * header's exposure, which some programs give as 0. */
#include "matrix-io/array.h"
#include "matrix-io/check.h"
#include "matrix-io/formats.h"
#include "matrix-io/scanner.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum
{
  PIXEL_BYTES = 4, /* Red, green, blue and their exponent. */
  LONGEST_LITERAL = 128,
  EXPONENT_BIAS = 136,
};

/* One byte of each pixel, in runs. These two return what follows, or NULL for a damaged file. */
static const guchar *
read_runs (const guchar *at, const guchar *end, guchar *channel, int width)
{
  for (int x = 0; x < width;)
    {
      gboolean repeats = *at > LONGEST_LITERAL;
      int count = repeats ? *at - LONGEST_LITERAL : *at;
      int size = 1 + (repeats ? 1 : count);

      if (count == 0 || count > width - x || size > end - at)
        return NULL;
      for (int i = 0; i < count; i++)
        channel[PIXEL_BYTES * x++] = at[repeats ? 1 : 1 + i];
      at += size;
    }
  return at;
}

static const guchar *
read_row (const guchar *at, const guchar *end, guchar *row, int width)
{
  const guchar runs_mark[] = { 2, 2, width >> 8, width & 0xff };
  int size = PIXEL_BYTES * width;

  if (end - at >= PIXEL_BYTES && memcmp (at, runs_mark, PIXEL_BYTES) == 0)
    {
      at += PIXEL_BYTES;
      for (int c = 0; at && c < PIXEL_BYTES; c++)
        at = read_runs (at, end, row + c, width);
      return at;
    }
  if (end - at < size)
    return NULL;
  memcpy (row, at, size);
  return at + size;
}

/* As in "-Y 3 ", where the sign tells the direction. */
static const char *
read_axis (const char *at, char name, char after, gboolean *ascends, int *side)
{
  if (!at || !ggpu_is_one_of (at[0], "+-") || at[1] != name || at[2] != ' ')
    return NULL;
  *ascends = at[0] == '+';
  at = ggpu_scan_side (at + 3, side);
  return at && *at == after ? at + 1 : NULL;
}

GgpuMatrix *
ggpu_matrix_from_radiance (const char *bytes, gsize length, GError **error)
{
  const char *blank = strstr (bytes, "\n\n");
  gboolean upward = FALSE, rightward = TRUE;
  int width = 0, height = 0;
  const char *columns = read_axis (blank ? blank + 2 : NULL, 'Y', ' ', &upward, &height);
  const guchar *at = (const guchar *)read_axis (columns, 'X', '\n', &rightward, &width);

  if (!at || g_strstr_len (bytes, blank - bytes, "_xyze"))
    {
      ggpu_fail (error, _ ("this kind of file can't be read; save the kernel as text, .npy, FITS, "
                           "TIFF or PNG"));
      return NULL;
    }
  if (!ggpu_matrix_check_size (width, height, error))
    return NULL;

  g_autoptr (GgpuMatrix) matrix = ggpu_matrix_new (width, height);
  guchar row[PIXEL_BYTES * GGPU_MATRIX_MAX_SIDE] = { 0 };

  for (int y = 0; y < height; y++)
    {
      if (!(at = read_row (at, (const guchar *)bytes + length, row, width)))
        {
          ggpu_fail (error,
                     _ ("the file doesn't hold exactly the %dx%d pixels that its header announces"),
                     width, height);
          return NULL;
        }
      for (int x = 0; x < width; x++)
        {
          const guchar *pixel = &row[PIXEL_BYTES * (gsize)(rightward ? x : width - 1 - x)];
          double luma = ggpu_luma ((const double[]){ pixel[0], pixel[1], pixel[2] });

          matrix->values[(upward ? height - 1 - y : y) * width + x]
              = pixel[3] ? ldexp (luma, pixel[3] - EXPONENT_BIAS) : 0;
        }
    }
  return g_steal_pointer (&matrix);
}
