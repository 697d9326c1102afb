/* Boxes and rectangular extremes that are too tall for a ring. A block is a slice of the strip, and
 * the window of each of its rows has three parts:
 *
 *   the start of the slice of input rows where the block's windows end,
 *   a core that all of them share,
 *   and the end of the slice where they begin.
 *
 * The starts are kept, and the last is its slice's total. Blocks share the totals, and the blocks
 * below make their cores of them. So each input row is read only twice, for any window and any
 * number of threads. */
#include "native/box/columns.h"
#include "native/box/ledger.h"

#include <string.h>

enum
{
  MOST_RING_ROWS = 161,
  PIECE_BYTES = 4 << 10, /* A row is read and folded in pieces that stay in the first cache. */
};

typedef struct
{
  GgpuColumns columns;
  GgpuLedger ledger;
  guint8 *starts; /* GGPU_SLICE_ROWS rows. */
  guint8 *sum;
  guint8 *fresh;
} Slicer;

/* What becomes of a new row. Any of these may be NULL. */
typedef struct
{
  guint8 *sum; /* It becomes the fold of the row and `before`. */
  const guint8 *before;
  guint8 *tail; /* The same with `tail_before`. */
  const guint8 *tail_before;
  guint8 *window; /* The new `sum` is folded into it. */
} Folding;

static gboolean
slicer_init (Slicer *slicer, const GgpuTask *task, const GgpuLayer *layer)
{
  ggpu_columns_init (&slicer->columns, task, layer);
  slicer->ledger = ggpu_ledger_open (task, layer, slicer->columns.count);
  slicer->starts = ggpu_columns_take_rows (&slicer->columns, GGPU_SLICE_ROWS);
  slicer->sum = ggpu_scratch_take (task->scratch, slicer->columns.size);
  slicer->fresh = ggpu_scratch_take (task->scratch, slicer->columns.size);
  return !ggpu_scratch_failed (task->scratch);
}

static void
piece_fold (const GgpuFold *fold, guint8 *to, const guint8 *before, const guint8 *piece, gsize at,
            gsize size)
{
  if (to && before)
    fold->pair (to + at, before + at, piece, size);
  else if (to)
    memcpy (to + at, piece, size);
}

/* Reads the input's row `y`, unless `fresh` has it from the last call: then it `is_repeat`. */
static void
slicer_fold_row (const Slicer *slicer, int y, gboolean is_repeat, const Folding *folding)
{
  const GgpuColumns *columns = &slicer->columns;
  const GgpuLayer *layer = columns->layer;
  const GgpuInput *input = columns->task->input;
  int most = (int)MAX (PIECE_BYTES / layer->pixel_size / GGPU_CHUNK, 1) * GGPU_CHUNK;
  gboolean may_repeat = ggpu_input_row_repeats (input, y) || ggpu_input_row_repeats (input, y + 1);

  for (int done = 0; done < columns->count; done += most)
    {
      int n = MIN (columns->count - done, most);
      gsize at = done * layer->pixel_size;
      gsize size = n * layer->pixel_size;
      guint8 *piece = slicer->fresh + (may_repeat ? at : 0);

      if (!is_repeat)
        layer->read (columns->task, input->rect.x + done, y, n, piece);
      piece_fold (layer->fold, folding->sum, folding->before, piece, at, size);
      piece_fold (layer->fold, folding->tail, folding->tail_before, piece, at, size);
      piece_fold (layer->fold, folding->window, folding->window, folding->sum + at, at, size);
    }
}

/* Folds the first `n_rows` rows of a slice, and `keeps` each start. Publishes a slice that is
 * `claimed`. */
static void
slicer_fold_starts (const Slicer *slicer, int slice, int n_rows, gboolean keeps, gboolean claimed)
{
  const GgpuTask *task = slicer->columns.task;
  const GgpuLedger *ledger = &slicer->ledger;
  int top = task->strip.y + (slice - ledger->reach) * GGPU_SLICE_ROWS + task->step->halo.bottom;
  guint8 *total = ggpu_ledger_total (ledger, slice);
  Folding folding = { 0 };

  for (int i = 0; i < n_rows; i++)
    {
      folding.before = folding.sum;
      folding.sum = keeps ? slicer->starts + i * slicer->columns.stride : total;
      folding.tail_before = folding.tail;
      if (claimed && i == GGPU_SLICE_ROWS - ledger->tail_rows)
        folding.tail = ggpu_ledger_tail (ledger, slice);
      slicer_fold_row (slicer, top + i, i > 0 && ggpu_input_row_repeats (task->input, top + i),
                       &folding);
    }
  if (claimed && keeps)
    memcpy (total, slicer->starts + (GGPU_SLICE_ROWS - 1) * slicer->columns.stride, ledger->size);
  if (claimed)
    ggpu_ledger_publish (ledger, slice);
}

/* Goes up from the last row of the block's slice, which begins at `top`. `sum` holds the core. */
static void
slicer_fold_ends (Slicer *slicer, int top)
{
  const GgpuTask *task = slicer->columns.task;
  Folding folding = { .sum = slicer->sum, .before = slicer->sum };

  for (int i = GGPU_SLICE_ROWS - 1; top + i >= task->block.y; i--)
    {
      int y = top + i - task->step->halo.top;

      if (top + i < task->block.y + task->block.height)
        folding.window = slicer->starts + i * slicer->columns.stride;
      slicer_fold_row (slicer, y,
                       i < GGPU_SLICE_ROWS - 1 && ggpu_input_row_repeats (task->input, y + 1),
                       &folding);
      if (folding.window)
        ggpu_columns_finish (&slicer->columns, top + i, folding.window);
    }
}

static gboolean
slice_run (const GgpuTask *task, const GgpuLayer *layer)
{
  int block = (task->block.y - task->strip.y) / GGPU_SLICE_ROWS;
  int top = task->strip.y + block * GGPU_SLICE_ROWS;
  int n_rows = task->block.y + task->block.height - top;
  Slicer slicer;

  if (!slicer_init (&slicer, task, layer))
    return FALSE;

  int last = block + slicer.ledger.reach;

  slicer_fold_starts (&slicer, last, n_rows, TRUE,
                      n_rows == GGPU_SLICE_ROWS && ggpu_ledger_claim (&slicer.ledger, last));

  /* Other blocks have claimed these, except at the top of a strip and for a rare layer. */
  for (int slice = block; slice < last; slice++)
    if (ggpu_ledger_claim (&slicer.ledger, slice))
      slicer_fold_starts (&slicer, slice, GGPU_SLICE_ROWS, FALSE, TRUE);
  ggpu_ledger_fold_core (&slicer.ledger, block, slicer.sum);
  slicer_fold_ends (&slicer, top);
  return slicer.columns.doubt;
}

static gboolean
totals_accepts (const GgpuStep *step)
{
  return ggpu_columns_accept (step) && ggpu_halo_height (&step->halo) > MOST_RING_ROWS;
}

static void
totals_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch = (GGPU_SLICE_ROWS + 3) * ggpu_columns_row_size (step, needs->width);
}

static void
totals_run (const GgpuTask *task)
{
  ggpu_layers_run (task, slice_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_totals) = {
  .name = "totals",
  .accepts = totals_accepts,
  .size = totals_size,
  .sharing = &ggpu_ledger_sharing,
  .run = totals_run,
};
