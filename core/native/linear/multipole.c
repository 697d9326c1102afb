/* A separable step of one term with a long, smooth line of weights, such as a wide Gaussian.
 * multipole-line.h filters only down columns, so the pass along x transposes batches of rows. */
#include "native/linear/multipole-line.h"
#include "native/rows/input.h"
#include "native/rows/row.h"

enum
{
  COLUMN_SIZE = 512, /* The bytes of one column of a batch. */
  COLUMN_STRIDE = COLUMN_SIZE + GGPU_SCRATCH_ALIGNMENT,
};

typedef struct
{
  GgpuMultipole x;
  GgpuMultipole y;
} Axes;

static gboolean
axes_init (Axes *axes, const GgpuStep *step)
{
  gboolean x_pays = ggpu_multipole_init (&axes->x, step->rows->values, step->rows->width);
  gboolean y_pays = ggpu_multipole_init (&axes->y, step->columns->values, step->columns->width);

  return x_pays || y_pays;
}

static gboolean
multipole_accepts (const GgpuStep *step)
{
  Axes axes;

  return step->primitive == GGPU_PRIMITIVE_SEPARABLE && step->rows->height == 1
         && !ggpu_step_needs_double (step) && axes_init (&axes, step);
}

/* The halo's rows are filtered, but its columns are only read, so a tall block wastes least. */
static void
multipole_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  int tiles = MIN (2 * step->columns->width, area->height + GGPU_TILE) / GGPU_TILE + 1;
  Axes axes;

  if (needs->height < tiles * GGPU_TILE)
    {
      needs->width
          = MAX (needs->width / GGPU_TILE * needs->height / (tiles * GGPU_TILE), 1) * GGPU_TILE;
      needs->height = tiles * GGPU_TILE;
    }
  axes_init (&axes, step);

  int width = MIN (needs->width, area->width);
  gsize n_rows = MIN (needs->height, area->height) + step->columns->width;
  gsize n_columns = width + step->rows->width;

  needs->scratch = (n_rows + ggpu_multipole_rows (&axes.y)) * ggpu_step_working_stride (step, width)
                   + (n_columns + ggpu_multipole_rows (&axes.x)) * COLUMN_STRIDE;
}

static gpointer
multipole_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  Axes *axes = g_new (Axes, 1);

  axes_init (axes, step);
  return axes;
}

typedef struct
{
  guint8 *first; /* Where its first row goes. */
  int n_rows;
  gsize stride;
  gsize pixel_size;
} Batch;

static void
batch_store_column (gpointer data, int x, guint8 *column)
{
  const Batch *batch = data;

  ggpu_pixels_copy (batch->first + x * batch->pixel_size, batch->stride, column, batch->pixel_size,
                    batch->n_rows, batch->pixel_size);
}

/* Filters the window's rows along x. Those that the border repeats share their memory. */
static void
rows_filter (const GgpuTask *task, const guint8 **rows, int n_rows)
{
  const GgpuStep *step = task->step;
  const GeglRectangle *block = &task->block;
  const Axes *axes = task->prepared;
  int n_columns = block->width + step->rows->width - 1;
  gsize size = task->input->codec->working_size;
  Batch batch = { .stride = ggpu_step_working_stride (step, block->width), .pixel_size = size };
  guint8 *row = ggpu_scratch_take (task->scratch, n_columns * size);
  guint8 *turned = ggpu_scratch_take (task->scratch, (gsize)n_columns * COLUMN_STRIDE);
  const guint8 **columns = ggpu_scratch_take (task->scratch, n_columns * sizeof (guint8 *));

  batch.first = ggpu_scratch_take (task->scratch, n_rows * batch.stride);
  if (ggpu_scratch_failed (task->scratch))
    return;
  for (int x = 0; x < n_columns; x++)
    columns[x] = turned + (gsize)x * COLUMN_STRIDE;
  for (int i = 0, y = block->y - step->halo.top; i < n_rows; i++, y++)
    {
      if (i > 0 && ggpu_input_row_repeats (task->input, y))
        rows[i] = rows[i - 1];
      else
        {
          ggpu_row_read (task->input, block->x - step->halo.left, y, n_columns, row);
          ggpu_pixels_copy (turned + batch.n_rows * size, COLUMN_STRIDE, row, size, n_columns,
                            size);
          rows[i] = batch.first + batch.n_rows++ * batch.stride;
        }
      if ((batch.n_rows + 1) * size <= COLUMN_SIZE && (i + 1 < n_rows || batch.n_rows == 0))
        continue;
      ggpu_multipole_run (&axes->x, columns, block->width, batch.n_rows * size, task->scratch,
                          batch_store_column, &batch);
      batch.first += batch.n_rows * batch.stride;
      batch.n_rows = 0;
    }
}

static void
block_store_row (gpointer data, int y, guint8 *row)
{
  const GgpuTask *task = data;
  const GeglRectangle *block = &task->block;

  ggpu_row_write (task, block->x, block->y + y, block->width, row);
}

static void
multipole_run (const GgpuTask *task)
{
  const GeglRectangle *block = &task->block;
  const Axes *axes = task->prepared;
  int n_rows = block->height + axes->y.n_weights - 1;
  const guint8 **rows = ggpu_scratch_take (task->scratch, n_rows * sizeof (guint8 *));

  rows_filter (task, rows, n_rows);
  ggpu_multipole_run (&axes->y, rows, block->height,
                      (gsize)block->width * task->input->codec->working_size, task->scratch,
                      block_store_row, (gpointer)task);
}

const GgpuMethod GGPU_ISA (ggpu_method_multipole) = {
  .name = "multipole",
  .accepts = multipole_accepts,
  .size = multipole_size,
  .prepare = multipole_prepare,
  .free_prepared = g_free,
  .run = multipole_run,
};
