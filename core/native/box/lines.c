/* Rectangles whose rows fit a ring, and the step along the row that totals.c shares: see box.h. */
#include "native/box/box.h"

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

/* The room before a row: for the border, and for the slack of ggpu_combine_along(). */
static gsize
columns_margin (const GgpuColumns *columns)
{
  return ggpu_scratch_align (MAX (-task_first_column (columns->task), 0) * columns->pass->pixel_size
                             + GGPU_VECTOR_SIZE);
}

void
ggpu_columns_init (GgpuColumns *columns, const GgpuTask *task, const GgpuBoxPass *pass)
{
  int count = task->input->rect.width + (task->step->border >= GGPU_BORDER_CONSTANT);
  gsize size = MAX (count, task_end_column (task)) * pass->pixel_size + GGPU_VECTOR_SIZE;

  *columns = (GgpuColumns){ task, pass, count, count * pass->pixel_size };
  columns->stride = ggpu_scratch_stride (columns_margin (columns) + size);
  columns->spare = ggpu_scratch_take (
      task->scratch, ggpu_combine_along_spare (
                         pass->pixel_size, ggpu_halo_width (&task->step->halo), task->block.width));
}

guint8 *
ggpu_columns_take_rows (const GgpuColumns *columns, int n_rows)
{
  guint8 *rows = ggpu_scratch_take (columns->task->scratch, n_rows * columns->stride);

  return rows ? rows + columns_margin (columns) : NULL;
}

void
ggpu_columns_finish (GgpuColumns *columns, int y, guint8 *combined)
{
  const GgpuTask *task = columns->task;
  const GgpuHalo *halo = &task->step->halo;
  const GeglRectangle *block = &task->block;
  gssize pixel_size = (gssize)columns->pass->pixel_size;
  guint8 constant[GGPU_MAX_PIXEL_SIZE];
  GgpuBorderedRow row
      = { combined, task->input->rect.width, (int)pixel_size, task->step->border, constant };
  int start = task_first_column (task);
  int end = task_end_column (task);

  memcpy (constant, combined + columns->size - pixel_size, pixel_size);
  if (start < 0)
    ggpu_bordered_row_copy (&row, start, -start, combined + start * pixel_size);
  ggpu_bordered_row_copy (&row, row.width, end - row.width, combined + row.width * pixel_size);

  guint8 *result
      = ggpu_combine_along (columns->pass->combiner, combined + start * pixel_size, columns->spare,
                            pixel_size, ggpu_halo_width (halo), block->width);

  columns->needs_next_pass |= columns->pass->write (task, block->x, y, block->width, result);
}

static void
row_read (const GgpuColumns *columns, int y, guint8 *row)
{
  columns->pass->read (columns->task, columns->task->input->rect.x, y, columns->count, row);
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

/* Each row becomes its suffix: itself combined with all after it. */
static void
rows_make_suffixes (const GgpuColumns *columns, guint8 *rows, int n_rows)
{
  for (int i = n_rows - 2; i >= 0; i--)
    {
      guint8 *row = rows + i * columns->stride;

      columns->pass->combiner->pair (row, row, row + columns->stride, columns->size);
    }
}

/* Van Herk's scheme in one ring: each new row takes the place of a suffix that has been used. */
static gboolean
ring_run (const GgpuTask *task, const GgpuBoxPass *pass)
{
  const GeglRectangle *block = &task->block;
  int window = ggpu_halo_height (&task->step->halo);
  int top = block->y - task->step->halo.top;
  GgpuColumns columns;

  ggpu_columns_init (&columns, task, pass);

  guint8 *ring = ggpu_columns_take_rows (&columns, window);
  guint8 *sum = ggpu_scratch_take (task->scratch, columns.size);
  const guint8 *prefix = NULL;

  if (!ring || ggpu_scratch_failed (task->scratch))
    return FALSE;
  rows_read (&columns, top, window - 1, ring);
  for (int y = 0; y < block->height; y++)
    {
      int phase = y % window;
      guint8 *oldest = ring + phase * columns.stride;
      guint8 *fresh = ring + (y + window - 1) % window * columns.stride;

      row_read (&columns, top + y + window - 1, fresh);
      if (phase == 0)
        rows_make_suffixes (&columns, ring, window);
      else
        {
          if (phase > 1)
            pass->combiner->pair (sum, prefix, fresh, columns.size);
          prefix = phase > 1 ? sum : fresh;
          pass->combiner->pair (oldest, oldest, prefix, columns.size);
        }
      ggpu_columns_finish (&columns, block->y + y, oldest);
    }
  return columns.needs_next_pass;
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
  ggpu_box_passes_run (task, ring_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_lines) = {
  .name = "lines",
  .accepts = ggpu_columns_accept,
  .size = lines_size,
  .run = lines_run,
};
