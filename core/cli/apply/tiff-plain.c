/* Plain TIFF pages that libvips 8.14 refuses, though NumPy's users write them: 64-bit floats, tiles
 * in separate planes, and very many channels. */
#include "cli/apply/tiff-file.h"
#include "util/error.h"

#include <string.h>

enum
{
  VIPS_MOST_CHANNELS = 100,
};

static VipsBandFormat
page_find_type (TIFF *tiff)
{
  for (VipsBandFormat type = VIPS_FORMAT_UCHAR; type <= VIPS_FORMAT_DOUBLE; type++)
    if (!vips_band_format_iscomplex (type)
        && 8 * (int)vips_format_sizeof (type) == ggpu_tiff_short (tiff, TIFFTAG_BITSPERSAMPLE)
        && ggpu_tiff_sample_format (type) == ggpu_tiff_short (tiff, TIFFTAG_SAMPLEFORMAT))
      return type;
  return VIPS_FORMAT_NOTSET;
}

static VipsImage *
page_header_new (TIFF *tiff)
{
  const double millimetres
      = ggpu_tiff_short (tiff, TIFFTAG_RESOLUTIONUNIT) == RESUNIT_INCH ? 25.4 : 10;
  VipsImage *header = vips_image_new ();
  const void *profile;
  guint32 size;
  float x, y;

  if (TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &x) && TIFFGetField (tiff, TIFFTAG_YRESOLUTION, &y))
    {
      header->Xres = x / millimetres;
      header->Yres = y / millimetres;
    }
  if (TIFFGetField (tiff, TIFFTAG_ICCPROFILE, &size, &profile))
    vips_image_set_blob_copy (header, VIPS_META_ICC_NAME, profile, size);
  vips_image_set_int (header, VIPS_META_ORIENTATION, ggpu_tiff_short (tiff, TIFFTAG_ORIENTATION));
  return header;
}

void
ggpu_tiff_describe_plain (TIFF *tiff, GgpuPage *page)
{
  const int photometric = ggpu_tiff_short (tiff, TIFFTAG_PHOTOMETRIC);
  const GgpuColours colours = photometric == PHOTOMETRIC_RGB ? GGPU_COLOURS_RGB : GGPU_COLOURS_GREY;
  const int channels = ggpu_tiff_short (tiff, TIFFTAG_SAMPLESPERPIXEL);
  const VipsBandFormat type = page_find_type (tiff);
  const gboolean is_refused
      = type == VIPS_FORMAT_DOUBLE || channels > VIPS_MOST_CHANNELS
        || (TIFFIsTiled (tiff)
            && ggpu_tiff_short (tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG);
  guint32 width = 0, height = 0;

  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &height);
  if (is_refused && type != VIPS_FORMAT_NOTSET && channels >= (int)colours
      && (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB)
      && MAX (width, height) <= VIPS_MAX_COORD)
    *page = (GgpuPage){
      .bounds = { 0, 0, (int)width, (int)height },
      .colours = colours,
      .has_alpha = channels > (int)colours,
      .n_extra = MAX (channels - (int)colours - 1, 0),
      .samples = ggpu_samples_of_type (type),
      .header = page_header_new (tiff),
    };
}

/* Decodes the strip, or the row of tiles, that starts at `bottom`. A strip is a wide tile. */
static gboolean
reader_advance (GgpuTiffPlain *reader, const GgpuPage *page)
{
  TIFF *tiff = reader->file.tiff;
  const gsize width = page->bounds.width, channels = ggpu_page_channels (page);
  const gsize together
      = ggpu_tiff_short (tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ? channels : 1;
  const gsize size = vips_format_sizeof (page->samples.type);
  const gboolean is_tiled = TIFFIsTiled (tiff);
  guint32 tile_width = width, tile_height = 0;

  TIFFGetField (tiff, TIFFTAG_TILEWIDTH, &tile_width);
  TIFFGetFieldDefaulted (tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &tile_height);

  const guint32 top = reader->bottom, n_rows = MIN (tile_height, page->bounds.height - top);
  g_autofree guint8 *tile = g_try_malloc (is_tiled ? TIFFTileSize (tiff) : TIFFStripSize (tiff));

  g_free (reader->rows);
  if (!(reader->rows = g_try_malloc_n (n_rows, ggpu_page_row_size (page))) || !tile)
    return FALSE;
  for (gsize first = 0; first < channels; first += together)
    for (gsize left = 0; left < width; left += tile_width)
      {
        if ((is_tiled ? TIFFReadTile (tiff, tile, left, top, 0, first)
                      : TIFFReadEncodedStrip (tiff, TIFFComputeStrip (tiff, top, first), tile, -1))
            < 0)
          return FALSE;
        for (gsize y = 0; y < n_rows; y++)
          for (gsize x = 0; x < MIN (tile_width, width - left); x++)
            memcpy (reader->rows + ((y * width + left + x) * channels + first) * size,
                    tile + (y * tile_width + x) * together * size, together * size);
      }
  reader->top = (int)top;
  reader->bottom = (int)(top + n_rows);
  return TRUE;
}

gboolean
ggpu_tiff_read_plain (GgpuTiffPlain *reader, const GgpuPicture *picture, int index, int y,
                      int n_rows, guint8 *rows, GError **error)
{
  const GgpuPage *page = ggpu_picture_page (picture, index);
  const gsize row_size = ggpu_page_row_size (page);
  gboolean is_read = reader->file.tiff || ggpu_tiff_open (&reader->file, picture->path, "rm");

  for (; is_read && reader->page < index; reader->page++)
    {
      is_read = TIFFReadDirectory (reader->file.tiff);
      reader->bottom = 0;
    }
  for (int i = 0; is_read && i < n_rows; i++)
    if ((is_read = y + i < reader->bottom || reader_advance (reader, page)))
      memcpy (rows + i * row_size, reader->rows + (y + i - reader->top) * row_size, row_size);
  return is_read
         || ggpu_fail (error, "it is damaged (%s)",
                       reader->file.problem ? reader->file.problem : "its strips are too large");
}
