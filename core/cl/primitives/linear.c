/* The box, separable and dense primitives. */
#include "cl/primitives/windows.h"

#include <math.h>

/* A tap from a list reads memory for each product, where a tile reads it for one in eight. */
#define LISTED_TAP_COST 5.0

void
ggpu_cl_box (const GgpuPass *pass)
{
  GgpuStep step = *pass->step;
  GgpuPass own = *pass;

  /* Stored integers are summed exactly and divided once. Other numbers are divided first, so that
   * they can't overflow. */
  gboolean is_exact = ggpu_type_is_integer (step.from.type) && ggpu_step_is_plain (&step);

  if (is_exact)
    step.gain /= (double)ggpu_halo_width (&step.halo) * ggpu_halo_height (&step.halo);
  own.step = &step;
  ggpu_window_rectangle (&own, !is_exact);
}

void
ggpu_cl_separable (const GgpuPass *pass)
{
  ggpu_window_terms (pass, pass->step->rows, pass->step->columns);
}

/* Its weights must fit the 64 KiB of constant memory that every device has. */
static gboolean
dense_fits_tiles (const GgpuPass *pass)
{
  const GgpuMatrix *weights = pass->step->weights;

  return (gsize)ggpu_divide_up (weights->height, GGPU_SUBMATRIX_HEIGHT) * weights->width
             * GGPU_DENSE_LINE_SIZE * (pass->as_double ? sizeof (double) : sizeof (float))
         <= 64 << 10;
}

static void
dense_by_tiles (const GgpuPass *pass)
{
  const GgpuTile tile = ggpu_dense_tile (pass);
  const GgpuMatrix *weights = pass->step->weights;
  const GgpuHalo *halo = &pass->step->halo;
  int n_lines = ggpu_divide_up (weights->height, GGPU_SUBMATRIX_HEIGHT) * weights->width;
  gsize size = (gsize)n_lines * GGPU_DENSE_LINE_SIZE;
  int by_value = ggpu_dense_lines_by_value (pass);
  g_autofree double *lines = g_new0 (double, (gsize)MAX (n_lines, by_value) * GGPU_DENSE_LINE_SIZE);
  gsize zeros = ggpu_matrix_size (weights) - ggpu_matrix_count_taps (weights);

  /* A zero can't harm a sum of integers, and a few cost less than looking for them. */
  gboolean is_whole
      = zeros == 0
        || (ggpu_type_is_integer (pass->step->from.type) && 4 * zeros < ggpu_matrix_size (weights));

  for (int i = 0; i < n_lines; i++)
    {
      int top = i / weights->width * GGPU_SUBMATRIX_HEIGHT;

      ggpu_slide_line_fill (lines + (gsize)i * GGPU_DENSE_LINE_SIZE,
                            ggpu_matrix_row (weights, top) + i % weights->width,
                            MIN (weights->height - top, GGPU_SUBMATRIX_HEIGHT), weights->width);
    }

  g_autoptr (GBytes) first_lines
      = ggpu_reals_new (lines, (gsize)by_value * GGPU_DENSE_LINE_SIZE, pass->as_double);
  GgpuArg args[]
      = { GGPU_ARG_PASS (pass),
          ggpu_arg_memory (ggpu_batch_table_of_reals (pass->batch, lines, size, pass->as_double)),
          ggpu_arg_int4 (halo->left, halo->top, weights->width, weights->height),
          ggpu_arg_int (is_whole && (by_value == 0 || n_lines <= by_value)),
          ggpu_arg_large (first_lines) };

  ggpu_batch_note (pass->batch, "tiles");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ ggpu_window_program (pass, GGPU_METHOD_TILES),
                                    "tiles",
                                    args,
                                    (int)G_N_ELEMENTS (args) - (by_value == 0),
                                    { pass->dst->width, ggpu_divide_up (pass->dst->height, 8) },
                                    { tile.width, tile.height / 8 },
                                    TRUE,
                                    ggpu_pass_cost (pass, 8, 1.5 * (double)size) });
}

static void
dense_by_taps (const GgpuPass *pass, int count)
{
  const GgpuMatrix *weights = pass->step->weights;
  g_autofree cl_int2 *offsets = g_new (cl_int2, count);
  g_autofree double *values = g_new (double, count);
  int tap = 0;

  for (int y = 0; y < weights->height; y++)
    for (int x = 0; x < weights->width; x++)
      if (ggpu_matrix_row (weights, y)[x] != 0)
        {
          offsets[tap] = (cl_int2){ { x - pass->step->halo.left, y - pass->step->halo.top } };
          values[tap++] = ggpu_matrix_row (weights, y)[x];
        }

  GgpuArg args[]
      = { GGPU_ARG_PASS (pass),
          ggpu_arg_memory (ggpu_batch_table (pass->batch, offsets, count * sizeof (cl_int2))),
          ggpu_arg_memory (ggpu_batch_table_of_reals (pass->batch, values, count, pass->as_double)),
          ggpu_arg_int (count), ggpu_arg_int ((int)sqrt (count) + 1) };

  ggpu_batch_note (pass->batch, "taps");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ ggpu_window_program (pass, GGPU_METHOD_TAPS),
                                    "taps",
                                    GGPU_ARGS (args),
                                    { pass->dst->width, ggpu_divide_up (pass->dst->height, 8) },
                                    { 32, 4 },
                                    .cost = ggpu_pass_cost (pass, 8, LISTED_TAP_COST * count) });
}

void
ggpu_cl_dense (const GgpuPass *pass)
{
  const GgpuMatrix *weights = pass->step->weights;
  int taps = ggpu_matrix_count_taps (weights);

  /* In multiplications for each result. A tile skips a zero's products but not its read. */
  double tiles_cost
      = dense_fits_tiles (pass) ? 0.6 * taps + 0.4 * (double)ggpu_matrix_size (weights) : INFINITY;
  double taps_cost = LISTED_TAP_COST * taps;
  double runs_cost = ggpu_cl_runs_cost (weights);

  if (!pass->step->is_direct
      && ggpu_cl_try_fft (pass, MIN (MIN (tiles_cost, taps_cost), runs_cost)))
    return;
  if (runs_cost < MIN (tiles_cost, taps_cost))
    {
      ggpu_cl_runs (pass);
      return;
    }
  if (ggpu_window_fits (pass, 5))
    ggpu_stencil_matrix (pass, weights);
  else if (tiles_cost < taps_cost && ggpu_tile_is_usable (pass, GGPU_METHOD_TILES))
    dense_by_tiles (pass);
  else
    dense_by_taps (pass, taps);
}
