/* Dense correlation by vertical runs of weights: see kernels/runs.cl. */
#include "cl/primitives/pass.h"

#include <math.h>

enum
{
  RUN_LENGTH = 8, /* At most. */
  ITEM_ROWS = 8,
  MOST_TAPS = 160, /* One sum of so many floats is still accurate. */
};

/* In the multiplications of a tile. */
#define READ_COST 5.0
#define DECODE_COST 50.0

/* The weights from (x, y) down that start a run: none is 0. */
static int
run_length (const GgpuMatrix *weights, int x, int y)
{
  int length = 0;

  while (length < MIN (RUN_LENGTH, weights->height - y)
         && ggpu_matrix_row (weights, y + length)[x] != 0)
    length++;
  return length;
}

/* An array of cl_int4: the column, row and length of each run. */
static GArray *
runs_find (const GgpuMatrix *weights)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (cl_int4));

  for (int x = 0; x < weights->width; x++)
    for (int y = 0; y < weights->height;)
      {
        cl_int4 run = { { x, y, run_length (weights, x, y) } };

        if (run.s[2] > 0)
          g_array_append_val (runs, run);
        y += MAX (run.s[2], 1);
      }
  return runs;
}

static double
runs_read_cost (int n_runs, int taps)
{
  return READ_COST * ((ITEM_ROWS - 1.0) * n_runs + taps) / ITEM_ROWS;
}

double
ggpu_cl_runs_cost (const GgpuMatrix *weights)
{
  const int taps = ggpu_matrix_count_taps (weights);

  if (taps > MOST_TAPS)
    return INFINITY;

  g_autoptr (GArray) runs = runs_find (weights);

  return DECODE_COST + runs_read_cost ((int)runs->len, taps);
}

static void
runs_sum (const GgpuPass *pass, GgpuProgram *program, const GgpuClImage *values, GgpuArg size)
{
  const GgpuMatrix *matrix = pass->step->weights;
  g_autoptr (GArray) runs = runs_find (matrix);
  const int count = (int)runs->len;
  g_autofree cl_int2 *places = g_new (cl_int2, count);
  g_autofree double *weights = g_new0 (double, (gsize)count *RUN_LENGTH);

  for (int r = 0; r < count; r++)
    {
      const cl_int *run = g_array_index (runs, cl_int4, r).s;

      places[r]
          = (cl_int2){ { run[1] * (int)(values->pitch / values->pixel_size) + run[0], run[2] } };
      for (int i = 0; i < run[2]; i++)
        weights[r * RUN_LENGTH + i] = ggpu_matrix_row (matrix, run[1] + i)[run[0]];
    }

  GgpuArg args[] = {
    GGPU_ARG_PASS (pass),
    ggpu_arg_memory (values->memory),
    size,
    ggpu_arg_memory (ggpu_batch_table (pass->batch, places, count * sizeof (cl_int2))),
    ggpu_arg_memory (ggpu_batch_table_of_reals (pass->batch, weights, (gsize)count * RUN_LENGTH,
                                                pass->as_double)),
    ggpu_arg_int (count),
  };
  double cost = runs_read_cost (count, ggpu_matrix_count_taps (matrix));

  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ program,
                                                 "runs_sum",
                                                 GGPU_ARGS (args),
                                                 { pass->dst->width,
                                                   ggpu_divide_up (pass->dst->height, ITEM_ROWS) },
                                                 { 64, 2 },
                                                 .cost = ggpu_pass_cost (pass, ITEM_ROWS, cost) });
}

void
ggpu_cl_runs (const GgpuPass *pass)
{
  const GgpuHalo *halo = &pass->step->halo;
  const GgpuClImage *dst = pass->dst;
  GgpuProgram *program = ggpu_pass_program (pass, "runs.cl", NULL);
  const int eights = ggpu_divide_up (dst->height, ITEM_ROWS)
                     + ggpu_divide_up (halo->top + halo->bottom, ITEM_ROWS);
  GgpuClImage values = ggpu_batch_image (pass->batch, 0, 0, dst->width + halo->left + halo->right,
                                         eights * ITEM_ROWS, pass->value_size);
  GgpuArg size
      = ggpu_arg_int4 (values.width, values.height, (int)(values.pitch / values.pixel_size), 0);
  GgpuArg args[]
      = { GGPU_ARG_PASS (pass), ggpu_arg_memory (values.memory), size,
          ggpu_arg_int2 (dst->x - pass->src->x - halo->left, dst->y - pass->src->y - halo->top) };

  ggpu_batch_note (pass->batch, "runs");
  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ program,
                                                 "runs_decode",
                                                 GGPU_ARGS (args),
                                                 { values.width, eights },
                                                 { 64, 2 },
                                                 .cost = ggpu_pass_cost (pass, ITEM_ROWS, 1) });
  runs_sum (pass, program, &values, size);
  ggpu_batch_release (pass->batch, values.memory);
}
