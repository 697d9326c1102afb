/* A wide Gaussian on integers, through a coarse grid.
 *
 * Along each axis, quadratic B-splines reduce the input to one value for several pixels. A short
 * Gaussian blurs those, and the same splines enlarge the result. The three together end inside the
 * window, and no weight is negative. They differ from the true weights mostly in the window's last
 * half sigma, and by less than step.h allows.
 *
 * First the threads fill a strip's grid, so the input is read about once at any sigma. Then each
 * block is made from the grid. The grid is laid out from the origin, so no result depends on the
 * rectangle that is being made. */
#include "native/linear/weighted-sum.h"
#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

enum
{
  PIECES = 3, /* A spline covers so many spacings. */
  SPACINGS_IN_SIGMA = 8,
  LEAST_SPACING = 3,
  MOST_SPACING = 16,
  LEAST_WEIGHTS = 129, /* Those of sigma 16. */
  BLOCK_ROWS = 32,

  /* A thread fills this much of the grid at a time, and reads two spacings more. */
  PART_ROWS = 96,
  LEAST_PART_SPACINGS = 8,

  QUAD = 4
};

/* The channels of a pixel, or the first or last four. A row has slack for it to run over. */
typedef GGPU_VECTOR (float, QUAD * sizeof (float)) Quad;

/* Position p has the splines of the grid's points floor (p / spacing) - piece, with the weights
 * spline[p mod spacing][piece] * spacing. Point n is blurred from the reduced values n to
 * n + n_taps - 1, and the spline of value m begins at m * spacing - shift. */
typedef struct
{
  int spacing;
  int n_taps;
  int shift;
} Axis;

typedef struct
{
  Axis axis;
  Quad spline[MOST_SPACING][PIECES]; /* Each lane has the weight. They add up to 1. */
  double *taps;
} Weights;

/* The points that a range of positions has along one axis. */
typedef struct
{
  int first;
  int n;
} Points;

/* A strip's shared memory: the number of the next part, and the grid, blurred along x. */
typedef struct
{
  Points across;
  Points down;
  int n_rows;
  gsize stride;
} Grid;

static int
floor_divide (int value, int divisor)
{
  return value / divisor - (value % divisor < 0);
}

static double
line_sigma (const GgpuMatrix *line)
{
  const double *centre = line->values + line->width / 2;

  return sqrt (0.5 / log (centre[0] / centre[1]));
}

static Axis
axis_new (const GgpuMatrix *line)
{
  int spacing = CLAMP (line->width / (8 * SPACINGS_IN_SIGMA), LEAST_SPACING, MOST_SPACING);
  int gaps = (line->width - 1 - 2 * PIECES * (spacing - 1)) / spacing;

  gaps -= gaps * spacing % 2;
  return (Axis){ spacing, gaps + 1, gaps * spacing / 2 };
}

static Points
axis_points (const Axis *axis, int start, int length)
{
  int first = floor_divide (start, axis->spacing) - (PIECES - 1);

  return (Points){ first, floor_divide (start + length - 1, axis->spacing) + 1 - first };
}

/* The spline is three boxes in a row, and the short Gaussian has the variance that the two splines
 * leave. The weight beyond its ends goes to those. */
static void
weights_init (Weights *weights, const GgpuMatrix *line)
{
  const Axis axis = weights->axis = axis_new (line);
  const int h = axis.spacing;
  const double sigma = line_sigma (line);
  const double variance = sigma * sigma - 2 * PIECES * (h * h - 1) / 12.0;
  int ways[PIECES * MOST_SPACING] = { 0 };
  double missing = 1;

  for (int i = 0; i < h * h * h; i++)
    ways[i % h + i / h % h + i / (h * h)]++;
  for (int i = 0; i < PIECES * h; i++)
    weights->spline[i % h][i / h] = (float)ways[i] / (float)(h * h * h) - (Quad){ 0 };
  weights->taps = g_new0 (double, axis.n_taps);
  for (int i = 0; i < axis.n_taps; i++)
    {
      double offset = i * h - axis.shift;

      weights->taps[i] = line->values[line->width / 2] * h * sigma / sqrt (variance)
                         * exp (-0.5 * offset * offset / variance);
      missing -= weights->taps[i];
    }
  weights->taps[0] += missing / 2;
  weights->taps[axis.n_taps - 1] += missing / 2;
}

/* Those along x, and then those along y. */
static gpointer
splines_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  Weights *weights = g_new (Weights, 2);

  weights_init (&weights[0], step->rows);
  weights_init (&weights[1], step->columns);
  return weights;
}

static void
weights_free (gpointer data)
{
  Weights *weights = data;

  g_free (weights[0].taps);
  g_free (weights[1].taps);
  g_free (weights);
}

static Grid
grid_new (const GgpuStep *step, const GeglRectangle *strip)
{
  Axis x = axis_new (step->rows);
  Axis y = axis_new (step->columns);
  Grid grid
      = { axis_points (&x, strip->x, strip->width), axis_points (&y, strip->y, strip->height) };

  grid.n_rows = grid.down.n + y.n_taps - 1;
  grid.stride = ggpu_step_working_stride (step, grid.across.n);
  return grid;
}

static gsize
counter_size (const GgpuStep *step, const GeglRectangle *strip)
{
  return GGPU_SCRATCH_ALIGNMENT;
}

static gsize
shared_size (const GgpuStep *step, const GeglRectangle *strip, int input_width)
{
  Grid grid = grid_new (step, strip);

  return counter_size (step, strip) + grid.n_rows * grid.stride;
}

static guint8 *
grid_row (const Grid *grid, const GgpuTask *task, int row)
{
  return task->shared + counter_size (task->step, &task->strip) + row * grid->stride;
}

/* Makes `n` values from n + 2 spacings of pixels. */
GGPU_INLINE void
quads_reduce (const Weights *x, const float *pixels, int n, int channels, float *values,
              int spacing)
{
  Quad begun[2] = { 0 };

  for (int i = -2; i < n; i++)
    {
      Quad sums[PIECES] = { 0 };

      for (int place = 0; place < spacing; place++, pixels += channels)
        for (int piece = 0; piece < PIECES; piece++)
          sums[piece] += GGPU_AT (const Quad, pixels) * x->spline[place][piece];
      if (i >= 0)
        GGPU_AT (Quad, values + i * channels) = begun[1] + sums[2];
      begun[1] = begun[0] + sums[1];
      begun[0] = sums[0];
    }
}

/* Makes n - 2 spacings of pixels from `n` points, divided by the spacing. */
GGPU_INLINE void
quads_enlarge (const Weights *x, const float *points, int n, int channels, float *pixels,
               int spacing)
{
  for (int i = 2; i < n; i++, points += channels)
    {
      Quad oldest = GGPU_AT (const Quad, points);
      Quad middle = GGPU_AT (const Quad, points + channels);
      Quad newest = GGPU_AT (const Quad, points + 2 * channels);

      for (int place = 0; place < spacing; place++, pixels += channels)
        GGPU_AT (Quad, pixels) = newest * x->spline[place][0] + middle * x->spline[place][1]
                                 + oldest * x->spline[place][2];
    }
}

/* Calls one of those two for all channels. The least spacing has the most to gain from unrolling.
 */
#define FOR_QUADS(function, x, from, n, channels, to)                                          \
  for (int c = MAX ((channels)-QUAD, 0); c >= 0; c--)                                          \
  (x)->axis.spacing == LEAST_SPACING                                                           \
      ? function (x, (const float *)(from) + c, n, channels, (float *)(to) + c, LEAST_SPACING) \
      : function (x, (const float *)(from) + c, n, channels, (float *)(to) + c, (x)->axis.spacing)

/* What one thread needs to fill rows of the grid. */
typedef struct
{
  const GgpuTask *task;
  Grid grid;
  int n_values; /* Of a reduced row. */
  gsize stride;
  guint8 *pixels;
  guint8 *reduced; /* A spacing of rows, reduced along x. */
  guint8 *sums;    /* A ring of PIECES rows, reduced along y too. */
  GgpuTap *taps;
} Filler;

/* Reads a spacing of rows, from `y` on. With `follows`, the last call read those above. */
static void
filler_read (const Filler *filler, int y, gboolean follows)
{
  const GgpuTask *task = filler->task;
  const Weights *weights = task->prepared;
  const Axis *x = &weights[0].axis;
  const int n_rows = weights[1].axis.spacing;

  for (int i = 0; i < n_rows; i++)
    {
      guint8 *row = filler->reduced + i * filler->stride;

      if ((i > 0 || follows) && ggpu_input_row_repeats (task->input, y + i))
        {
          memcpy (row, filler->reduced + (i + n_rows - 1) % n_rows * filler->stride,
                  filler->stride);
          continue;
        }
      ggpu_row_read (task->input, filler->grid.across.first * x->spacing - x->shift, y + i,
                     (filler->n_values + PIECES - 1) * x->spacing, filler->pixels);
      FOR_QUADS (quads_reduce, weights, filler->pixels, filler->n_values, task->step->from.channels,
                 row);
    }
}

/* Fills the grid's rows from `first` up to `end`. */
static void
filler_fill (const Filler *filler, int first, int end)
{
  const GgpuTask *task = filler->task;
  const Weights *x = task->prepared;
  const Weights *y = x + 1;
  const gsize pixel_size = task->input->codec->working_size;

  for (int i = first; i < end + PIECES - 1; i++)
    {
      filler_read (filler, (filler->grid.down.first + i) * y->axis.spacing - y->axis.shift,
                   i > first);
      for (int piece = 0; piece < PIECES && i - piece >= first; piece++)
        {
          GgpuTap *last = filler->taps;

          for (int place = 0; place < y->axis.spacing; place++)
            last = ggpu_tap_append (last, filler->reduced + place * filler->stride,
                                    y->spline[place][piece][0]);
          ggpu_taps_sum (filler->sums + (i - piece) % PIECES * filler->stride, filler->taps, last,
                         filler->n_values * pixel_size, FALSE, piece > 0);
        }

      int done = i - (PIECES - 1);

      if (done < first)
        continue;
      for (int t = 0; t < x->axis.n_taps; t++)
        ggpu_tap_append (filler->taps + t,
                         filler->sums + done % PIECES * filler->stride + t * pixel_size,
                         x->taps[t]);
      ggpu_taps_sum (grid_row (&filler->grid, task, done), filler->taps,
                     filler->taps + x->axis.n_taps, filler->grid.across.n * pixel_size, FALSE,
                     FALSE);
    }
}

static void
splines_fill (const GgpuTask *task)
{
  const Weights *weights = task->prepared;
  const Axis *x = &weights[0].axis;
  const Axis *y = &weights[1].axis;
  const int part = MAX (PART_ROWS / y->spacing, LEAST_PART_SPACINGS);
  Filler filler = { task, grid_new (task->step, &task->strip) };
  int first;

  filler.n_values = filler.grid.across.n + x->n_taps - 1;
  filler.stride = ggpu_step_working_stride (task->step, filler.n_values + QUAD);
  filler.pixels = ggpu_scratch_take (
      task->scratch,
      ggpu_step_working_stride (task->step, (filler.n_values + PIECES) * x->spacing));
  filler.reduced = ggpu_scratch_take (task->scratch, y->spacing * filler.stride);
  filler.sums = ggpu_scratch_take (task->scratch, PIECES * filler.stride);
  filler.taps = ggpu_scratch_take (task->scratch, MAX (x->n_taps, MOST_SPACING) * sizeof (GgpuTap));
  while (!ggpu_scratch_failed (task->scratch)
         && (first = g_atomic_int_add ((int *)task->shared, part)) < filler.grid.n_rows)
    filler_fill (&filler, first, MIN (first + part, filler.grid.n_rows));
}

/* Blurs the grid along y, for `n` points from its row `first` on. */
static void
grid_blur (const Grid *grid, const GgpuTask *task, int first, int n, GgpuTap *taps, guint8 *points)
{
  const Weights *y = (const Weights *)task->prepared + 1;
  const int n_taps = y->axis.n_taps;
  const gsize size = (gsize)grid->across.n * task->input->codec->working_size;

  for (int i = 0; i < n;)
    {
      int n_rows = n - i >= GGPU_SLIDE_ROWS ? GGPU_SLIDE_ROWS : 1;

      for (int t = 0; t < n_taps + n_rows - 1; t++)
        ggpu_tap_append (taps + t, grid_row (grid, task, first + i + t),
                         t < n_taps ? y->taps[t] : 1);
      if (n_rows > 1)
        ggpu_taps_slide (points + i * grid->stride, grid->stride, taps, n_taps, size, FALSE);
      else
        ggpu_taps_sum (points + i * grid->stride, taps, taps + n_taps, size, FALSE, FALSE);
      i += n_rows;
    }
}

/* Enlarges along y, from the last PIECES rows of points. `rows` begin at the block's left edge. */
static void
row_write (const GgpuTask *task, int y, int place, guint8 *const *rows, guint8 *chunk)
{
  const Weights *weights = task->prepared;
  const gsize pixel_size = task->input->codec->working_size;
  const int area = weights[0].axis.spacing * weights[1].axis.spacing;

  for (int x = 0; x < task->block.width; x += GGPU_CHUNK)
    {
      int n = MIN (task->block.width - x, GGPU_CHUNK);
      GgpuTap taps[PIECES];
      GgpuTap *end = taps;

      for (int piece = 0; piece < PIECES; piece++)
        end = ggpu_tap_append (end, rows[piece] + x * pixel_size,
                               (double)weights[1].spline[place][piece][0] * area);
      ggpu_taps_sum (chunk, taps, end, n * pixel_size, FALSE, FALSE);
      ggpu_row_write (task, task->block.x + x, y, n, chunk);
    }
}

static void
splines_run (const GgpuTask *task)
{
  const GeglRectangle *block = &task->block;
  const Weights *x = task->prepared;
  const Axis *y = &x[1].axis;
  const Grid grid = grid_new (task->step, &task->strip);
  const Points down = axis_points (y, block->y, block->height);
  const gsize pixel_size = task->input->codec->working_size;
  const gsize stride = ggpu_step_working_stride (task->step, grid.across.n * x->axis.spacing
                                                                 + GGPU_SCRATCH_ALIGNMENT);
  const gsize margin = (block->x - (grid.across.first + PIECES - 1) * x->axis.spacing) * pixel_size;
  guint8 *points = ggpu_scratch_take (task->scratch, down.n * grid.stride);
  guint8 *ring = ggpu_scratch_take (task->scratch, PIECES * stride);
  guint8 *chunk = ggpu_scratch_take (task->scratch, GGPU_CHUNK * pixel_size);
  GgpuTap *taps
      = ggpu_scratch_take (task->scratch, (y->n_taps + GGPU_SLIDE_ROWS) * sizeof (GgpuTap));
  guint8 *rows[PIECES] = { NULL };

  if (ggpu_scratch_failed (task->scratch))
    return;
  grid_blur (&grid, task, down.first - grid.down.first, down.n, taps, points);
  for (int i = 0; i < down.n; i++)
    {
      int top = (down.first + i) * y->spacing;

      /* The block's first pixel is aligned. */
      memmove (rows + 1, rows, (PIECES - 1) * sizeof *rows);
      rows[0] = ring + i % PIECES * stride + ggpu_scratch_align (margin);
      FOR_QUADS (quads_enlarge, x, points + i * grid.stride, grid.across.n,
                 task->step->from.channels, rows[0] - margin);
      for (int row = MAX (top, block->y); row < MIN (top + y->spacing, block->y + block->height);
           row++)
        row_write (task, row, row - top, rows, chunk);
    }
}

/* Integers hold no NaN, which would have to reach the window's very ends. */
static gboolean
splines_accepts (const GgpuStep *step)
{
  return step->is_wide_gaussian && MIN (step->rows->width, step->columns->width) >= LEAST_WEIGHTS
         && ggpu_type_is_integer (step->from.type) && !ggpu_step_needs_double (step);
}

static void
splines_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  gsize stride = ggpu_step_working_stride (step, needs->width + step->rows->width);

  needs->scratch = stride * (PIECES + (BLOCK_ROWS + PIECES) / axis_new (step->rows).spacing);
}

static const GgpuSharing sharing = { BLOCK_ROWS, shared_size, counter_size, splines_fill };

const GgpuMethod GGPU_ISA (ggpu_method_splines) = {
  .name = "splines",
  .accepts = splines_accepts,
  .size = splines_size,
  .prepare = splines_prepare,
  .free_prepared = weights_free,
  .sharing = &sharing,
  .run = splines_run,
};
