#include "cli/apply/convert.h"

#include "cli/apply/ahead.h"
#include "cli/apply/chain.h"
#include "cli/apply/report.h"
#include "cli/apply/stream.h"
#include "util/error.h"

static GgpuPicture *
picture_open (const char *path, GgpuContent content, GError **error)
{
  GgpuPicture *picture = ggpu_picture_open (path, error);

  for (guint i = 0; picture && content != GGPU_CONTENT_AUTO && i < picture->pages->len; i++)
    ggpu_picture_page (picture, (int)i)->holds_measurements = content == GGPU_CONTENT_MEASUREMENTS;
  return picture;
}

/* Opens a link's second picture, or opens it again to read it from the top. */
static gboolean
conversion_open_aux (GgpuConversion *conversion, guint index, GError **error)
{
  const GgpuLink *link = conversion->options->chain->pdata[index];
  g_autofree char *name = g_path_get_basename (conversion->file->input);
  g_autofree char *path = g_build_filename (
      link->aux, g_file_test (link->aux, G_FILE_TEST_IS_DIR) ? name : NULL, NULL);
  const guint n_pages = conversion->picture->pages->len;
  GgpuPicture **aux = &conversion->aux[index];

  g_clear_pointer (aux, ggpu_picture_close);
  *aux = picture_open (path, conversion->options->content, error);
  if (*aux
      && ((*aux)->pages->len == 1 || (*aux)->pages->len == n_pages
          || ggpu_fail (error, "it has %u pages, not 1 or %u", (*aux)->pages->len, n_pages)))
    return TRUE;
  g_prefix_error (error, "the second picture, %s: ", path);
  return FALSE;
}

/* The nearest that the output's format can hold. */
static GgpuPage
conversion_fit_page (const GgpuConversion *conversion, GgpuPage page)
{
  const GgpuFormat *format = conversion->format;
  const char *path = conversion->file->input;
  const gboolean is_deep = format->most_bits == 16 && page.samples.type != VIPS_FORMAT_UCHAR;
  const GgpuSamples held = ggpu_samples_of_type (is_deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR);

  if (format->most_bits && page.samples.type != held.type)
    {
      ggpu_report_note (path, "%s can't hold %s, so they are scaled to %s", format->name,
                        ggpu_samples_name (page.samples), ggpu_samples_name (held));
      page.samples = held;
    }
  if (page.has_alpha && !format->has_alpha)
    {
      ggpu_report_note (path, "%s can't hold alpha, so the picture is laid on %s", format->name,
                        page.holds_measurements ? "0" : "white");
      page.has_alpha = FALSE;
    }
  if (page.n_extra > 0 && !format->has_pages)
    {
      ggpu_report_note (path, "the output drops the channels beyond colour and alpha");
      page.n_extra = 0;
    }
  return page;
}

/* With a file for each worker, no core is left for it. */
static gboolean
conversion_filters_ahead (const GgpuConversion *conversion)
{
  return (int)conversion->options->files->len < conversion->options->n_workers;
}

static void
conversion_close_page (GgpuConversion *conversion)
{
  g_clear_pointer (&conversion->ahead, ggpu_ahead_free);
  g_clear_pointer (&conversion->stream, ggpu_stream_free);
}

static gboolean
conversion_turn_to (GgpuConversion *conversion, int page, GError **error)
{
  const GgpuBatchOptions *options = conversion->options;

  conversion_close_page (conversion);
  conversion->page = page;
  conversion->stream = ggpu_stream_new (options->chain, conversion->picture, conversion->aux, page,
                                        options->memory, ggpu_apply_is_crowded (options), error);
  return conversion->stream != NULL;
}

static gboolean
conversion_plan (GgpuConversion *conversion, GError **error)
{
  const GgpuPicture *picture = conversion->picture;
  const gboolean is_same = picture->format == conversion->format;
  const guint n_pages = is_same || conversion->format->has_pages ? picture->pages->len : 1;

  if (n_pages < picture->pages->len)
    ggpu_report_note (picture->path, "the output drops all pages but the first");
  for (guint i = 0; !is_same && i < picture->own_metadata->len; i++)
    ggpu_report_note (picture->path, "the output drops %s",
                      (char *)picture->own_metadata->pdata[i]);
  for (guint i = 0; i < n_pages; i++)
    {
      if (!conversion_turn_to (conversion, (int)i, error))
        return FALSE;

      const GgpuPage page
          = conversion_fit_page (conversion, *ggpu_stream_result (conversion->stream));
      const guint64 pixels = (guint64)page.bounds.width * page.bounds.height;
      const gsize ahead
          = conversion_filters_ahead (conversion)
                ? ggpu_ahead_count_bytes (ggpu_page_row_size (&page), page.bounds.height)
                : 0;

      g_array_append_val (conversion->pages, page);
      conversion->cost += ggpu_stream_cost (conversion->stream);
      conversion->bytes
          = MAX (conversion->bytes, ggpu_stream_bytes (conversion->stream) + picture->decoder_bytes
                                        + ahead + pixels * conversion->format->encoder_bytes);
    }
  return conversion->page == 0 || conversion_turn_to (conversion, 0, error);
}

GgpuConversion *
ggpu_conversion_new (const GgpuBatchOptions *options, const GgpuFile *file, GError **error)
{
  g_autoptr (GgpuConversion) conversion = g_new (GgpuConversion, 1);

  *conversion = (GgpuConversion){
    .options = options,
    .file = file,
    .format = ggpu_format_for_name (file->output),
    .picture = picture_open (file->input, options->content, error),
    .aux = g_new0 (GgpuPicture *, options->chain->len),
    .pages = g_array_new (FALSE, FALSE, sizeof (GgpuPage)),
  };
  if (!conversion->picture)
    return NULL;
  if (!conversion->format)
    conversion->format = conversion->picture->format;
  for (guint i = 0; i < options->chain->len; i++)
    if (((GgpuLink *)options->chain->pdata[i])->aux && !conversion_open_aux (conversion, i, error))
      return NULL;
  return conversion_plan (conversion, error) ? g_steal_pointer (&conversion) : NULL;
}

void
ggpu_conversion_free (GgpuConversion *conversion)
{
  ggpu_report_progress ((double)conversion->file->size - conversion->work_done);
  conversion_close_page (conversion);
  for (guint i = 0; i < conversion->options->chain->len; i++)
    g_clear_pointer (&conversion->aux[i], ggpu_picture_close);
  g_clear_pointer (&conversion->picture, ggpu_picture_close);
  g_array_unref (conversion->pages);
  g_free (conversion->aux);
  g_free (conversion);
}

static gboolean
conversion_next_page (GgpuConversion *conversion, int page, GError **error)
{
  conversion_close_page (conversion);
  for (guint i = 0; i < conversion->options->chain->len; i++)
    if (conversion->aux[i] && conversion->aux[i]->pages->len == 1
        && !conversion_open_aux (conversion, i, error))
      return FALSE;
  return conversion_turn_to (conversion, page, error);
}

static gboolean
conversion_filter_rows (gpointer data, int y, int n_rows, guint8 *rows, GError **error)
{
  GgpuConversion *conversion = data;

  return ggpu_stream_read (conversion->stream,
                           &g_array_index (conversion->pages, GgpuPage, conversion->page), y,
                           n_rows, rows, error);
}

static gboolean
conversion_get_rows (gpointer data, int index, int y, int n_rows, guint8 *rows, GError **error)
{
  GgpuConversion *conversion = data;
  const GgpuPage *page = &g_array_index (conversion->pages, GgpuPage, index);
  const double work
      = (double)conversion->file->size * n_rows / page->bounds.height / conversion->pages->len;

  if (index != conversion->page && !conversion_next_page (conversion, index, error))
    return FALSE;
  if (!conversion->ahead && conversion_filters_ahead (conversion))
    conversion->ahead = ggpu_ahead_new (ggpu_page_row_size (page), page->bounds.height,
                                        conversion_filter_rows, conversion, NULL);
  if (!(conversion->ahead ? ggpu_ahead_read (conversion->ahead, y, n_rows, rows, error)
                          : conversion_filter_rows (conversion, y, n_rows, rows, error)))
    return FALSE;
  conversion->work_done += work;
  ggpu_report_progress (work);
  return TRUE;
}

gboolean
ggpu_conversion_write (GgpuConversion *conversion, const char *path, GError **error)
{
  const GgpuWriting writing = {
    .path = path,
    .source = conversion->picture,
    .pages = &g_array_index (conversion->pages, GgpuPage, 0),
    .n_pages = (int)conversion->pages->len,
    .quality = conversion->options->quality,
    .asks_for_float = ggpu_chain_asks_for_float (conversion->options->chain),
    .get_rows = conversion_get_rows,
    .data = conversion,
  };
  const gboolean is_written = conversion->format->write (&writing, error);

  conversion_close_page (conversion);
  return is_written;
}
