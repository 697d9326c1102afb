#include "native/box/columns.h"

#include <string.h>

/* The place among the input's columns where the block's first window starts. */
static int
task_first_column (const GgpuTask *task)
{
  return task->block.x - task->step->halo.left - task->input->rect.x;
}

static int
task_end_column (const GgpuTask *task)
{
  return task_first_column (task) + task->block.width + ggpu_halo_width (&task->step->halo) - 1;
}

/* The room before a row: for the border, and a fold's slack. */
static gsize
columns_margin (const GgpuColumns *columns)
{
  return ggpu_scratch_align (
      MAX (-task_first_column (columns->task), 0) * columns->layer->pixel_size + GGPU_VECTOR_SIZE);
}

void
ggpu_columns_init (GgpuColumns *columns, const GgpuTask *task, const GgpuLayer *layer)
{
  int count = task->input->rect.width + (task->step->border >= GGPU_BORDER_CONSTANT);
  gsize size = MAX (count, task_end_column (task)) * layer->pixel_size + GGPU_VECTOR_SIZE;

  *columns = (GgpuColumns){ task, layer, count, count * layer->pixel_size };
  columns->stride = ggpu_scratch_stride (columns_margin (columns) + size);
  columns->spare = ggpu_scratch_take (
      task->scratch, ggpu_fold_along_spare (layer->pixel_size, ggpu_halo_width (&task->step->halo),
                                            task->block.width));
}

guint8 *
ggpu_columns_take_rows (const GgpuColumns *columns, int n_rows)
{
  guint8 *rows = ggpu_scratch_take (columns->task->scratch, n_rows * columns->stride);

  return rows ? rows + columns_margin (columns) : NULL;
}

void
ggpu_columns_finish (GgpuColumns *columns, int y, guint8 *folded)
{
  const GgpuTask *task = columns->task;
  const GgpuHalo *halo = &task->step->halo;
  const GeglRectangle *block = &task->block;
  gssize pixel_size = (gssize)columns->layer->pixel_size;
  guint8 constant[GGPU_MAX_PIXEL_SIZE];
  GgpuBorderedRow row
      = { folded, task->input->rect.width, (int)pixel_size, task->step->border, constant };
  int start = task_first_column (task);
  int end = task_end_column (task);

  memcpy (constant, folded + columns->size - pixel_size, pixel_size);
  if (start < 0)
    ggpu_bordered_row_copy (&row, start, -start, folded + start * pixel_size);
  ggpu_bordered_row_copy (&row, row.width, end - row.width, folded + row.width * pixel_size);

  guint8 *result
      = ggpu_fold_along (columns->layer->fold, folded + start * pixel_size, columns->spare,
                         pixel_size, ggpu_halo_width (halo), block->width);

  columns->doubt |= columns->layer->write (task, block->x, y, block->width, result);
}
