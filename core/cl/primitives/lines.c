/* Separable windows: both passes fused, or one after the other through a transposed image. */
#include "cl/primitives/multipole.h"
#include "cl/primitives/windows.h"

enum
{
  GROUP_WIDTH = 32,
  MOST_GROUP_ROWS = 4,
  MOST_ROWS_IN_STRIPS = 2,
  MOST_ROOM = 16 << 10,
  MOST_FUSED_MOMENT = 25,
  MOST_WITHOUT_TOTALS = 64,
  MOST_WIDE_WITHOUT_TOTALS = 144, /* For wide values, the pass that makes totals costs more. */
  MOST_WITHOUT_COARSE_TOTALS = 512,
};

/* One of the two passes. */
typedef struct
{
  const GgpuPass *pass;
  const GgpuClImage *transposed;
  gboolean is_second;
  int count;  /* Of lines. */
  int length; /* Of a line of results. */
  int start;  /* Where the first result's window starts. */
} Lines;

#define ARG_LINES(lines, outside_weight)                                                  \
  GGPU_ARG_PASS ((lines)->pass), ggpu_arg_memory ((lines)->transposed->memory),           \
      ggpu_arg_int ((int)((lines)->transposed->pitch / (lines)->transposed->pixel_size)), \
      ggpu_arg_real (outside_weight, (lines)->pass->as_double),                           \
      ggpu_arg_local (lines_room ((lines)->pass) * lines_group_rows ((lines)->pass))

/* The local memory in which one row of a group exchanges its results. */
static gsize
lines_room (const GgpuPass *pass)
{
  return pass->value_size * 8 * GROUP_WIDTH;
}

/* The rows of a group. Neighbours along the lines read much the same, and so share the cache. */
static int
lines_group_rows (const GgpuPass *pass)
{
  const GgpuStep *step = pass->step;
  const gboolean has_strips = step->primitive == GGPU_PRIMITIVE_BOX && step->from.is_floats
                              && ggpu_halo_height (&step->halo) >= GGPU_LEAST_STRIPPED_WINDOW;

  return (int)CLAMP (MOST_ROOM / lines_room (pass), 1,
                     has_strips ? MOST_ROWS_IN_STRIPS : MOST_GROUP_ROWS);
}

static GgpuClImage
transposed_new (const GgpuPass *pass, int n_terms)
{
  return ggpu_batch_image (pass->batch, 0, 0, pass->dst->height, pass->src->width * n_terms,
                           pass->value_size);
}

static Lines
lines_new (const GgpuPass *pass, const GgpuClImage *transposed, gboolean is_second)
{
  const GgpuClImage *src = pass->src;
  const GgpuClImage *dst = pass->dst;
  const GgpuHalo *halo = &pass->step->halo;

  if (is_second)
    return (Lines){ pass, transposed, TRUE, dst->height, dst->width, dst->x - src->x - halo->left };
  return (Lines){ pass, transposed, FALSE, src->width, dst->height, dst->y - src->y - halo->top };
}

static void
lines_launch (const Lines *lines, GgpuProgram *program, const char *name, const GgpuArg *args,
              int n_args, int items, double cost)
{
  g_autofree char *kernel = g_strconcat (name, lines->is_second ? "_second" : "_first", NULL);

  ggpu_batch_launch (lines->pass->batch,
                     &(GgpuLaunch){ program,
                                    kernel,
                                    args,
                                    n_args,
                                    { lines->count, items },
                                    { GROUP_WIDTH, lines_group_rows (lines->pass) },
                                    .cost = cost });
}

/* Each row of `terms` as parts of kernels/weighted-lines.cl. */
static GgpuMemory *
terms_upload (const GgpuPass *pass, const GgpuMatrix *terms)
{
  int parts = ggpu_divide_up (terms->width, GGPU_PART_LENGTH);
  gsize size = (gsize)terms->height * parts * GGPU_PART_SIZE;
  g_autofree double *lines = g_new0 (double, size);

  for (int i = 0; i < terms->height * parts; i++)
    {
      int done = i % parts * GGPU_PART_LENGTH;

      ggpu_slide_line_fill (lines + (gsize)i * GGPU_PART_SIZE,
                            ggpu_matrix_row (terms, i / parts) + done,
                            MIN (terms->width - done, GGPU_PART_LENGTH), 1);
    }
  return ggpu_batch_table_of_reals (pass->batch, lines, size, pass->as_double);
}

static GgpuMemory *
term_sums_upload (const GgpuPass *pass, const GgpuMatrix *terms)
{
  g_autofree double *sums = g_new0 (double, terms->height);

  for (int term = 0; term < terms->height; term++)
    for (int i = 0; i < terms->width; i++)
      sums[term] += ggpu_matrix_row (terms, term)[i];
  return ggpu_batch_table_of_reals (pass->batch, sums, terms->height, pass->as_double);
}

static void
lines_run_weighted (const Lines *lines, const GgpuMatrix *terms, const GgpuMemory *weights,
                    const GgpuMemory *term_sums)
{
  const GgpuPass *pass = lines->pass;
  int together = lines->is_second ? terms->height : 1;

  for (int term = 0; term < terms->height; term += together)
    {
      GgpuArg args[]
          = { ARG_LINES (lines, 0), ggpu_arg_memory (weights), ggpu_arg_memory (term_sums),
              ggpu_arg_int4 (lines->start, terms->width, term, term + together - 1),
              ggpu_arg_int (pass->step->hypotenuse) };

      lines_launch (lines, ggpu_window_program (pass, GGPU_METHOD_WEIGHTED_LINES), "weighted_lines",
                    GGPU_ARGS (args), ggpu_divide_up (lines->length, 8),
                    ggpu_pass_cost (pass, 8, 2.0 * together * terms->width));
    }
}

static void
lines_run_blocks (const Lines *lines, int window, double weight, double outside_weight)
{
  const GgpuPass *pass = lines->pass;
  int segments = ggpu_divide_up (lines->length, GGPU_LINE_SEGMENT);
  int fine = window > (pass->value_size < 16 ? MOST_WITHOUT_TOTALS : MOST_WIDE_WITHOUT_TOTALS)
                 ? segments + window / GGPU_LINE_SEGMENT
                 : 0;
  int coarse = window > MOST_WITHOUT_COARSE_TOTALS ? fine / GGPU_LINE_SEGMENT : 0;
  GgpuMemory *totals
      = ggpu_batch_alloc (pass->batch, (guint64)(fine + coarse) * lines->count * pass->value_size);
  GgpuArg shape = ggpu_arg_int4 (lines->start, window, fine, coarse);
  GgpuArg args[] = { ARG_LINES (lines, outside_weight), ggpu_arg_memory (totals), shape,
                     ggpu_arg_real (weight, pass->as_double) };
  GgpuArg coarse_args[] = { ggpu_arg_memory (totals), ggpu_arg_int (lines->count), shape };
  double cost = ggpu_pass_cost (pass, GGPU_LINE_SEGMENT, 20);

  if (fine > 0)
    {
      GgpuProgram *program = ggpu_window_program (pass, GGPU_METHOD_TOTALS);

      lines_launch (lines, program, "fine_totals", GGPU_ARGS (args), fine, cost);
      ggpu_batch_launch (pass->batch, &(GgpuLaunch){ program,
                                                     "coarse_totals",
                                                     GGPU_ARGS (coarse_args),
                                                     { lines->count, coarse },
                                                     { 64, 2 },
                                                     .cost = cost });
    }
  lines_launch (lines, ggpu_window_program (pass, GGPU_METHOD_BLOCK_LINES), "block_lines",
                GGPU_ARGS (args), segments, cost);
  ggpu_batch_release (pass->batch, totals);
}

static GgpuArg
arg_matrix (const GgpuPass *pass, const GgpuMatrix *matrix)
{
  return ggpu_arg_memory (ggpu_batch_table_of_reals (pass->batch, matrix->values,
                                                     ggpu_matrix_size (matrix), pass->as_double));
}

static void
lines_run_multipole (const Lines *lines, const GgpuMatrix *gaussian, double outside_weight)
{
  const GgpuPass *pass = lines->pass;
  GgpuProgram *program = ggpu_window_program (pass, GGPU_METHOD_MULTIPOLE);
  g_auto (GgpuClMultipole) multipole = ggpu_cl_multipole_new (gaussian);
  int segments = ggpu_divide_up (lines->length, multipole.segment);
  int input_segments = segments + gaussian->width / multipole.segment - 2;
  guint64 segment_size = 4 * (guint64)lines->count * pass->value_size;
  GgpuMemory *moments = ggpu_batch_alloc (pass->batch, input_segments * segment_size);
  GgpuMemory *fields = ggpu_batch_alloc (pass->batch, segments * segment_size);
  GgpuArg shape = ggpu_arg_int4 (lines->start, gaussian->width, multipole.segment, segments);
  GgpuArg shares = arg_matrix (pass, multipole.shares);
  GgpuArg moments_args[]
      = { ARG_LINES (lines, outside_weight), ggpu_arg_memory (moments), shares, shape };
  GgpuArg fields_args[]
      = { ggpu_arg_memory (moments), ggpu_arg_memory (fields),
          arg_matrix (pass, multipole.couplings), ggpu_arg_int (lines->count), shape };
  GgpuArg results_args[] = { ARG_LINES (lines, outside_weight), ggpu_arg_memory (fields), shares,
                             shape, arg_matrix (pass, gaussian) };

  lines_launch (lines, program, "moments", GGPU_ARGS (moments_args), input_segments,
                ggpu_pass_cost (pass, multipole.segment, 8));
  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ program,
                                                 "fields",
                                                 GGPU_ARGS (fields_args),
                                                 { lines->count, segments },
                                                 { GROUP_WIDTH, 2 * MOST_GROUP_ROWS },
                                                 .cost = ggpu_pass_cost (
                                                     pass, 4, 2.0 * multipole.couplings->height) });
  lines_launch (lines, program, "results", GGPU_ARGS (results_args),
                ggpu_divide_up (lines->length, 8),
                ggpu_pass_cost (pass, 8, 4.0 * multipole.segment));
  ggpu_batch_release (pass->batch, moments);
  ggpu_batch_release (pass->batch, fields);
}

static gboolean
terms_suit_multipole (const GgpuPass *pass, const GgpuMatrix *terms)
{
  return pass->step->is_wide_gaussian && ggpu_cl_multipole_suits (terms->width);
}

/* `columns` are the first pass's terms. Their sums tell the second what lies outside. */
static void
lines_run_terms (const Lines *lines, const GgpuMatrix *terms, const GgpuMatrix *columns)
{
  const GgpuPass *pass = lines->pass;

  if (terms_suit_multipole (pass, terms))
    lines_run_multipole (lines, terms, lines->is_second ? ggpu_matrix_sum (columns) : 0);
  else
    lines_run_weighted (lines, terms, terms_upload (pass, terms), term_sums_upload (pass, columns));
}

static gboolean
try_fused (const GgpuPass *pass, const GgpuMatrix *rows, const GgpuMatrix *columns)
{
  const GgpuHalo *halo = &pass->step->halo;
  GgpuTile tile = ggpu_fused_tile (pass);
  int side = MAX (rows->width, columns->width);

  if (rows->height > 1 || side > GGPU_FUSED_SIDE (pass->maps.read || pass->maps.write)
      || side > tile.width / 2 + 1 || !ggpu_tile_is_usable (pass, GGPU_METHOD_FUSED))
    return FALSE;

  int width = tile.width - ggpu_divide_up (rows->width - 1, 8) * 8;
  GgpuArg args[] = { GGPU_ARG_PASS (pass), ggpu_arg_memory (terms_upload (pass, columns)),
                     ggpu_arg_memory (terms_upload (pass, rows)),
                     ggpu_arg_int4 (halo->left, halo->top, rows->width, columns->width) };

  ggpu_batch_note (pass->batch, "fused");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ ggpu_window_program (pass, GGPU_METHOD_FUSED),
                                    "fused",
                                    GGPU_ARGS (args),
                                    { ggpu_divide_up (pass->dst->width, width) * tile.width,
                                      ggpu_divide_up (pass->dst->height, 8) },
                                    { tile.width, tile.height / 8 },
                                    TRUE,
                                    ggpu_pass_cost (pass, 8, 4 * side) });
  return TRUE;
}

void
ggpu_window_terms (const GgpuPass *pass, const GgpuMatrix *rows, const GgpuMatrix *columns)
{
  if (ggpu_stencil_try_terms (pass, rows, columns) || try_fused (pass, rows, columns))
    return;

  GgpuClImage transposed = transposed_new (pass, rows->height);
  Lines first = lines_new (pass, &transposed, FALSE);
  Lines second = lines_new (pass, &transposed, TRUE);

  ggpu_batch_note (pass->batch,
                   terms_suit_multipole (pass, rows) || terms_suit_multipole (pass, columns)
                       ? "multipole"
                   : rows->height > 1 ? "terms"
                                      : "lines");
  lines_run_terms (&first, columns, columns);
  lines_run_terms (&second, rows, columns);
  ggpu_batch_release (pass->batch, transposed.memory);
}

static GgpuMatrix *
matrix_new_filled (int width, int height, double value)
{
  GgpuMatrix *matrix = ggpu_matrix_new (width, height);

  for (gsize i = 0; i < ggpu_matrix_size (matrix); i++)
    matrix->values[i] = value;
  return matrix;
}

/* `line` has equal weights. `first_line` has the first pass's, which give the value of a constant
 * border. */
static void
lines_run_even (const Lines *lines, const GgpuMatrix *line, const GgpuMatrix *first_line)
{
  if (line->width > GGPU_LINE_SEGMENT)
    lines_run_blocks (lines, line->width, line->values[0], ggpu_matrix_sum (first_line));
  else
    lines_run_weighted (lines, line, terms_upload (lines->pass, line),
                        term_sums_upload (lines->pass, first_line));
}

void
ggpu_window_rectangle (const GgpuPass *pass, gboolean averages)
{
  int width = ggpu_halo_width (&pass->step->halo);
  int height = ggpu_halo_height (&pass->step->halo);

  g_autoptr (GgpuMatrix) row = matrix_new_filled (width, 1, averages ? 1.0 / width : 1);
  g_autoptr (GgpuMatrix) column = matrix_new_filled (height, 1, averages ? 1.0 / height : 1);

  /* For small keys, the comparisons that block-lines.cl saves are worth a second pass. */
  gboolean prefers_blocks = ggpu_step_is_rank (pass->step)
                            && MIN (width, height) > GGPU_LINE_SEGMENT && pass->value_size <= 8;

  prefers_blocks |= ggpu_step_is_moment (pass->step) && MAX (width, height) > MOST_FUSED_MOMENT;
  if (ggpu_stencil_try_terms (pass, row, column)
      || (!prefers_blocks && try_fused (pass, row, column)))
    return;

  GgpuClImage transposed = transposed_new (pass, 1);
  Lines first = lines_new (pass, &transposed, FALSE);
  Lines second = lines_new (pass, &transposed, TRUE);

  ggpu_batch_note (pass->batch, MAX (width, height) > GGPU_LINE_SEGMENT ? "blocks" : "lines");
  lines_run_even (&first, column, column);
  lines_run_even (&second, row, column);
  ggpu_batch_release (pass->batch, transposed.memory);
}
