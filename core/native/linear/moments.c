/* The Laplacian of a wide Gaussian: see moments-fit.h.
 *
 * A row of pixels is dealt into a list for each place of a segment, with the filtered channels of
 * that pixel of segment after segment. Moments along x are such lists too. So every sum, along
 * either axis, is a product of a small matrix and some lists.
 *
 * First the threads gather a strip's moments, so the input is read about once. Then each block is
 * made from those, a segment of rows at a time. */
#include "native/linear/moments-nonfinite.h"
#include "native/rows/input.h"
#include "native/rows/row.h"

#include <string.h>

enum
{
  BLOCK_ROWS = GGPU_TILE,
  CHUNK_SEGMENTS = 16, /* Of a row, are converted together. */
  MOST_WEIGHTS = 2900, /* With more, the moments of a tall strip's halo could fill the memory. */
};

/* Sizes count floats. The names of arrays of lists are followed by their indices. */
typedef struct
{
  GgpuMomentsFit fit;
  int rim;      /* The moments that serve both lines. */
  int channels; /* Those that are filtered. */
  int across;   /* The segments of inputs. */
  int down;
  gsize n_outputs; /* In a list. */
  gsize list;      /* The stride of lists, which holds the inputs. */

  /* Shared. */
  int *next_segment;
  float *of_squares; /* Moment along x, segment, moment along y. */
  float *of_columns; /* Place along x, segment, moment along y. */
  float *of_rows;    /* Segment, place along y, moment along x. */
  GgpuNonfinite nonfinite;
} Strip;

/* What one thread needs for a segment of rows. */
typedef struct
{
  const GgpuTask *task;
  const GgpuMomentsProducts *products;
  Strip strip;
  float *chunk;   /* Of a row, as it is read or written. */
  float *pixels;  /* Place along y, place along x. */
  float *columns; /* Moment along y, place along x. */

  /* Only for outputs. */
  int first_segment; /* The block's. */
  int n_segments;
  float *squares; /* Moment along x. */
  float *rows;    /* Place along y, moment along x. */
  GgpuRowMask *reached;

  /* The cores, the left and right rims, and the top and bottom ones, summed only along y. */
  float *cores; /* Segment, line, moment along y, moment along x. */
  float *sides; /* Segment, line, moment along y, place along x. */
  float *lids;  /* Place along y, moment along x. */
} Band;

/* With no memory yet. */
static Strip
strip_new (const GgpuMomentsFit *fit, const GgpuStep *step, const GeglRectangle *rect)
{
  const int across = ggpu_divide_up (rect->width, fit->segment);
  Strip strip = { .fit = *fit,
                  .rim = MAX (fit->rims[0], fit->rims[1]),
                  .channels = ggpu_step_count_channels (step),
                  .across = across + fit->n_segments - 1,
                  .down = ggpu_divide_up (rect->height, fit->segment) + fit->n_segments - 1 };

  strip.n_outputs = (gsize)across * strip.channels;
  strip.list
      = ggpu_scratch_stride (sizeof (float) * (strip.across * strip.channels + step->from.channels))
        / sizeof (float);
  strip.nonfinite.channels = step->from.channels;
  if (!ggpu_type_is_integer (step->from.type))
    strip.nonfinite.n = strip.across * fit->segment * step->from.channels;
  return strip;
}

/* The counter, and which segments have non-finite values. */
static gsize
strip_zeroed_size (const Strip *strip)
{
  return ggpu_scratch_align (sizeof (int) + strip->down);
}

static void
strip_place (Strip *strip, guint8 *shared)
{
  const gsize lists = strip->down * strip->list;

  strip->next_segment = (int *)shared;
  strip->nonfinite.has_any = shared + sizeof (int);
  strip->of_squares = (float *)(shared + strip_zeroed_size (strip));
  strip->of_columns = strip->of_squares + lists * strip->fit.core * strip->fit.core;
  strip->of_rows = strip->of_columns + lists * strip->fit.segment * strip->rim;
  strip->nonfinite.masks
      = (GgpuRowMask *)(strip->of_rows + lists * strip->fit.segment * strip->rim);
}

static Strip
strip_measure (const GgpuStep *step, const GeglRectangle *rect)
{
  GgpuMomentsFit fit;

  ggpu_moments_fit (&fit, step);
  return strip_new (&fit, step, rect);
}

static gsize
zeroed_size (const GgpuStep *step, const GeglRectangle *rect)
{
  const Strip strip = strip_measure (step, rect);

  return strip_zeroed_size (&strip);
}

static gsize
shared_size (const GgpuStep *step, const GeglRectangle *rect, int input_width)
{
  const Strip strip = strip_measure (step, rect);
  const int n_lists = strip.fit.core * strip.fit.core + 2 * strip.fit.segment * strip.rim;

  return strip_zeroed_size (&strip)
         + strip.down
               * (n_lists * strip.list * sizeof (float) + strip.nonfinite.n * sizeof (GgpuRowMask));
}

static float *
band_take_lists (const Band *band, int n)
{
  return ggpu_scratch_take (band->task->scratch, n * band->strip.list * sizeof (float));
}

static Band
band_new (const GgpuTask *task)
{
  const GgpuMomentsProducts *products = task->prepared;
  const int length = products->fit.segment;
  Band band = { task, products, strip_new (&products->fit, task->step, &task->strip) };

  strip_place (&band.strip, task->shared);
  band.chunk = ggpu_scratch_take (task->scratch,
                                  ggpu_step_working_stride (task->step, CHUNK_SEGMENTS * length));
  band.pixels = band_take_lists (&band, length * (length + 1));
  band.columns = band_take_lists (&band, products->fit.core * length);
  return band;
}

/* Lists that lie so many apart. Their groups are the next segments along x. */
static GgpuRows
band_across (const Band *band, float *lists, int first, int stride)
{
  const Strip *strip = &band->strip;

  return (GgpuRows){ lists + first * strip->list, stride * strip->list, strip->channels };
}

/* The same with groups of `n`, one after another. */
static GgpuRows
band_down (const Band *band, float *lists, int first, int stride, int n)
{
  GgpuRows rows = band_across (band, lists, first, stride);

  rows.group_stride = n * rows.stride;
  return rows;
}

/* The first list of a row of `pixels`. A spare one keeps rows from crowding one set of the cache.
 */
static int
band_find_row (const Band *band, int row)
{
  return row * (band->strip.fit.segment + 1);
}

/* Deals `n` segments from the chunk into a row's lists, or `collects` them from there. Whole pixels
 * are the quickest to copy: their surplus is overwritten, or lands where nothing is filtered. */
static void
band_deal (const Band *band, int row, int first, int n, gboolean collects)
{
  const Strip *strip = &band->strip;
  const int length = strip->fit.segment;
  const gssize pixel_size = band->task->input->codec->working_size;
  const gssize list_size = (gssize)(strip->list * sizeof (float));
  const gsize size = strip->channels * sizeof (float);
  guint8 *pixels = (guint8 *)(band->chunk + ggpu_step_first_channel (band->task->step));
  guint8 *lists = (guint8 *)band->pixels + band_find_row (band, row) * list_size + first * size;

  for (int place = 0; place < length; place++, pixels += pixel_size, lists += list_size)
    if (collects)
      ggpu_pixels_copy (pixels, length * pixel_size, lists, (gssize)size, n, pixel_size);
    else
      ggpu_pixels_copy (lists, (gssize)size, pixels, length * pixel_size, n, pixel_size);
}

static void
band_read_row (const Band *band, int segment, int row)
{
  const GgpuTask *task = band->task;
  const Strip *strip = &band->strip;
  const int length = strip->fit.segment;
  const int before = task->step->halo.left + strip->fit.lead;
  const int y = task->strip.y - before + segment * length + row;
  const int channels = task->step->from.channels;
  float *lists = band->pixels + band_find_row (band, row) * strip->list;

  if (row > 0 && !strip->nonfinite.has_any[segment] && ggpu_input_row_repeats (task->input, y))
    {
      memcpy (lists, lists - band_find_row (band, 1) * strip->list,
              length * strip->list * sizeof (float));
      return;
    }
  for (int first = 0; first < strip->across; first += CHUNK_SEGMENTS)
    {
      int n = MIN (strip->across - first, CHUNK_SEGMENTS);

      ggpu_row_read (task->input, task->strip.x - before + first * length, y, n * length,
                     band->chunk);
      if (strip->nonfinite.n > 0)
        ggpu_nonfinite_remove (&strip->nonfinite, segment, row, first * length * channels,
                               n * length * channels, band->chunk);
      band_deal (band, row, first, n, FALSE);
    }
}

static void
band_gather (const Band *band, int segment)
{
  const GgpuMomentsProducts *products = band->products;
  const Strip *strip = &band->strip;
  const int length = strip->fit.segment;
  const int core = strip->fit.core;

  for (int row = 0; row < length; row++)
    {
      band_read_row (band, segment, row);
      ggpu_row_product_apply (
          products->rim.gathering, band_across (band, band->pixels, band_find_row (band, row), 1),
          band_across (band, strip->of_rows, (segment * length + row) * strip->rim, 1), strip->list,
          FALSE);
    }
  ggpu_row_product_apply (
      products->core.gathering, band_across (band, band->pixels, 0, band_find_row (band, 1)),
      band_across (band, band->columns, 0, length), length * strip->list, FALSE);
  for (int i = 0; i < core; i++)
    ggpu_row_product_apply (
        products->core.gathering, band_across (band, band->columns, i * length, 1),
        band_across (band, strip->of_squares, segment * core + i, strip->down * core), strip->list,
        FALSE);
  for (int place = 0; place < length; place++)
    for (int i = 0; i < strip->rim; i++)
      memcpy (strip->of_columns + ((place * strip->down + segment) * strip->rim + i) * strip->list,
              band->columns + (i * length + place) * strip->list, strip->list * sizeof (float));
}

static void
moments_fill (const GgpuTask *task)
{
  const Band band = band_new (task);
  int segment;

  if (ggpu_scratch_failed (task->scratch))
    return;

  /* Stale numbers after the lists' ends would only cost time. */
  memset (band.pixels, 0,
          band_find_row (&band, band.strip.fit.segment) * band.strip.list * sizeof (float));
  while ((segment = g_atomic_int_add (band.strip.next_segment, 1)) < band.strip.down)
    band_gather (&band, segment);
}

/* Sums the middles along y, for all of the block's segments at once, since they read nearly the
 * same. `from` has `n_moments` along y for each of `n_across`. */
static void
band_sum_down (const Band *band, const GgpuMomentsOrder *order, float *from, int n_across,
               int n_moments, float *to)
{
  const Strip *strip = &band->strip;

  for (int x = 0; x < n_across; x++)
    for (int i = 0; i < band->n_segments * GGPU_MOMENTS_LINES; i++)
      {
        int segment = band->first_segment + i / GGPU_MOMENTS_LINES;

        ggpu_row_product_apply (
            order->middles[i % GGPU_MOMENTS_LINES],
            band_down (band, from, (x * strip->down + segment) * n_moments, 1, n_moments),
            band_across (band, to, i * n_moments * n_across + x, n_across), strip->list, FALSE);
      }
}

/* Sets `columns` to the sums over the windows' cores, and their left and right rims. */
static void
band_sum_columns (const Band *band, int segment)
{
  const GgpuMomentsProducts *products = band->products;
  const Strip *strip = &band->strip;
  const int length = strip->fit.segment;
  const int core = strip->fit.core;
  const int first = (segment - band->first_segment) * GGPU_MOMENTS_LINES;

  for (int i = 0; i < core; i++)
    {
      const GgpuRows squares = band_across (band, band->squares, 0, 1);
      const GgpuRows columns = band_across (band, band->columns, i * length, 1);

      for (int y = 0; y < GGPU_MOMENTS_LINES; y++)
        ggpu_row_product_apply (products->core.middles[1 - y],
                                band_across (band, band->cores, ((first + y) * core + i) * core, 1),
                                squares, strip->n_outputs, y > 0);
      ggpu_row_product_apply (products->core.spreading, squares, columns, strip->n_outputs, FALSE);
      for (int y = 0; y < GGPU_MOMENTS_LINES; y++)
        if (i < strip->fit.rims[y])
          ggpu_row_product_apply (
              products->ends[1 - y],
              band_across (band, band->sides, ((first + y) * strip->rim + i) * length, 1), columns,
              strip->n_outputs, TRUE);
    }
}

/* Sets `rows` to the sums over the top and bottom rims. */
static void
band_sum_rows (const Band *band, int segment)
{
  const GgpuMomentsProducts *products = band->products;
  const Strip *strip = &band->strip;
  const int length = strip->fit.segment;
  const int rim = strip->rim;

  memset (band->rows, 0, length * strip->list * rim * sizeof (float));
  for (int x = 0; x < GGPU_MOMENTS_LINES; x++)
    {
      ggpu_row_product_apply (products->ends[1 - x],
                              band_down (band, strip->of_rows, segment * length * rim, rim, length),
                              band_across (band, band->lids, 0, rim),
                              strip->fit.rims[x] * strip->list, FALSE);
      for (int row = 0; row < length; row++)
        ggpu_row_product_apply (
            products->rim.middles[x], band_across (band, band->lids, row * rim, 1),
            band_across (band, band->rows, row * rim, 1), strip->n_outputs, TRUE);
    }
}

static void
band_write_row (const Band *band, int row, int y, gboolean has_nonfinite)
{
  const GgpuTask *task = band->task;
  const int length = band->strip.fit.segment;
  const int channels = task->step->from.channels;

  for (int x = 0; x < task->block.width; x += CHUNK_SEGMENTS * length)
    {
      int n = MIN (task->block.width - x, CHUNK_SEGMENTS * length);

      band_deal (band, row, x / length, ggpu_divide_up (n, length), TRUE);
      if (has_nonfinite)
        ggpu_nonfinite_restore (band->reached + x * channels, row, n * channels, band->chunk);
      ggpu_row_write (task, task->block.x + x, y, n, band->chunk);
    }
}

/* Makes the block's rows of a segment. */
static void
band_write (const Band *band, int segment)
{
  const GeglRectangle *block = &band->task->block;
  const Strip *strip = &band->strip;
  const int length = strip->fit.segment;
  const int top = band->task->strip.y + segment * length;
  const gboolean has_nonfinite = ggpu_nonfinite_spread (
      &strip->nonfinite, &strip->fit, segment, band->reached, band->reached + strip->nonfinite.n);

  for (int place = 0; place < length; place++)
    ggpu_row_product_apply (
        band->products->core.spreading, band_across (band, band->columns, place, length),
        band_across (band, band->pixels, place, band_find_row (band, 1)), strip->n_outputs, FALSE);
  for (int row = MAX (block->y - top, 0); row < MIN (block->y + block->height - top, length); row++)
    {
      ggpu_row_product_apply (
          band->products->rim.spreading, band_across (band, band->rows, row * strip->rim, 1),
          band_across (band, band->pixels, band_find_row (band, row), 1), strip->n_outputs, TRUE);
      band_write_row (band, row, top + row, has_nonfinite);
    }
}

static void
moments_run (const GgpuTask *task)
{
  Band band = band_new (task);
  const Strip *strip = &band.strip;
  const int length = strip->fit.segment;
  const int core = strip->fit.core;
  const int top = task->block.y - task->strip.y;
  const int most_lines = GGPU_MOMENTS_LINES * (BLOCK_ROWS / length + 2);

  band.first_segment = top / length;
  band.n_segments = ggpu_divide_up (top + task->block.height, length) - band.first_segment;
  band.cores = band_take_lists (&band, most_lines * core * core);
  band.sides = band_take_lists (&band, most_lines * strip->rim * length);
  band.lids = band_take_lists (&band, length * strip->rim);
  band.squares = band_take_lists (&band, core);
  band.rows = band_take_lists (&band, length * strip->rim);
  band.reached = ggpu_scratch_take (task->scratch, 2 * sizeof (GgpuRowMask) * strip->nonfinite.n);
  if (ggpu_scratch_failed (task->scratch))
    return;
  band_sum_down (&band, &band.products->core, strip->of_squares, core, core, band.cores);
  band_sum_down (&band, &band.products->rim, strip->of_columns, length, strip->rim, band.sides);
  for (int segment = band.first_segment; segment < band.first_segment + band.n_segments; segment++)
    {
      band_sum_columns (&band, segment);
      band_sum_rows (&band, segment);
      band_write (&band, segment);
    }
}

static gpointer
moments_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  return ggpu_moments_products_new (step);
}

static gboolean
moments_accepts (const GgpuStep *step)
{
  GgpuMomentsFit fit;

  return step->primitive == GGPU_PRIMITIVE_SEPARABLE && step->is_laplacian
         && step->rows->width <= MOST_WEIGHTS && !ggpu_step_needs_double (step)
         && ggpu_moments_fit (&fit, step);
}

static void
moments_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  const Strip strip = strip_measure (step, GEGL_RECTANGLE (0, 0, needs->width, needs->height));

  needs->scratch = (gsize)strip.fit.segment * BLOCK_ROWS * strip.list * sizeof (float);
}

static const GgpuSharing sharing = { BLOCK_ROWS, shared_size, zeroed_size, moments_fill };

const GgpuMethod GGPU_ISA (ggpu_method_moments) = {
  .name = "moments",
  .accepts = moments_accepts,
  .size = moments_size,
  .prepare = moments_prepare,
  .free_prepared = (GDestroyNotify)ggpu_moments_products_free,
  .sharing = &sharing,
  .run = moments_run,
};
