#include "cli/apply/tiff-file.h"

#include "cli/apply/report.h"
#include "cli/apply/vips-file.h"
#include "util/error.h"

#include <errno.h>
#include <string.h>

/* Pages that follow each other and are stored alike, which libvips loads as one image. Each load
 * walks through all the file's pages. */
typedef struct
{
  int first;
  int n_pages;
  gboolean has_alpha;
  VipsImage *header;
  GgpuPage plain; /* Its pages, if libvips refuses them. */
} Stack;

typedef struct
{
  GArray *stacks;
  const Stack *current;
  VipsImage *image; /* Of the current stack. */
  GgpuTiffPlain plain;
} Reader;

G_GNUC_PRINTF (4, 0)
static int
error_keep (TIFF *tiff, void *data, const char *module, const char *format, va_list arguments)
{
  GgpuTiff *file = data;

  if (!file->problem)
    {
      file->problem_errno = errno;
      file->problem = g_strdup_vprintf (format, arguments);
    }
  return 1;
}

/* The other warnings are about unknown tags and the like. */
static int
warning_keep (TIFF *tiff, void *data, const char *module, const char *format, va_list arguments)
{
  GgpuTiff *file = data;

  file->ignores_tag |= strstr (format, "tag ignored") != NULL;
  return 1;
}

gboolean
ggpu_tiff_open (GgpuTiff *file, const char *path, const char *mode)
{
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc ();

  TIFFOpenOptionsSetErrorHandlerExtR (options, error_keep, file);
  TIFFOpenOptionsSetWarningHandlerExtR (options, warning_keep, file);
  file->tiff = TIFFOpenExt (path, mode, options);
  TIFFOpenOptionsFree (options);
  return file->tiff != NULL;
}

void
ggpu_tiff_clear (GgpuTiff *file)
{
  g_clear_pointer (&file->tiff, TIFFClose);
  g_clear_pointer (&file->problem, g_free);
}

int
ggpu_tiff_short (TIFF *tiff, guint32 tag)
{
  guint16 value = 0;

  TIFFGetFieldDefaulted (tiff, tag, &value);
  return value;
}

int
ggpu_tiff_sample_format (VipsBandFormat type)
{
  return vips_band_format_isuint (type)  ? SAMPLEFORMAT_UINT
         : vips_band_format_isint (type) ? SAMPLEFORMAT_INT
                                         : SAMPLEFORMAT_IEEEFP;
}

const char *
ggpu_tiff_description (TIFF *tiff)
{
  const char *description = NULL;

  return TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &description) ? description : "";
}

/* The meaning of the first channel beyond the colours, or -1. */
static int
page_first_extra (TIFF *tiff)
{
  guint16 count = 0, *meanings = NULL;

  return TIFFGetField (tiff, TIFFTAG_EXTRASAMPLES, &count, &meanings) && count ? *meanings : -1;
}

/* A text that is equal for pages that are stored alike. */
static char *
page_layout_new (TIFF *tiff)
{
  static const guint32 shorts[] = {
    TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_BITSPERSAMPLE, TIFFTAG_PHOTOMETRIC, TIFFTAG_SAMPLEFORMAT,
    TIFFTAG_COMPRESSION,     TIFFTAG_PLANARCONFIG,  TIFFTAG_ORIENTATION,
  };
  static const guint32 longs[] = {
    TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH,  TIFFTAG_TILEWIDTH,
    TIFFTAG_TILELENGTH, TIFFTAG_ROWSPERSTRIP,
  };
  GString *layout = g_string_new (NULL);
  guint32 size = 0;
  const guint8 *profile = NULL;
  guint16 *palette[3];

  for (gsize i = 0; i < G_N_ELEMENTS (shorts); i++)
    g_string_append_printf (layout, "%d ", ggpu_tiff_short (tiff, shorts[i]));
  for (gsize i = 0; i < G_N_ELEMENTS (longs); i++)
    {
      guint32 value = 0;

      TIFFGetField (tiff, longs[i], &value);
      g_string_append_printf (layout, "%u ", value);
    }
  if (TIFFGetField (tiff, TIFFTAG_COLORMAP, palette, palette + 1, palette + 2))
    for (int i = 0; i < 3 << ggpu_tiff_short (tiff, TIFFTAG_BITSPERSAMPLE); i++)
      g_string_append_printf (layout, "%x ", palette[i % 3][i / 3]);
  TIFFGetField (tiff, TIFFTAG_ICCPROFILE, &size, &profile);

  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_MD5, profile, size);

  g_string_append_printf (layout, "%d %s", page_first_extra (tiff), digest);
  return g_string_free (layout, FALSE);
}

static gboolean
page_is_whole (TIFF *tiff, guint64 file_size)
{
  guint32 count = TIFFIsTiled (tiff) ? TIFFNumberOfTiles (tiff) : TIFFNumberOfStrips (tiff);

  for (guint32 i = 0; i < count; i++)
    if (TIFFGetStrileOffset (tiff, i) + TIFFGetStrileByteCount (tiff, i) > file_size)
      return FALSE;
  return TRUE;
}

static void
page_list_metadata (GgpuPicture *picture, TIFF *tiff)
{
  guint64 offset, *offsets;
  guint16 count;

  if (*ggpu_tiff_description (tiff))
    ggpu_picture_holds (picture, "the TIFF description");
  if (TIFFGetField (tiff, TIFFTAG_EXIFIFD, &offset) || TIFFGetField (tiff, TIFFTAG_GPSIFD, &offset))
    ggpu_picture_holds (picture, "the EXIF data");
  for (int i = 0; i < TIFFGetTagListCount (tiff); i++)
    if (TIFFFieldIsAnonymous (TIFFFieldWithTag (tiff, TIFFGetTagListEntry (tiff, i))))
      ggpu_picture_holds (picture, "the private TIFF tags");
  if (TIFFGetField (tiff, TIFFTAG_SUBIFD, &count, &offsets))
    ggpu_report_note (picture->path, "the output drops the SubIFDs, such as a pyramid's levels");
  if (ggpu_tiff_short (tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE
      || ggpu_tiff_short (tiff, TIFFTAG_BITSPERSAMPLE) < 8)
    ggpu_report_note (picture->path, GGPU_NOTE_EXPANDED);
}

/* How many pages ImageJ's description promises, or 0. */
static gint64
description_count_pages (const char *description)
{
  const char *key = "\nimages=";
  const char *found = g_str_has_prefix (description, "ImageJ=") ? strstr (description, key) : NULL;

  return found ? g_ascii_strtoll (found + strlen (key), NULL, 10) : 0;
}

/* libvips would take the pages before a cut for the whole file. */
static gboolean
stacks_find (GgpuPicture *picture, GArray *stacks, GError **error)
{
  g_auto (GgpuTiff) file = { 0 };
  g_autofree char *last_layout = NULL;
  int n_pages = 0;

  if (!ggpu_tiff_open (&file, picture->path, "rm"))
    return ggpu_fail (error, "it is truncated or damaged (%s)", file.problem);

  const gint64 promised = description_count_pages (ggpu_tiff_description (file.tiff));

  for (gboolean is_last = FALSE; !is_last; n_pages++)
    {
      if ((n_pages > 0 && !TIFFReadDirectory (file.tiff))
          || !page_is_whole (file.tiff, picture->size))
        return ggpu_fail (error, "it is truncated or damaged at page %d", n_pages + 1);

      char *layout = page_layout_new (file.tiff);
      Stack stack = { n_pages, 0, page_first_extra (file.tiff) > EXTRASAMPLE_UNSPECIFIED };

      if (g_strcmp0 (layout, last_layout) != 0)
        {
          ggpu_tiff_describe_plain (file.tiff, &stack.plain);
          stack.header = stack.plain.header;
          g_array_append_val (stacks, stack);
        }
      g_array_index (stacks, Stack, stacks->len - 1).n_pages++;
      g_free (last_layout);
      last_layout = layout;
      page_list_metadata (picture, file.tiff);
      is_last = TIFFLastDirectory (file.tiff);
    }
  return n_pages >= promised
         || ggpu_fail (error,
                       "ImageJ's description promises %" G_GINT64_FORMAT " pages, but it has %d: "
                       "it is truncated, or in ImageJ's own layout for stacks over 4 GB",
                       promised, n_pages);
}

static gboolean
reader_turn_to (Reader *reader, const char *path, const Stack *stack, GError **error)
{
  if (reader->current != stack)
    {
      g_clear_object (&reader->image);
      reader->current = stack;
      reader->image = ggpu_vips_load ("tiffload_source", path, VIPS_FAIL_ON_WARNING, stack->first,
                                      stack->n_pages, error);
    }
  return reader->image != NULL;
}

/* Only the metadata: the image itself keeps the file open, and there may be thousands. */
static VipsImage *
header_new (VipsImage *image)
{
  VipsImage *header = vips_image_new ();

  ggpu_vips_copy_metadata (image, header);
  return header;
}

static gboolean
tiff_open (GgpuPicture *picture, GError **error)
{
  Reader *reader = picture->state = g_new0 (Reader, 1);

  reader->stacks = g_array_new (FALSE, FALSE, sizeof (Stack));
  if (!stacks_find (picture, reader->stacks, error))
    return FALSE;
  for (guint i = 0; i < reader->stacks->len; i++)
    {
      Stack *stack = &g_array_index (reader->stacks, Stack, i);
      GgpuPage page = stack->plain;

      if (!page.colours)
        {
          if (!reader_turn_to (reader, picture->path, stack, error)
              || !ggpu_vips_describe (reader->image, &page, error))
            return FALSE;
          page.header = stack->header = header_new (reader->image);
        }
      if (page.has_alpha && !stack->has_alpha)
        {
          page.has_alpha = FALSE;
          page.n_extra++;
        }
      page.holds_measurements
          = !ggpu_page_has (&page, VIPS_META_ICC_NAME)
            && (!vips_band_format_isuint (page.samples.type)
                || (page.colours == GGPU_COLOURS_GREY && page.samples.type != VIPS_FORMAT_UCHAR));
      for (int k = 0; k < stack->n_pages; k++)
        g_array_append_val (picture->pages, page);
    }
  return TRUE;
}

static gboolean
tiff_read (GgpuPicture *picture, int page, int y, int n_rows, guint8 *rows, GError **error)
{
  Reader *reader = picture->state;
  const Stack *stack = &g_array_index (reader->stacks, Stack, 0);

  while (page >= stack->first + stack->n_pages)
    stack++;
  if (stack->plain.colours)
    return ggpu_tiff_read_plain (&reader->plain, picture, page, y, n_rows, rows, error);

  int top = (page - stack->first) * ggpu_picture_page (picture, page)->bounds.height;

  return reader_turn_to (reader, picture->path, stack, error)
         && ggpu_vips_read (reader->image, top + y, n_rows, rows, error);
}

static void
reader_free (gpointer data)
{
  Reader *reader = data;

  for (guint i = 0; i < reader->stacks->len; i++)
    g_clear_object (&g_array_index (reader->stacks, Stack, i).header);
  g_array_unref (reader->stacks);
  g_clear_object (&reader->image);
  ggpu_tiff_clear (&reader->plain.file);
  g_free (reader->plain.rows);
  g_free (reader);
}

const GgpuFormat ggpu_format_tiff = {
  .name = "TIFF",
  .suffixes = { "tif", "tiff" },
  .signatures = { "II", "MM" },
  .has_alpha = TRUE,
  .has_pages = TRUE,
  .open = tiff_open,
  .read = tiff_read,
  .state_free = reader_free,
  .write = ggpu_tiff_write,
};
