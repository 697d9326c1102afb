/* Boxes and rectangular extremes: a fold down the columns, then one along each row. The work for a
 * pixel doesn't grow with the window, and nothing is subtracted. */
#include "native/input.h"
#include "native/layer.h"

#include <string.h>

enum
{
  MOST_RING_ROWS = 161, /* A taller window is made of surveyed totals. */
  SLICE_ROWS = 32,
  TOTALS_GROUP = 16, /* Totals are added in groups, for accuracy. */
};

/* A border only repeats columns, so those are folded once: the input's own, and after them one of
 * the border's constant. */
static int
columns_count (const GgpuTask *task)
{
  return task->input->rect.width + (task->step->border >= GGPU_BORDER_CONSTANT);
}

typedef struct
{
  const GgpuTask *task;
  const GgpuLayer *layer;
  int n_columns;
  gsize size; /* Of a row of the columns. */
  gsize stride;
  guint8 *folded; /* The columns' folds, with room on both sides for the border. */
  guint8 *spare;
  guint8 *result;
  gboolean doubt;
} Lines;

static Lines
lines_new (const GgpuTask *task, const GgpuLayer *layer)
{
  Lines lines = { .task = task, .layer = layer, .n_columns = columns_count (task) };

  lines.size = lines.n_columns * layer->pixel_size;
  lines.stride = ggpu_scratch_align (lines.size);
  return lines;
}

/* Returns FALSE if these or any earlier rows are lacking. */
static gboolean
lines_take_rows (Lines *lines)
{
  const GgpuTask *task = lines->task;
  const GgpuHalo *halo = &task->step->halo;
  gsize pixel_size = lines->layer->pixel_size;
  gsize margin = ggpu_scratch_align (halo->left * pixel_size);
  guint8 *row = ggpu_scratch_take (task->scratch, margin + lines->size + halo->right * pixel_size);

  lines->spare = ggpu_scratch_take (task->scratch, ggpu_fold_along_spare (ggpu_halo_width (halo)));
  lines->result = ggpu_scratch_take (task->scratch, task->block.width * pixel_size);
  if (ggpu_scratch_failed (task->scratch))
    return FALSE;
  lines->folded = row + margin;
  return TRUE;
}

/* `above` is NULL or holds the row before `y`, and may be `row`. */
static void
lines_read (const Lines *lines, int y, guint8 *row, const guint8 *above)
{
  if (!above || !ggpu_input_row_repeats (lines->task->input, y))
    lines->layer->read (lines->task, lines->task->input->rect.x, y, lines->n_columns, row);
  else if (row != above)
    memcpy (row, above, lines->size);
}

static void
lines_read_rows (const Lines *lines, int y, int n_rows, guint8 *rows)
{
  for (int i = 0; i < n_rows; i++)
    lines_read (lines, y + i, rows + i * lines->stride,
                i > 0 ? rows + (i - 1) * lines->stride : NULL);
}

/* Makes row `y` from `folded`. */
static void
lines_finish (Lines *lines, int y)
{
  const GgpuTask *task = lines->task;
  const GgpuHalo *halo = &task->step->halo;
  const GeglRectangle *block = &task->block;
  gssize pixel_size = (gssize)lines->layer->pixel_size;
  guint8 constant[GGPU_MAX_PIXEL_SIZE];
  GgpuBorderedRow row
      = { lines->folded, task->input->rect.width, (int)pixel_size, task->step->border, constant };
  int start = block->x - halo->left - task->input->rect.x;
  int end = start + block->width + halo->left + halo->right;

  memcpy (constant, lines->folded + lines->size - pixel_size, pixel_size);
  if (start < 0)
    ggpu_bordered_row_copy (&row, start, -start, lines->folded + start * pixel_size);
  ggpu_bordered_row_copy (&row, row.width, end - row.width, lines->folded + row.width * pixel_size);
  ggpu_fold_along (lines->layer->fold, lines->result, lines->folded + start * pixel_size,
                   lines->spare, pixel_size, ggpu_halo_width (halo), block->width);
  lines->doubt |= lines->layer->write (task, block->x, y, block->width, lines->result);
}

/* Each row becomes the fold of itself and those after it. */
static void
lines_fold_ends (const Lines *lines, guint8 *rows, int n_rows)
{
  for (int i = n_rows - 2; i >= 0; i--)
    {
      guint8 *row = rows + i * lines->stride;

      lines->layer->fold->pair (row, row, row + lines->stride, lines->size);
    }
}

/* Van Herk's scheme in one ring: each new row takes the place of an end that has been used. */
static gboolean
ring_run (const GgpuTask *task, const GgpuLayer *layer)
{
  const GeglRectangle *block = &task->block;
  int window = ggpu_halo_height (&task->step->halo);
  int top = block->y - task->step->halo.top;
  Lines lines = lines_new (task, layer);
  guint8 *ring = ggpu_scratch_take (task->scratch, window * lines.stride);
  guint8 *sum = ggpu_scratch_take (task->scratch, lines.size);
  const guint8 *start = NULL;

  if (!lines_take_rows (&lines))
    return FALSE;
  lines_read_rows (&lines, top, window - 1, ring);
  for (int y = 0; y < block->height; y++)
    {
      int phase = y % window;
      guint8 *fresh = ring + (y + window - 1) % window * lines.stride;

      lines_read (&lines, top + y + window - 1, fresh, NULL);
      if (phase == 0)
        {
          lines_fold_ends (&lines, ring, window);
          memcpy (lines.folded, ring, lines.size);
        }
      else
        {
          if (phase > 1)
            layer->fold->pair (sum, start, fresh, lines.size);
          start = phase > 1 ? sum : fresh;
          layer->fold->pair (lines.folded, ring + phase * lines.stride, start, lines.size);
        }
      lines_finish (&lines, block->y + y);
    }
  return lines.doubt;
}

static gboolean
lines_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_BOX
         || (step->primitive == GGPU_PRIMITIVE_EXTREME && step->shape->is_rectangle);
}

static gsize
row_size (const GgpuStep *step, int width)
{
  return (gsize)(width + ggpu_halo_width (&step->halo)) * (ggpu_step_working_size (step) + 1);
}

static void
lines_size (const GgpuStep *step, const GeglRectangle *area, GgpuAppetite *appetite)
{
  appetite->scratch = (ggpu_halo_height (&step->halo) + 4) * row_size (step, appetite->width);
}

static void
lines_run (const GgpuTask *task)
{
  ggpu_layers_run (task, ring_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_lines) = {
  .name = "lines",
  .accepts = lines_accepts,
  .size = lines_size,
  .run = lines_run,
};

/* A tall window needs no ring. The windows of a slice of output rows share all but a slice at the
 * top and one at the bottom, and the survey holds that core in a few totals: for each slice of the
 * input, the fold of all its rows, and of as many as the core's last slice has.
 *
 * Slice s of the output begins at the strip's row s * SLICE_ROWS, and slice s of the input at the
 * top of the window of that slice's last row. */

static int
core_rows (const GgpuStep *step)
{
  return ggpu_halo_height (&step->halo) - (SLICE_ROWS - 1);
}

static gsize
survey_stride (const GgpuTask *task)
{
  return ggpu_scratch_align ((gsize)columns_count (task) * task->input->codec->working_size)
         + ggpu_scratch_align (columns_count (task));
}

static guint8 *
survey_total (const Lines *lines, int slice, gboolean is_part)
{
  const GgpuTask *task = lines->task;
  gsize stride = survey_stride (task);

  return task->survey + (2 * slice + is_part) * stride
         + (lines->layer->index ? stride - lines->stride : 0);
}

static int
survey_count (const GgpuStep *step, int height)
{
  return (height + SLICE_ROWS - 1) / SLICE_ROWS + core_rows (step) / SLICE_ROWS;
}

static gsize
survey_size (const GgpuStep *step, int columns, int height)
{
  gsize stride = (gsize)(columns + 1) * (ggpu_step_working_size (step) + 1);

  return (stride + (gsize)2 * GGPU_SCRATCH_ALIGNMENT) * 2 * survey_count (step, height);
}

static void
survey_slice (const GgpuTask *task, int slice)
{
  GgpuLayer layers[GGPU_MAX_LAYERS];
  int n_layers = ggpu_layers_get (task->step, layers);
  int top = task->strip.y + slice * SLICE_ROWS + SLICE_ROWS - 1 - task->step->halo.top;
  int part_rows = core_rows (task->step) % SLICE_ROWS;
  gboolean is_last = slice == survey_count (task->step, task->strip.height) - 1;
  guint8 *rows = ggpu_scratch_take (task->scratch, n_layers * survey_stride (task));

  for (int y = 0; rows && y < (is_last ? part_rows : SLICE_ROWS); y++)
    for (int i = 0; i < n_layers; i++)
      {
        Lines lines = lines_new (task, &layers[i]);
        guint8 *total = survey_total (&lines, slice, FALSE);
        guint8 *row = rows + i * survey_stride (task);

        lines_read (&lines, top + y, row, y > 0 ? row : NULL);
        if (y == 0)
          memcpy (total, row, lines.size);
        else
          layers[i].fold->pair (total, total, row, lines.size);
        if (y + 1 == part_rows)
          memcpy (survey_total (&lines, slice, TRUE), total, lines.size);
      }
}

static void
core_fold (const Lines *lines, int slice, guint8 *core, guint8 *group)
{
  const GgpuFold *fold = lines->layer->fold;
  int rows = core_rows (lines->task->step);
  int n_totals = (rows + SLICE_ROWS - 1) / SLICE_ROWS;

  for (int i = 0; i < n_totals; i++)
    {
      const guint8 *total = survey_total (lines, slice + i, i == rows / SLICE_ROWS);
      guint8 *to = i < TOTALS_GROUP ? core : group;

      if (i % TOTALS_GROUP == 0)
        memcpy (to, total, lines->size);
      else
        fold->pair (to, to, total, lines->size);
      if (to == group && (i + 1 == n_totals || (i + 1) % TOTALS_GROUP == 0))
        fold->pair (core, core, group, lines->size);
    }
}

static gboolean
slices_run (const GgpuTask *task, const GgpuLayer *layer)
{
  const GgpuHalo *halo = &task->step->halo;
  int end = task->block.y + task->block.height;
  Lines lines = lines_new (task, layer);
  guint8 *ends = ggpu_scratch_take (task->scratch, (SLICE_ROWS - 1) * lines.stride);
  guint8 *sum = ggpu_scratch_take (task->scratch, lines.size);
  guint8 *fresh = ggpu_scratch_take (task->scratch, lines.size);

  if (!lines_take_rows (&lines))
    return FALSE;
  for (int y = task->block.y; y < end;)
    {
      int slice = (y - task->strip.y) / SLICE_ROWS;
      int top = task->strip.y + slice * SLICE_ROWS;

      lines_read_rows (&lines, top - halo->top, SLICE_ROWS - 1, ends);
      lines_fold_ends (&lines, ends, SLICE_ROWS - 1);
      core_fold (&lines, slice, sum, fresh);
      for (int i = 0; i < SLICE_ROWS && y < end; i++)
        {
          if (i > 0)
            {
              lines_read (&lines, top + i + halo->bottom, fresh, i > 1 ? fresh : NULL);
              layer->fold->pair (sum, sum, fresh, lines.size);
            }
          if (top + i < y)
            continue;
          if (i < SLICE_ROWS - 1)
            layer->fold->pair (lines.folded, ends + i * lines.stride, sum, lines.size);
          else
            memcpy (lines.folded, sum, lines.size);
          lines_finish (&lines, y++);
        }
    }
  return lines.doubt;
}

static gboolean
totals_accepts (const GgpuStep *step)
{
  return lines_accepts (step) && ggpu_halo_height (&step->halo) > MOST_RING_ROWS;
}

static void
totals_size (const GgpuStep *step, const GeglRectangle *area, GgpuAppetite *appetite)
{
  appetite->scratch = (SLICE_ROWS + 4) * row_size (step, appetite->width);
}

static void
totals_run (const GgpuTask *task)
{
  ggpu_layers_run (task, slices_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_totals) = {
  .name = "totals",
  .accepts = totals_accepts,
  .size = totals_size,
  .survey = &(const GgpuSurvey){ survey_size, survey_count, survey_slice },
  .run = totals_run,
};
