/* FITS: a header of 80-character cards, and then big-endian numbers from the lowest row up. */
#include "matrix-io/array.h"
#include "matrix-io/formats.h"
#include "matrix-io/scanner.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum
{
  CARD = 80,
  KEYWORD = 8,
  BLOCK = 36 * CARD, /* A header fills whole blocks. */
  MOST_AXES = 999,
};

typedef struct
{
  const char *cards;
  const char *end; /* Of its last block. NULL if the file ends sooner. */
} Header;

static Header
header_find (const char *start, const char *file_end)
{
  for (gsize at = 0; (at / BLOCK + 1) * BLOCK <= (gsize)(file_end - start); at += CARD)
    if (memcmp (start + at, "END     ", KEYWORD) == 0)
      return (Header){ start, start + (at / BLOCK + 1) * BLOCK };
  return (Header){ start, NULL };
}

/* NaN if the keyword's value is no number. */
static double
header_number (const Header *header, const char *keyword, double absent)
{
  char start[KEYWORD + 2];
  double value = 0;

  g_snprintf (start, sizeof start, "%-8s=", keyword);
  for (const char *card = header->cards; card < header->end; card += CARD)
    if (memcmp (card, start, KEYWORD + 1) == 0)
      {
        g_autofree char *text = g_strndup (card + KEYWORD + 1, CARD - KEYWORD - 1);
        const char *end = ggpu_scan_literal (ggpu_skip (text, " "), FALSE, &value);

        return end && (!*end || ggpu_is_one_of (*end, " /")) ? value : NAN;
      }
  return absent;
}

static gboolean
fail_damaged (GError **error)
{
  return ggpu_fail (error, _ ("the FITS header is damaged"));
}

static gboolean
header_describe (const Header *header, GgpuArray *array, GError **error)
{
  double bits = header_number (header, "BITPIX", NAN);
  double n_axes = header_number (header, "NAXIS", NAN);

  if (!(bits == 8 || bits == 16 || fabs (bits) == 32 || fabs (bits) == 64)
      || !(n_axes >= 1 && n_axes <= MOST_AXES))
    return fail_damaged (error);

  *array = (GgpuArray){ .kind = (char)(bits < 0    ? 'f'
                                       : bits == 8 ? 'u'
                                                   : 'i'),
                        .size = (int)fabs (bits) / 8,
                        .big_endian = TRUE,
                        .width = 1,
                        .height = 1 };
  for (int axis = (int)n_axes; axis > 0; axis--)
    {
      g_autofree char *keyword = g_strdup_printf ("NAXIS%d", axis);
      double side = header_number (header, keyword, NAN);

      if (!(side >= 0 && side <= G_MAXINT))
        return fail_damaged (error);
      if (!ggpu_array_add_axis (array, (int)side, error))
        return FALSE;
    }
  return TRUE;
}

/* The primary header, or if that has no data, the first extension's. */
static gboolean
header_find_image (const char *bytes, const char *file_end, Header *header, GError **error)
{
  *header = header_find (bytes, file_end);
  if (header->end && header_number (header, "NAXIS", NAN) == 0)
    {
      if (!g_str_has_prefix (header->end, "XTENSION= 'IMAGE"))
        return ggpu_fail (error, _ ("the FITS file starts with a table or a compressed image; save "
                                    "the kernel as a plain image"));
      *header = header_find (header->end, file_end);
    }
  return header->end || fail_damaged (error);
}

GgpuMatrix *
ggpu_matrix_from_fits (const char *bytes, gsize length, GError **error)
{
  Header header;
  GgpuArray array;

  if (!header_find_image (bytes, bytes + length, &header, error)
      || !header_describe (&header, &array, error))
    return NULL;

  g_autoptr (GgpuMatrix) stored
      = ggpu_array_read (&array, header.end, bytes + length - header.end, error);

  if (!stored)
    return NULL;

  GgpuMatrix *matrix = ggpu_matrix_new (stored->width, stored->height);
  double scale = header_number (&header, "BSCALE", 1);
  double zero = header_number (&header, "BZERO", 0);
  double blank = array.kind == 'f' ? NAN : header_number (&header, "BLANK", NAN);

  for (int y = 0; y < matrix->height; y++)
    for (int x = 0; x < matrix->width; x++)
      {
        double value = ggpu_matrix_row (stored, matrix->height - 1 - y)[x];

        ggpu_matrix_row (matrix, y)[x] = value == blank ? NAN : zero + scale * value;
      }
  return matrix;
}
