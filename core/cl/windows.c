/* Tile sizes, programs and stencils. */
#include "cl/windows.h"

#include <string.h>

enum
{
  STENCIL_WEIGHTS = 32,
  DENSE_BLOCK_REACH = 16,
  MOST_LOCAL_MEMORY = 48 << 10, /* More would leave too few groups on a compute unit. */
};

/* The first of `tiles` that fits, when local memory holds `margin` more on each axis. */
static GgpuTile
tile_choose (const GgpuPass *pass, const GgpuTile *tiles, GgpuTile margin)
{
  const GgpuDevice *device = pass->batch->device;

  for (; tiles->width > 0; tiles++)
    if (pass->value_size * (tiles->width + margin.width) * (tiles->height + margin.height)
            < MIN (device->local_memory, MOST_LOCAL_MEMORY)
        && (gsize)tiles->width * tiles->height / 8 <= device->most_group
        && (gsize)tiles->width <= device->most_items[0]
        && (gsize)tiles->height / 8 <= device->most_items[1])
      break;
  return *tiles;
}

GgpuTile
ggpu_fused_tile (const GgpuPass *pass)
{
  const GgpuTile tiles[] = { { 128, 16 }, { 64, 16 }, { 64, 8 }, { 32, 8 }, { 0, 0 } };

  return tile_choose (pass, tiles, (GgpuTile){ 1, 0 });
}

GgpuTile
ggpu_dense_tile (const GgpuPass *pass)
{
  const GgpuTile tiles[] = { { 32, 32 }, { 16, 32 }, { 16, 16 }, { 8, 16 }, { 0, 0 } };

  return tile_choose (pass, tiles, (GgpuTile){ DENSE_BLOCK_REACH - 1, DENSE_BLOCK_REACH });
}

gboolean
ggpu_tile_is_usable (const GgpuPass *pass, GgpuProgram *program, const char *kernel, GgpuTile tile)
{
  return tile.width > 0
         && ggpu_batch_most_group (pass->batch, program, kernel)
                >= (gsize)tile.width * tile.height / 8;
}

/* Enough pixels to fill a 16-byte word, within what registers hold. */
static int
stencil_run (const GgpuPass *pass)
{
  gsize size = MAX (pass->src->pixel_size, pass->dst->pixel_size);
  int channels = pass->step->from.channels;

  if (channels == 5 || pass->as_double)
    return 1;
  return channels == 1 && size <= 2 ? 8 : size <= 4 ? 4 : 2;
}

GgpuProgram *
ggpu_window_program (const GgpuPass *pass, const char *file)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GgpuTile fused = ggpu_fused_tile (pass);
  GgpuTile dense = ggpu_dense_tile (pass);

  g_string_printf (text, "#define STENCIL_RUN %d\n", stencil_run (pass));
  if (fused.width > 0)
    g_string_append_printf (text, "#define FUSED_WIDTH %d\n#define FUSED_HEIGHT %d\n", fused.width,
                            fused.height);
  if (dense.width > 0)
    g_string_append_printf (text, "#define TILE_WIDTH %d\n#define TILE_HEIGHT %d\n", dense.width,
                            dense.height);
  return ggpu_pass_program (pass, file, text->str);
}

gboolean
ggpu_window_fits (const GgpuPass *pass, int side)
{
  const GgpuHalo *halo = &pass->step->halo;

  return MAX (MAX (halo->left, halo->right), MAX (halo->top, halo->bottom)) <= side / 2;
}

static void
stencil_launch (const GgpuPass *pass, GgpuProgram *program, const char *kind, int side,
                const double weights[STENCIL_WEIGHTS])
{
  g_autofree char *kernel = g_strdup_printf ("%s_%d", kind, side);
  int rows = side == 3 ? 20 : 48;
  int run = stencil_run (pass);
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_reals (weights, 16, pass->as_double),
                     ggpu_arg_reals (weights + 16, 16, pass->as_double), ggpu_arg_int (rows) };

  ggpu_batch_note (pass->batch, "stencil");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ program,
                                    kernel,
                                    GGPU_ARGS (args),
                                    { ggpu_divide_up (pass->dst->width, run),
                                      ggpu_divide_up (pass->dst->height, rows) },
                                    { 64, 1 },
                                    .cost = ggpu_pass_cost (pass, run * rows, side * side) });
}

/* Centres a line that reaches `before` its centre in `side` places. */
static void
stencil_place_line (double *place, int side, const GgpuMatrix *lines, int line, int before)
{
  memcpy (place + side / 2 - before, ggpu_matrix_row (lines, line), lines->width * sizeof (double));
}

void
ggpu_stencil_matrix (const GgpuPass *pass, GgpuProgram *program, const GgpuMatrix *weights)
{
  const GgpuHalo *halo = &pass->step->halo;
  int side = ggpu_window_fits (pass, 3) ? 3 : 5;
  double cells[STENCIL_WEIGHTS] = { 0 };

  for (int y = 0; y < weights->height; y++)
    stencil_place_line (cells + (gsize)side * (y + side / 2 - halo->top), side, weights, y,
                        halo->left);

  gboolean is_cross = side == 3 && cells[0] == 0 && cells[2] == 0 && cells[6] == 0 && cells[8] == 0;

  stencil_launch (pass, program, is_cross ? "cross" : "matrix", side, cells);
}

gboolean
ggpu_stencil_try_terms (const GgpuPass *pass, GgpuProgram *program, const GgpuMatrix *rows,
                        const GgpuMatrix *columns)
{
  const GgpuStep *step = pass->step;
  int side = ggpu_window_fits (pass, 3) ? 3 : 5;
  double lines[STENCIL_WEIGHTS] = { 0 };

  if (!ggpu_window_fits (pass, side) || (rows->height > 1 && !(step->hypotenuse && side == 3)))
    return FALSE;
  for (int term = 0; term < rows->height; term++)
    {
      double *place = lines + (gsize)2 * side * term;

      stencil_place_line (place, side, rows, term, step->halo.left);
      stencil_place_line (place + side, side, columns, term, step->halo.top);
    }
  stencil_launch (pass, program, step->hypotenuse ? "hypotenuse" : "term", side, lines);
  return TRUE;
}

void
ggpu_slide_line_fill (double *line, const double *weights, int length, gsize stride)
{
  for (int i = 0; i < length; i++)
    line[7 + i] = weights[i * stride];
}
