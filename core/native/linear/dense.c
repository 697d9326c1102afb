/* Correlation with a matrix, tap by tap, from a ring of the window's rows. Zeros cost nothing. */
#include "native/linear/taps.h"
#include "native/rows/input.h"
#include "native/rows/row.h"

typedef struct
{
  int x;
  int y;
  double weight;
} Cell;

typedef struct
{
  int n_cells;
  Cell cells[];
} Cells;

static gboolean
dense_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_DENSE;
}

static gsize
ring_stride (const GgpuStep *step, int width)
{
  return ggpu_step_working_stride (step, width + step->weights->width - 1);
}

static void
dense_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  gsize n_taps = ggpu_matrix_count_taps (step->weights);

  needs->shared = n_taps * sizeof (Cell);
  needs->scratch
      = n_taps * sizeof (GgpuTap) + (step->weights->height + 1) * ring_stride (step, needs->width);
}

static gpointer
dense_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  const GgpuMatrix *weights = step->weights;
  Cells *cells = g_try_malloc0 (sizeof (Cells) + ggpu_matrix_count_taps (weights) * sizeof (Cell));

  for (int i = 0; cells && i < (int)ggpu_matrix_size (weights); i++)
    if (weights->values[i] != 0)
      cells->cells[cells->n_cells++]
          = (Cell){ i % weights->width, i / weights->width, weights->values[i] };
  return cells;
}

static void
dense_run (const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const GgpuCodec *codec = task->input->codec;
  const Cells *cells = task->prepared;
  const GeglRectangle *block = &task->block;
  int n_rows = step->weights->height;
  gsize pixel_size = codec->working_size;
  gsize stride = ring_stride (step, block->width);
  guint8 *ring = ggpu_scratch_take (task->scratch, n_rows * stride);
  guint8 *sum = ggpu_scratch_take (task->scratch, block->width * pixel_size);
  GgpuTap *taps = ggpu_scratch_take (task->scratch, cells->n_cells * sizeof (GgpuTap));

  if (ggpu_scratch_failed (task->scratch))
    return;
  for (int y = 1 - n_rows; y < block->height; y++)
    {
      int oldest = (y + n_rows) % n_rows;
      GgpuTap *end = taps;

      ggpu_row_read (task->input, block->x - step->halo.left, block->y + y + step->halo.bottom,
                     block->width + step->weights->width - 1,
                     ring + (y + n_rows - 1) % n_rows * stride);
      if (y < 0)
        continue;
      for (const Cell *cell = cells->cells; cell < cells->cells + cells->n_cells; cell++)
        {
          int row = oldest + cell->y - (oldest + cell->y < n_rows ? 0 : n_rows);

          end = ggpu_tap_append (end, ring + row * stride + cell->x * pixel_size, cell->weight);
        }
      ggpu_taps_sum (sum, taps, end, block->width * pixel_size, codec->is_double, FALSE);
      ggpu_row_write (task, block->x, block->y + y, block->width, sum);
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_dense) = {
  .name = "taps",
  .accepts = dense_accepts,
  .size = dense_size,
  .prepare = dense_prepare,
  .free_prepared = g_free,
  .run = dense_run,
};
