/* Rectangles that are too tall for the ring of lines.c: see box.h.
 *
 * The input's rows are cut into segments as tall as a block. The window of each row of a block then
 * has three parts, from the top down:
 *
 *   a suffix of the rows where the block's windows begin,
 *   a middle that all of them share,
 *   and a prefix of the segment where they end.
 *
 * A block keeps its prefixes, and the longest is its segment's total. The blocks of a strip share
 * these totals, and make their middles of them. So each input row is read only twice, for any
 * window and any number of threads. */
#include "native/box/box.h"

#include <string.h>

enum
{
  MOST_RING_ROWS = 161,
  MOST_MOMENT_RING_ROWS = 81,
  SEGMENT_ROWS = 32,
  GROUP_SEGMENTS = 6,   /* Totals of so many segments make a middle quicker, and more accurate. */
  PART_BYTES = 4 << 10, /* A row is read and combined in parts that stay in the first cache. */
};

/* One pass's part of a strip's shared memory. For each segment it holds the total of all its rows,
 * and that of its last few, the tail. The windows of the strip's block b end in segment b +
 * `reach`. Their middle is the tail of segment b, and the segments between the two. */
typedef struct
{
  const GgpuCombiner *combiner;
  gsize size; /* Of a row. */
  int reach;
  int tail_rows; /* Of a segment. */
  int n_blocks;
  int *states;
  guint8 *rows;
} Totals;

/* There is one for each segment, and then one for each group. */
typedef enum
{
  STATE_ABSENT,
  STATE_CLAIMED,
  STATE_READY,
} State;

static GMutex state_mutex;
static GCond state_changed;

static Totals
totals_outline (const GgpuStep *step, const GeglRectangle *strip)
{
  int above = ggpu_halo_height (&step->halo) - 1;

  return (Totals){ .reach = above / SEGMENT_ROWS,
                   .tail_rows = above % SEGMENT_ROWS,
                   .n_blocks = (strip->height + SEGMENT_ROWS - 1) / SEGMENT_ROWS };
}

/* The shared rows are the segments' totals, the groups' totals, and the tails. */
static int
totals_count_segments (const Totals *totals)
{
  return totals->n_blocks + totals->reach;
}

static int
totals_count (const Totals *totals)
{
  return totals_count_segments (totals) + totals_count_segments (totals) / GROUP_SEGMENTS;
}

static gsize
totals_rows_size (const Totals *totals, int n_columns, gsize pixel_size)
{
  return (totals_count (totals) + totals->n_blocks) * ggpu_scratch_align (n_columns * pixel_size);
}

static gsize
states_size (const GgpuStep *step, const GeglRectangle *strip)
{
  Totals totals = totals_outline (step, strip);

  return ggpu_scratch_align (sizeof (int) * GGPU_MAX_BOX_PASSES * totals_count (&totals));
}

/* The states of both passes, the first's rows, and the second's, which have a byte for a pixel. */
static gsize
shared_size (const GgpuStep *step, const GeglRectangle *strip, int input_width)
{
  Totals totals = totals_outline (step, strip);

  return states_size (step, strip)
         + totals_rows_size (&totals, input_width + 1, ggpu_step_working_size (step))
         + totals_rows_size (&totals, input_width + 1, 1);
}

static const GgpuSharing sharing = { SEGMENT_ROWS, shared_size, states_size };

static Totals
totals_open (const GgpuTask *task, const GgpuBoxPass *pass, int n_columns)
{
  Totals totals = totals_outline (task->step, &task->strip);

  totals.combiner = pass->combiner;
  totals.size = n_columns * pass->pixel_size;
  totals.states = (int *)task->shared + (gsize)pass->index * totals_count (&totals);
  totals.rows = task->shared + states_size (task->step, &task->strip);
  if (pass->index > 0)
    totals.rows += totals_rows_size (&totals, n_columns, ggpu_step_working_size (task->step));
  return totals;
}

static guint8 *
totals_row (const Totals *totals, int segment)
{
  return totals->rows + segment * ggpu_scratch_align (totals->size);
}

/* NULL if no block needs it. */
static guint8 *
totals_tail (const Totals *totals, int segment)
{
  if (totals->tail_rows == 0 || segment >= totals->n_blocks)
    return NULL;
  return totals_row (totals, totals_count (totals) + segment);
}

/* Returns TRUE for only one caller. That thread fills the rows and publishes them, and meanwhile
 * neither waits nor fails. */
static gboolean
totals_claim (const Totals *totals, int segment)
{
  return g_atomic_int_get (&totals->states[segment]) == STATE_ABSENT
         && g_atomic_int_compare_and_exchange (&totals->states[segment], STATE_ABSENT,
                                               STATE_CLAIMED);
}

static void
totals_publish (const Totals *totals, int segment)
{
  g_mutex_lock (&state_mutex);
  g_atomic_int_set (&totals->states[segment], STATE_READY);
  g_cond_broadcast (&state_changed);
  g_mutex_unlock (&state_mutex);
}

static const guint8 *
totals_await (const Totals *totals, int segment)
{
  if (g_atomic_int_get (&totals->states[segment]) != STATE_READY)
    {
      g_mutex_lock (&state_mutex);
      while (g_atomic_int_get (&totals->states[segment]) != STATE_READY)
        g_cond_wait (&state_changed, &state_mutex);
      g_mutex_unlock (&state_mutex);
    }
  return totals_row (totals, segment);
}

/* `to` is none of the rows, of which there is at least one. */
static void
totals_combine_rows (const Totals *totals, guint8 *to, const guint8 *const *rows, int n_rows)
{
  for (gsize at = 0; at < totals->size; at += PART_BYTES)
    {
      gsize size = MIN (totals->size - at, PART_BYTES);

      memcpy (to + at, rows[0] + at, size);
      for (int i = 1; i < n_rows; i += 2)
        if (i + 1 < n_rows)
          totals->combiner->triple (to + at, to + at, rows[i] + at, rows[i + 1] + at, size);
        else
          totals->combiner->pair (to + at, to + at, rows[i] + at, size);
    }
}

/* A group counts as one more segment, after the true ones. */
static const guint8 *
totals_await_group (const Totals *totals, int first)
{
  int group = totals_count_segments (totals) + first / GROUP_SEGMENTS;
  const guint8 *rows[GROUP_SEGMENTS];

  for (int i = 0; i < GROUP_SEGMENTS; i++)
    rows[i] = totals_await (totals, first + i);
  if (totals_claim (totals, group))
    {
      totals_combine_rows (totals, totals_row (totals, group), rows, GROUP_SEGMENTS);
      totals_publish (totals, group);
    }
  return totals_await (totals, group);
}

/* Waits for the segments of a block's middle, which have all been claimed, and combines them. */
static void
totals_combine_middle (const Totals *totals, int block, guint8 *middle)
{
  g_autofree const guint8 **rows = g_new0 (const guint8 *, totals->reach);
  int end = block + totals->reach;
  int n_rows = 0;

  for (int segment = block + 1; segment < end;)
    {
      gboolean is_group = segment % GROUP_SEGMENTS == 0 && segment + GROUP_SEGMENTS <= end;

      rows[n_rows++]
          = is_group ? totals_await_group (totals, segment) : totals_await (totals, segment);
      segment += is_group ? GROUP_SEGMENTS : 1;
    }
  if (totals->tail_rows > 0)
    {
      totals_await (totals, block);
      rows[n_rows++] = totals_tail (totals, block);
    }
  g_assert (n_rows > 0);
  totals_combine_rows (totals, middle, rows, n_rows);
}

/* What one thread needs to make a block. */
typedef struct
{
  GgpuColumns columns;
  Totals totals;
  guint8 *prefixes; /* SEGMENT_ROWS rows. */
  guint8 *sum;
  guint8 *middle; /* A moment adds it last. For other steps it is NULL, and `sum` starts with it. */
  guint8 *fresh;
} Block;

/* The rows that a new row is combined into. Any of these may be NULL. */
typedef struct
{
  guint8 *sum; /* It becomes the row combined with `before`. */
  const guint8 *before;
  guint8 *tail; /* The same with `tail_before`. */
  const guint8 *tail_before;
  guint8 *window; /* The new `sum` is combined into it, and any `middle`. */
} Targets;

static gboolean
block_init (Block *block, const GgpuTask *task, const GgpuBoxPass *pass)
{
  ggpu_columns_init (&block->columns, task, pass);
  block->totals = totals_open (task, pass, block->columns.count);
  block->prefixes = ggpu_columns_take_rows (&block->columns, SEGMENT_ROWS);
  block->sum = ggpu_scratch_take (task->scratch, block->columns.size);
  block->middle = ggpu_step_is_moment (task->step)
                      ? ggpu_scratch_take (task->scratch, block->columns.size)
                      : NULL;
  block->fresh = ggpu_scratch_take (task->scratch, block->columns.size);
  return !ggpu_scratch_failed (task->scratch);
}

static void
part_combine (const GgpuCombiner *combiner, guint8 *to, const guint8 *before, const guint8 *part,
              gsize at, gsize size)
{
  if (to && before)
    combiner->pair (to + at, before + at, part, size);
  else if (to)
    memcpy (to + at, part, size);
}

/* Reads the input's row `y`, and combines it as `targets` says. With `is_repeat`, `fresh` still has
 * the row from the last call. */
static void
block_add_row (const Block *block, int y, gboolean is_repeat, const Targets *targets)
{
  const GgpuColumns *columns = &block->columns;
  const GgpuBoxPass *pass = columns->pass;
  const GgpuInput *input = columns->task->input;
  int most = (int)MAX (PART_BYTES / pass->pixel_size / GGPU_CHUNK, 1) * GGPU_CHUNK;
  gboolean may_repeat = ggpu_input_row_repeats (input, y) || ggpu_input_row_repeats (input, y + 1);

  for (int done = 0; done < columns->count; done += most)
    {
      int n = MIN (columns->count - done, most);
      gsize at = done * pass->pixel_size;
      gsize size = n * pass->pixel_size;
      guint8 *part = block->fresh + (may_repeat ? at : 0);

      if (!is_repeat)
        pass->read (columns->task, input->rect.x + done, y, n, part);
      part_combine (pass->combiner, targets->sum, targets->before, part, at, size);
      part_combine (pass->combiner, targets->tail, targets->tail_before, part, at, size);
      if (targets->window && block->middle)
        pass->combiner->triple (targets->window + at, targets->window + at, targets->sum + at,
                                block->middle + at, size);
      else
        part_combine (pass->combiner, targets->window, targets->window, targets->sum + at, at,
                      size);
    }
}

/* Combines the first `n_rows` rows of a segment. With `keeps` it stores each prefix, and if the
 * segment is `claimed` it publishes the total and the tail. */
static void
block_make_prefixes (const Block *block, int segment, int n_rows, gboolean keeps, gboolean claimed)
{
  const GgpuTask *task = block->columns.task;
  const Totals *totals = &block->totals;
  int top = task->strip.y + (segment - totals->reach) * SEGMENT_ROWS + task->step->halo.bottom;
  guint8 *total = totals_row (totals, segment);
  Targets targets = { 0 };

  for (int i = 0; i < n_rows; i++)
    {
      targets.before = targets.sum;
      targets.sum = keeps ? block->prefixes + i * block->columns.stride : total;
      targets.tail_before = targets.tail;
      if (claimed && i == SEGMENT_ROWS - totals->tail_rows)
        targets.tail = totals_tail (totals, segment);
      block_add_row (block, top + i, i > 0 && ggpu_input_row_repeats (task->input, top + i),
                     &targets);
    }
  if (claimed && keeps)
    memcpy (total, block->prefixes + (SEGMENT_ROWS - 1) * block->columns.stride, totals->size);
  if (claimed)
    totals_publish (totals, segment);
}

/* Adds the middle and the suffixes to the prefixes, and finishes the rows from the bottom up. A
 * whole block would begin at `top`. */
static void
block_add_suffixes (Block *block, int top)
{
  const GgpuTask *task = block->columns.task;
  Targets targets = { .sum = block->sum, .before = block->middle ? NULL : block->sum };

  for (int i = SEGMENT_ROWS - 1; top + i >= task->block.y; i--)
    {
      int y = top + i - task->step->halo.top;

      if (top + i < task->block.y + task->block.height)
        targets.window = block->prefixes + i * block->columns.stride;
      block_add_row (block, y, i < SEGMENT_ROWS - 1 && ggpu_input_row_repeats (task->input, y + 1),
                     &targets);
      targets.before = block->sum;
      if (targets.window)
        ggpu_columns_finish (&block->columns, top + i, targets.window);
    }
}

static gboolean
block_run (const GgpuTask *task, const GgpuBoxPass *pass)
{
  int index = (task->block.y - task->strip.y) / SEGMENT_ROWS;
  int top = task->strip.y + index * SEGMENT_ROWS;
  int n_rows = task->block.y + task->block.height - top;
  Block block;

  if (!block_init (&block, task, pass))
    return FALSE;

  int last = index + block.totals.reach;

  block_make_prefixes (&block, last, n_rows, TRUE,
                       n_rows == SEGMENT_ROWS && totals_claim (&block.totals, last));

  /* Other blocks have claimed these, except at the top of a strip and in a second pass. */
  for (int segment = index; segment < last; segment++)
    if (totals_claim (&block.totals, segment))
      block_make_prefixes (&block, segment, SEGMENT_ROWS, FALSE, TRUE);
  totals_combine_middle (&block.totals, index, block.middle ? block.middle : block.sum);
  block_add_suffixes (&block, top);
  return block.columns.needs_next_pass;
}

static gboolean
totals_accepts (const GgpuStep *step)
{
  return ggpu_columns_accept (step)
         && ggpu_halo_height (&step->halo)
                > (ggpu_step_is_moment (step) ? MOST_MOMENT_RING_ROWS : MOST_RING_ROWS);
}

static void
totals_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch = (SEGMENT_ROWS + 4) * ggpu_columns_row_size (step, needs->width);
}

static void
totals_run (const GgpuTask *task)
{
  ggpu_box_passes_run (task, block_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_totals) = {
  .name = "totals",
  .accepts = totals_accepts,
  .size = totals_size,
  .sharing = &sharing,
  .run = totals_run,
};
