/* JPEG, PNG and WebP, which libvips reads and writes with their metadata. It gets descriptors and
 * never names, in which it would read brackets as options. */
#include "cli/apply/vips-file.h"

#include "cli/apply/ahead.h"
#include "cli/apply/report.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum
{
  WEBP_MOST_SIDE = 16383,
  JPEG_MOST_SIDE = 65500,
};

/* libvips has one list of messages for all threads, so its first line is only a hint. */
static gboolean
fail_with_hint (GError **error, const char *problem)
{
  g_autofree char *hint = vips_error_buffer_copy ();

  hint[strcspn (hint, "\n")] = '\0';
  return *hint ? ggpu_fail (error, "%s (%s)", problem, hint) : ggpu_fail (error, "%s", problem);
}

static gboolean
fail_to_decode (GError **error)
{
  return fail_with_hint (error, "it is truncated, damaged or of a kind that libvips can't read");
}

VipsImage *
ggpu_vips_load (const char *loader, const char *path, VipsFailOn fail_on, int page, int n_pages,
                GError **error)
{
  int descriptor = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  VipsImage *image = NULL;

  if (descriptor < 0)
    {
      ggpu_fail (error, "%s", g_strerror (errno));
      return NULL;
    }

  VipsSource *source = vips_source_new_from_descriptor (descriptor);

  close (descriptor);
  if (!source
      || vips_call (loader, source, &image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", fail_on,
                    n_pages ? "n" : NULL, n_pages, "page", page, NULL))
    fail_to_decode (error);
  g_clear_object (&source);
  return image;
}

gboolean
ggpu_vips_describe (VipsImage *image, GgpuPage *page, GError **error)
{
  *page = (GgpuPage){
    .bounds = { 0, 0, image->Xsize, vips_image_get_page_height (image) },
    .header = image,
  };
  switch (image->Type)
    {
    case VIPS_INTERPRETATION_B_W:
    case VIPS_INTERPRETATION_GREY16:
    case VIPS_INTERPRETATION_MULTIBAND:
      page->colours = GGPU_COLOURS_GREY;
      break;
    case VIPS_INTERPRETATION_sRGB:
    case VIPS_INTERPRETATION_RGB16:
    case VIPS_INTERPRETATION_scRGB:
      page->colours = GGPU_COLOURS_RGB;
      break;
    case VIPS_INTERPRETATION_CMYK:
      page->colours = GGPU_COLOURS_CMYK;
      break;
    default:
      return ggpu_fail (error, "its colours are %s; the filters take grey, RGB and CMYK",
                        vips_enum_nick (VIPS_TYPE_INTERPRETATION, image->Type));
    }
  if (vips_band_format_iscomplex (image->BandFmt))
    return ggpu_fail (error, "it holds complex numbers");
  page->samples = ggpu_samples_of_type (image->BandFmt);
  page->has_alpha = image->Bands > (int)page->colours;
  page->n_extra = image->Bands - (int)page->colours - page->has_alpha;
  return TRUE;
}

gboolean
ggpu_vips_read (VipsImage *image, int y, int n_rows, guint8 *rows, GError **error)
{
  VipsRegion *region = vips_region_new (image);
  const gsize row_size = VIPS_IMAGE_SIZEOF_LINE (image);
  gboolean is_read = vips_region_prepare (region, &(VipsRect){ 0, y, image->Xsize, n_rows }) == 0;

  for (int i = 0; is_read && i < n_rows; i++)
    memcpy (rows + i * row_size, VIPS_REGION_ADDR (region, 0, y + i), row_size);
  g_object_unref (region);
  return is_read || fail_to_decode (error);
}

static gboolean
picture_open (GgpuPicture *picture, const char *loader, VipsFailOn fail_on, int n_pages,
              GError **error)
{
  VipsImage *image = ggpu_vips_load (loader, picture->path, fail_on, 0, n_pages, error);
  GgpuPage page;

  if (!image)
    return FALSE;
  picture->state = ggpu_ahead_new (VIPS_IMAGE_SIZEOF_LINE (image), image->Ysize,
                                   (GgpuRowsFunc)ggpu_vips_read, image, g_object_unref);
  if (!ggpu_vips_describe (image, &page, error))
    return FALSE;
  for (int i = 0; i < image->Ysize / page.bounds.height; i++)
    g_array_append_val (picture->pages, page);
  picture->decoder_bytes = ggpu_ahead_count_bytes (VIPS_IMAGE_SIZEOF_LINE (image), image->Ysize);
  if (ggpu_page_has (&page, "interlaced") || picture->format == &ggpu_format_webp)
    picture->decoder_bytes += 2 * ggpu_page_row_size (&page) * page.bounds.height;
  return TRUE;
}

static gboolean
picture_read (GgpuPicture *picture, int page, int y, int n_rows, guint8 *rows, GError **error)
{
  int top = page * ggpu_picture_page (picture, 0)->bounds.height;

  return ggpu_ahead_read (picture->state, top + y, n_rows, rows, error);
}

/* libjpeg only warns of damage, and fills the rest with grey. */
static gboolean
jpeg_open (GgpuPicture *picture, GError **error)
{
  return picture_open (picture, "jpegload_source", VIPS_FAIL_ON_WARNING, 0, error);
}

/* libvips tells neither of these, so they come from the chunks before the pixels. */
static void
png_note_losses (const GgpuPicture *picture)
{
  enum
  {
    FIRST_CHUNK = 8,
    DEPTH = 24,
    COLOUR_TYPE = 25,
    PALETTE = 3,
    CHUNK_FRAME = 12,
  };
  g_autoptr (GMappedFile) file = g_mapped_file_new (picture->path, FALSE, NULL);
  const char *bytes = file ? g_mapped_file_get_contents (file) : NULL;
  gsize size = file ? g_mapped_file_get_length (file) : 0;
  guint32 length;

  if (size > COLOUR_TYPE && (bytes[COLOUR_TYPE] == PALETTE || bytes[DEPTH] < 8))
    ggpu_report_note (picture->path, GGPU_NOTE_EXPANDED);
  for (gsize at = FIRST_CHUNK; at + CHUNK_FRAME <= size && memcmp (bytes + at + 4, "IDAT", 4) != 0;
       at += (gsize)GUINT32_FROM_BE (length) + CHUNK_FRAME)
    {
      memcpy (&length, bytes + at, sizeof length);
      if (memcmp (bytes + at + 4, "acTL", 4) == 0)
        ggpu_report_note (picture->path, "the output drops the animation");
      if (memcmp (bytes + at + 4, "gAMA", 4) == 0 && at + CHUNK_FRAME + 4 <= size
          && memcmp (bytes + at + 8, "\0\0\xb1", 3) != 0) /* About 1 / 2.2, as in sRGB. */
        ggpu_report_note (picture->path, "the output drops the gAMA chunk, which filters ignore");
    }
}

static gboolean
png_open (GgpuPicture *picture, GError **error)
{
  if (!picture_open (picture, "pngload_source", VIPS_FAIL_ON_ERROR, 0, error))
    return FALSE;
  png_note_losses (picture);
  if (ggpu_page_has (ggpu_picture_page (picture, 0), "png-comment-0-Comment"))
    ggpu_picture_holds (picture, "the PNG comment");
  return TRUE;
}

static gboolean
webp_open (GgpuPicture *picture, GError **error)
{
  if (!picture_open (picture, "webpload_source", VIPS_FAIL_ON_ERROR, -1, error))
    return FALSE;
  if (picture->pages->len > 1)
    ggpu_picture_holds (picture, "the animation's timing");
  return TRUE;
}

/* A saver pulls rows from `image`, and pushes bytes into `target`. */
typedef struct
{
  const GgpuWriting *writing;
  VipsImage *image;
  VipsTarget *target;
  FILE *file;
  int write_errno;
  GError *rows_error;
} Encoder;

/* libvips has one worker, which asks for whole rows in their order. */
static int
encoder_generate (VipsRegion *region, void *sequence, void *data, void *unused, gboolean *stop)
{
  Encoder *encoder = data;
  const GgpuWriting *writing = encoder->writing;
  const int height = writing->pages->bounds.height;
  const int bottom = VIPS_RECT_BOTTOM (&region->valid);

  g_return_val_if_fail (region->valid.width == region->im->Xsize, -1);
  for (int y = region->valid.top, n_rows; y < bottom; y += n_rows)
    {
      n_rows = MIN (bottom - y, height - y % height);
      if (encoder->rows_error
          || !writing->get_rows (writing->data, y / height, y % height, n_rows,
                                 VIPS_REGION_ADDR (region, 0, y), &encoder->rows_error))
        return -1;
    }
  return 0;
}

static gint64
encoder_write (VipsTarget *target, const void *bytes, gint64 length, Encoder *encoder)
{
  if (fwrite (bytes, 1, length, encoder->file) == (gsize)length)
    return length;
  encoder->write_errno = errno;
  return -1;
}

static void *
field_copy (VipsImage *from, const char *field, GValue *value, void *to)
{
  /* The size and the like are there already. A thumbnail would show the unfiltered picture. */
  if (!vips_image_get_typeof (to, field) && !g_str_equal (field, "jpeg-thumbnail-data"))
    vips_image_set (to, field, value);
  return NULL;
}

void
ggpu_vips_copy_metadata (VipsImage *from, VipsImage *to)
{
  to->Xres = from->Xres;
  to->Yres = from->Yres;
  vips_image_map (from, field_copy, to);
}

static VipsImage *
encoder_image_new (Encoder *encoder)
{
  const GgpuPage *page = encoder->writing->pages;
  const gboolean is_deep = page->samples.type == VIPS_FORMAT_USHORT;
  const double unknown = 72 / 25.4; /* Pixels in a millimetre. */
  VipsImage *image = vips_image_new ();
  VipsInterpretation meaning = VIPS_INTERPRETATION_CMYK;

  if (page->colours == GGPU_COLOURS_GREY)
    meaning = is_deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  if (page->colours == GGPU_COLOURS_RGB)
    meaning = is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
  vips_image_init_fields (
      image, page->bounds.width, page->bounds.height * encoder->writing->n_pages,
      ggpu_page_channels (page), page->samples.type, VIPS_CODING_NONE, meaning, unknown, unknown);
  vips_image_set_int (image, VIPS_META_PAGE_HEIGHT, page->bounds.height);
  if (page->header)
    ggpu_vips_copy_metadata (page->header, image);
  vips_image_pipelinev (image, VIPS_DEMAND_STYLE_FATSTRIP, NULL);
  vips_image_generate (image, NULL, encoder_generate, NULL, encoder, NULL);
  return image;
}

static gboolean
encoder_start (Encoder *encoder, const GgpuWriting *writing, int most_side, GError **error)
{
  const GeglRectangle *bounds = &writing->pages->bounds;

  *encoder = (Encoder){ writing };
  if (MAX (bounds->width, bounds->height) > most_side)
    return ggpu_fail (error, "the output's format holds at most %d pixels a side", most_side);
  if (!(encoder->file = g_fopen (writing->path, "wbx")))
    return ggpu_fail (error, GGPU_CANT_WRITE, g_strerror (errno));
  encoder->image = encoder_image_new (encoder);
  encoder->target = VIPS_TARGET (vips_target_custom_new ());
  g_signal_connect (encoder->target, "write", G_CALLBACK (encoder_write), encoder);
  return TRUE;
}

/* Takes what the saver has returned. */
static gboolean
encoder_finish (Encoder *encoder, int status, GError **error)
{
  g_object_unref (encoder->image);
  g_object_unref (encoder->target);
  if (fclose (encoder->file) != 0)
    encoder->write_errno = errno;
  if (status == 0 && !encoder->rows_error && !encoder->write_errno)
    return TRUE;
  if (!encoder->rows_error && !encoder->write_errno)
    return fail_with_hint (error, "libvips can't encode the output");
  vips_error_clear ();
  if (!encoder->rows_error)
    return ggpu_fail (error, GGPU_CANT_WRITE, g_strerror (encoder->write_errno));
  g_propagate_error (error, encoder->rows_error);
  return FALSE;
}

static gboolean
jpeg_write (const GgpuWriting *writing, GError **error)
{
  const char *const field = "jpeg-chroma-subsample";
  VipsForeignSubsample subsample = VIPS_FOREIGN_SUBSAMPLE_AUTO;
  const char *had;
  Encoder encoder;

  if (ggpu_page_has (writing->pages, field)
      && vips_image_get_string (writing->pages->header, field, &had) == 0)
    subsample = g_str_equal (had, "4:2:0") ? VIPS_FOREIGN_SUBSAMPLE_ON : VIPS_FOREIGN_SUBSAMPLE_OFF;
  return encoder_start (&encoder, writing, JPEG_MOST_SIDE, error)
         && encoder_finish (&encoder,
                            vips_jpegsave_target (encoder.image, encoder.target, "Q",
                                                  writing->quality, "subsample_mode", subsample,
                                                  NULL),
                            error);
}

/* What neither PNG nor WebP holds. */
static void
note_losses (const GgpuWriting *writing)
{
  if (writing->pages->colours == GGPU_COLOURS_CMYK)
    ggpu_writing_drop (writing, "CMYK, for RGB");
  if (ggpu_page_has (writing->pages, VIPS_META_IPTC_NAME))
    ggpu_writing_drop (writing, "the IPTC data");
}

static gboolean
png_write (const GgpuWriting *writing, GError **error)
{
  const int bits = 8 * (int)vips_format_sizeof (writing->pages->samples.type);
  Encoder encoder;

  note_losses (writing);
  return encoder_start (&encoder, writing, VIPS_MAX_COORD, error)
         && encoder_finish (&encoder,
                            vips_pngsave_target (encoder.image, encoder.target, "bitdepth", bits,
                                                 "filter", VIPS_FOREIGN_PNG_FILTER_UP, NULL),
                            error);
}

static gboolean
webp_write (const GgpuWriting *writing, GError **error)
{
  Encoder encoder;

  note_losses (writing);
  if (writing->pages->colours == GGPU_COLOURS_GREY
      && ggpu_page_has (writing->pages, VIPS_META_ICC_NAME))
    ggpu_writing_drop (writing, "the grey ICC profile");
  return encoder_start (&encoder, writing, WEBP_MOST_SIDE, error)
         && encoder_finish (&encoder,
                            vips_webpsave_target (encoder.image, encoder.target, "Q",
                                                  MIN (writing->quality, 99), "lossless",
                                                  writing->quality == 100, NULL),
                            error);
}

const GgpuFormat ggpu_format_jpeg = {
  .name = "JPEG",
  .suffixes = { "jpg", "jpeg", "jpe" },
  .signatures = { "\xff\xd8" },
  .most_bits = 8,
  .open = jpeg_open,
  .read = picture_read,
  .state_free = (GDestroyNotify)ggpu_ahead_free,
  .write = jpeg_write,
};

const GgpuFormat ggpu_format_png = {
  .name = "PNG",
  .suffixes = { "png" },
  .signatures = { "\x89PNG" },
  .most_bits = 16,
  .has_alpha = TRUE,
  .open = png_open,
  .read = picture_read,
  .state_free = (GDestroyNotify)ggpu_ahead_free,
  .write = png_write,
};

const GgpuFormat ggpu_format_webp = {
  .name = "WebP",
  .suffixes = { "webp" },
  .signatures = { "RIFF" },
  .most_bits = 8,
  .has_alpha = TRUE,
  .encoder_bytes = 16,
  .open = webp_open,
  .read = picture_read,
  .state_free = (GDestroyNotify)ggpu_ahead_free,
  .write = webp_write,
};
