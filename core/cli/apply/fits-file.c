/* FITS. Each plane of each image is a page, with its rows in the stored order. This calls libvips's
 * own library, CFITSIO, since libvips sees only one of a file's header-data units (HDUs). */
#include "cli/apply/picture.h"
#include "cli/apply/report.h"
#include "util/error.h"

#include <errno.h>
#include <fitsio.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

enum
{
  MOST_AXES = 9,
  ROWS_AT_ONCE = 16,
};

typedef struct
{
  VipsBandFormat type;
  int image_type; /* BITPIX, or CFITSIO's code for it with the usual BZERO. */
  int data_type;
} Type;

static const Type types[] = {
  { VIPS_FORMAT_UCHAR, BYTE_IMG, TBYTE },      { VIPS_FORMAT_CHAR, SBYTE_IMG, TSBYTE },
  { VIPS_FORMAT_USHORT, USHORT_IMG, TUSHORT }, { VIPS_FORMAT_SHORT, SHORT_IMG, TSHORT },
  { VIPS_FORMAT_UINT, ULONG_IMG, TUINT },      { VIPS_FORMAT_INT, LONG_IMG, TINT },
  { VIPS_FORMAT_FLOAT, FLOAT_IMG, TFLOAT },    { VIPS_FORMAT_DOUBLE, DOUBLE_IMG, TDOUBLE },
};

typedef struct
{
  int bitpix;
  int n_axes;
  LONGLONG axes[MOST_AXES];
  int first_page;
  int n_pages; /* 0 for a table or the like. */
} Hdu;

typedef struct
{
  fitsfile *file;
  GArray *hdus;
} Reader;

static const Type *
type_find (VipsBandFormat type)
{
  const Type *found = types;

  while (found->type != type)
    found++;
  return found;
}

static gboolean
status_check (int status, const char *problem, GError **error)
{
  char text[FLEN_STATUS];

  fits_get_errstatus (status, text);
  return status == 0 || ggpu_fail (error, "%s (%s)", problem, text);
}

static gboolean
status_check_read (int status, GError **error)
{
  return status_check (status, "it is truncated or damaged", error);
}

static gboolean
card_exists (fitsfile *file, const char *name)
{
  char card[FLEN_CARD];
  int status = 0;

  return fits_read_card (file, name, card, &status) == 0;
}

/* Integers with a BSCALE, or with BLANK for NaN, are read as the floats that they stand for. */
static GgpuSamples
image_samples (fitsfile *file, int bitpix, int *status)
{
  const VipsBandFormat floats = bitpix == FLOAT_IMG || bitpix == BYTE_IMG || bitpix == SHORT_IMG
                                    ? VIPS_FORMAT_FLOAT
                                    : VIPS_FORMAT_DOUBLE;
  GgpuSamples samples = ggpu_samples_of_type (floats);
  int image_type = 0;

  fits_get_img_equivtype (file, &image_type, status);
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i].image_type == image_type && (int)vips_format_sizeof (types[i].type) * 8 == bitpix)
      samples = ggpu_samples_of_type (types[i].type);
  if (card_exists (file, "BLANK"))
    samples.type = floats;
  return samples;
}

static gboolean
hdu_add (GgpuPicture *picture, Reader *reader, int kind, GError **error)
{
  Hdu hdu = { .first_page = (int)picture->pages->len };
  int status = 0;

  if (kind == IMAGE_HDU)
    fits_get_img_paramll (reader->file, MOST_AXES, &hdu.bitpix, &hdu.n_axes, hdu.axes, &status);

  double n_pages = hdu.n_axes >= 2 && hdu.axes[0] > 0 && hdu.axes[1] > 0;

  for (int i = 2; i < MIN (hdu.n_axes, MOST_AXES); i++)
    n_pages *= (double)hdu.axes[i];
  if (n_pages > 0
      && (hdu.n_axes > MOST_AXES || n_pages > VIPS_MAX_COORD
          || MAX (hdu.axes[0], hdu.axes[1]) > VIPS_MAX_COORD))
    return ggpu_fail (error, "it has more than %d axes, or one longer than %d", MOST_AXES,
                      VIPS_MAX_COORD);
  if (n_pages > 0)
    {
      const GgpuPage page = {
        .bounds = { 0, 0, (int)hdu.axes[0], (int)hdu.axes[1] },
        .colours = GGPU_COLOURS_GREY,
        .samples = image_samples (reader->file, hdu.bitpix, &status),
        .holds_measurements = TRUE,
      };

      for (; hdu.n_pages < n_pages; hdu.n_pages++)
        g_array_append_val (picture->pages, page);
      if (fits_is_compressed_image (reader->file, &status))
        ggpu_report_note (picture->path, "the output drops the tile compression");
    }
  else if (hdu.n_axes > 0 || kind != IMAGE_HDU)
    ggpu_picture_holds (picture, "the FITS tables and spectra");
  g_array_append_val (reader->hdus, hdu);
  return status_check_read (status, error);
}

static gboolean
file_open (GgpuPicture *picture, GError **error)
{
  Reader *reader = picture->state = g_new0 (Reader, 1);
  g_autofree char *path = g_canonicalize_filename (picture->path, NULL);
  LONGLONG end = 0;
  int status = 0, kind = 0;

  reader->hdus = g_array_new (FALSE, FALSE, sizeof (Hdu));
  if (!fits_is_reentrant ())
    return ggpu_fail (error, "this CFITSIO was built without support for threads");
  ggpu_picture_holds (picture, "the FITS cards");
  fits_open_diskfile (&reader->file, path, READONLY, &status);
  while (end < picture->size)
    {
      fits_movabs_hdu (reader->file, (int)reader->hdus->len + 1, &kind, &status);
      if (status == 0)
        fits_get_hduaddrll (reader->file, NULL, NULL, &end, &status);
      if (!status_check_read (end > picture->size ? END_OF_FILE : status, error)
          || !hdu_add (picture, reader, kind, error))
        return FALSE;
    }
  return picture->pages->len > 0 || ggpu_fail (error, "it holds no image of two or more axes");
}

static gboolean
file_read (GgpuPicture *picture, int index, int y, int n_rows, guint8 *rows, GError **error)
{
  const Reader *reader = picture->state;
  const GgpuPage *page = ggpu_picture_page (picture, index);
  const Hdu *first = &g_array_index (reader->hdus, Hdu, 0), *hdu = first;
  const VipsBandFormat type = page->samples.type;
  float blank_float = NAN;
  double blank_double = NAN;
  void *blank = type == VIPS_FORMAT_FLOAT ? (void *)&blank_float : &blank_double;
  int status = 0, has_blank;

  while (index >= hdu->first_page + hdu->n_pages)
    hdu++;

  const LONGLONG row = (LONGLONG)(index - hdu->first_page) * page->bounds.height + y;

  fits_movabs_hdu (reader->file, (int)(hdu - first) + 1, NULL, &status);

  /* Stored floats must be left alone, or infinities would count as blank. */
  if (vips_band_format_isint (type)
      || (hdu->bitpix < 0 && !fits_is_compressed_image (reader->file, &status)))
    blank = NULL;
  fits_read_img (reader->file, type_find (type)->data_type, 1 + row * page->bounds.width,
                 (LONGLONG)n_rows * page->bounds.width, blank, rows, &has_blank, &status);
  return status_check_read (status, error);
}

static void
reader_free (gpointer data)
{
  Reader *reader = data;

  if (reader->file)
    fits_close_file (reader->file, &(int){ 0 });
  g_array_unref (reader->hdus);
  g_free (reader);
}

typedef struct
{
  const GgpuWriting *writing;
  fitsfile *file;
  int status; /* CFITSIO does nothing once this is set. */
} Writer;

static double
card_number (fitsfile *file, const char *name, double absent)
{
  double number;

  return fits_read_key_dbl (file, name, &number, NULL, &(int){ 0 }) == 0 ? number : absent;
}

/* Writes `n_pages` into the current image. Each channel is a plane. */
static gboolean
writer_write_pages (Writer *writer, int first, int n_pages, GError **error)
{
  const GgpuWriting *writing = writer->writing;
  const GgpuPage *page = &writing->pages[first];
  const GgpuSamples as_stored = { page->samples.type, 1 };
  const int channels = ggpu_page_channels (page), height = page->bounds.height;
  const gsize width = page->bounds.width;
  const gboolean has_blank = card_exists (writer->file, "BLANK");
  g_autofree guint8 *rows = g_malloc_n (ROWS_AT_ONCE, ggpu_page_row_size (page));
  g_autofree double *values = g_new (double, ROWS_AT_ONCE *width);
  double blank = G_MAXDOUBLE;

  /* CFITSIO rounds when it scales, and otherwise cuts fractions off. */
  const gboolean needs_rounding = card_number (writer->file, "BITPIX", 0) > 0
                                  && card_number (writer->file, "BSCALE", 1) == 1
                                  && card_number (writer->file, "BZERO", 0) == 0;

  for (int i = 0; i < n_pages; i++)
    for (int y = 0; y < height && writer->status == 0; y += ROWS_AT_ONCE)
      {
        const int n_rows = MIN (ROWS_AT_ONCE, height - y);

        if (!writing->get_rows (writing->data, first + i, y, n_rows, rows, error))
          return FALSE;
        for (int c = 0; c < channels; c++)
          {
            const LONGLONG row = ((LONGLONG)i * channels + c) * height + y;

            ggpu_samples_load (as_stored, rows + c * vips_format_sizeof (as_stored.type), channels,
                               n_rows * width, values);
            for (gsize k = 0; needs_rounding && k < n_rows * width; k++)
              values[k] = rint (values[k]);
            for (gsize k = 0; has_blank && k < n_rows * width; k++)
              values[k] = isnan (values[k]) ? blank : values[k];
            if (fits_write_imgnull (writer->file, TDOUBLE, 1 + row * (LONGLONG)width,
                                    n_rows * (LONGLONG)width, values, has_blank ? &blank : NULL,
                                    &writer->status)
                == NUM_OVERFLOW)
              {
                ggpu_report_note (writing->source->path, GGPU_NOTE_CLIPPED);
                writer->status = 0;
              }
          }
      }
  return TRUE;
}

/* All but those that describe how the old pixels were stored, or their range. */
static void
writer_copy_cards (Writer *writer, fitsfile *source, gboolean keeps_scale)
{
  char card[FLEN_CARD];
  int n_cards = 0;

  fits_get_hdrspace (source, &n_cards, NULL, &writer->status);
  for (int i = 1; i <= n_cards && fits_read_record (source, i, card, &writer->status) == 0; i++)
    {
      const int class = fits_get_keyclass (card);

      if (class == TYP_SCAL_KEY || class == TYP_NULL_KEY
              ? keeps_scale
              : class > TYP_CMPRS_KEY && class != TYP_CKSUM_KEY && class != TYP_RANG_KEY)
        fits_write_record (writer->file, card, &writer->status);
    }
  fits_set_hdustruc (writer->file, &writer->status);
}

/* Keeps the sky where it was in a picture that has grown. */
static void
writer_shift_reference (Writer *writer, const char *name, int corner)
{
  const double pixel = card_number (writer->file, name, NAN);

  if (corner != 0 && !isnan (pixel))
    fits_modify_key_dbl (writer->file, name, pixel - corner, -17, "&", &writer->status);
}

static gboolean
writer_write_hdu (Writer *writer, fitsfile *source, int number, Hdu hdu, GError **error)
{
  fits_movabs_hdu (source, number, NULL, &writer->status);
  if (hdu.n_pages == 0)
    {
      fits_copy_hdu (source, writer->file, 0, &writer->status);
      return TRUE;
    }

  const GgpuPage *page = &writer->writing->pages[hdu.first_page];
  const gboolean keeps_scale = hdu.bitpix > 0 && !writer->writing->asks_for_float;
  const gboolean has_checksum = card_exists (source, "CHECKSUM");

  hdu.axes[0] = page->bounds.width;
  hdu.axes[1] = page->bounds.height;
  fits_create_imgll (writer->file,
                     keeps_scale ? hdu.bitpix : type_find (page->samples.type)->image_type,
                     hdu.n_axes, hdu.axes, &writer->status);
  writer_copy_cards (writer, source, keeps_scale);
  writer_shift_reference (writer, "CRPIX1", page->bounds.x);
  writer_shift_reference (writer, "CRPIX2", page->bounds.y);
  if (!writer_write_pages (writer, hdu.first_page, hdu.n_pages, error))
    return FALSE;
  if (has_checksum)
    fits_write_chksum (writer->file, &writer->status);
  return TRUE;
}

static gboolean
writer_write_from_fits (Writer *writer, GError **error)
{
  const Reader *reader = writer->writing->source->state;

  for (guint i = 0; i < reader->hdus->len && writer->status == 0; i++)
    if (!writer_write_hdu (writer, reader->file, (int)i + 1, g_array_index (reader->hdus, Hdu, i),
                           error))
      return FALSE;
  return TRUE;
}

/* Pages that follow each other and are alike make one image. */
static gboolean
writer_write_from_other (Writer *writer, GError **error)
{
  const GgpuWriting *writing = writer->writing;

  ggpu_writing_drop (writing, "any profile, EXIF data, orientation and resolution");
  for (int first = 0, n_pages; first < writing->n_pages && writer->status == 0; first += n_pages)
    {
      const GgpuPage *page = &writing->pages[first];

      for (n_pages = 1;
           first + n_pages < writing->n_pages && ggpu_pages_are_alike (page, page + n_pages);)
        n_pages++;

      LONGLONG axes[]
          = { page->bounds.width, page->bounds.height, ggpu_page_channels (page), n_pages };
      int n_axes = 2 + (axes[2] > 1) + (n_pages > 1);

      if (axes[2] == 1)
        axes[2] = n_pages;
      fits_create_imgll (writer->file, type_find (page->samples.type)->image_type, n_axes, axes,
                         &writer->status);
      if (!writer_write_pages (writer, first, n_pages, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
file_write (const GgpuWriting *writing, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (writing->path, NULL);
  Writer writer = { writing };
  gboolean has_rows = TRUE;
  LONGLONG end = 0;
  GStatBuf file;

  if (fits_create_diskfile (&writer.file, path, &writer.status) == 0)
    {
      has_rows = writing->source->format == &ggpu_format_fits
                     ? writer_write_from_fits (&writer, error)
                     : writer_write_from_other (&writer, error);
      fits_get_hduaddrll (writer.file, NULL, NULL, &end, &writer.status);
      fits_close_file (writer.file, &writer.status);
    }

  /* CFITSIO overlooks a failure of its last write. */
  if (writer.status == 0 && (g_stat (path, &file) != 0 || file.st_size < end))
    writer.status = WRITE_ERROR;
  if (has_rows && (writer.status == WRITE_ERROR || writer.status == FILE_NOT_CLOSED))
    return ggpu_fail (error, GGPU_CANT_WRITE, g_strerror (errno));
  return has_rows && status_check (writer.status, "CFITSIO can't write the output", error);
}

const GgpuFormat ggpu_format_fits = {
  .name = "FITS",
  .suffixes = { "fits", "fit", "fts" },
  .signatures = { "SIMPLE  =" },
  .has_pages = TRUE,
  .open = file_open,
  .read = file_read,
  .state_free = reader_free,
  .write = file_write,
};
