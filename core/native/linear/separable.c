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
                 .stride = ggpu_step_working_stride (step, width) };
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
rings_sum_term (const Rings *rings, int term, int y, int n)
{
  const GgpuStep *step = rings->task->step;
  const GgpuCodec *codec = rings->task->input->codec;
  int n_taps = step->columns->width;
  const double *weights = step->columns->values + (gsize)term * n_taps;
  guint8 *sums = rings->sums[step->hypotenuse && term > 0];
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
        ggpu_taps_slide (sums, rings->stride, rings->column_taps, n_taps, size, adds);
      else
        ggpu_taps_sum (sums + k * rings->stride, rings->column_taps, end, size, codec->is_double,
                       adds);
    }
}

static void
rings_write (const Rings *rings, int y, int n)
{
  const GgpuTask *task = rings->task;
  const GgpuCodec *codec = task->input->codec;
  const GeglRectangle *block = &task->block;

  for (int term = 0; term < rings->n_terms; term++)
    rings_sum_term (rings, term, y, n);
  for (int k = 0; k < n; k++)
    {
      guint8 *row = rings->sums[0] + k * rings->stride;

      if (task->step->hypotenuse)
        row_take_hypotenuse (row, rings->sums[1] + k * rings->stride,
                             block->width * codec->channels, codec->is_double);
      ggpu_row_write (task, block->x, block->y + y + k, block->width, row);
    }
}

/* Filters the block's input row `y` along x. */
static void
rings_read (const Rings *rings, int y)
{
  const GgpuTask *task = rings->task;
  const GgpuStep *step = task->step;
  const GgpuCodec *codec = task->input->codec;
  const GeglRectangle *block = &task->block;
  gsize size = (gsize)block->width * codec->working_size;
  int place = block->y - step->halo.top + y;
  gboolean repeats = y > 0 && ggpu_input_row_repeats (task->input, place);

  if (!repeats)
    ggpu_row_read (task->input, block->x - step->halo.left, place,
                   block->width + step->rows->width - 1, rings->input);
  for (int term = 0; term < rings->n_terms; term++)
    {
      guint8 *row = rings_row (rings, term, y % rings->n_rows);

      if (repeats)
        memcpy (row, rings_row (rings, term, (y - 1) % rings->n_rows), size);
      else
        ggpu_taps_sum (row, rings->row_ends[term], rings->row_ends[term + 1], size,
                       codec->is_double, FALSE);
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
