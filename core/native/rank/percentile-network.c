/* The percentile of a small window: a selection network, each gate of which works on a run of
 * neighbouring samples at once. */
#include "native/rank/network.h"
#include "native/rank/percentile.h"

enum
{
  RUN_SIZE = 128, /* In bytes. */
  NETWORK_ROWS = 16,
  TILE_ROW_SIZE = 2048,
  TILE_ROWS = 4 * NETWORK_ROWS,
};

/* The more values a window may skip, the more places a network has to find. */
enum
{
  SKIPS_NONE,
  SKIPS_FEW,
  SKIPS_ANY,
  N_NETWORKS
};

typedef struct
{
  GgpuPercentileWindow *window;
  int max_skipped[N_NETWORKS];
  GgpuNetwork *networks[N_NETWORKS]; /* Each is made when it is first needed. */
} Networks;

/* Runs the loop `LOOP` with the type that has `key_size` bytes. */
#define FOR_KEY_TYPE(LOOP, key_size) \
  if (key_size == 1)                 \
    LOOP (guint8)                    \
  else if (key_size == 2)            \
    LOOP (guint16)                   \
  else if (key_size == 4)            \
    LOOP (guint32)                   \
  else                               \
    LOOP (guint64)

GGPU_INLINE void
runs_order (const void *restrict a, const void *restrict b, void *restrict low, void *restrict high,
            GgpuGateKind kind, int key_size)
{
#define ORDER(Key)                                    \
  for (gsize i = 0; i < RUN_SIZE / sizeof (Key); i++) \
    {                                                 \
      Key first = ((const Key *)a)[i];                \
      Key second = ((const Key *)b)[i];               \
      if (kind != GGPU_GATE_MAX)                      \
        ((Key *)low)[i] = MIN (first, second);        \
      if (kind != GGPU_GATE_MIN)                      \
        ((Key *)high)[i] = MAX (first, second);       \
    }

  FOR_KEY_TYPE (ORDER, key_size)
}

GGPU_INLINE void
run_store (const void *restrict from, void *restrict to, const guint16 *restrict skipped,
           guint16 least, int key_size)
{
#define STORE(Key)                                                                   \
  for (gsize i = 0; i < RUN_SIZE / sizeof (Key); i++)                                \
    {                                                                                \
      Key taken = -(Key)(skipped[i] >= least);                                       \
      ((Key *)to)[i] = (((const Key *)from)[i] & taken) | (((Key *)to)[i] & ~taken); \
    }

  FOR_KEY_TYPE (STORE, key_size)
}

GGPU_INLINE void
run_copy (const void *restrict from, void *restrict to)
{
  for (int i = 0; i < RUN_SIZE / GGPU_VECTOR_SIZE; i++)
    ((GgpuBytes *)to)[i] = ((const GgpuBytes *)from)[i];
}

/* Makes NETWORK_ROWS runs of results, from sample `start` down. */
GGPU_INLINE void
network_run (const GgpuNetwork *network, const GgpuKeyTile *tile, int start,
             guint8 (*slots)[RUN_SIZE], int key_size)
{
  const GgpuKeyTile at = *tile;
  const GgpuGate *end = network->gates + network->n_gates;

  for (const GgpuGate *gate = network->gates; gate < end; gate++)
    if (G_LIKELY (gate->kind == GGPU_GATE_EXCHANGE))
      runs_order (slots[gate->a], slots[gate->b], slots[gate->low], slots[gate->high],
                  GGPU_GATE_EXCHANGE, key_size);
    else if (gate->kind == GGPU_GATE_MIN)
      runs_order (slots[gate->a], slots[gate->b], slots[gate->low], NULL, GGPU_GATE_MIN, key_size);
    else if (gate->kind == GGPU_GATE_MAX)
      runs_order (slots[gate->a], slots[gate->b], NULL, slots[gate->high], GGPU_GATE_MAX, key_size);
    else if (gate->kind == GGPU_GATE_LOAD)
      run_copy (at.keys + (start + gate->b * at.stride + gate->a * at.channels) * key_size,
                slots[gate->low]);
    else if (gate->low == 0)
      run_copy (slots[gate->a], at.results + (start + gate->b * at.stride) * key_size);
    else
      run_store (slots[gate->a], at.results + (start + gate->b * at.stride) * key_size,
                 at.skipped + start + gate->b * at.stride, gate->low, key_size);
}

/* The most that a window of those runs skips. Empty windows need no answer. */
static int
runs_skipped (const GgpuKeyTile *tile, int x, int y, guint16 area)
{
  int n = MIN (RUN_SIZE / tile->key_size, tile->width * tile->channels - x);
  guint16 most = 0;

  for (int row = y; tile->skipped && row < MIN (y + NETWORK_ROWS, tile->height); row++)
    {
      const guint16 *skipped = tile->skipped + row * tile->stride + x;

      for (int i = 0; i < n; i++)
        {
          guint16 count = skipped[i] & -(guint16)(skipped[i] != area);

          most = MAX (most, count);
        }
    }
  return most;
}

static const GgpuNetwork *
networks_get (Networks *networks, int skipped)
{
  int i = SKIPS_NONE;

  while (networks->max_skipped[i] < skipped)
    i++;
  if (g_once_init_enter (&networks->networks[i]))
    g_once_init_leave (&networks->networks[i],
                       ggpu_network_new (networks->window, NETWORK_ROWS, networks->max_skipped[i]));
  return networks->networks[i];
}

static void
tile_select (const GgpuTask *task, const GgpuKeyTile *tile)
{
  Networks *networks = (Networks *)task->prepared;
  void *slots = NULL;
  int n_slots = 0;

  for (int y = 0; y < tile->height; y += NETWORK_ROWS)
    for (int x = 0; x < tile->width * tile->channels; x += RUN_SIZE / tile->key_size)
      {
        const GgpuNetwork *network
            = networks_get (networks, runs_skipped (tile, x, y, networks->window->area));

        if (network->n_slots > n_slots)
          {
            n_slots = network->n_slots;
            slots = ggpu_scratch_take (task->scratch, (gsize)n_slots * RUN_SIZE);
          }
        if (!slots)
          return;

#define RUN(Key)                                                            \
  {                                                                         \
    network_run (network, tile, y * tile->stride + x, slots, sizeof (Key)); \
  }
        FOR_KEY_TYPE (RUN, tile->key_size)
      }
}

/* Whole runs, so that none reaches into the next row. */
static int
tile_width (const GgpuStep *step)
{
  int unit = RUN_SIZE / ggpu_type_size (step->from.type);

  return MAX (1, TILE_ROW_SIZE / RUN_SIZE / step->from.channels) * unit;
}

/* A network's time grows with the bytes of a key, its merges and the sorting of its rows, while
 * that of percentile-ranks.c hardly depends on any of these. A rectangle's windows share more,
 * and those with several chords in a row share little. */
static gboolean
network_accepts (const GgpuStep *step)
{
  int merges;

  if (step->primitive != GGPU_PRIMITIVE_PERCENTILE)
    return FALSE;

  merges = step->shape->area * (step->shape->is_rectangle ? 2 : 3) / 2;
  if (step->shape->n_chords > ggpu_halo_height (&step->halo))
    merges *= 2;
  return (merges + 10 * ggpu_halo_width (&step->halo)) * ggpu_type_size (step->from.type) < 1000;
}

static void
network_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch = ggpu_percentile_scratch (step, tile_width (step), TILE_ROWS);
}

static gpointer
network_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  Networks *networks = g_new0 (Networks, 1);
  int area = step->shape->area;

  networks->window = ggpu_percentile_window_new (step);
  networks->max_skipped[SKIPS_FEW] = MIN (4 + area / 48, area - 1);
  networks->max_skipped[SKIPS_ANY] = area - 1;
  return networks;
}

static void
networks_free (gpointer prepared)
{
  Networks *networks = prepared;

  for (int i = 0; i < N_NETWORKS; i++)
    g_free (networks->networks[i]);
  ggpu_percentile_window_free (networks->window);
  g_free (networks);
}

static void
network_make_block (const GgpuTask *task)
{
  const Networks *networks = task->prepared;

  ggpu_percentile_run (task, networks->window, tile_width (task->step), TILE_ROWS, tile_select);
}

const GgpuMethod GGPU_ISA (ggpu_method_network) = {
  .name = "network",
  .accepts = network_accepts,
  .size = network_size,
  .prepare = network_prepare,
  .free_prepared = networks_free,
  .run = network_make_block,
};
