#include "native/rank/network.h"

#include <string.h>

/* While a network is built, its gates name values, each of which is written once. */
typedef struct
{
  const GgpuPercentileWindow *window;
  int max_skipped;
  GArray *gates;
  int n_values;
  GPtrArray *lists;
  GHashTable *merges;  /* Of lists, by their two parts, so that no work is done twice. */
  struct List **loads; /* By row and column. */
} Builder;

/* Values in rising order. */
typedef struct List
{
  const struct List *parts[2];
  int length;
  int values[];
} List;

/* Every `step`th value of a list. */
typedef struct
{
  const int *values;
  int length;
  int step;
} Run;

/* The outputs `first` to `last`. */
typedef struct
{
  int first;
  int last;
} Span;

/* What the windows of a span share: `seen` values, of which the least `dropped` are too low. */
typedef struct
{
  const List *candidates;
  int seen;
  int dropped;
} Core;

static guint
list_hash (gconstpointer key)
{
  const List *list = key;

  return list->parts[0]->values[0] * 31 + list->parts[1]->values[0];
}

static gboolean
list_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (((const List *)a)->parts, ((const List *)b)->parts, sizeof ((List *)a)->parts)
         == 0;
}

static List *
list_new (Builder *builder, int length)
{
  List *list = g_malloc0 (sizeof *list + length * sizeof *list->values);

  list->length = length;
  g_ptr_array_add (builder->lists, list);
  return list;
}

static void
gate_add (Builder *builder, GgpuGate gate)
{
  g_array_append_val (builder->gates, gate);
}

static Run
run_half (Run run, int odd)
{
  return (Run){ run.length > odd ? run.values + odd * run.step : NULL, (run.length + 1 - odd) / 2,
                2 * run.step };
}

static void
values_exchange (Builder *builder, int *low, int *high)
{
  int value = builder->n_values;

  gate_add (builder, (GgpuGate){ GGPU_GATE_EXCHANGE, *low, *high, value, value + 1 });
  *low = value;
  *high = value + 1;
  builder->n_values += 2;
}

/* Batcher's odd-even merge. `spare` has room for twice the result, and for 64 more. */
static void
runs_merge (Builder *builder, Run a, Run b, int *merged, int *spare)
{
  int length = a.length + b.length;
  int n_even = (a.length + 1) / 2 + (b.length + 1) / 2;

  if (a.length == 0 || b.length == 0 || length == 2)
    {
      for (int i = 0; i < length; i++)
        merged[i] = i < a.length ? a.values[i * a.step] : b.values[(i - a.length) * b.step];
      if (a.length && b.length)
        values_exchange (builder, &merged[0], &merged[1]);
      return;
    }

  runs_merge (builder, run_half (a, 0), run_half (b, 0), spare, spare + length);
  runs_merge (builder, run_half (a, 1), run_half (b, 1), spare + n_even, spare + length);

  for (int i = 0; i < length; i++)
    merged[i] = i % 2 && n_even + i / 2 < length ? spare[n_even + i / 2] : spare[(i + 1) / 2];
  for (int i = 1; i + 1 < length; i += 2)
    values_exchange (builder, &merged[i], &merged[i + 1]);
}

/* NULL is the empty list. */
static const List *
lists_merge (Builder *builder, const List *a, const List *b)
{
  g_autofree int *spare = NULL;
  List *merged;

  if (!a || !b)
    return a ? a : b;

  merged = g_hash_table_lookup (builder->merges, &(List){ .parts = { a, b } });
  if (merged)
    return merged;

  merged = list_new (builder, a->length + b->length);
  merged->parts[0] = a;
  merged->parts[1] = b;
  spare = g_new (int, 2 * merged->length + 64);
  runs_merge (builder, (Run){ a->values, a->length, 1 }, (Run){ b->values, b->length, 1 },
              merged->values, spare);
  g_hash_table_add (builder->merges, merged);
  return merged;
}

/* Columns `left` to `right` of a row. */
static const List *
chord_sort (Builder *builder, int row, int left, int right)
{
  int radius = builder->window->radius_x;
  List **load;

  if (left > right)
    return NULL;

  if (left < right)
    {
      int middle = left + (right - left) / 2;
      const List *first = chord_sort (builder, row, left, middle);

      return lists_merge (builder, first, chord_sort (builder, row, middle + 1, right));
    }

  load = &builder->loads[row * (2 * radius + 1) + left];
  if (!*load)
    {
      *load = list_new (builder, 1);
      (*load)->values[0] = builder->n_values;
      gate_add (builder, (GgpuGate){ GGPU_GATE_LOAD, left, row, builder->n_values++, 0 });
    }
  return *load;
}

/* Whether all windows of `span` hold a cell. NULL shares nothing. */
static gboolean
span_shares (const Builder *builder, const Span *span, int column, int row)
{
  for (int output = span ? span->first : 0; span && output <= span->last; output++)
    if (!ggpu_percentile_window_holds (builder->window, column, row - output))
      return FALSE;
  return span != NULL;
}

/* What `span` shares in a row and `parent` doesn't. */
static const List *
row_sort (Builder *builder, const Span *parent, const Span *span, int row)
{
  const List *sorted = NULL;

  for (int end = 0; end <= 2 * builder->window->radius_x; end++)
    {
      int start = end;

      while (span_shares (builder, span, end, row) && !span_shares (builder, parent, end, row))
        end++;
      sorted = lists_merge (builder, sorted, chord_sort (builder, row, start, end - 1));
    }
  return sorted;
}

/* The same in `n_rows` rows. The rows are halved at multiples of
 * powers of two, so that different spans ask for the same merges. */
static const List *
rows_sort (Builder *builder, const Span *parent, const Span *span, int row, int n_rows)
{
  if (n_rows == 1)
    return row_sort (builder, parent, span, row);

  const List *first = rows_sort (builder, parent, span, row, n_rows / 2);

  return lists_merge (builder, first,
                      rows_sort (builder, parent, span, row + n_rows / 2, n_rows / 2));
}

static Core
core_extend (Builder *builder, Core core, const List *more)
{
  const GgpuPercentileWindow *window = builder->window;
  const List *merged;
  List *kept;
  int start;
  int end;

  if (!more)
    return core;

  merged = lists_merge (builder, core.candidates, more);
  core.seen += more->length;

  /* The values still unseen can only raise a value's place, each by one. */
  start = MAX (0, window->place[builder->max_skipped] - (window->area - core.seen) - core.dropped);
  end = MIN (merged->length, window->place[0] + 1 - core.dropped);

  kept = list_new (builder, end - start);
  memcpy (kept->values, merged->values + start, kept->length * sizeof *kept->values);
  return (Core){ kept, core.seen, core.dropped + start };
}

static void
output_store (Builder *builder, const Core *core, int output)
{
  const guint16 *place = builder->window->place;

  for (int skipped = 0; skipped <= builder->max_skipped; skipped++)
    if (skipped == 0 || place[skipped] != place[skipped - 1])
      gate_add (builder, (GgpuGate){ GGPU_GATE_STORE,
                                     core->candidates->values[place[skipped] - core->dropped],
                                     output, skipped, 0 });
}

static void
span_select (Builder *builder, const Span *parent, Span span, Core core)
{
  int n_rows = 1 << g_bit_storage (span.last + 2 * builder->window->radius_y);
  int middle = (span.first + span.last) / 2;

  core = core_extend (builder, core, rows_sort (builder, parent, &span, 0, n_rows));
  if (span.first == span.last)
    {
      output_store (builder, &core, span.first);
      return;
    }
  span_select (builder, &span, (Span){ span.first, middle }, core);
  span_select (builder, &span, (Span){ middle + 1, span.last }, core);
}

/* Hands out slots from the last gate to the first: a value gets one where it is last read, and
 * gives it back where it is written. A value that has none by then is never read. */
typedef struct
{
  int *of_value;
  int *vacant;
  int n_vacant;
  int n_slots;
} Slots;

static int
slot_take (Slots *slots, int value)
{
  if (slots->of_value[value] < 0)
    slots->of_value[value] = slots->n_vacant ? slots->vacant[--slots->n_vacant] : slots->n_slots++;
  return slots->of_value[value];
}

static int
slot_release (Slots *slots, int value)
{
  if (slots->of_value[value] >= 0)
    slots->vacant[slots->n_vacant++] = slots->of_value[value];
  return slots->of_value[value];
}

/* Returns whether the gate is needed. */
static gboolean
gate_assign (GgpuGate *gate, Slots *slots)
{
  if (gate->kind == GGPU_GATE_STORE)
    {
      gate->a = slot_take (slots, gate->a);
      return TRUE;
    }

  if (gate->kind == GGPU_GATE_LOAD)
    {
      gate->low = slot_release (slots, gate->low);
      return gate->low >= 0;
    }

  if (slots->of_value[gate->low] < 0 && slots->of_value[gate->high] < 0)
    return FALSE;

  gate->a = slot_take (slots, gate->a);
  gate->b = slot_take (slots, gate->b);
  gate->low = slot_release (slots, gate->low);
  gate->high = slot_release (slots, gate->high);
  if (gate->low < 0 || gate->high < 0)
    gate->kind = gate->low < 0 ? GGPU_GATE_MAX : GGPU_GATE_MIN;
  return TRUE;
}

static GgpuNetwork *
builder_finish (Builder *builder)
{
  GgpuGate *gates = &g_array_index (builder->gates, GgpuGate, 0);
  g_autofree int *of_value = g_new (int, builder->n_values);
  g_autofree int *vacant = g_new (int, builder->n_values);
  Slots slots = { .of_value = of_value, .vacant = vacant };
  int end = builder->gates->len;
  int start = end;
  GgpuNetwork *network;

  memset (of_value, -1, builder->n_values * sizeof *of_value);
  for (int i = end - 1; i >= 0; i--)
    if (gate_assign (&gates[i], &slots))
      gates[--start] = gates[i];

  network = g_malloc (sizeof *network + (end - start) * sizeof *gates);
  network->n_slots = slots.n_slots;
  network->n_gates = end - start;
  memcpy (network->gates, gates + start, (end - start) * sizeof *gates);
  return network;
}

GgpuNetwork *
ggpu_network_new (const GgpuPercentileWindow *window, int n_outputs, int max_skipped)
{
  g_autoptr (GArray) gates = g_array_new (FALSE, FALSE, sizeof (GgpuGate));
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) merges = g_hash_table_new (list_hash, list_equal);
  g_autofree List **loads
      = g_new0 (List *, (n_outputs + 2 * window->radius_y) * (2 * window->radius_x + 1));
  Builder builder = { window, max_skipped, gates, 0, lists, merges, loads };

  span_select (&builder, NULL, (Span){ 0, n_outputs - 1 }, (Core){ 0 });
  return builder_finish (&builder);
}
