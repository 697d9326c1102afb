/* Tile sizes, programs and stencils. */
#include "cl/primitives/windows.h"

#include <string.h>

enum
{
  STENCIL_WEIGHTS = 32,
  PATCH_ROWS = 3,
  ITEMS_PER_UNIT = 384, /* So many stencil items keep a compute unit busy. */
  ROOMY_PARAMETERS = 4096,
  OTHER_PARAMETERS = 256,       /* The bytes that a kernel's other arguments take, at most. */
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
  const GgpuTile tiles[] = { { 256, 8 }, { 128, 16 }, { 64, 16 }, { 64, 8 }, { 32, 8 }, { 0, 0 } };
  gboolean has_maps = pass->maps.read || pass->maps.write;

  /* A wider tile repeats fewer columns of the first map. */
  return tile_choose (pass, tiles + !has_maps, (GgpuTile){ 1, 0 });
}

GgpuTile
ggpu_dense_tile (const GgpuPass *pass)
{
  const GgpuTile tiles[] = { { 32, 32 }, { 16, 32 }, { 16, 16 }, { 8, 16 }, { 0, 0 } };

  return tile_choose (pass, tiles,
                      (GgpuTile){ GGPU_SUBMATRIX_WIDTH - 1, GGPU_SUBMATRIX_HEIGHT - 1 });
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

/* Whether kernels/patch.h runs the 3x3 stencils. */
static gboolean
stencil_is_patch (const GgpuPass *pass)
{
  const GgpuStep *step = pass->step;

  return pass->src->pixel_size == 16 && !pass->as_double && !ggpu_step_is_rank (step)
         && step->light == step->from.curve && !pass->maps.read;
}

int
ggpu_dense_lines_by_value (const GgpuPass *pass)
{
  gsize line_size = GGPU_DENSE_LINE_SIZE * (pass->as_double ? sizeof (double) : sizeof (float));

  return pass->batch->device->most_parameters >= ROOMY_PARAMETERS
             ? (int)((ROOMY_PARAMETERS - OTHER_PARAMETERS) / line_size)
             : 0;
}

GgpuProgram *
ggpu_window_program (const GgpuPass *pass, const char *file)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GgpuTile fused = ggpu_fused_tile (pass);
  GgpuTile dense = ggpu_dense_tile (pass);

  g_string_printf (text, "#define STENCIL_RUN %d\n", stencil_run (pass));
  if (stencil_is_patch (pass))
    g_string_append_printf (text, "#define PATCH_ROWS %d\n", PATCH_ROWS);
  if (ggpu_dense_lines_by_value (pass) > 0)
    g_string_append_printf (text, "#define LINES_BY_VALUE %d\n", ggpu_dense_lines_by_value (pass));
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

int
ggpu_stencil_side (const GgpuPass *pass)
{
  return ggpu_window_fits (pass, 3) ? 3 : 5;
}

/* An item's rows come one after another, so a small picture is quicker with more items. */
static int
stencil_rows (const GgpuPass *pass, int side)
{
  gint64 runs = (gint64)ggpu_divide_up (pass->dst->width, stencil_run (pass)) * pass->dst->height;
  gint64 rows = runs / ITEMS_PER_UNIT / MAX (pass->batch->device->compute_units, 1);

  return (int)CLAMP (rows, side - 1, side == 3 ? 20 : 48);
}

static void
stencil_launch (const GgpuPass *pass, GgpuProgram *program, const char *kind, int side,
                const double weights[STENCIL_WEIGHTS])
{
  g_autofree char *kernel = g_strdup_printf ("%s_%d", kind, side);
  gboolean is_patch = side == 3 && stencil_is_patch (pass);
  int rows = is_patch ? PATCH_ROWS : stencil_rows (pass, side);
  int run = is_patch ? 1 : stencil_run (pass);
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_reals (weights, 16, pass->as_double),
                     ggpu_arg_reals (weights + 16, 16, pass->as_double), ggpu_arg_int (rows) };

  ggpu_batch_note (pass->batch, "stencil");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ program,
                                    kernel,
                                    GGPU_ARGS (args),
                                    { ggpu_divide_up (pass->dst->width, run),
                                      ggpu_divide_up (pass->dst->height, rows) },
                                    { is_patch ? 32 : 64, is_patch ? 4 : 1 },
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
  int side = ggpu_stencil_side (pass);
  double cells[STENCIL_WEIGHTS] = { 0 };

  for (int y = 0; y < weights->height; y++)
    stencil_place_line (cells + (gsize)side * (y + side / 2 - halo->top), side, weights, y,
                        halo->left);

  gboolean is_cross = side == 3 && cells[0] == 0 && cells[2] == 0 && cells[6] == 0 && cells[8] == 0;

  stencil_launch (pass, program, is_cross ? "cross" : "matrix", side, cells);
}

/* Three weights along x, and three along y. */
static gboolean
term_is_difference (const double *lines)
{
  for (int i = 0; i < 6; i++)
    if ((lines[i] == 0) != (i == 1))
      return FALSE;
  return TRUE;
}

gboolean
ggpu_stencil_try_terms (const GgpuPass *pass, GgpuProgram *program, const GgpuMatrix *rows,
                        const GgpuMatrix *columns)
{
  const GgpuStep *step = pass->step;
  int side = ggpu_stencil_side (pass);
  double lines[STENCIL_WEIGHTS] = { 0 };

  if (!ggpu_window_fits (pass, side) || (rows->height > 1 && !(step->hypotenuse && side == 3)))
    return FALSE;
  for (int term = 0; term < rows->height; term++)
    {
      double *place = lines + (gsize)2 * side * term;

      stencil_place_line (place, side, rows, term, step->halo.left);
      stencil_place_line (place + side, side, columns, term, step->halo.top);
    }

  gboolean is_difference = side == 3 && stencil_is_patch (pass) && term_is_difference (lines);

  stencil_launch (pass, program,
                  step->hypotenuse ? "hypotenuse"
                  : is_difference  ? "difference"
                                   : "term",
                  side, lines);
  return TRUE;
}

void
ggpu_slide_line_fill (double *line, const double *weights, int length, gsize stride)
{
  for (int i = 0; i < length; i++)
    line[7 + i] = weights[i * stride];
}
