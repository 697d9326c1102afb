#include "cli/apply/stage.h"

#include "cli/apply/colour.h"
#include "plan/region.h"
#include "run/backend.h"
#include "tiles/tiles.h"
#include "util/error.h"

GMutex ggpu_stage_mutex;

void
ggpu_stage_free (gpointer data)
{
  GgpuStage *stage = data;

  g_clear_pointer (&stage->plan, ggpu_plan_unref);
  g_clear_object (&stage->buffer);
  g_free (stage->name);
  g_free (stage);
}

guint64
ggpu_stage_row_size (const GgpuStage *stage)
{
  return (guint64)stage->bounds.width * ggpu_pixel_size (&stage->pixel);
}

static GeglBuffer *
stage_buffer (GgpuStage *stage)
{
  const GeglRectangle *bounds = &stage->bounds;

  if (!stage->buffer)
    stage->buffer = g_object_new (GEGL_TYPE_BUFFER, "x", bounds->x, "y", bounds->y, "width",
                                  bounds->width, "height", bounds->height, "format",
                                  stage->pixel.format, "tile-width", GGPU_STAGE_TILE_SIDE,
                                  "tile-height", GGPU_STAGE_TILE_SIDE, "initialized", FALSE, NULL);
  return stage->buffer;
}

GeglRectangle
ggpu_stage_rows (const GgpuStage *stage, int top, int bottom)
{
  return (GeglRectangle){ stage->bounds.x, top, stage->bounds.width,
                          MIN (bottom, ggpu_rect_bottom (&stage->bounds)) - top };
}

/* GEGL frees only tiles that lie wholly inside the buffer, and one tile that stayed would hold on
 * to a huge page. */
void
ggpu_stage_forget (GgpuStage *stage, int y)
{
  const int left = ggpu_tile_floor (stage->bounds.x), top = ggpu_tile_floor (stage->top);
  const int right
      = ggpu_tile_floor (stage->bounds.x + stage->bounds.width + GGPU_STAGE_TILE_SIDE - 1);
  const GeglRectangle tiles = { left, top, right - left, ggpu_tile_floor (y) - top };

  if (tiles.height > 0)
    {
      gegl_buffer_set_extent (stage_buffer (stage), &tiles);
      gegl_buffer_clear (stage->buffer, &tiles);
      gegl_buffer_set_extent (stage->buffer, &stage->bounds);
      stage->top = ggpu_rect_bottom (&tiles);
    }
}

guint8 *
ggpu_rows_new (const GeglRectangle *rect, gsize row_size, GError **error)
{
  guint8 *rows = g_try_malloc_n (rect->height, row_size);

  if (!rows)
    ggpu_fail_with (error, GGPU_ERROR_MEMORY, "there is not enough memory for its rows");
  return rows;
}

static gboolean
feed_read (GgpuFeed *feed, int bottom, GError **error)
{
  const GgpuPage *page = feed->page;
  const GgpuStage *first = feed->stages->pdata[0];
  const gboolean is_direct = ggpu_page_stores (page, &first->pixel);
  const GeglRectangle most = ggpu_stage_rows (first, 0, GGPU_STAGE_TILE_SIDE);
  g_autofree guint8 *stored = ggpu_rows_new (&most, ggpu_page_row_size (page), error);
  g_autofree guint8 *unpacked
      = stored && !is_direct ? ggpu_rows_new (&most, ggpu_stage_row_size (first), error) : NULL;

  if (!stored || (!is_direct && !unpacked))
    return FALSE;
  while (first->bottom < bottom)
    {
      const GeglRectangle rect
          = ggpu_stage_rows (first, first->bottom, first->bottom + GGPU_STAGE_TILE_SIDE);

      if (!feed->picture->format->read (feed->picture, feed->index, rect.y, rect.height, stored,
                                        error))
        return FALSE;
      for (int i = 0, channel = 0; i < (int)feed->stages->len; i++)
        {
          GgpuStage *stage = feed->stages->pdata[i];
          const GgpuSink sink = ggpu_sink_for_buffer (stage_buffer (stage));

          if (!is_direct)
            ggpu_page_unpack (page, channel, stored, (gsize)rect.width * rect.height, &stage->pixel,
                              unpacked);
          ggpu_sink_write (&sink, &(GgpuView){ is_direct ? stored : unpacked,
                                               ggpu_stage_row_size (stage), rect });
          stage->bottom = ggpu_rect_bottom (&rect);
          channel += stage->pixel.channels;
        }
    }
  return TRUE;
}

static GeglRectangle
stage_next_band (const GgpuStage *stage, int band)
{
  return ggpu_plan_is_whole (stage->plan)
             ? stage->bounds
             : ggpu_stage_rows (stage, stage->bottom, ggpu_tile_floor (stage->bottom + band));
}

/* NOLINTBEGIN(misc-no-recursion) */
static gboolean
stage_make_band (GgpuStage *stage, const GgpuPace *pace, GError **error)
{
  GgpuStage *const sources[] = { stage->input, stage->aux };
  const GgpuRequest request = {
    .name = stage->name,
    .plan = stage->plan,
    .input = stage_buffer (stage->input),
    .aux = stage->aux ? stage_buffer (stage->aux) : NULL,
    .aux_bounds = stage->aux ? stage->aux->bounds : stage->bounds,
    .bounds = stage->input->bounds,
    .rect = stage_next_band (stage, pace->band),
    .output = stage_buffer (stage),
    .statistics = &stage->statistics,
    .has_fixed_settings = TRUE,
  };
  const GeglRectangle required = ggpu_plan_required (stage->plan, stage->statistics.is_known,
                                                     &request.bounds, &request.rect);

  for (gsize i = 0; i < G_N_ELEMENTS (sources) && sources[i]; i++)
    {
      const GeglRectangle needed = ggpu_rect_clamp (&required, &sources[i]->bounds);

      if (!ggpu_plan_wraps (stage->plan))
        ggpu_stage_forget (sources[i], MIN (needed.y, sources[i]->bottom));
      if (!ggpu_stage_make (sources[i], ggpu_rect_bottom (&needed), pace, error))
        return FALSE;
    }

  const gboolean has_gpu = ggpu_backend_is_gpu ();
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker
      = has_gpu ? NULL : g_mutex_locker_new (&ggpu_stage_mutex);

  ggpu_thread_work_alone (has_gpu && pace->is_crowded);
  stage->bottom = ggpu_rect_bottom (&request.rect);

  const gboolean is_made = ggpu_run (&request, error);

  ggpu_thread_work_alone (FALSE);
  return is_made;
}

gboolean
ggpu_stage_make (GgpuStage *stage, int bottom, const GgpuPace *pace, GError **error)
{
  while (stage->bottom < bottom)
    if (!(stage->feed ? feed_read (stage->feed, bottom, error)
                      : stage_make_band (stage, pace, error)))
      return FALSE;
  return TRUE;
}
/* NOLINTEND(misc-no-recursion) */

gboolean
ggpu_stage_prepare (const GgpuStage *stage, const GgpuPace *pace)
{
  return stage->plan
         && ggpu_run_prepare (&(GgpuRequest){ stage->name, stage->plan,
                                              .bounds = stage->input->bounds,
                                              .rect = stage_next_band (stage, pace->band) });
}
