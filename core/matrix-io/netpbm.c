/* PBM, PGM and PPM: P1 to P3 hold decimal numbers, and P4 to P6 binary ones. */
#include "matrix-io/array.h"
#include "matrix-io/check.h"
#include "matrix-io/formats.h"
#include "matrix-io/scanner.h"

#include <glib/gi18n-lib.h>

#define WHITESPACE " \t\r\n\v\f"

typedef struct
{
  const char *at; /* NULL after a failure. */
  const char *end;
  gboolean is_binary;
  gboolean is_bitmap; /* 1 is black. */
  int channels;
  int width;
  int height;
  int white;
} Reader;

static const char *
skip_comments (const char *at)
{
  while (*(at = ggpu_skip (at, WHITESPACE)) == '#')
    at = ggpu_find (at, "\r\n");
  return at;
}

gboolean
ggpu_netpbm_has_magic (const char *bytes)
{
  return bytes[0] == 'P' && ggpu_is_one_of (bytes[1], "123456")
         && ggpu_is_one_of (bytes[2], WHITESPACE "#")
         && g_ascii_isdigit (*skip_comments (bytes + 2));
}

static int
reader_decimal (Reader *reader)
{
  int number = 0;

  if (reader->at)
    reader->at = ggpu_scan_side (skip_comments (reader->at), &number);
  return number;
}

static gboolean
reader_start (Reader *reader, const char *bytes, gsize length, GError **error)
{
  int kind = bytes[1] - '0';

  *reader = (Reader){ bytes + 2, bytes + length, kind > 3, kind % 3 == 1, kind % 3 == 0 ? 3 : 1 };
  reader->width = reader_decimal (reader);
  reader->height = reader_decimal (reader);
  reader->white = reader->is_bitmap ? 1 : reader_decimal (reader);
  if (!reader->at || !ggpu_is_one_of (*reader->at, WHITESPACE) || reader->white < 1
      || reader->white > G_MAXUINT16)
    return ggpu_fail (error, _ ("the PBM, PGM or PPM header is damaged"));
  reader->at++;
  return ggpu_matrix_check_size (reader->width, reader->height, error);
}

/* The next sample, which lies in column `x`. */
static int
reader_sample (Reader *reader, int x)
{
  int size = reader->white > G_MAXUINT8 ? 2 : 1;
  const char *at = reader->at && !reader->is_binary ? skip_comments (reader->at) : reader->at;

  if (!reader->is_binary && !reader->is_bitmap)
    return reader_decimal (reader);
  reader->at = at && reader->end - at >= size ? at + size : NULL;
  if (!reader->at)
    return 0;
  if (!reader->is_bitmap)
    return (int)ggpu_bits_load (at, size, TRUE);
  if (!reader->is_binary)
    return (guchar)(*at - '0');

  /* Each row of bits starts a new byte. */
  reader->at -= x % 8 < 7 && x < reader->width - 1;
  return (guchar)*at >> (7 - x % 8) & 1;
}

/* A binary file may end with a line end, but after a header that ends with CR LF, a spare byte
 * shows that the samples were read a byte too early. */
static gboolean
reader_is_at_end (const Reader *reader, const char *samples)
{
  if (reader->is_binary && samples[-1] == '\r')
    return reader->at == reader->end;
  return skip_comments (reader->at) == reader->end;
}

GgpuMatrix *
ggpu_matrix_from_netpbm (const char *bytes, gsize length, GError **error)
{
  Reader reader;

  if (!reader_start (&reader, bytes, length, error))
    return NULL;

  g_autoptr (GgpuMatrix) matrix = ggpu_matrix_new (reader.width, reader.height);
  const char *samples = reader.at;
  int most = 0;

  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    {
      double pixel[3] = { 0 };

      for (int c = 0; c < reader.channels; c++)
        {
          int sample = reader_sample (&reader, (int)(i % reader.width));

          most = MAX (most, sample);
          pixel[c] = reader.is_bitmap ? !sample : (double)sample / reader.white;
        }
      matrix->values[i] = reader.channels == 1 ? pixel[0] : ggpu_luma (pixel);
    }

  if (!reader.at || !reader_is_at_end (&reader, samples))
    ggpu_fail (error,
               _ ("the file doesn't hold exactly the %dx%d pixels that its header announces"),
               reader.width, reader.height);
  else if (most > reader.white)
    ggpu_fail (error, _ ("a pixel is above the header's largest value, %d"), reader.white);
  else
    return g_steal_pointer (&matrix);
  return NULL;
}
