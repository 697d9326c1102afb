/* Correlation with a sum of outer products: each input row is filtered along x into a ring for
 * each term, and the rings are filtered along y. */
#include "native/linear/weighted-sum.h"
#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

#include <math.h>
#include <string.h>

enum
{
  RING_BYTES = 512 << 10, /* Blocks are narrow enough for their rings to stay in the cache. */
  LEAST_WIDTH = 128,
  FLOATS_WIDTH = 512, /* Plain floats lie between fused steps, and should stay in the cache too. */
};

typedef struct
{
  const GgpuTask *task;
  int n_terms;
  int n_rows;      /* Of a ring: the windows of GGPU_SLIDE_ROWS rows. */
  gboolean slides; /* ggpu_taps_slide() can filter along y. */
  gsize stride;
  guint8 *input;
  const guint8 *tapped; /* Where the taps along x have their first pixel. */
  guint8 *rings;
  guint8 *sums[2]; /* GGPU_SLIDE_ROWS rows each. The second is for a hypotenuse. */
  GgpuTap *row_taps;
  GgpuTap **row_ends; /* Term t has the taps from row_ends[t] up to row_ends[t + 1]. */
  GgpuTap *column_taps;
} Rings;

static gboolean
separable_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_SEPARABLE;
}

/* Reading a row costs about as much as a few taps, so narrow blocks waste little on their halo. */
static void
separable_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  gsize n_rows = (gsize)step->columns->height * (step->columns->width + GGPU_SLIDE_ROWS);
  int width = LEAST_WIDTH;

  if (step->from.is_floats && step->columns->width <= GGPU_TILE / 8)
    {
      needs->width = MIN (needs->width, FLOATS_WIDTH);
      needs->height = MIN (needs->height, GGPU_TILE);
    }
  while (2 * width <= needs->width
         && n_rows * ggpu_step_working_stride (step, 2 * width) <= RING_BYTES)
    width *= 2;
  if (width < needs->width)
    {
      needs->height *= MAX (needs->width / width, 1);
      needs->width = width;
    }
  needs->scratch
      = (n_rows + (gsize)2 * GGPU_SLIDE_ROWS) * ggpu_step_working_stride (step, needs->width)
        + ggpu_step_working_stride (step, needs->width + step->rows->width)
        + (ggpu_matrix_size (step->rows) + step->columns->width) * sizeof (GgpuTap);
}

static gboolean
rings_init (Rings *rings, const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const GgpuMatrix *rows = step->rows;
  GgpuScratch *scratch = task->scratch;
  int width = task->block.width;

  *rings
      = (Rings){ .task = task,
                 .n_terms = rows->height,
                 .n_rows = step->columns->width + GGPU_SLIDE_ROWS - 1,
                 .slides = !task->input->codec->is_double && step->columns->width >= GGPU_SLIDE_ROWS
                           && ggpu_matrix_count_taps (step->columns)
                                  == (int)ggpu_matrix_size (step->columns),
                 .stride = ggpu_step_working_stride (step, width + GGPU_LANES) };
  rings->input = ggpu_scratch_take (scratch, ggpu_step_working_stride (step, width + rows->width));
  rings->rings = ggpu_scratch_take (scratch, rings->stride * rings->n_terms * rings->n_rows);
  rings->sums[0] = ggpu_scratch_take (scratch, GGPU_SLIDE_ROWS * rings->stride);
  rings->sums[1] = ggpu_scratch_take (scratch, GGPU_SLIDE_ROWS * rings->stride);
  rings->row_taps = ggpu_scratch_take (scratch, ggpu_matrix_size (rows) * sizeof (GgpuTap));
  rings->row_ends = ggpu_scratch_take (scratch, (rings->n_terms + 1) * sizeof (GgpuTap *));
  rings->column_taps = ggpu_scratch_take (scratch, rings->n_rows * sizeof (GgpuTap));
  if (ggpu_scratch_failed (scratch))
    return FALSE;

  GgpuTap *end = rings->row_ends[0] = rings->row_taps;

  rings->tapped = rings->input;
  for (int term = 0; term < rings->n_terms; term++)
    {
      for (int i = 0; i < rows->width; i++)
        end = ggpu_tap_append (end, rings->input + (gsize)i * task->input->codec->working_size,
                               rows->values[term * rows->width + i]);
      rings->row_ends[term + 1] = end;
    }
  return TRUE;
}

static guint8 *
rings_row (const Rings *rings, int term, int row)
{
  return rings->rings + ((gsize)term * rings->n_rows + row) * rings->stride;
}

/* NaN wins over infinity, as in the sum of squares. hypot() is the same as cabs(), but would keep
 * a prebuilt module from loading with a glibc before 2.35. */
static double
length_of (double x, double y)
{
  return isnan (x) || isnan (y) ? NAN : __builtin_cabs (__builtin_complex (x, y));
}

static void
floats_take_hypotenuse (float *xs, const float *ys, int count)
{
  for (int i = 0; i < count; i += GGPU_LANES)
    {
      GgpuFloats x = GGPU_AT (GgpuFloats, xs + i);
      GgpuFloats y = GGPU_AT (const GgpuFloats, ys + i);
      GgpuFloats sum = x * x + y * y;
      GgpuInts leaves_range = (sum > G_MAXFLOAT) | ((sum < 1e-30F) & ((x != 0) | (y != 0)));

      GGPU_AT (GgpuFloats, xs + i) = ggpu_floats_sqrt (sum);
      if (ggpu_bytes_any ((GgpuBytes)leaves_range))
        for (int lane = 0; lane < GGPU_LANES; lane++)
          xs[i + lane] = (float)length_of (x[lane], y[lane]);
    }
}

static void
row_take_hypotenuse (void *xs, const void *ys, int count, gboolean is_double)
{
  if (!is_double)
    floats_take_hypotenuse (xs, ys, count);
  for (int i = 0; i < count && is_double; i++)
    ((double *)xs)[i] = length_of (((double *)xs)[i], ((const double *)ys)[i]);
}

/* Filters one term along y, for `n` rows from `y` on. */
static void
rings_sum_term (const Rings *rings, int term, int y, int n, guint8 *sums, gsize stride)
{
  const GgpuStep *step = rings->task->step;
  const GgpuCodec *codec = rings->task->input->codec;
  int n_taps = step->columns->width;
  const double *weights = step->columns->values + (gsize)term * n_taps;
  gboolean adds = !step->hypotenuse && term > 0;
  gboolean slides = rings->slides && n == GGPU_SLIDE_ROWS;
  gsize size = (gsize)rings->task->block.width * codec->working_size;

  for (int k = 0; k < (slides ? 1 : n); k++)
    {
      GgpuTap *end = rings->column_taps;

      for (int i = 0, row = (y + k) % rings->n_rows; i < (slides ? rings->n_rows : n_taps); i++)
        {
          end = ggpu_tap_append (end, rings_row (rings, term, row), i < n_taps ? weights[i] : 1);
          row = row + 1 == rings->n_rows ? 0 : row + 1;
        }
      if (slides)
        ggpu_taps_slide (sums, stride, rings->column_taps, n_taps, size, adds);
      else
        ggpu_taps_sum (sums + k * stride, rings->column_taps, end, size, codec->is_double, adds);
    }
}

static void
rings_write (const Rings *rings, int y, int n)
{
  const GgpuTask *task = rings->task;
  const GgpuCodec *codec = task->input->codec;
  const GeglRectangle *block = &task->block;
  const GgpuView *view = &task->output->tiles->view;

  /* An image between steps has aligned rows, with room for a last vector. */
  const gboolean is_direct
      = codec->is_copy && !task->step->hypotenuse && task->output->kind == GGPU_TILE_MAP_OF_VIEW;

  for (int term = 0; term < rings->n_terms; term++)
    if (is_direct)
      rings_sum_term (rings, term, y, n, view->data + y * view->stride, view->stride);
    else
      rings_sum_term (rings, term, y, n, rings->sums[task->step->hypotenuse && term > 0],
                      rings->stride);
  for (int k = 0; k < n && !is_direct; k++)
    {
      guint8 *row = rings->sums[0] + k * rings->stride;

      if (task->step->hypotenuse)
        row_take_hypotenuse (row, rings->sums[1] + k * rings->stride,
                             block->width * codec->channels, codec->is_double);
      ggpu_row_write (task, block->x, block->y + y + k, block->width, row);
    }
}

/* Filters along x, for the block's columns from `first` up to `end`. Their windows begin at
 * `pixels`. */
static void
rings_fill (Rings *rings, int y, int first, int end, const guint8 *pixels)
{
  const GgpuCodec *codec = rings->task->input->codec;
  const gsize size = codec->working_size;

  for (GgpuTap *tap = rings->row_taps; tap < rings->row_ends[rings->n_terms]; tap++)
    tap->row = pixels + (tap->row - rings->tapped);
  rings->tapped = pixels;
  for (int term = 0; term < rings->n_terms; term++)
    ggpu_taps_sum (rings_row (rings, term, y % rings->n_rows) + first * size, rings->row_ends[term],
                   rings->row_ends[term + 1], (end - first) * size, codec->is_double, FALSE);
}

static void
rings_fill_from_copy (Rings *rings, int y, int first, int end)
{
  const GgpuTask *task = rings->task;
  const GgpuStep *step = task->step;

  if (first == end)
    return;
  ggpu_row_read (task->input, task->block.x - step->halo.left + first,
                 task->block.y - step->halo.top + y, end - first + step->rows->width - 1,
                 rings->input);
  rings_fill (rings, y, first, end, rings->input);
}

/* Filters the block's input row `y` along x. Plain floats in memory are copied only for the windows
 * that reach the border. */
static void
rings_read (Rings *rings, int y)
{
  const GgpuTask *task = rings->task;
  const GgpuInput *input = task->input;
  const int width = task->block.width;
  const int left = task->block.x - task->step->halo.left;
  const int place = task->block.y - task->step->halo.top + y;
  const int first = MAX (input->rect.x - left, 0);
  const int end
      = MIN (input->rect.x + input->rect.width - (task->step->rows->width - 1) - left, width);

  if (y > 0 && ggpu_input_row_repeats (input, place))
    for (int term = 0; term < rings->n_terms; term++)
      memcpy (rings_row (rings, term, y % rings->n_rows),
              rings_row (rings, term, (y - 1) % rings->n_rows),
              (gsize)width * input->codec->working_size);
  else if (!input->codec->is_copy || input->source || first >= end || place < input->rect.y
           || place >= input->rect.y + input->rect.height)
    rings_fill_from_copy (rings, y, 0, width);
  else
    {
      rings_fill_from_copy (rings, y, 0, first);
      rings_fill (rings, y, first, end, ggpu_input_find_in_memory (input, left + first, place));
      rings_fill_from_copy (rings, y, end, width);
    }
}

static void
separable_run (const GgpuTask *task)
{
  int height = task->block.height;
  int n_read = 0;
  Rings rings;

  if (!rings_init (&rings, task))
    return;
  for (int y = 0; y < height; y += GGPU_SLIDE_ROWS)
    {
      int n = MIN (GGPU_SLIDE_ROWS, height - y);

      while (n_read < y + n + task->step->columns->width - 1)
        rings_read (&rings, n_read++);
      rings_write (&rings, y, n);
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_separable) = {
  .name = "separable",
  .accepts = separable_accepts,
  .size = separable_size,
  .run = separable_run,
};
