/* Boxes and rectangular extremes whose rows fit a ring. */
#include "native/box/columns.h"

#include <string.h>

static void
row_read (const GgpuColumns *columns, int y, guint8 *row)
{
  columns->layer->read (columns->task, columns->task->input->rect.x, y, columns->count, row);
}

static void
rows_read (const GgpuColumns *columns, int y, int n_rows, guint8 *rows)
{
  for (int i = 0; i < n_rows; i++, rows += columns->stride)
    if (i > 0 && ggpu_input_row_repeats (columns->task->input, y + i))
      memcpy (rows, rows - columns->stride, columns->size);
    else
      row_read (columns, y + i, rows);
}

/* Each row becomes the fold of itself and those after it. */
static void
rows_fold_ends (const GgpuColumns *columns, guint8 *rows, int n_rows)
{
  for (int i = n_rows - 2; i >= 0; i--)
    {
      guint8 *row = rows + i * columns->stride;

      columns->layer->fold->pair (row, row, row + columns->stride, columns->size);
    }
}

/* Van Herk's scheme in one ring: each new row takes the place of an end that has been used. */
static gboolean
ring_run (const GgpuTask *task, const GgpuLayer *layer)
{
  const GeglRectangle *block = &task->block;
  int window = ggpu_halo_height (&task->step->halo);
  int top = block->y - task->step->halo.top;
  GgpuColumns columns;

  ggpu_columns_init (&columns, task, layer);

  guint8 *ring = ggpu_columns_take_rows (&columns, window);
  guint8 *sum = ggpu_scratch_take (task->scratch, columns.size);
  const guint8 *start = NULL;

  if (ggpu_scratch_failed (task->scratch))
    return FALSE;
  rows_read (&columns, top, window - 1, ring);
  for (int y = 0; y < block->height; y++)
    {
      int phase = y % window;
      guint8 *oldest = ring + phase * columns.stride;
      guint8 *fresh = ring + (y + window - 1) % window * columns.stride;

      row_read (&columns, top + y + window - 1, fresh);
      if (phase == 0)
        rows_fold_ends (&columns, ring, window);
      else
        {
          if (phase > 1)
            layer->fold->pair (sum, start, fresh, columns.size);
          start = phase > 1 ? sum : fresh;
          layer->fold->pair (oldest, oldest, start, columns.size);
        }
      ggpu_columns_finish (&columns, block->y + y, oldest);
    }
  return columns.doubt;
}

static void
lines_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch
      = (ggpu_halo_height (&step->halo) + 4) * ggpu_columns_row_size (step, needs->width);
}

static void
lines_run (const GgpuTask *task)
{
  ggpu_layers_run (task, ring_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_lines) = {
  .name = "lines",
  .accepts = ggpu_columns_accept,
  .size = lines_size,
  .run = lines_run,
};
