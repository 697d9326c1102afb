/* The percentile primitive. The headers kernels/percentile-*.h say how each method works. */
#include "cl/steps.h"
#include "pixel/placeholders.h"
#include "plan/selection.h"
#include "tune.h"

/* These restate the kernels' sizes. */
enum
{
  NINE_RUN = 2,
  NETWORK_WIDTH = 32,
  NETWORK_ROWS = 4,
  NETWORK_MOST_SIDE = 7,
  PLANES_WIDTH = 16,
  PLANES_MOST_RADIUS = 7,
  PLANES_UNIT_SIZE = 32,
  CHUNK_BYTES = 16384,
};

enum
{
  LOCAL_MEMORY = 31 << 10, /* A driver may take a little of the 32 KB that are promised. */
  MOST_LIST_BYTES = 256 << 20,
};

typedef struct
{
  const GgpuPass *pass;
  GgpuProgram *program;
  const GgpuSelection *window;
  int key_size;
} Job;

/* The kernels' Tiling. */
typedef struct
{
  cl_int width;
  cl_int height;
  cl_int radius_x;
  cl_int radius_y;
  cl_int pitch;
  cl_int length;
  cl_int across;
  cl_int first;
} Tiling;

/* How many rows of `width` items a group of this kernel may have, up to `most`. */
static int
job_group_rows (const Job *job, const char *kernel, int width, int most)
{
  GgpuBatch *batch = job->pass->batch;
  int rows = ggpu_batch_most_group (batch, job->program, kernel) / width;

  return CLAMP (MIN (rows, (int)batch->device->most_items[1]), 1, most);
}

static GgpuArg
job_upload (const Job *job, gconstpointer shorts, int count)
{
  return ggpu_arg_memory (ggpu_batch_upload (job->pass->batch, shorts, count * sizeof (cl_short)));
}

static void
percentile_by_nine (const Job *job)
{
  const GgpuPass *pass = job->pass;
  int rows = ggpu_tune ("NINE_ROWS", 16);
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_int (rows) };

  ggpu_batch_note (pass->batch, "nine");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ job->program,
                                    "nine",
                                    GGPU_ARGS (args),
                                    { ggpu_divide_up (pass->dst->width, NINE_RUN),
                                      ggpu_divide_up (pass->dst->height, rows) },
                                    { 128, 1 },
                                    .cost = ggpu_pass_cost (pass, NINE_RUN * rows, 50) });
}

static void
percentile_by_network (const Job *job)
{
  const GgpuPass *pass = job->pass;
  int side = 2 * job->window->radius_x + 1;
  g_autofree char *kernel = g_strdup_printf ("network_%d", side);
  int row_size
      = (NETWORK_WIDTH + NETWORK_MOST_SIDE - 1) * pass->step->from.channels * job->key_size;
  int rows = job_group_rows (
      job, kernel, NETWORK_WIDTH,
      MIN (ggpu_tune ("NET_ROWS", 4), (LOCAL_MEMORY / row_size - side + 1) / NETWORK_ROWS));
  GgpuArg args[]
      = { GGPU_ARG_PASS (pass), ggpu_arg_local ((rows * NETWORK_ROWS + side - 1) * row_size) };

  ggpu_batch_note (pass->batch, "network");
  ggpu_batch_launch (
      pass->batch,
      &(GgpuLaunch){ job->program,
                     kernel,
                     GGPU_ARGS (args),
                     { pass->dst->width, ggpu_divide_up (pass->dst->height, NETWORK_ROWS) },
                     { NETWORK_WIDTH, rows },
                     .fixed_group = TRUE,
                     .cost
                     = ggpu_pass_cost (pass, NETWORK_ROWS, 8.0 * side * side * job->key_size) });
}

static GgpuArg
window_masks (const GgpuSelection *window)
{
  cl_uint8 masks = { { 0 } };

  for (int row = 0; row <= 2 * window->radius_y; row++)
    {
      int half_width = ggpu_selection_half_width (window, row - window->radius_y);

      masks.s[row / 2] |= ((2U << 2 * half_width) - 1)
                          << (window->radius_x - half_width + row % 2 * 16);
    }
  return ggpu_arg_bytes (&masks, sizeof masks);
}

static void
percentile_by_planes (const Job *job)
{
  const GgpuPass *pass = job->pass;
  const GgpuPixel *pixel = &pass->step->from;
  const GgpuSelection *window = job->window;
  int side = window->radius_y < 4 ? 8 : 16;
  const char *kernel = side == 8 ? "planes_8" : "planes_16";
  int bytes = ggpu_type_size (pixel->type);
  gboolean has_flags = !ggpu_type_is_integer (pixel->type) || job->key_size > bytes;
  int row_size = pixel->channels * (bytes + has_flags) * PLANES_UNIT_SIZE;
  int results = MIN (ggpu_tune ("PL_ROWS", 64), LOCAL_MEMORY / row_size - side + 1);
  int rows = job_group_rows (job, kernel, PLANES_WIDTH, MIN (16, results));
  int turns = results / rows;
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_local ((rows * turns + side - 1) * row_size),
                     job_upload (job, window->place, window->area + 1), window_masks (window),
                     ggpu_arg_int4 (window->radius_x, window->radius_y, window->area, turns) };

  ggpu_batch_note (pass->batch, "planes");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ job->program,
                                    kernel,
                                    GGPU_ARGS (args),
                                    { pass->dst->width, ggpu_divide_up (pass->dst->height, turns) },
                                    { PLANES_WIDTH, rows },
                                    .fixed_group = TRUE,
                                    .cost = ggpu_pass_cost (pass, turns, 40.0 * side * bytes) });
}

/* A larger tile sorts its rim less often, but puts more strangers between a window's keys. It then
 * grows to fill its last chunk. */
static Tiling
tiling_new (const Job *job, int chunk)
{
  const GgpuClImage *dst = job->pass->dst;
  Tiling tiling = { .radius_x = job->window->radius_x, .radius_y = job->window->radius_y };
  int height = MIN (CLAMP (3 * tiling.radius_y, 8, 256), dst->height);

  tiling.width = MIN (CLAMP ((tiling.radius_x + 4) / 8 * 32, 32, 256), dst->width);
  tiling.pitch = tiling.width + 2 * tiling.radius_x;
  tiling.length = ggpu_divide_up (tiling.pitch * (height + 2 * tiling.radius_y), chunk) * chunk;
  tiling.height = MIN (tiling.length / tiling.pitch - 2 * tiling.radius_y, dst->height);
  tiling.across = ggpu_divide_up (dst->width, tiling.width);
  return tiling;
}

/* The memory that the ranks use for one lot of tiles after another. */
typedef struct
{
  int chunk;
  GgpuMemory *lists;
  GgpuMemory *spare;
  GgpuMemory *groups;
  GgpuArg half_widths;
  GgpuArg half_heights;
  GgpuArg places;
} Ranks;

static void
ranks_sort (const Job *job, Ranks *ranks, const Tiling *tiling, int n_lists)
{
  GgpuBatch *batch = job->pass->batch;
  int group = MIN (job_group_rows (job, "ranks_sort", 32, 8) * 32, batch->device->most_items[0]);
  GgpuArg layout = ggpu_arg_bytes (tiling, sizeof *tiling);
  GgpuArg args[] = { GGPU_ARG_PASS (job->pass), layout, ggpu_arg_memory (ranks->lists) };
  int run = ranks->chunk;

  ggpu_batch_launch (batch, &(GgpuLaunch){ job->program,
                                           "ranks_sort",
                                           GGPU_ARGS (args),
                                           { tiling->length / ranks->chunk * group, n_lists },
                                           { group, 1 },
                                           .fixed_group = TRUE,
                                           .cost = 1000.0 * ranks->chunk / group });
  do
    {
      GgpuMemory *merged = ranks->spare;
      GgpuArg merge_args[] = { layout, ggpu_arg_memory (ranks->lists), ggpu_arg_memory (merged),
                               ggpu_arg_memory (ranks->groups), ggpu_arg_int (run) };

      ggpu_batch_launch (batch, &(GgpuLaunch){ job->program,
                                               "ranks_merge",
                                               GGPU_ARGS (merge_args),
                                               { tiling->length, n_lists },
                                               { 256, 1 },
                                               .cost = 300 });
      ranks->spare = ranks->lists;
      ranks->lists = merged;
      run *= 2;
    }
  while (run < tiling->length);
}

static void
ranks_select (const Job *job, const Ranks *ranks, const Tiling *tiling, int n_tiles)
{
  const GgpuSelection *window = job->window;
  GgpuArg layout = ggpu_arg_bytes (tiling, sizeof *tiling);
  GgpuArg results = ggpu_arg_memory (ranks->spare);
  GgpuArg walk_args[] = { layout,
                          ggpu_arg_memory (ranks->lists),
                          ggpu_arg_memory (ranks->groups),
                          ranks->half_widths,
                          ranks->half_heights,
                          ranks->places,
                          ggpu_arg_int (window->area),
                          results };
  GgpuArg write_args[] = { GGPU_ARG_PASS (job->pass), layout, results };

  ggpu_batch_launch (job->pass->batch,
                     &(GgpuLaunch){ job->program,
                                    "ranks_walk",
                                    GGPU_ARGS (walk_args),
                                    { tiling->width, n_tiles * window->n_channels },
                                    { ggpu_divide_up (tiling->width, 32) * 32, 1 },
                                    .cost = 40.0 * tiling->length });
  ggpu_batch_launch (job->pass->batch, &(GgpuLaunch){ job->program,
                                                      "ranks_write",
                                                      GGPU_ARGS (write_args),
                                                      { tiling->width * tiling->height, n_tiles },
                                                      { 256, 1 },
                                                      .cost = ggpu_pass_cost (job->pass, 1, 1) });
}

static void
percentile_by_ranks (const Job *job)
{
  GgpuBatch *batch = job->pass->batch;
  const GgpuSelection *window = job->window;
  int entry_size = job->key_size == 8 ? 16 : 8;
  Ranks ranks = { .chunk = CHUNK_BYTES / entry_size };
  Tiling tiling = tiling_new (job, ranks.chunk);
  int n_tiles = tiling.across * ggpu_divide_up (job->pass->dst->height, tiling.height);
  guint64 tile_entries = (guint64)tiling.length * window->n_channels;
  guint64 most_bytes = MIN (batch->context->budget / 8, (guint64)ggpu_tune ("LIST_MB", 256) << 20);
  int lot = CLAMP (most_bytes / (tile_entries * entry_size), 1, (guint64)n_tiles);

  ranks.lists = ggpu_batch_alloc (batch, lot * tile_entries * entry_size);
  ranks.spare = ggpu_batch_alloc (batch, lot * tile_entries * entry_size);
  ranks.groups = ggpu_batch_alloc (batch, lot * tile_entries * sizeof (cl_ushort));
  ranks.half_widths = window->is_rectangle
                          ? ggpu_arg_memory (NULL)
                          : job_upload (job, window->half_width, window->radius_y + 1);
  ranks.half_heights = job_upload (job, window->half_height, window->radius_x + 1);
  ranks.places = job_upload (job, window->place, window->area + 1);

  ggpu_batch_note (batch, "ranks");
  for (tiling.first = 0; tiling.first < n_tiles; tiling.first += lot)
    {
      int count = MIN (lot, n_tiles - tiling.first);

      ranks_sort (job, &ranks, &tiling, count * window->n_channels);
      ranks_select (job, &ranks, &tiling, count);
    }
  ggpu_batch_release (batch, ranks.lists);
  ggpu_batch_release (batch, ranks.spare);
  ggpu_batch_release (batch, ranks.groups);
}

void
ggpu_cl_percentile (const GgpuPass *pass)
{
  g_autofree GgpuSelection *window = ggpu_selection_new (pass->step);
  Job job = { pass, ggpu_pass_program (pass, "percentile.cl", NULL), window,
              pass->value_size / ggpu_placeholder_lanes (&pass->step->from) };
  int radius = MAX (window->radius_x, window->radius_y);
  gboolean is_square_median = pass->step->percentile == 50 && window->is_rectangle
                              && window->radius_x == window->radius_y;

  if (is_square_median && radius == 1)
    percentile_by_nine (&job);
  else if (is_square_median && (radius == 2 || radius == 3))
    percentile_by_network (&job);
  else if (radius <= PLANES_MOST_RADIUS)
    percentile_by_planes (&job);
  else
    percentile_by_ranks (&job);
}
