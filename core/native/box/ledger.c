#include "native/box/ledger.h"

#include "native/rows/codec.h"

#include <string.h>

enum
{
  GROUP_SLICES = 6,      /* Totals of groups make a core quicker, and its sum more accurate. */
  PIECE_BYTES = 4 << 10, /* Of a row, to stay in the first cache. */
};

/* A ledger has one for each slice, and then one for each group. */
typedef enum
{
  STATE_ABSENT,
  STATE_CLAIMED,
  STATE_READY,
} State;

static GMutex state_mutex;
static GCond state_changed;

static GgpuLedger
ledger_outline (const GgpuStep *step, const GeglRectangle *strip)
{
  int above = ggpu_halo_height (&step->halo) - 1;

  return (GgpuLedger){ .reach = above / GGPU_SLICE_ROWS,
                       .tail_rows = above % GGPU_SLICE_ROWS,
                       .n_blocks = (strip->height + GGPU_SLICE_ROWS - 1) / GGPU_SLICE_ROWS };
}

/* Its rows are the slices' totals, the groups', and the tails. */
static int
ledger_count_slices (const GgpuLedger *ledger)
{
  return ledger->n_blocks + ledger->reach;
}

static int
ledger_count_totals (const GgpuLedger *ledger)
{
  return ledger_count_slices (ledger) + ledger_count_slices (ledger) / GROUP_SLICES;
}

static gsize
ledger_rows_size (const GgpuLedger *ledger, int n_columns, gsize pixel_size)
{
  return (ledger_count_totals (ledger) + ledger->n_blocks)
         * ggpu_scratch_align (n_columns * pixel_size);
}

static gsize
states_size (const GgpuStep *step, const GeglRectangle *strip)
{
  GgpuLedger ledger = ledger_outline (step, strip);

  return ggpu_scratch_align (sizeof (int) * GGPU_MAX_LAYERS * ledger_count_totals (&ledger));
}

/* The states of both layers, the first's rows, and the second's, which have a byte for a pixel. */
static gsize
shared_size (const GgpuStep *step, const GeglRectangle *strip, int input_width)
{
  GgpuLedger ledger = ledger_outline (step, strip);

  return states_size (step, strip)
         + ledger_rows_size (&ledger, input_width + 1, ggpu_step_working_size (step))
         + ledger_rows_size (&ledger, input_width + 1, 1);
}

const GgpuSharing ggpu_ledger_sharing = { GGPU_SLICE_ROWS, shared_size, states_size };

GgpuLedger
ggpu_ledger_open (const GgpuTask *task, const GgpuLayer *layer, int n_columns)
{
  GgpuLedger ledger = ledger_outline (task->step, &task->strip);

  ledger.fold = layer->fold;
  ledger.size = n_columns * layer->pixel_size;
  ledger.states = (int *)task->shared + (gsize)layer->index * ledger_count_totals (&ledger);
  ledger.rows = task->shared + states_size (task->step, &task->strip);
  if (layer->index > 0)
    ledger.rows += ledger_rows_size (&ledger, n_columns, ggpu_step_working_size (task->step));
  return ledger;
}

guint8 *
ggpu_ledger_total (const GgpuLedger *ledger, int slice)
{
  return ledger->rows + slice * ggpu_scratch_align (ledger->size);
}

guint8 *
ggpu_ledger_tail (const GgpuLedger *ledger, int slice)
{
  if (ledger->tail_rows == 0 || slice >= ledger->n_blocks)
    return NULL;
  return ggpu_ledger_total (ledger, ledger_count_totals (ledger) + slice);
}

gboolean
ggpu_ledger_claim (const GgpuLedger *ledger, int slice)
{
  return g_atomic_int_get (&ledger->states[slice]) == STATE_ABSENT
         && g_atomic_int_compare_and_exchange (&ledger->states[slice], STATE_ABSENT, STATE_CLAIMED);
}

void
ggpu_ledger_publish (const GgpuLedger *ledger, int slice)
{
  g_mutex_lock (&state_mutex);
  g_atomic_int_set (&ledger->states[slice], STATE_READY);
  g_cond_broadcast (&state_changed);
  g_mutex_unlock (&state_mutex);
}

static const guint8 *
ledger_await_total (const GgpuLedger *ledger, int slice)
{
  if (g_atomic_int_get (&ledger->states[slice]) != STATE_READY)
    {
      g_mutex_lock (&state_mutex);
      while (g_atomic_int_get (&ledger->states[slice]) != STATE_READY)
        g_cond_wait (&state_changed, &state_mutex);
      g_mutex_unlock (&state_mutex);
    }
  return ggpu_ledger_total (ledger, slice);
}

/* `to` is none of the rows, of which there is at least one. */
static void
ledger_fold_rows (const GgpuLedger *ledger, guint8 *to, const guint8 *const *rows, int n_rows)
{
  for (gsize at = 0; at < ledger->size; at += PIECE_BYTES)
    {
      gsize size = MIN (ledger->size - at, PIECE_BYTES);

      memcpy (to + at, rows[0] + at, size);
      for (int i = 1; i < n_rows; i += 2)
        if (i + 1 < n_rows)
          ledger->fold->triple (to + at, to + at, rows[i] + at, rows[i + 1] + at, size);
        else
          ledger->fold->pair (to + at, to + at, rows[i] + at, size);
    }
}

/* A group counts as one more slice, after the true ones. */
static const guint8 *
ledger_await_group (const GgpuLedger *ledger, int first)
{
  int group = ledger_count_slices (ledger) + first / GROUP_SLICES;
  const guint8 *totals[GROUP_SLICES];

  for (int i = 0; i < GROUP_SLICES; i++)
    totals[i] = ledger_await_total (ledger, first + i);
  if (ggpu_ledger_claim (ledger, group))
    {
      ledger_fold_rows (ledger, ggpu_ledger_total (ledger, group), totals, GROUP_SLICES);
      ggpu_ledger_publish (ledger, group);
    }
  return ledger_await_total (ledger, group);
}

void
ggpu_ledger_fold_core (const GgpuLedger *ledger, int block, guint8 *core)
{
  g_autofree const guint8 **rows = g_new0 (const guint8 *, ledger->reach);
  int end = block + ledger->reach;
  int n_rows = 0;

  for (int slice = block + 1; slice < end;)
    {
      gboolean is_group = slice % GROUP_SLICES == 0 && slice + GROUP_SLICES <= end;

      rows[n_rows++]
          = is_group ? ledger_await_group (ledger, slice) : ledger_await_total (ledger, slice);
      slice += is_group ? GROUP_SLICES : 1;
    }
  if (ledger->tail_rows > 0)
    {
      ledger_await_total (ledger, block);
      rows[n_rows++] = ggpu_ledger_tail (ledger, block);
    }
  g_assert (n_rows > 0);
  ledger_fold_rows (ledger, core, rows, n_rows);
}
