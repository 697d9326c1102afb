/* The percentile primitive, and its small windows. The headers kernels/percentile-*.h say how each
 * method works. */
#include "cl/primitives/percentile.h"

#include "pixel/placeholders.h"

enum
{
  PLANES_MOST_RADIUS = GGPU_PLANES_MOST_PAIRS - 1,
  PLANES_UNIT_SIZE = 32, /* One byte of each of 32 keys. */
  NINE_ROWS = 24,
  LOCAL_MEMORY = 31 << 10, /* A driver may take a little of the 32 KB that are promised. */
};

typedef enum
{
  METHOD_NINE,
  METHOD_NETWORK_5,
  METHOD_NETWORK_7,
  METHOD_PLANES_8,
  METHOD_PLANES_16,
  METHOD_RANKS,
  METHOD_RANKS_ANY_SHAPE, /* No slider leads here from another. */
} Method;

static const struct
{
  const char *files;
  const char *definitions;
} methods[] = {
  [METHOD_NINE] = { "percentile.h percentile-nine.cl" },
  [METHOD_NETWORK_5] = { "percentile.h percentile-network.cl", "#define NETWORK_SIDE 5\n" },
  [METHOD_NETWORK_7] = { "percentile.h percentile-network.cl", "#define NETWORK_SIDE 7\n" },
  [METHOD_PLANES_8] = { "percentile.h percentile-planes.cl", "#define PLANES_ROWS 8\n" },
  [METHOD_PLANES_16] = { "percentile.h percentile-planes.cl", "#define PLANES_ROWS 16\n" },
  [METHOD_RANKS] = { "percentile.h percentile-ranks.cl" },
  [METHOD_RANKS_ANY_SHAPE] = { "percentile.h percentile-ranks.cl", "#define WALKS_ANY_SHAPE\n" },
};

/* How many rows of `width` items a group of this kernel may have, up to `most`. */
static int
job_group_rows (const GgpuPercentileJob *job, const char *kernel, int width, int most)
{
  GgpuBatch *batch = job->pass->batch;
  int rows = ggpu_batch_most_group (batch, job->program, kernel) / width;

  return CLAMP (MIN (rows, (int)batch->device->most_items[1]), 1, most);
}

static void
percentile_by_nine (const GgpuPercentileJob *job)
{
  const GgpuPass *pass = job->pass;
  int rows = NINE_ROWS;
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_int (rows) };

  ggpu_batch_note (pass->batch, "nine");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ job->program,
                                    "nine",
                                    GGPU_ARGS (args),
                                    { ggpu_divide_up (pass->dst->width, GGPU_NINE_RUN),
                                      ggpu_divide_up (pass->dst->height, rows) },
                                    { 128, 1 },
                                    .cost = ggpu_pass_cost (pass, GGPU_NINE_RUN * rows, 50) });
}

static void
percentile_by_network (const GgpuPercentileJob *job)
{
  const GgpuPass *pass = job->pass;
  int side = 2 * job->window->radius_x + 1;
  int row_size = (GGPU_NETWORK_WIDTH + GGPU_NETWORK_MOST_SIDE - 1) * pass->step->from.channels
                 * job->key_size;
  int rows = job_group_rows (job, "network", GGPU_NETWORK_WIDTH,
                             MIN (4, (LOCAL_MEMORY / row_size - side + 1) / GGPU_NETWORK_ROWS));
  GgpuArg args[]
      = { GGPU_ARG_PASS (pass), ggpu_arg_local ((rows * GGPU_NETWORK_ROWS + side - 1) * row_size) };

  ggpu_batch_note (pass->batch, "network");
  ggpu_batch_launch (
      pass->batch,
      &(GgpuLaunch){
          job->program,
          "network",
          GGPU_ARGS (args),
          { pass->dst->width, ggpu_divide_up (pass->dst->height, GGPU_NETWORK_ROWS) },
          { GGPU_NETWORK_WIDTH, rows },
          .fixed_group = TRUE,
          .cost = ggpu_pass_cost (pass, GGPU_NETWORK_ROWS, 8.0 * side * side * job->key_size) });
}

static GgpuArg
window_masks (const GgpuPercentileWindow *window)
{
  cl_uint8 masks = { { 0 } };

  for (int row = 0; row <= 2 * window->radius_y; row++)
    for (int column = 0; column <= 2 * window->radius_x; column++)
      if (ggpu_percentile_window_holds (window, column, row))
        masks.s[row / 2] |= 1U << (column + row % 2 * 16);
  return ggpu_arg_bytes (&masks, sizeof masks);
}

static void
percentile_by_planes (const GgpuPercentileJob *job, int side)
{
  const GgpuPass *pass = job->pass;
  const GgpuPixel *pixel = &pass->step->from;
  const GgpuPercentileWindow *window = job->window;
  int bytes = ggpu_type_size (pixel->type);
  gboolean has_flags = !ggpu_type_is_integer (pixel->type) || job->key_size > bytes;
  int row_size = pixel->channels * (bytes + has_flags) * PLANES_UNIT_SIZE;
  int results = MIN (64, LOCAL_MEMORY / row_size - side + 1);
  int rows = job_group_rows (job, "planes", GGPU_PLANES_WIDTH, MIN (16, results));
  int turns = results / rows;
  GgpuArg args[]
      = { GGPU_ARG_PASS (pass), ggpu_arg_local ((rows * turns + side - 1) * row_size),
          ggpu_percentile_table (job, window->place, window->area + 1), window_masks (window),
          ggpu_arg_int4 (pass->step->halo.left, pass->step->halo.top, window->area, turns) };

  ggpu_batch_note (pass->batch, "planes");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ job->program,
                                    "planes",
                                    GGPU_ARGS (args),
                                    { pass->dst->width, ggpu_divide_up (pass->dst->height, turns) },
                                    { GGPU_PLANES_WIDTH, rows },
                                    .fixed_group = TRUE,
                                    .cost = ggpu_pass_cost (pass, turns, 40.0 * side * bytes) });
}

gboolean
ggpu_cl_median_takes_maps (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_PERCENTILE && step->percentile == 50 && step->is_finite
         && step->shape->is_rectangle && step->shape->area == 9 && step->halo.left == 1
         && step->halo.right == 1 && step->halo.top == 1;
}

static Method
method_choose (const GgpuStep *step, const GgpuPercentileWindow *window)
{
  int radius = MAX (window->radius_x, window->radius_y);
  gboolean is_square_median = step->percentile == 50 && window->is_rectangle
                              && window->radius_x == window->radius_y && step->halo.left == radius
                              && step->halo.top == radius;

  if (is_square_median && radius >= 1 && radius <= 3)
    return METHOD_NINE + radius - 1;
  if (radius <= PLANES_MOST_RADIUS)
    return window->radius_y < 4 ? METHOD_PLANES_8 : METHOD_PLANES_16;
  return window->is_regular ? METHOD_RANKS : METHOD_RANKS_ANY_SHAPE;
}

static GgpuProgram *
method_program (const GgpuPass *pass, Method method)
{
  GgpuProgram *program
      = ggpu_pass_program (pass, methods[method].files, methods[method].definitions);

  if (ggpu_pass_wants_neighbours (pass, program))
    for (Method other = 0; other < METHOD_RANKS_ANY_SHAPE; other++)
      ggpu_pass_queue_program (pass, methods[other].files, methods[other].definitions);
  return program;
}

void
ggpu_cl_percentile (const GgpuPass *pass)
{
  if (pass->maps.read || pass->maps.write)
    {
      percentile_by_nine (&(GgpuPercentileJob){
          pass, ggpu_pass_program (pass, "median-maps.h percentile-nine.cl", NULL) });
      return;
    }

  g_autoptr (GgpuPercentileWindow) window = ggpu_percentile_window_new (pass->step);
  const Method method = method_choose (pass->step, window);
  GgpuPercentileJob job = { pass, method_program (pass, method), window,
                            pass->value_size / ggpu_placeholder_lanes (&pass->step->from) };

  if (method == METHOD_NINE)
    percentile_by_nine (&job);
  else if (method <= METHOD_NETWORK_7)
    percentile_by_network (&job);
  else if (method <= METHOD_PLANES_16)
    percentile_by_planes (&job, method == METHOD_PLANES_8 ? 8 : 16);
  else
    ggpu_percentile_by_ranks (&job);
}
