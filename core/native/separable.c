/* Correlation with a sum of outer products: each input row is filtered along x into a ring for
 * each term, and the rings are filtered along y. */
#include "native/input.h"
#include "native/row.h"
#include "native/taps.h"

#include <math.h>

enum
{
  RING_BYTES = 256 << 10, /* Wide blocks go in strips whose rings stay in the cache. */
  LEAST_STRIP = 128,
};

typedef struct
{
  const GgpuTask *task;
  int n_terms;
  int n_rows;
  gsize stride;
  guint8 *input;
  guint8 *rings;
  guint8 *sums[2];
  GgpuTap *row_taps;
  GgpuTap **row_ends; /* Term t has the taps from row_ends[t] up to row_ends[t + 1]. */
  GgpuTap *column_taps;
} Rings;

static gboolean
separable_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_SEPARABLE;
}

static gsize
ring_stride (const GgpuStep *step, int width)
{
  return ggpu_scratch_align ((gsize)width * ggpu_step_working_size (step)) | GGPU_SCRATCH_ALIGNMENT;
}

/* Reading a row costs about as much as a few taps, so narrow strips waste little on their halo. */
static void
separable_size (const GgpuStep *step, const GeglRectangle *area, GgpuAppetite *appetite)
{
  gsize n_rows = ggpu_matrix_size (step->columns);
  int width = LEAST_STRIP;

  while (2 * width <= appetite->width && n_rows * ring_stride (step, 2 * width) <= 2 * RING_BYTES)
    width *= 2;
  if (width < appetite->width)
    {
      appetite->height *= MAX (appetite->width / width, 1);
      appetite->width = width;
    }
  appetite->scratch = (n_rows + 2) * ring_stride (step, appetite->width)
                      + ring_stride (step, appetite->width + step->rows->width)
                      + (ggpu_matrix_size (step->rows) + step->columns->width) * sizeof (GgpuTap);
}

static gboolean
rings_init (Rings *rings, const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const GgpuMatrix *rows = step->rows;
  GgpuScratch *scratch = task->scratch;
  int width = task->output.rect.width;

  *rings = (Rings){ .task = task,
                    .n_terms = rows->height,
                    .n_rows = step->columns->width,
                    .stride = ring_stride (step, width) };
  rings->input = ggpu_scratch_take (scratch, ring_stride (step, width + rows->width));
  rings->rings = ggpu_scratch_take (scratch, ggpu_matrix_size (step->columns) * rings->stride);
  rings->sums[0] = ggpu_scratch_take (scratch, rings->stride);
  rings->sums[1] = ggpu_scratch_take (scratch, rings->stride);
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

static void
sums_take_hypotenuse (guint8 *const *sums, int count, gboolean is_double)
{
  double *wide = (double *)sums[0];
  float *x = (float *)sums[0];
  const float *y = (const float *)sums[1];

  if (is_double)
    for (int i = 0; i < count; i++)
      {
        double other = ((const double *)sums[1])[i];

        wide[i] = isnan (wide[i]) || isnan (other) ? NAN : hypot (wide[i], other);
      }
  else
    for (int i = 0; i < count; i++)
      x[i] = (float)sqrt ((double)x[i] * x[i] + (double)y[i] * y[i]);
}

static void
rings_write (const Rings *rings, int y)
{
  const GgpuTask *task = rings->task;
  const GgpuStep *step = task->step;
  const GgpuCodec *codec = task->input->codec;
  const GeglRectangle *block = &task->output.rect;

  for (int term = 0; term < rings->n_terms; term++)
    {
      const double *weights = step->columns->values + (gsize)term * rings->n_rows;
      GgpuTap *end = rings->column_taps;

      for (int i = 0, row = y % rings->n_rows; i < rings->n_rows; i++)
        {
          end = ggpu_tap_append (end, rings_row (rings, term, row), weights[i]);
          row = row + 1 == rings->n_rows ? 0 : row + 1;
        }
      ggpu_taps_sum (rings->sums[step->hypotenuse && term > 0], rings->column_taps, end,
                     (gsize)block->width * codec->working_size, codec->is_double,
                     !step->hypotenuse && term > 0);
    }
  if (step->hypotenuse)
    sums_take_hypotenuse (rings->sums, block->width * codec->channels, codec->is_double);
  ggpu_row_write (task, block->x, block->y + y, block->width, rings->sums[0]);
}

static void
separable_run (const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const GgpuCodec *codec = task->input->codec;
  const GeglRectangle *block = &task->output.rect;
  Rings rings;

  if (!rings_init (&rings, task))
    return;
  for (int y = 0; y < block->height + rings.n_rows - 1; y++)
    {
      ggpu_row_read (step, task->input, block->x - step->halo.left, block->y - step->halo.top + y,
                     block->width + step->rows->width - 1, rings.input);
      for (int term = 0; term < rings.n_terms; term++)
        ggpu_taps_sum (rings_row (&rings, term, y % rings.n_rows), rings.row_ends[term],
                       rings.row_ends[term + 1], (gsize)block->width * codec->working_size,
                       codec->is_double, FALSE);
      if (y >= rings.n_rows - 1)
        rings_write (&rings, y - (rings.n_rows - 1));
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_separable) = {
  .name = "separable",
  .accepts = separable_accepts,
  .size = separable_size,
  .run = separable_run,
};
