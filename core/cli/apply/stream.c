#include "cli/apply/stream.h"

#include "cli/apply/chain.h"
#include "cli/apply/colour.h"
#include "cli/apply/report.h"
#include "cli/apply/stage.h"
#include "plan/region.h"
#include "util/error.h"

enum
{
  BAND_BYTES = 16 << 20, /* Enough to keep a device or many cores busy. */
  BAND_HALOS = 4,        /* So that the halo is a small part of the work. */
};

struct GgpuStream
{
  GPtrArray *feeds; /* The input's comes first. */
  GPtrArray *stages;
  GPtrArray *ends; /* The last stage for each of the first feed's. */
  GgpuPage result;
  GgpuPace pace;
};

static void
feed_free (gpointer data)
{
  g_ptr_array_unref (((GgpuFeed *)data)->stages);
  g_free (data);
}

void
ggpu_stream_free (GgpuStream *stream)
{
  g_ptr_array_unref (stream->ends);
  g_ptr_array_unref (stream->stages);
  g_ptr_array_unref (stream->feeds);
  g_free (stream);
}

static GgpuStage *
stream_add_stage (GgpuStream *stream, GgpuStage stage)
{
  stage.top = stage.bottom = stage.bounds.y;
  g_ptr_array_add (stream->stages, g_memdup2 (&stage, sizeof stage));
  return stream->stages->pdata[stream->stages->len - 1];
}

static GgpuFeed *
stream_add_feed (GgpuStream *stream, GgpuPicture *picture, int index)
{
  const GgpuPage *page = ggpu_picture_page (picture, index);
  GgpuFeed *feed = g_new (GgpuFeed, 1);

  *feed = (GgpuFeed){ picture, index, page, g_ptr_array_new () };
  g_ptr_array_add (stream->feeds, feed);
  for (int i = 0; i <= page->n_extra; i++)
    {
      GgpuPixel pixel = i ? ggpu_page_extra_pixel (page) : ggpu_page_pixel (page, picture->path);

      g_ptr_array_add (
          feed->stages,
          stream_add_stage (stream, (GgpuStage){ feed, .pixel = pixel, .bounds = page->bounds }));
    }
  return feed;
}

static GgpuStage *
stream_add_aux (GgpuStream *stream, GgpuPicture *aux, GError **error)
{
  const GgpuFeed *input = stream->feeds->pdata[0];
  const GgpuFeed *feed = stream_add_feed (stream, aux, aux->pages->len > 1 ? input->index : 0);
  const GeglRectangle *has = &feed->page->bounds, *wanted = &input->page->bounds;

  if (input->page->n_extra > 0 || feed->page->n_extra > 0)
    ggpu_fail (error, "a filter of two pictures takes no channels beyond colour and alpha");
  else if (!gegl_rectangle_equal (has, wanted))
    ggpu_fail (error, "it is %d×%d, but the second picture, %s, is %d×%d", wanted->width,
               wanted->height, aux->path, has->width, has->height);
  else
    return feed->stages->pdata[0];
  return NULL;
}

static gboolean
plan_reads_all (const GgpuPlan *plan)
{
  return ggpu_plan_wraps (plan) || ggpu_plan_is_whole (plan)
         || ggpu_plan_count_whole_reductions (plan) > 0;
}

/* A user's kernel may work in another type or curve, from which babl converts. */
static GgpuPixel
link_output (const GgpuLink *link, const GgpuPlan *plan, const GgpuPixel *input)
{
  const GgpuCommon common = {
    *input,
    .precision = link->asks_for_float ? GGPU_PRECISION_FLOAT : GGPU_PRECISION_INPUT,
  };

  return ggpu_plan_custom (plan) ? ggpu_common_output (&common) : plan->output;
}

/* Puts a link after `end`, in the same stage if their plans join. Returns the new end. */
static GgpuStage *
stream_add_link (GgpuStream *stream, GgpuStage *end, GgpuLink *link, GgpuPicture *aux_picture,
                 GError **error)
{
  const GgpuFeed *feed = stream->feeds->pdata[0];
  GgpuStage *aux = aux_picture ? stream_add_aux (stream, aux_picture, error) : NULL;

  if (aux_picture && !aux)
    return NULL;

  const GgpuPlan *plan = ggpu_link_plan (link, end->pixel.format, aux ? aux->pixel.format : NULL,
                                         aux ? aux->bounds : (GeglRectangle){ 0 },
                                         feed->page->holds_measurements, error);
  GgpuPlan *joined = plan && end->plan ? ggpu_plan_join (end->plan, plan) : NULL;

  if (!plan)
    return NULL;
  if (feed->page->holds_measurements && link->has_auto_light)
    ggpu_report_note (feed->picture->path, "it holds measurements, so light=auto means stored "
                                           "(--content=pictures overrides that)");
  if (plan->n_steps == 0)
    {
      g_clear_pointer (&joined, ggpu_plan_unref);
      return end;
    }
  if (joined)
    {
      g_autofree char *before = end->name;

      end->name = g_strjoin ("+", before, link->name, NULL);
      ggpu_plan_unref (end->plan);
      end->plan = joined;
      end->pixel = joined->output;
      end->bounds = ggpu_plan_output_bounds (plan, &end->bounds);
      end->top = end->bottom = end->bounds.y;
      return end;
    }
  return stream_add_stage (stream, (GgpuStage){
                                       .plan = ggpu_plan_ref (plan),
                                       .name = g_strdup (link->name),
                                       .input = end,
                                       .aux = plan->aux.format ? aux : NULL,
                                       .pixel = link_output (link, plan, &end->pixel),
                                       .bounds = ggpu_plan_output_bounds (plan, &end->bounds),
                                   });
}

/* Measurements that become floats keep their numbers. */
static gboolean
stream_describe_result (GgpuStream *stream, GPtrArray *chain, GError **error)
{
  const GgpuPage *input = ((GgpuFeed *)stream->feeds->pdata[0])->page;
  const GgpuStage *end = stream->ends->pdata[0];
  GgpuPage *result = &stream->result;

  *result = *input;
  result->bounds = end->bounds;
  result->has_alpha = end->pixel.has_alpha;
  result->colours = end->pixel.channels - end->pixel.has_alpha;
  if (ggpu_chain_asks_for_float (chain)
      || end->pixel.type != ggpu_samples_working_type (input->samples))
    result->samples = ggpu_samples_of_pixel (&end->pixel);
  if (input->holds_measurements && vips_band_format_isfloat (result->samples.type))
    result->samples.unit = input->samples.unit;
  for (guint i = 1; i < stream->ends->len; i++)
    if (((GgpuStage *)stream->ends->pdata[i])->pixel.channels > 1)
      return ggpu_fail (error, "a filter that adds alpha takes no channels beyond the colours");
  return TRUE;
}

static void
stream_choose_band (GgpuStream *stream, guint64 memory)
{
  const int height = stream->result.bounds.height;
  guint64 widest = 1, all = 0, halo = 0;
  gboolean measures = FALSE;

  for (guint i = 0; i < stream->stages->len; i++)
    {
      GgpuStage *stage = stream->stages->pdata[i];

      widest = MAX (widest, ggpu_stage_row_size (stage));
      all += ggpu_stage_row_size (stage);
      if (!stage->plan)
        continue;

      const GgpuHalo own = ggpu_plan_halo (stage->plan);

      halo = MAX (halo, (guint64)ggpu_halo_height (&own));
      measures |= ggpu_plan_count_whole_reductions (stage->plan) > 0;
      stage->is_kept_whole = ggpu_plan_is_whole (stage->plan);
      stage->input->is_kept_whole |= plan_reads_all (stage->plan);
      if (stage->aux)
        stage->aux->is_kept_whole = plan_reads_all (stage->plan);
    }

  /* In one band, a device gets the picture once for both its statistics and its result. */
  guint64 rows = measures && all * height <= memory
                     ? (guint64)height
                     : MIN (MAX (BAND_BYTES / widest, BAND_HALOS * halo), memory / (3 * all + 1));

  stream->pace.band = rows >= (guint64)height
                          ? ggpu_tile_floor (height + 2 * GGPU_STAGE_TILE_SIDE)
                          : MAX (ggpu_tile_floor ((int)rows), GGPU_STAGE_TILE_SIDE);
}

GgpuStream *
ggpu_stream_new (GPtrArray *chain, GgpuPicture *picture, GgpuPicture *const *aux, int page,
                 guint64 memory, gboolean is_crowded, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&ggpu_stage_mutex);
  g_autoptr (GgpuStream) stream = g_new0 (GgpuStream, 1);

  stream->pace.is_crowded = is_crowded;
  stream->feeds = g_ptr_array_new_with_free_func (feed_free);
  stream->stages = g_ptr_array_new_with_free_func (ggpu_stage_free);
  stream->ends = g_ptr_array_copy (stream_add_feed (stream, picture, page)->stages, NULL, NULL);
  for (guint i = 0; i < stream->ends->len; i++)
    for (guint k = 0; k < chain->len; k++)
      if (!(stream->ends->pdata[i]
            = stream_add_link (stream, stream->ends->pdata[i], chain->pdata[k], aux[k], error)))
        return NULL;
  if (!stream_describe_result (stream, chain, error))
    return NULL;
  stream_choose_band (stream, memory);
  return g_steal_pointer (&stream);
}

const GgpuPage *
ggpu_stream_result (const GgpuStream *stream)
{
  return &stream->result;
}

guint64
ggpu_stream_bytes (const GgpuStream *stream)
{
  guint64 bytes = 0;

  for (guint i = 0; i < stream->stages->len; i++)
    {
      const GgpuStage *stage = stream->stages->pdata[i];
      const int height = stage->bounds.height;

      bytes
          += ggpu_stage_row_size (stage)
             * (stage->is_kept_whole ? height
                                     : MIN (2 * stream->pace.band + GGPU_STAGE_TILE_SIDE, height));
    }
  return bytes;
}

double
ggpu_stream_cost (const GgpuStream *stream)
{
  double seconds = 0;

  for (guint i = 0; i < stream->stages->len; i++)
    {
      const GgpuStage *stage = stream->stages->pdata[i];

      if (stage->plan)
        seconds += ggpu_plan_cost (stage->plan) * ggpu_rect_area (&stage->bounds);
    }
  return seconds;
}

static gboolean
stream_prepare (const GgpuStream *stream)
{
  for (guint i = 0; i < stream->stages->len; i++)
    if (ggpu_stage_prepare (stream->stages->pdata[i], &stream->pace))
      return TRUE;
  return FALSE;
}

gboolean
ggpu_stream_await_device (GgpuStream *stream, gint64 deadline, guint64 bytes, GError **error)
{
  const GgpuFeed *feed = stream->feeds->pdata[0];
  GgpuStage *first = feed->stages->pdata[0];
  const guint64 rows
      = 2 * stream->pace.band + bytes / (ggpu_stage_row_size (first) * feed->stages->len);
  const int bottom = (int)MIN (rows, (guint64)first->bounds.height);

  while (g_get_monotonic_time () < deadline && stream_prepare (stream))
    if (first->bottom >= bottom)
      g_usleep (4000);
    else if (!ggpu_stage_make (first, first->bottom + 1, &stream->pace, error))
      return FALSE;
  return TRUE;
}

gboolean
ggpu_stream_read (GgpuStream *stream, const GgpuPage *page, int y, int n_rows, guint8 *rows,
                  GError **error)
{
  const GgpuFeed *feed = stream->feeds->pdata[0];

  for (int i = 0, channel = 0; i <= page->n_extra; i++)
    {
      GgpuStage *end = stream->ends->pdata[i];
      const GeglRectangle rect
          = ggpu_stage_rows (end, end->bounds.y + y, end->bounds.y + y + n_rows);
      const gboolean is_direct = ggpu_page_stores (page, &end->pixel);

      if (rect.y < end->top)
        return ggpu_fail (error, "the encoder asks for rows out of their order");
      ggpu_stage_forget (end, MIN (rect.y, end->bottom));

      g_autofree guint8 *pixels
          = is_direct ? NULL : ggpu_rows_new (&rect, ggpu_stage_row_size (end), error);

      if ((!is_direct && !pixels)
          || !ggpu_stage_make (end, ggpu_rect_bottom (&rect), &stream->pace, error))
        return FALSE;
      gegl_buffer_get (end->buffer, &rect, 1, end->pixel.format, is_direct ? rows : pixels,
                       GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
      if (!is_direct
          && ggpu_page_pack (page, channel, rows, (gsize)rect.width * n_rows, &end->pixel, pixels))
        ggpu_report_note (feed->picture->path, GGPU_NOTE_CLIPPED);
      channel += i == 0 ? (int)page->colours + page->has_alpha : 1;
    }
  return TRUE;
}
