#include "cli/apply/stream.h"

#include "cli/apply/chain.h"
#include "cli/apply/colour.h"
#include "cli/apply/report.h"
#include "plan/region.h"
#include "run/backend.h"
#include "run/run.h"
#include "tiles/tiles.h"
#include "util/error.h"

enum
{
  BAND_BYTES = 16 << 20, /* Enough to keep a device or many cores busy. */
  BAND_HALOS = 4,        /* So that the halo is a small part of the work. */
  TILE_SIDE = 128,       /* Bands begin and end on multiples of this. */
};

/* A page of a file. Its colours and alpha go to one stage, and each extra channel to another. */
typedef struct
{
  GgpuPicture *picture;
  int index;
  const GgpuPage *page;
  GPtrArray *stages;
} Feed;

typedef struct Stage Stage;

struct Stage
{
  Feed *feed; /* Or else it has a plan. */
  GgpuPlan *plan;
  char *name;
  Stage *input;
  Stage *aux;
  GgpuStatistics statistics;

  GgpuPixel pixel;
  GeglRectangle bounds;
  GeglBuffer *buffer;
  int top; /* The rows that it holds, up to but not including `bottom`. */
  int bottom;
  gboolean is_kept_whole;
};

struct GgpuStream
{
  GPtrArray *feeds; /* The input's comes first. */
  GPtrArray *stages;
  GPtrArray *ends; /* The last stage for each of the first feed's. */
  GgpuPage result;
  int band; /* In rows. */
};

/* One stream at a time plans, or filters on the processor. The executor has all cores for a band,
 * and the other files are decoded and encoded meanwhile. A GPU takes several bands at once. */
static GMutex core_mutex;

static int
rect_bottom (const GeglRectangle *rect)
{
  return rect->y + rect->height;
}

static int
tile_floor (int y)
{
  return y - (y % TILE_SIDE + TILE_SIDE) % TILE_SIDE;
}

static void
feed_free (gpointer data)
{
  g_ptr_array_unref (((Feed *)data)->stages);
  g_free (data);
}

static void
stage_free (gpointer data)
{
  Stage *stage = data;

  g_clear_pointer (&stage->plan, ggpu_plan_unref);
  g_clear_object (&stage->buffer);
  g_free (stage->name);
  g_free (stage);
}

void
ggpu_stream_free (GgpuStream *stream)
{
  g_ptr_array_unref (stream->ends);
  g_ptr_array_unref (stream->stages);
  g_ptr_array_unref (stream->feeds);
  g_free (stream);
}

static Stage *
stream_add_stage (GgpuStream *stream, Stage stage)
{
  stage.top = stage.bottom = stage.bounds.y;
  g_ptr_array_add (stream->stages, g_memdup2 (&stage, sizeof stage));
  return stream->stages->pdata[stream->stages->len - 1];
}

static Feed *
stream_add_feed (GgpuStream *stream, GgpuPicture *picture, int index)
{
  const GgpuPage *page = ggpu_picture_page (picture, index);
  Feed *feed = g_new (Feed, 1);

  *feed = (Feed){ picture, index, page, g_ptr_array_new () };
  g_ptr_array_add (stream->feeds, feed);
  for (int i = 0; i <= page->n_extra; i++)
    {
      GgpuPixel pixel = i ? ggpu_page_extra_pixel (page) : ggpu_page_pixel (page, picture->path);

      g_ptr_array_add (feed->stages, stream_add_stage (stream, (Stage){ feed, .pixel = pixel,
                                                                        .bounds = page->bounds }));
    }
  return feed;
}

static Stage *
stream_add_aux (GgpuStream *stream, GgpuPicture *aux, GError **error)
{
  const Feed *input = stream->feeds->pdata[0];
  const Feed *feed = stream_add_feed (stream, aux, aux->pages->len > 1 ? input->index : 0);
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
static Stage *
stream_add_link (GgpuStream *stream, Stage *end, GgpuLink *link, GgpuPicture *aux_picture,
                 GError **error)
{
  const Feed *feed = stream->feeds->pdata[0];
  Stage *aux = aux_picture ? stream_add_aux (stream, aux_picture, error) : NULL;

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
  return stream_add_stage (stream, (Stage){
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
  const GgpuPage *input = ((Feed *)stream->feeds->pdata[0])->page;
  const Stage *end = stream->ends->pdata[0];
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
    if (((Stage *)stream->ends->pdata[i])->pixel.channels > 1)
      return ggpu_fail (error, "a filter that adds alpha takes no channels beyond the colours");
  return TRUE;
}

static guint64
stage_row_size (const Stage *stage)
{
  return (guint64)stage->bounds.width * ggpu_pixel_size (&stage->pixel);
}

static void
stream_choose_band (GgpuStream *stream, guint64 memory)
{
  const int height = stream->result.bounds.height;
  guint64 widest = 1, all = 0, halo = 0;
  gboolean measures = FALSE;

  for (guint i = 0; i < stream->stages->len; i++)
    {
      Stage *stage = stream->stages->pdata[i];

      widest = MAX (widest, stage_row_size (stage));
      all += stage_row_size (stage);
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

  stream->band = rows >= (guint64)height ? tile_floor (height + 2 * TILE_SIDE)
                                         : MAX (tile_floor ((int)rows), TILE_SIDE);
}

GgpuStream *
ggpu_stream_new (GPtrArray *chain, GgpuPicture *picture, GgpuPicture *const *aux, int page,
                 guint64 memory, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&core_mutex);
  g_autoptr (GgpuStream) stream = g_new0 (GgpuStream, 1);

  stream->feeds = g_ptr_array_new_with_free_func (feed_free);
  stream->stages = g_ptr_array_new_with_free_func (stage_free);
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
      const Stage *stage = stream->stages->pdata[i];
      const int height = stage->bounds.height;

      bytes += stage_row_size (stage)
               * (stage->is_kept_whole ? height : MIN (2 * stream->band + TILE_SIDE, height));
    }
  return bytes;
}

double
ggpu_stream_cost (const GgpuStream *stream)
{
  double seconds = 0;

  for (guint i = 0; i < stream->stages->len; i++)
    {
      const Stage *stage = stream->stages->pdata[i];

      if (stage->plan)
        seconds += ggpu_plan_cost (stage->plan) * ggpu_rect_area (&stage->bounds);
    }
  return seconds;
}

static GeglBuffer *
stage_buffer (Stage *stage)
{
  const GeglRectangle *bounds = &stage->bounds;

  if (!stage->buffer)
    stage->buffer
        = g_object_new (GEGL_TYPE_BUFFER, "x", bounds->x, "y", bounds->y, "width", bounds->width,
                        "height", bounds->height, "format", stage->pixel.format, "tile-width",
                        TILE_SIDE, "tile-height", TILE_SIDE, "initialized", FALSE, NULL);
  return stage->buffer;
}

static GeglRectangle
stage_rows (const Stage *stage, int top, int bottom)
{
  return (GeglRectangle){ stage->bounds.x, top, stage->bounds.width,
                          MIN (bottom, rect_bottom (&stage->bounds)) - top };
}

/* Frees the rows above `y`. GEGL frees only tiles that lie wholly inside the buffer, and one tile
 * that stayed would hold on to a huge page. */
static void
stage_forget (Stage *stage, int y)
{
  const int left = tile_floor (stage->bounds.x), top = tile_floor (stage->top);
  const int right = tile_floor (stage->bounds.x + stage->bounds.width + TILE_SIDE - 1);
  const GeglRectangle tiles = { left, top, right - left, tile_floor (y) - top };

  if (tiles.height > 0)
    {
      gegl_buffer_set_extent (stage_buffer (stage), &tiles);
      gegl_buffer_clear (stage->buffer, &tiles);
      gegl_buffer_set_extent (stage->buffer, &stage->bounds);
      stage->top = rect_bottom (&tiles);
    }
}

static guint8 *
rows_new (const GeglRectangle *rect, gsize row_size, GError **error)
{
  guint8 *rows = g_try_malloc_n (rect->height, row_size);

  if (!rows)
    ggpu_fail_with (error, GGPU_ERROR_MEMORY, "there is not enough memory for its rows");
  return rows;
}

static gboolean
feed_read (Feed *feed, int bottom, GError **error)
{
  const GgpuPage *page = feed->page;
  const Stage *first = feed->stages->pdata[0];
  const gboolean is_direct = ggpu_page_stores (page, &first->pixel);
  const GeglRectangle most = stage_rows (first, 0, TILE_SIDE);
  g_autofree guint8 *stored = rows_new (&most, ggpu_page_row_size (page), error);
  g_autofree guint8 *unpacked
      = stored && !is_direct ? rows_new (&most, stage_row_size (first), error) : NULL;

  if (!stored || (!is_direct && !unpacked))
    return FALSE;
  while (first->bottom < bottom)
    {
      const GeglRectangle rect = stage_rows (first, first->bottom, first->bottom + TILE_SIDE);

      if (!feed->picture->format->read (feed->picture, feed->index, rect.y, rect.height, stored,
                                        error))
        return FALSE;
      for (int i = 0, channel = 0; i < (int)feed->stages->len; i++)
        {
          Stage *stage = feed->stages->pdata[i];
          const GgpuSink sink = ggpu_sink_for_buffer (stage_buffer (stage));

          if (!is_direct)
            ggpu_page_unpack (page, channel, stored, (gsize)rect.width * rect.height, &stage->pixel,
                              unpacked);
          ggpu_sink_write (
              &sink, &(GgpuView){ is_direct ? stored : unpacked, stage_row_size (stage), rect });
          stage->bottom = rect_bottom (&rect);
          channel += stage->pixel.channels;
        }
    }
  return TRUE;
}

static gboolean stage_make (Stage *stage, int bottom, int band, GError **error);

static gboolean
stage_make_band (Stage *stage, int band, GError **error) /* NOLINT(misc-no-recursion) */
{
  Stage *const sources[] = { stage->input, stage->aux };
  const GgpuRequest request = {
    .name = stage->name,
    .plan = stage->plan,
    .input = stage_buffer (stage->input),
    .aux = stage->aux ? stage_buffer (stage->aux) : NULL,
    .aux_bounds = stage->aux ? stage->aux->bounds : stage->bounds,
    .bounds = stage->input->bounds,
    .rect = ggpu_plan_is_whole (stage->plan)
                ? stage->bounds
                : stage_rows (stage, stage->bottom, tile_floor (stage->bottom + band)),
    .output = stage_buffer (stage),
    .statistics = &stage->statistics,
  };
  const GeglRectangle required = ggpu_plan_required (stage->plan, stage->statistics.is_known,
                                                     &request.bounds, &request.rect);

  for (gsize i = 0; i < G_N_ELEMENTS (sources) && sources[i]; i++)
    {
      const GeglRectangle needed = ggpu_rect_clamp (&required, &sources[i]->bounds);

      if (!ggpu_plan_wraps (stage->plan))
        stage_forget (sources[i], MIN (needed.y, sources[i]->bottom));
      if (!stage_make (sources[i], rect_bottom (&needed), band, error))
        return FALSE;
    }

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker
      = ggpu_backend_is_gpu () ? NULL : g_mutex_locker_new (&core_mutex);

  stage->bottom = rect_bottom (&request.rect);
  return ggpu_run (&request, error);
}

/* Makes sure of the rows above `bottom`. */
static gboolean
stage_make (Stage *stage, int bottom, int band, GError **error) /* NOLINT(misc-no-recursion) */
{
  while (stage->bottom < bottom)
    if (!(stage->feed ? feed_read (stage->feed, bottom, error)
                      : stage_make_band (stage, band, error)))
      return FALSE;
  return TRUE;
}

gboolean
ggpu_stream_read (GgpuStream *stream, const GgpuPage *page, int y, int n_rows, guint8 *rows,
                  GError **error)
{
  const Feed *feed = stream->feeds->pdata[0];

  for (int i = 0, channel = 0; i <= page->n_extra; i++)
    {
      Stage *end = stream->ends->pdata[i];
      const GeglRectangle rect = stage_rows (end, end->bounds.y + y, end->bounds.y + y + n_rows);
      const gboolean is_direct = ggpu_page_stores (page, &end->pixel);

      if (rect.y < end->top)
        return ggpu_fail (error, "the encoder asks for rows out of their order");
      stage_forget (end, MIN (rect.y, end->bottom));

      g_autofree guint8 *pixels = is_direct ? NULL : rows_new (&rect, stage_row_size (end), error);

      if ((!is_direct && !pixels) || !stage_make (end, rect_bottom (&rect), stream->band, error))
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
