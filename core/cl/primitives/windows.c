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

enum
{
  BOX = 1 << GGPU_PRIMITIVE_BOX,
  SEPARABLE = 1 << GGPU_PRIMITIVE_SEPARABLE,
  DENSE = 1 << GGPU_PRIMITIVE_DENSE,
  EXTREME = 1 << GGPU_PRIMITIVE_EXTREME,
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

/* Enough pixels to fill a 16-byte word, within what registers hold. */
static int
stencil_run (const GgpuPass *pass, GgpuWindowMethod method)
{
  gsize size = MAX (pass->src->pixel_size, pass->dst->pixel_size);
  int channels = pass->step->from.channels;
  gboolean is_large = method == GGPU_METHOD_TERM_5 || method == GGPU_METHOD_MATRIX_5
                      || method == GGPU_METHOD_HYPOTENUSE_3;

  if (channels == 5 || pass->as_double)
    return 1;
  if (channels > 2 && is_large && pass->batch->device->vendor_id == GGPU_VENDOR_INTEL)
    return 2;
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
  const GgpuDevice *device = pass->batch->device;
  gsize line_size = GGPU_DENSE_LINE_SIZE * (pass->as_double ? sizeof (double) : sizeof (float));

  return device->vendor_id == GGPU_VENDOR_NVIDIA && device->most_parameters >= ROOMY_PARAMETERS
             ? (int)((ROOMY_PARAMETERS - OTHER_PARAMETERS) / line_size)
             : 0;
}

#define STENCIL(side, terms) "#define STENCIL_SIDE " #side "\n#define STENCIL_TERMS " #terms "\n"

/* With the primitives whose sliders lead to each. */
static const struct
{
  const char *file;
  const char *definitions;
  guint primitives;
} methods[] = {
  [GGPU_METHOD_TERM_3] = { "stencil.cl", STENCIL (3, 1), BOX | SEPARABLE | EXTREME },
  [GGPU_METHOD_TERM_5] = { "stencil.cl", STENCIL (5, 1), BOX | SEPARABLE | EXTREME },
  [GGPU_METHOD_HYPOTENUSE_3] = { "stencil.cl", STENCIL (3, 2), 0 },
  [GGPU_METHOD_DIFFERENCE_3] = { "stencil.cl", STENCIL (3, DIFFERENCE), 0 },
  [GGPU_METHOD_CROSS_3] = { "stencil.cl", STENCIL (3, CROSS), DENSE | EXTREME },
  [GGPU_METHOD_MATRIX_3] = { "stencil.cl", STENCIL (3, 0), DENSE | EXTREME },
  [GGPU_METHOD_MATRIX_5] = { "stencil.cl", STENCIL (5, 0), DENSE | EXTREME },
  [GGPU_METHOD_FUSED] = { "fused.cl", "", BOX | SEPARABLE | EXTREME },
  [GGPU_METHOD_WEIGHTED_LINES] = { "weighted-lines.cl", "", BOX | SEPARABLE | EXTREME },
  [GGPU_METHOD_MULTIPOLE] = { "multipole.cl", "", SEPARABLE },
  [GGPU_METHOD_BLOCK_LINES] = { "block-lines.cl", "", BOX | EXTREME },
  [GGPU_METHOD_TOTALS] = { "block-lines.cl", "#define MAKES_TOTALS\n", BOX | EXTREME },
  [GGPU_METHOD_CHORDS] = { "chords.cl", "", EXTREME },
  [GGPU_METHOD_TILES] = { "tiles.cl", "", DENSE },
  [GGPU_METHOD_TAPS] = { "taps.cl", "", DENSE },
};

static char *
method_files (const GgpuPass *pass, GgpuWindowMethod method)
{
  return g_strconcat (ggpu_step_is_rank (pass->step) ? "rank.h " : "arithmetic.h ",
                      methods[method].file, NULL);
}

static void
define_tile (GString *text, const char *name, GgpuTile tile)
{
  g_string_append_printf (text, "#define %s_WIDTH %d\n#define %s_HEIGHT %d\n", name, tile.width,
                          name, tile.height);
}

static char *
method_definitions (const GgpuPass *pass, GgpuWindowMethod method)
{
  GString *text = g_string_new (methods[method].definitions);

  if (method < GGPU_METHOD_FUSED)
    g_string_append_printf (text, "#define STENCIL_RUN %d\n", stencil_run (pass, method));
  if (method < GGPU_METHOD_FUSED && stencil_is_patch (pass))
    g_string_append_printf (text, "#define PATCH_ROWS %d\n", PATCH_ROWS);
  if (method == GGPU_METHOD_BLOCK_LINES || method == GGPU_METHOD_TOTALS)
    g_string_append_printf (text, "#define IN_PARTS %d\n#define ON_FLOATS %d\n",
                            ggpu_step_is_moment (pass->step), pass->step->from.is_floats);
  if (method == GGPU_METHOD_FUSED)
    define_tile (text, "FUSED", ggpu_fused_tile (pass));
  if (method == GGPU_METHOD_TILES)
    define_tile (text, "TILE", ggpu_dense_tile (pass));
  if (method == GGPU_METHOD_TILES && ggpu_dense_lines_by_value (pass) > 0)
    g_string_append_printf (text, "#define LINES_BY_VALUE %d\n", ggpu_dense_lines_by_value (pass));
  return g_string_free (text, FALSE);
}

static gboolean
method_suits (const GgpuPass *pass, GgpuWindowMethod method)
{
  return (method != GGPU_METHOD_FUSED || ggpu_fused_tile (pass).width > 0)
         && (method != GGPU_METHOD_TILES || ggpu_dense_tile (pass).width > 0)
         && (method != GGPU_METHOD_MULTIPOLE || !(pass->maps.read || pass->maps.write));
}

static void
neighbours_queue (const GgpuPass *pass)
{
  for (GgpuWindowMethod method = 0; method < G_N_ELEMENTS (methods); method++)
    if (methods[method].primitives & 1U << pass->step->primitive && method_suits (pass, method))
      {
        g_autofree char *files = method_files (pass, method);
        g_autofree char *definitions = method_definitions (pass, method);

        ggpu_pass_queue_program (pass, files, definitions);
      }
}

GgpuProgram *
ggpu_window_program (const GgpuPass *pass, GgpuWindowMethod method)
{
  g_autofree char *files = method_files (pass, method);
  g_autofree char *definitions = method_definitions (pass, method);
  GgpuProgram *program = ggpu_pass_program (pass, files, definitions);

  if (ggpu_pass_wants_neighbours (pass, program))
    neighbours_queue (pass);
  return program;
}

gboolean
ggpu_tile_is_usable (const GgpuPass *pass, GgpuWindowMethod method)
{
  gboolean is_fused = method == GGPU_METHOD_FUSED;
  GgpuTile tile = is_fused ? ggpu_fused_tile (pass) : ggpu_dense_tile (pass);

  return tile.width > 0
         && ggpu_batch_most_group (pass->batch, ggpu_window_program (pass, method),
                                   is_fused ? "fused" : "tiles")
                >= (gsize)tile.width * tile.height / 8;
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
stencil_rows (const GgpuPass *pass, GgpuWindowMethod method, int side)
{
  gint64 runs
      = (gint64)ggpu_divide_up (pass->dst->width, stencil_run (pass, method)) * pass->dst->height;
  gint64 rows = runs / ITEMS_PER_UNIT / MAX (pass->batch->device->compute_units, 1);

  return (int)CLAMP (rows, side - 1, side == 3 ? 20 : 48);
}

static void
stencil_launch (const GgpuPass *pass, GgpuWindowMethod method, int side,
                const double weights[STENCIL_WEIGHTS])
{
  gboolean is_patch = side == 3 && stencil_is_patch (pass);
  int rows = is_patch ? PATCH_ROWS : stencil_rows (pass, method, side);
  int run = is_patch ? 1 : stencil_run (pass, method);
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_reals (weights, 16, pass->as_double),
                     ggpu_arg_reals (weights + 16, 16, pass->as_double), ggpu_arg_int (rows) };

  ggpu_batch_note (pass->batch, "stencil");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ ggpu_window_program (pass, method),
                                    "stencil",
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
ggpu_stencil_matrix (const GgpuPass *pass, const GgpuMatrix *weights)
{
  const GgpuHalo *halo = &pass->step->halo;
  int side = ggpu_stencil_side (pass);
  double cells[STENCIL_WEIGHTS] = { 0 };

  for (int y = 0; y < weights->height; y++)
    stencil_place_line (cells + (gsize)side * (y + side / 2 - halo->top), side, weights, y,
                        halo->left);

  gboolean is_cross = side == 3 && cells[0] == 0 && cells[2] == 0 && cells[6] == 0 && cells[8] == 0;

  stencil_launch (pass,
                  side == 5  ? GGPU_METHOD_MATRIX_5
                  : is_cross ? GGPU_METHOD_CROSS_3
                             : GGPU_METHOD_MATRIX_3,
                  side, cells);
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
ggpu_stencil_try_terms (const GgpuPass *pass, const GgpuMatrix *rows, const GgpuMatrix *columns)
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

  stencil_launch (pass,
                  side == 5          ? GGPU_METHOD_TERM_5
                  : step->hypotenuse ? GGPU_METHOD_HYPOTENUSE_3
                  : is_difference    ? GGPU_METHOD_DIFFERENCE_3
                                     : GGPU_METHOD_TERM_3,
                  side, lines);
  return TRUE;
}

void
ggpu_slide_line_fill (double *line, const double *weights, int length, gsize stride)
{
  for (int i = 0; i < length; i++)
    line[7 + i] = weights[i * stride];
}
