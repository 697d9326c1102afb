/* Percentiles of large windows: see kernels/percentile-ranks.cl. */
#include "cl/primitives/percentile.h"

#include "percentile-tiling.h"

enum
{
  MOST_RANKS_MEMORY = 1 << 30,
  MOST_RANKS_HOST_MEMORY = 64 << 20,
};

/* A larger tile sorts its halo less often, but then more of the sorted keys lie outside each
 * window, and must be stepped over. The tile then grows to fill its last run of the sort. */
static Tiling
tiling_new (const GgpuPercentileJob *job, int run_length)
{
  const GgpuClImage *dst = job->pass->dst;
  Tiling tiling = { .radius_x = job->window->radius_x,
                    .radius_y = job->window->radius_y,
                    .left = job->pass->step->halo.left,
                    .top = job->pass->step->halo.top,
                    .n_runs = job->window->n_runs };
  int height = MIN (CLAMP (3 * tiling.radius_y, 8, 256), dst->height);

  tiling.width = MIN (CLAMP ((tiling.radius_x + 4) / 8 * 32, 32, 256), dst->width);
  tiling.pitch = tiling.width + 2 * tiling.radius_x;
  tiling.length
      = ggpu_divide_up (tiling.pitch * (height + 2 * tiling.radius_y), run_length) * run_length;
  tiling.height = MIN (tiling.length / tiling.pitch - 2 * tiling.radius_y, dst->height);
  tiling.across = ggpu_divide_up (dst->width, tiling.width);
  tiling.scatter = ggpu_scatter_step (tiling.length / 32);
  return tiling;
}

/* The tiles are taken in rounds, which reuse this memory. */
typedef struct
{
  Tiling tiling;
  int run_length;
  int n_tiles; /* In this round. */
  GgpuMemory *keys;
  GgpuMemory *groups;
  GgpuMemory *positions; /* These two take turns to hold entries while they are merged. */
  GgpuMemory *results;
  GgpuArg tables[3];
} Ranks;

#define ARG_TILING(ranks) ggpu_arg_bytes (&(ranks)->tiling, sizeof (Tiling))
#define ARG_SORTED(ranks)                                                                    \
  ARG_TILING (ranks), ggpu_arg_memory ((ranks)->keys), ggpu_arg_memory ((ranks)->positions), \
      ggpu_arg_memory ((ranks)->groups)

/* Runs `n_groups` groups, as large as may be, for each list. */
static void
ranks_launch_groups (const GgpuPercentileJob *job, const Ranks *ranks, const char *kernel,
                     const GgpuArg *args, int n_args, int n_groups)
{
  GgpuBatch *batch = job->pass->batch;
  gsize most
      = MIN (ggpu_batch_most_group (batch, job->program, kernel), batch->device->most_items[0]);
  int group = CLAMP (most, 1, 256);

  ggpu_batch_launch (batch,
                     &(GgpuLaunch){ job->program,
                                    kernel,
                                    args,
                                    n_args,
                                    { n_groups * group, ranks->n_tiles * job->window->n_channels },
                                    { group, 1 },
                                    .fixed_group = TRUE,
                                    .cost = 1000.0 * ranks->tiling.length / (n_groups * group) });
}

static void
ranks_sort_bytes (const GgpuPercentileJob *job, const Ranks *ranks)
{
  GgpuArg args[] = { GGPU_ARG_PASS (job->pass), ARG_SORTED (ranks) };

  ranks_launch_groups (job, ranks, "ranks_count", GGPU_ARGS (args), 1);
}

static void
ranks_merge (const GgpuPercentileJob *job, Ranks *ranks, int run)
{
  GgpuMemory *entries = ranks->positions;

  ranks->positions = ranks->results;
  ranks->results = entries;

  GgpuArg args[] = { ARG_SORTED (ranks), ggpu_arg_memory (entries), ggpu_arg_int (run) };

  ggpu_batch_launch (job->pass->batch, &(GgpuLaunch){ job->program,
                                                      "ranks_merge",
                                                      GGPU_ARGS (args),
                                                      { ranks->tiling.length,
                                                        ranks->n_tiles * job->window->n_channels },
                                                      { 256, 1 },
                                                      .cost = 300 });
}

static void
ranks_sort_entries (const GgpuPercentileJob *job, Ranks *ranks)
{
  GgpuArg args[]
      = { GGPU_ARG_PASS (job->pass), ARG_TILING (ranks), ggpu_arg_memory (ranks->positions) };

  ranks_launch_groups (job, ranks, "ranks_sort", GGPU_ARGS (args),
                       ranks->tiling.length / ranks->run_length);

  /* Even a single run needs the last merge, which takes the entries apart. */
  for (int run = ranks->run_length; run == ranks->run_length || run < ranks->tiling.length;
       run *= 2)
    ranks_merge (job, ranks, run);
}

static void
ranks_select (const GgpuPercentileJob *job, const Ranks *ranks)
{
  const Tiling *tiling = &ranks->tiling;
  GgpuArg results = ggpu_arg_memory (ranks->results);
  GgpuArg walk_args[] = { ARG_SORTED (ranks),
                          ranks->tables[0],
                          ranks->tables[1],
                          ranks->tables[2],
                          ggpu_arg_int (job->window->area),
                          results };
  GgpuArg write_args[] = { GGPU_ARG_PASS (job->pass), ARG_TILING (ranks), results };

  ggpu_batch_launch (
      job->pass->batch,
      &(GgpuLaunch){ job->program,
                     "ranks_walk",
                     GGPU_ARGS (walk_args),
                     { tiling->width, ranks->n_tiles * job->window->n_channels },
                     { ggpu_divide_up (tiling->width, 32) * 32, 1 },
                     .cost = 40.0 * tiling->height * MAX (tiling->pitch, tiling->n_runs) });
  ggpu_batch_launch (job->pass->batch,
                     &(GgpuLaunch){ job->program,
                                    "ranks_write",
                                    GGPU_ARGS (write_args),
                                    { tiling->width * tiling->height, ranks->n_tiles },
                                    { 256, 1 },
                                    .cost = ggpu_pass_cost (job->pass, 1, 1) });
}

static void
ranks_upload_window (const GgpuPercentileJob *job, Ranks *ranks)
{
  const GgpuPercentileWindow *window = job->window;
  gsize n_cells = (gsize)(2 * window->radius_x + 1) * (2 * window->radius_y + 1);

  if (window->is_regular)
    {
      ranks->tables[0] = ggpu_percentile_table (job, window->half_width, window->radius_y + 2);
      ranks->tables[1] = ggpu_percentile_table (job, window->half_height, window->radius_x + 1);
    }
  else
    {
      ranks->tables[0]
          = ggpu_arg_memory (ggpu_batch_table (job->pass->batch, window->cells, n_cells));
      ranks->tables[1] = ggpu_percentile_table (job, window->runs, 3 * window->n_runs);
    }
  ranks->tables[2] = ggpu_percentile_table (job, window->place, window->area + 1);
}

/* How many tiles of `tile_size` bytes to sort at once. A walk needs many to fill a large device. */
static int
job_tiles_per_round (const GgpuPercentileJob *job, guint64 tile_size)
{
  const GgpuBatch *batch = job->pass->batch;
  guint64 most = batch->device->shares_memory ? MOST_RANKS_HOST_MEMORY : MOST_RANKS_MEMORY;

  return MAX (1, MIN (batch->context->budget / 4, most) / tile_size);
}

void
ggpu_percentile_by_ranks (const GgpuPercentileJob *job)
{
  GgpuBatch *batch = job->pass->batch;
  const GgpuPercentileWindow *window = job->window;
  gboolean has_bytes = job->pass->step->from.type == GGPU_TYPE_U8;
  int entry_size = job->key_size == 8 ? 16 : 8;
  int position_size = has_bytes ? (int)sizeof (cl_uint) : entry_size;
  int result_size = has_bytes ? job->key_size : entry_size;
  Ranks ranks = { .run_length = GGPU_SORT_RUN_BYTES / entry_size };

  ranks.tiling = tiling_new (job, ranks.run_length);

  int n_tiles = ranks.tiling.across * ggpu_divide_up (job->pass->dst->height, ranks.tiling.height);
  guint64 tile_keys = (guint64)ranks.tiling.length * window->n_channels;
  int most = job_tiles_per_round (
      job, tile_keys * (job->key_size + sizeof (cl_ushort) + position_size + result_size));
  int per_round = ggpu_divide_up (n_tiles, ggpu_divide_up (n_tiles, most));

  ranks.keys = ggpu_batch_alloc (batch, per_round * tile_keys * job->key_size);
  ranks.groups = ggpu_batch_alloc (batch, per_round * tile_keys * sizeof (cl_ushort));
  ranks.positions = ggpu_batch_alloc (batch, per_round * tile_keys * position_size);
  ranks.results = ggpu_batch_alloc (batch, per_round * tile_keys * result_size);
  ranks_upload_window (job, &ranks);

  ggpu_batch_note (batch, "ranks");
  for (; ranks.tiling.first < n_tiles; ranks.tiling.first += per_round)
    {
      ranks.n_tiles = MIN (per_round, n_tiles - ranks.tiling.first);
      if (has_bytes)
        ranks_sort_bytes (job, &ranks);
      else
        ranks_sort_entries (job, &ranks);
      ranks_select (job, &ranks);
    }
  ggpu_batch_release (batch, ranks.keys);
  ggpu_batch_release (batch, ranks.groups);
  ggpu_batch_release (batch, ranks.positions);
  ggpu_batch_release (batch, ranks.results);
}
