#include "native/rank/percentile.h"

#include "native/rows/keys.h"

#include <string.h>

enum
{
  COUNTED_VECTORS = 4 /* At a time. Their counts divide a tile's stride. */
};

typedef struct
{
  const GgpuTask *task;
  const GgpuPercentileWindow *window;
  GgpuKeyTile tile;
  guint8 *keys;
  guint8 *skips;           /* A GgpuSkip for each key. */
  guint16 *totals;         /* Row y counts the skips of one kind above row y of `skips`. */
  const GgpuRunEnds *ends; /* In `totals`. */
  guint16 *skipped;
  guint16 *nans;   /* One row. */
  guint8 *empties; /* One row. */
} Tiler;

static int
tiler_rows (const Tiler *tiler)
{
  return tiler->tile.height + 2 * tiler->window->radius_y;
}

/* Returns whether any key is skipped. Only then is `skips` filled. */
static gboolean
tiler_read (Tiler *tiler, int x, int y)
{
  const GgpuKeyTile *tile = &tiler->tile;
  const GgpuPercentileWindow *window = tiler->window;
  int unfilled = 0;

  for (int row = 0; row < tiler_rows (tiler); row++)
    if (ggpu_keys_read (tiler->task, x - window->shape->halo.left,
                        y - window->shape->halo.top + row, tile->width + 2 * window->radius_x,
                        tiler->keys + row * tile->stride * tile->key_size,
                        tiler->skips + row * tile->stride))
      {
        memset (tiler->skips + unfilled * tile->stride, 0, (row - unfilled) * tile->stride);
        unfilled = row + 1;
      }

  if (unfilled)
    memset (tiler->skips + unfilled * tile->stride, 0,
            (tiler_rows (tiler) - unfilled) * tile->stride);
  return unfilled > 0;
}

/* Sums the skips of the kind `least` and above down the columns. */
static void
tiler_total (Tiler *tiler, guint8 least)
{
  int stride = tiler->tile.stride;
  int n = (tiler->tile.width + 2 * tiler->window->radius_x) * tiler->tile.channels;

  memset (tiler->totals, 0, n * sizeof *tiler->totals);
  for (int row = 0; row < tiler_rows (tiler); row++)
    {
      const guint8 *restrict skips = tiler->skips + row * stride;
      const guint16 *restrict above = tiler->totals + row * stride;
      guint16 *restrict below = tiler->totals + (row + 1) * stride;

      for (int i = 0; i < n; i++)
        below[i] = above[i] + (skips[i] >= least);
    }
}

/* From those sums, the skips in each window of a row of outputs. */
static void
tiler_count (const Tiler *tiler, int row, guint16 *counts)
{
  const GgpuKeyTile *tile = &tiler->tile;
  const GgpuPercentileWindow *window = tiler->window;
  const guint16 *centre
      = tiler->totals + (row + window->radius_y) * tile->stride + window->radius_x * tile->channels;
  const GgpuRunEnds *ends = tiler->ends;
  int n = window->n_runs;

  for (int x = 0; x < tile->width * tile->channels; x += COUNTED_VECTORS * GGPU_N_COUNTS)
    {
      GgpuU16s sums[COUNTED_VECTORS] = { 0 };

      for (int i = 0; i < n; i++)
        {
          const GgpuU16s *end = (const GgpuU16s *)(centre + x + ends[i].end);
          const GgpuU16s *top = (const GgpuU16s *)(centre + x + ends[i].top);

          for (int v = 0; v < COUNTED_VECTORS; v++)
            sums[v] += end[v] - top[v];
        }
      for (int v = 0; v < COUNTED_VECTORS; v++)
        GGPU_AT (GgpuU16s, counts + x + v * GGPU_N_COUNTS) = sums[v];
    }
}

/* The row's argument for ggpu_keys_write(). NaN is counted only once a window is found empty. */
static const guint8 *
tiler_find_empties (Tiler *tiler, int row, gboolean *nans_totalled)
{
  const guint16 *skipped = tiler->skipped + row * tiler->tile.stride;
  const guint16 *nans = tiler->nans;
  guint8 *restrict empties = tiler->empties;
  int n = tiler->tile.width * tiler->tile.channels;
  guint16 area = tiler->window->area;
  guint16 most = 0;

  for (int i = 0; i < n; i++)
    most = MAX (most, skipped[i]);
  if (most < area)
    return NULL;

  if (!*nans_totalled)
    tiler_total (tiler, GGPU_SKIP_NAN);
  *nans_totalled = TRUE;
  tiler_count (tiler, row, tiler->nans);

  for (int i = 0; i < n; i++)
    empties[i] = (skipped[i] == area) * (nans[i] ? GGPU_SKIP_NAN : GGPU_SKIP_HIDDEN);
  return empties;
}

static void
tiler_make (Tiler *tiler, int x, int y, GgpuKeyTileFunc select)
{
  GgpuKeyTile *tile = &tiler->tile;
  GgpuScratch *scratch = tiler->task->scratch;
  guint mark = ggpu_scratch_mark (scratch);
  gboolean nans_totalled = FALSE;

  tile->skipped = tiler_read (tiler, x, y) ? tiler->skipped : NULL;
  if (tile->skipped)
    {
      tiler_total (tiler, GGPU_SKIP_HIDDEN);
      for (int row = 0; row < tile->height; row++)
        tiler_count (tiler, row, tiler->skipped + row * tile->stride);
    }

  select (tiler->task, tile);
  ggpu_scratch_rewind (scratch, mark);

  for (int row = 0; row < tile->height; row++)
    ggpu_keys_write (tiler->task, x, y + row, tile->width,
                     tile->results + row * tile->stride * tile->key_size,
                     tile->skipped ? tiler_find_empties (tiler, row, &nans_totalled) : NULL);
}

const GgpuRunEnds *
ggpu_run_ends_take (GgpuScratch *scratch, const GgpuPercentileWindow *window, int channels,
                    int stride)
{
  GgpuRunEnds *ends = ggpu_scratch_take (scratch, window->n_runs * sizeof *ends);

  for (int i = 0; ends && i < window->n_runs; i++)
    {
      const GgpuColumnRun *run = &window->runs[i];

      ends[i] = (GgpuRunEnds){ run->dx * channels + run->top * stride,
                               run->dx * channels + run->end * stride };
    }
  return ends;
}

void
ggpu_percentile_run (const GgpuTask *task, const GgpuPercentileWindow *window, int width,
                     int height, GgpuKeyTileFunc select)
{
  const GeglRectangle *block = &task->block;
  int channels = task->step->from.channels;
  int key_size = ggpu_type_size (task->step->from.type);
  int stride = ggpu_scratch_align ((width + 2 * window->radius_x) * channels);
  gsize n_inputs = (gsize)stride * (height + 2 * window->radius_y);
  gsize n_outputs = (gsize)stride * height;
  Tiler tiler = {
    .task = task,
    .window = window,
    .tile = { .channels = channels, .key_size = key_size, .stride = stride },
  };

  tiler.tile.keys = tiler.keys = ggpu_scratch_take (task->scratch, n_inputs * key_size);
  tiler.tile.results = ggpu_scratch_take (task->scratch, n_outputs * key_size);
  tiler.skips = ggpu_scratch_take (task->scratch, n_inputs);
  tiler.totals = ggpu_scratch_take (task->scratch, (n_inputs + stride) * sizeof (guint16));
  tiler.skipped = ggpu_scratch_take (task->scratch, n_outputs * sizeof (guint16));
  tiler.ends = ggpu_run_ends_take (task->scratch, window, channels, stride);
  tiler.nans = ggpu_scratch_take (task->scratch, stride * sizeof (guint16));
  tiler.empties = ggpu_scratch_take (task->scratch, stride);

  for (int y = 0; y < block->height; y += height)
    for (int x = 0; x < block->width && !ggpu_scratch_failed (task->scratch); x += width)
      {
        tiler.tile.width = MIN (width, block->width - x);
        tiler.tile.height = MIN (height, block->height - y);
        tiler_make (&tiler, block->x + x, block->y + y, select);
      }
}

gsize
ggpu_percentile_scratch (const GgpuStep *step, int width, int height)
{
  gsize n_pixels
      = (gsize)(width + ggpu_halo_width (&step->halo)) * (height + ggpu_halo_height (&step->halo));

  return n_pixels * (2 * ggpu_pixel_size (&step->from) + 5 * step->from.channels);
}

gpointer
ggpu_percentile_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  return ggpu_percentile_window_new (step);
}
