#include "cli/apply/tiff-file.h"

#include "util/error.h"

#include <errno.h>
#include <string.h>

enum
{
  STRIP_BYTES = 256 << 10,
};

/* Leaves room in 32-bit offsets for tags, and for compression that makes things larger. */
#define MOST_CLASSIC_BYTES 2.5e9

typedef struct
{
  const GgpuWriting *writing;
  GgpuTiff output;
  GgpuTiff source; /* At the page being written. Not open if the source is no TIFF file. */
  GgpuTiff exif;   /* The source again, for its EXIF and GPS directories. */
  gboolean is_imagej_stack;
} Writer;

/* Tags that point into the old file, or describe its pixels. */
static gboolean
tag_is_stale (const TIFFField *field)
{
  const guint32 tag = TIFFFieldTag (field);
  const guint32 interoperability = 40965;

  return TIFFFieldDataType (field) == TIFF_IFD || TIFFFieldDataType (field) == TIFF_IFD8
         || tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD || tag == interoperability
         || tag == TIFFTAG_IMAGEDESCRIPTION || tag == TIFFTAG_DOTRANGE || tag == TIFFTAG_PREDICTOR
         || (tag >= TIFFTAG_JPEGPROC && tag <= TIFFTAG_REFERENCEBLACKWHITE);
}

/* libtiff passes a value as one number, a pointer, or a count and a pointer. */
static void
tag_copy (TIFF *from, TIFF *to, const TIFFField *field)
{
  const guint32 tag = TIFFFieldTag (field);
  const TIFFDataType type = TIFFFieldDataType (field);
  const int size = TIFFFieldSetGetSize (field);
  union
  {
    guint8 u8;
    guint16 u16;
    guint32 u32;
    guint64 u64;
    float f32;
    double f64;
    void *pointer;
  } value = { .u64 = 0 };
  void *items = NULL;

  if (!TIFFFindField (to, tag, TIFF_ANY))
    TIFFMergeFieldInfo (to,
                        &(TIFFFieldInfo){ tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM,
                                          TRUE, TRUE, (char *)"private" },
                        1);
  if (!TIFFGetField (from, tag, &value, &items))
    return;
  if (TIFFFieldPassCount (field))
    TIFFSetField (to, tag, TIFFFieldReadCount (field) == TIFF_VARIABLE2 ? value.u32 : value.u16,
                  items);
  else if (type == TIFF_ASCII || TIFFFieldReadCount (field) != 1)
    TIFFSetField (to, tag, value.pointer);
  else if (type == TIFF_RATIONAL || type == TIFF_SRATIONAL || type == TIFF_FLOAT
           || type == TIFF_DOUBLE)
    TIFFSetField (to, tag, size == sizeof (float) ? value.f32 : value.f64);
  else if (size == sizeof (guint64))
    TIFFSetField (to, tag, value.u64);
  else
    TIFFSetField (to, tag, size == 1 ? value.u8 : size == 2 ? value.u16 : value.u32);
}

/* libtiff lists all tags but those that it needs to decode the pixels, and a few others. */
static void
listed_tags_copy (TIFF *from, TIFF *to)
{
  for (int i = 0; i < TIFFGetTagListCount (from); i++)
    {
      const TIFFField *field = TIFFFieldWithTag (from, TIFFGetTagListEntry (from, i));

      if (!tag_is_stale (field))
        tag_copy (from, to, field);
    }
}

/* Copies the page's EXIF or GPS directory, and returns where it is now, or 0. */
static guint64
writer_copy_directory (Writer *writer, guint32 tag)
{
  const gboolean is_gps = tag == TIFFTAG_GPSIFD;
  TIFF *output = writer->output.tiff;
  guint64 from, to = 0;

  if (!writer->source.tiff || !TIFFGetField (writer->source.tiff, tag, &from))
    return 0;
  if ((writer->exif.tiff || ggpu_tiff_open (&writer->exif, writer->writing->source->path, "rm"))
      && (is_gps ? TIFFReadGPSDirectory : TIFFReadEXIFDirectory) (writer->exif.tiff, from))
    {
      TIFFFreeDirectory (output);
      (is_gps ? TIFFCreateGPSDirectory : TIFFCreateEXIFDirectory) (output);
      listed_tags_copy (writer->exif.tiff, output);
      TIFFWriteCustomDirectory (output, &to);
      TIFFFreeDirectory (output);
      TIFFCreateDirectory (output);
    }
  if (!to)
    ggpu_writing_drop (writer->writing, "damaged EXIF data");
  return to;
}

/* OME's states the size and type, and tifffile's the size. */
static gboolean
description_is_stale (const char *description, const GgpuPage *before, const GgpuPage *after)
{
  GgpuPage old = *before;

  if (g_str_has_prefix (description, "{\"shape\""))
    old.samples = after->samples;
  else if (!strstr (description, "<OME"))
    return FALSE;
  return !ggpu_pages_are_alike (&old, after);
}

static void
writer_copy_tags (Writer *writer, int index)
{
  static const guint32 unlisted[] = {
    TIFFTAG_SUBFILETYPE,    TIFFTAG_ORIENTATION, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION,
    TIFFTAG_RESOLUTIONUNIT, TIFFTAG_XPOSITION,   TIFFTAG_YPOSITION,
  };
  TIFF *source = writer->source.tiff, *output = writer->output.tiff;
  const GgpuPage *page = &writer->writing->pages[index];
  const char *description = ggpu_tiff_description (source);
  guint16 number, count;

  listed_tags_copy (source, output);
  for (gsize i = 0; i < G_N_ELEMENTS (unlisted); i++)
    tag_copy (source, output, TIFFFieldWithTag (source, unlisted[i]));
  if (TIFFGetField (source, TIFFTAG_PAGENUMBER, &number, &count))
    TIFFSetField (output, TIFFTAG_PAGENUMBER, number, count);
  if (description_is_stale (description, ggpu_picture_page (writer->writing->source, index), page))
    ggpu_writing_drop (writer->writing, "the TIFF description, whose size or type no longer holds");
  else if (*description)
    TIFFSetField (output, TIFFTAG_IMAGEDESCRIPTION, description);
}

/* For a source of another format. */
static void
writer_translate_header (Writer *writer, const GgpuPage *page)
{
  const double millimetres_per_inch = 25.4;
  TIFF *output = writer->output.tiff;
  const void *data;
  gsize size;

  TIFFSetField (output, TIFFTAG_ORIENTATION, vips_image_get_orientation (page->header));
  TIFFSetField (output, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  TIFFSetField (output, TIFFTAG_XRESOLUTION, page->header->Xres * millimetres_per_inch);
  TIFFSetField (output, TIFFTAG_YRESOLUTION, page->header->Yres * millimetres_per_inch);
  if ((data = ggpu_page_blob (page, VIPS_META_ICC_NAME, &size)))
    TIFFSetField (output, TIFFTAG_ICCPROFILE, (guint32)size, data);
  if ((data = ggpu_page_blob (page, VIPS_META_XMP_NAME, &size)))
    TIFFSetField (output, TIFFTAG_XMLPACKET, (guint32)size, data);
  if (ggpu_page_has (page, VIPS_META_EXIF_NAME))
    ggpu_writing_drop (writer->writing, "the EXIF data, except orientation and resolution");
  if (ggpu_page_has (page, VIPS_META_IPTC_NAME))
    ggpu_writing_drop (writer->writing, "the IPTC data");
}

/* The source's, if that loses nothing. */
static void
writer_set_compression (Writer *writer, const GgpuPage *page)
{
  TIFF *source = writer->source.tiff, *output = writer->output.tiff;
  int compression = source ? ggpu_tiff_short (source, TIFFTAG_COMPRESSION) : COMPRESSION_NONE;
  guint16 predictor = PREDICTOR_NONE;

  switch (compression)
    {
    case COMPRESSION_NONE:
      /* ImageJ expects the pixels of an uncompressed stack in one run, with no tags between. */
      compression = writer->is_imagej_stack ? COMPRESSION_PACKBITS : COMPRESSION_NONE;
      break;
    case COMPRESSION_PACKBITS:
      break;
    case COMPRESSION_LZW:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
      TIFFGetField (source, TIFFTAG_PREDICTOR, &predictor);
      break;
    default:
      compression = COMPRESSION_ADOBE_DEFLATE;
    }
  TIFFSetField (output, TIFFTAG_COMPRESSION, compression);
  if (predictor != PREDICTOR_NONE && vips_band_format_isint (page->samples.type))
    TIFFSetField (output, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

static void
page_describe (TIFF *output, const GgpuPage *page, gboolean is_inverted)
{
  const VipsBandFormat type = page->samples.type;
  const int n_extra = page->has_alpha + page->n_extra;
  g_autofree guint16 *meanings = g_new0 (guint16, n_extra + 1);

  TIFFSetField (output, TIFFTAG_IMAGEWIDTH, page->bounds.width);
  TIFFSetField (output, TIFFTAG_IMAGELENGTH, page->bounds.height);
  TIFFSetField (output, TIFFTAG_SAMPLESPERPIXEL, ggpu_page_channels (page));
  TIFFSetField (output, TIFFTAG_BITSPERSAMPLE, 8 * (int)vips_format_sizeof (type));
  TIFFSetField (output, TIFFTAG_SAMPLEFORMAT, ggpu_tiff_sample_format (type));
  TIFFSetField (output, TIFFTAG_PHOTOMETRIC,
                page->colours == GGPU_COLOURS_CMYK  ? PHOTOMETRIC_SEPARATED
                : page->colours == GGPU_COLOURS_RGB ? PHOTOMETRIC_RGB
                : is_inverted                       ? PHOTOMETRIC_MINISWHITE
                                                    : PHOTOMETRIC_MINISBLACK);
  *meanings = page->has_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
  if (n_extra > 0)
    TIFFSetField (output, TIFFTAG_EXTRASAMPLES, n_extra, meanings);
}

/* Undoes what libvips does to the unsigned greys of a file in which 0 is white. */
static void
rows_invert (const GgpuPage *page, guint8 *rows, int n_rows)
{
  const gsize size = vips_format_sizeof (page->samples.type);
  const gsize pixel_size = size * ggpu_page_channels (page);

  for (gsize at = 0; at < n_rows * ggpu_page_row_size (page); at += pixel_size)
    for (gsize i = 0; i < size; i++)
      rows[at + i] ^= 0xff;
}

/* Writes a strip, or a row of tiles, of each plane. A strip is a wide tile. */
static gboolean
rows_write (TIFF *output, const GgpuPage *page, guint8 *rows, int y, int n_rows)
{
  const gboolean is_tiled = TIFFIsTiled (output);
  const gsize width = page->bounds.width, pixel_size = ggpu_page_row_size (page) / width;
  const gsize part_size = ggpu_tiff_short (output, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG
                              ? pixel_size
                              : vips_format_sizeof (page->samples.type);
  const gsize tile_width = is_tiled ? TIFFTileRowSize (output) / part_size : width;
  const tmsize_t size = is_tiled ? TIFFTileSize (output) : TIFFVStripSize (output, n_rows);

  if (!is_tiled && part_size == pixel_size)
    return TIFFWriteEncodedStrip (output, TIFFComputeStrip (output, y, 0), rows, size) >= 0;
  for (gsize plane = 0; plane < pixel_size / part_size; plane++)
    for (gsize left = 0; left < width; left += tile_width)
      {
        g_autofree guint8 *tile = g_malloc0 (size);
        const gsize count = MIN (tile_width, width - left);
        const gsize run = part_size == pixel_size ? count : 1;

        for (int i = 0; i < n_rows; i++)
          for (gsize x = 0; x < count; x += run)
            memcpy (tile + (i * tile_width + x) * part_size,
                    rows + (i * width + left + x) * pixel_size + plane * part_size,
                    run * part_size);
        if ((is_tiled
                 ? TIFFWriteTile (output, tile, left, y, 0, plane)
                 : TIFFWriteEncodedStrip (output, TIFFComputeStrip (output, y, plane), tile, size))
            < 0)
          return FALSE;
      }
  return TRUE;
}

static gboolean
writer_fail (const Writer *writer, GError **error)
{
  const GgpuTiff *output = &writer->output;

  return ggpu_fail (error, GGPU_CANT_WRITE,
                    output->problem_errno ? g_strerror (output->problem_errno) : output->problem);
}

static gboolean
writer_write_pixels (Writer *writer, int index, gboolean is_inverted, GError **error)
{
  const GgpuWriting *writing = writer->writing;
  const GgpuPage *page = &writing->pages[index];
  const gsize row_size = ggpu_page_row_size (page);
  TIFF *source = writer->source.tiff, *output = writer->output.tiff;
  int step = (int)CLAMP (STRIP_BYTES / row_size, 1, (gsize)page->bounds.height);
  int tile_width = 0;

  if (source && TIFFGetField (source, TIFFTAG_TILEWIDTH, &tile_width)
      && TIFFGetField (source, TIFFTAG_TILELENGTH, &step))
    {
      step = VIPS_ROUND_UP (step, 16);
      TIFFSetField (output, TIFFTAG_TILEWIDTH, VIPS_ROUND_UP (tile_width, 16));
    }
  TIFFSetField (output, tile_width ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, step);

  g_autofree guint8 *rows = g_try_malloc_n (step, row_size);

  if (!rows)
    return ggpu_fail (error, "there is not enough memory for a row of its tiles");
  for (int y = 0; y < page->bounds.height; y += step)
    {
      int n_rows = MIN (step, page->bounds.height - y);

      if (!writing->get_rows (writing->data, index, y, n_rows, rows, error))
        return FALSE;
      if (is_inverted && vips_band_format_isuint (page->samples.type))
        rows_invert (page, rows, n_rows);
      errno = 0;
      if (!rows_write (output, page, rows, y, n_rows))
        return writer_fail (writer, error);
    }
  return TIFFWriteDirectory (output) || writer_fail (writer, error);
}

static gboolean
writer_write_page (Writer *writer, int index, GError **error)
{
  const GgpuPage *page = &writer->writing->pages[index];
  TIFF *source = writer->source.tiff, *output = writer->output.tiff;

  if (source && index > 0 && !TIFFReadDirectory (source))
    return ggpu_fail (error, "it has changed while it was read");

  const guint64 exif = writer_copy_directory (writer, TIFFTAG_EXIFIFD);
  const guint64 gps = writer_copy_directory (writer, TIFFTAG_GPSIFD);
  const VipsBandFormat had = ggpu_picture_page (writer->writing->source, index)->samples.type;
  const gboolean is_inverted
      = source && ggpu_tiff_short (source, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE
        && vips_band_format_isuint (had) == vips_band_format_isuint (page->samples.type);

  page_describe (output, page, is_inverted);
  TIFFSetField (output, TIFFTAG_PLANARCONFIG,
                source ? ggpu_tiff_short (source, TIFFTAG_PLANARCONFIG) : PLANARCONFIG_CONTIG);
  writer_set_compression (writer, page);
  if (source)
    writer_copy_tags (writer, index);
  else if (page->header)
    writer_translate_header (writer, page);
  if (exif)
    TIFFSetField (output, TIFFTAG_EXIFIFD, exif);
  if (gps)
    TIFFSetField (output, TIFFTAG_GPSIFD, gps);
  if (writer->output.problem || writer->source.ignores_tag || writer->exif.ignores_tag)
    ggpu_writing_drop (writer->writing, "a TIFF tag that libtiff refuses");
  g_clear_pointer (&writer->output.problem, g_free);
  return writer_write_pixels (writer, index, is_inverted, error);
}

static gboolean
writer_write (Writer *writer, GError **error)
{
  const GgpuWriting *writing = writer->writing;
  double bytes = 0;

  if (writing->source->format == &ggpu_format_tiff
      && !ggpu_tiff_open (&writer->source, writing->source->path, "rm"))
    return ggpu_fail (error, "it has changed while it was read");
  for (int i = 0; i < writing->n_pages; i++)
    bytes += (double)ggpu_page_row_size (&writing->pages[i]) * writing->pages[i].bounds.height;

  /* Private tags, such as ImageJ's, depend on the byte order. */
  TIFF *source = writer->source.tiff;
  const char mode[] = { 'w', source && TIFFIsBigEndian (source) ? 'b' : 'l',
                        bytes > MOST_CLASSIC_BYTES ? '8' : '4', '\0' };

  writer->is_imagej_stack = source && writing->n_pages > 1
                            && g_str_has_prefix (ggpu_tiff_description (source), "ImageJ=");
  if (!ggpu_tiff_open (&writer->output, writing->path, mode))
    return writer_fail (writer, error);
  for (int i = 0; i < writing->n_pages; i++)
    if (!writer_write_page (writer, i, error))
      return FALSE;
  return TRUE;
}

gboolean
ggpu_tiff_write (const GgpuWriting *writing, GError **error)
{
  Writer writer = { writing };
  gboolean is_written = writer_write (&writer, error);

  ggpu_tiff_clear (&writer.output);
  ggpu_tiff_clear (&writer.source);
  ggpu_tiff_clear (&writer.exif);
  return is_written;
}
