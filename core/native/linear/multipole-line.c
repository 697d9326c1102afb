#include "native/linear/multipole-line.h"

#include <math.h>

#define TOLERANCE 2e-6

enum
{
  NODES = GGPU_MULTIPOLE_NODES,
  LEAST_SEGMENT = 10,
  LEAST_SEGMENTS = 24, /* A Gaussian's segment is then at most a third of its sigma. */
  CHECKED_PLACES = 8,
};

static int
segment_cost (int segment, int n_weights)
{
  return segment + n_weights % segment + NODES * NODES * n_weights / (segment * segment);
}

/* Lagrange's polynomials, on the whole numbers nearest to Chebyshev's extrema. */
static void
line_place_nodes (GgpuMultipole *line)
{
  for (int i = 0; i < NODES; i++)
    line->nodes[i] = (int)lround ((line->segment - 1) * (1 - cos (G_PI * i / (NODES - 1))) / 2);
  for (int place = 0; place < line->segment; place++)
    for (int i = 0; i < NODES; i++)
      {
        line->shares[place][i] = 1;
        for (int j = 0; j < NODES; j++)
          if (j != i)
            line->shares[place][i]
                *= (double)(place - line->nodes[j]) / (line->nodes[i] - line->nodes[j]);
      }
}

/* Between an output's node and an input's, `far` segments on. */
static double
node_weight (const GgpuMultipole *line, int far, int output, int input)
{
  return line->weights[far * line->segment + line->nodes[input] - line->nodes[output]];
}

/* The sum of the weights' errors, for one place in a segment of outputs. */
static double
line_error (const GgpuMultipole *line, int place)
{
  double error = 0;

  for (int far = 1; far <= line->n_far; far++)
    {
      double at_nodes[NODES] = { 0 };

      for (int i = 0; i < NODES * NODES; i++)
        at_nodes[i % NODES]
            += line->shares[place][i / NODES] * node_weight (line, far, i / NODES, i % NODES);
      for (int input = 0; input < line->segment; input++)
        {
          double weight = line->weights[far * line->segment + input - place];

          for (int i = 0; i < NODES; i++)
            weight -= line->shares[input][i] * at_nodes[i];
          error += fabs (weight);
        }
    }
  return error;
}

static gboolean
line_is_accurate (const GgpuMultipole *line)
{
  double magnitude = 0;

  for (int i = 0; i < line->n_weights; i++)
    {
      if (line->weights[i] == 0)
        return FALSE;
      magnitude += fabs (line->weights[i]);
    }
  for (int i = 0; i < CHECKED_PLACES; i++)
    if (line_error (line, i * line->segment / CHECKED_PLACES) > TOLERANCE * magnitude)
      return FALSE;
  return TRUE;
}

gboolean
ggpu_multipole_init (GgpuMultipole *line, const double *weights, int n_weights)
{
  int most = MIN (n_weights / LEAST_SEGMENTS, GGPU_MULTIPOLE_MOST_SEGMENT);

  *line = (GgpuMultipole){ .weights = weights, .n_weights = n_weights, .segment = LEAST_SEGMENT };
  if (most < LEAST_SEGMENT)
    return FALSE;
  for (int segment = LEAST_SEGMENT; segment <= most; segment++)
    if (segment_cost (segment, n_weights) < segment_cost (line->segment, n_weights))
      line->segment = segment;
  line->n_far = n_weights / line->segment - 1;
  line_place_nodes (line);
  if (!line_is_accurate (line))
    line->n_far = 0;
  return line->n_far > 0;
}

gsize
ggpu_multipole_rows (const GgpuMultipole *line)
{
  return (gsize)(line->n_far + 1) * NODES + 1;
}

typedef struct
{
  const GgpuMultipole *line;
  const guint8 *const *rows;
  gsize size;
  gsize stride;
  guint8 *sum;
  guint8 *outputs; /* The nodes of the current segment of outputs. */
  guint8 *inputs;  /* A ring with those of its far segments. */
  GgpuTap *taps;
} Sums;

static guint8 *
sums_input_node (const Sums *sums, int segment, int node)
{
  return sums->inputs + (segment % sums->line->n_far * NODES + node) * sums->stride;
}

static void
sums_gather_inputs (const Sums *sums, int segment)
{
  const GgpuMultipole *line = sums->line;

  for (int node = 0; node < NODES; node++)
    {
      GgpuTap *end = sums->taps;

      for (int i = 0; i < line->segment; i++)
        end = ggpu_tap_append (end, sums->rows[segment * line->segment + i], line->shares[i][node]);
      ggpu_taps_sum (sums_input_node (sums, segment, node), sums->taps, end, sums->size, FALSE,
                     FALSE);
    }
}

/* With room for the shares of the nodes to be added. */
static gboolean
row_is_finite (const float *row, gsize count)
{
  int finite = TRUE;

  for (gsize i = 0; i < count; i++)
    finite &= fabsf (row[i]) <= G_MAXFLOAT / 4;
  return finite;
}

/* Returns FALSE if the nodes can't serve: their negative shares would turn infinity into NaN. */
static gboolean
sums_gather_outputs (const Sums *sums, int segment)
{
  const GgpuMultipole *line = sums->line;

  for (int far = segment == 0 ? 1 : line->n_far; far <= line->n_far; far++)
    sums_gather_inputs (sums, segment + far);
  for (int node = 0; node < NODES; node++)
    {
      guint8 *row = sums->outputs + node * sums->stride;
      GgpuTap *end = sums->taps;

      for (int far = 1; far <= line->n_far; far++)
        {
          const guint8 *inputs = sums_input_node (sums, segment + far, 0);

          for (int i = 0; i < NODES; i++)
            end = ggpu_tap_append (end, inputs + i * sums->stride,
                                   node_weight (line, far, node, i));
        }
      ggpu_taps_sum (row, sums->taps, end, sums->size, FALSE, FALSE);
      if (!row_is_finite ((const float *)row, sums->size / sizeof (float)))
        return FALSE;
    }
  return TRUE;
}

static void
sums_make_row (const Sums *sums, int index, gboolean by_nodes)
{
  const GgpuMultipole *line = sums->line;
  int place = index % line->segment;
  int far_start = by_nodes ? line->segment - place : 0;
  int far_end = by_nodes ? far_start + line->n_far * line->segment : 0;
  GgpuTap *end = sums->taps;

  for (int t = 0; t < far_start; t++)
    end = ggpu_tap_append (end, sums->rows[index + t], line->weights[t]);
  for (int t = far_end; t < line->n_weights; t++)
    end = ggpu_tap_append (end, sums->rows[index + t], line->weights[t]);
  for (int node = 0; node < NODES && by_nodes; node++)
    end = ggpu_tap_append (end, sums->outputs + node * sums->stride, line->shares[place][node]);
  ggpu_taps_sum (sums->sum, sums->taps, end, sums->size, FALSE, FALSE);
}

void
ggpu_multipole_run (const GgpuMultipole *line, const guint8 *const *rows, int n, gsize size,
                    GgpuScratch *scratch, GgpuRowFunc emit, gpointer data)
{
  guint mark = ggpu_scratch_mark (scratch);
  Sums sums = { .line = line, .rows = rows, .size = size };
  gboolean by_nodes = FALSE;

  sums.stride = ggpu_scratch_stride (size);
  sums.sum = ggpu_scratch_take (scratch, ggpu_multipole_rows (line) * sums.stride);
  sums.taps = ggpu_scratch_take (scratch, line->n_weights * sizeof (GgpuTap));
  if (ggpu_scratch_failed (scratch))
    return;
  sums.outputs = sums.sum + sums.stride;
  sums.inputs = sums.outputs + NODES * sums.stride;
  for (int i = 0; i < n; i++)
    {
      if (line->n_far > 0 && i % line->segment == 0)
        by_nodes = sums_gather_outputs (&sums, i / line->segment);
      sums_make_row (&sums, i, by_nodes);
      emit (data, i, sums.sum);
    }
  ggpu_scratch_rewind (scratch, mark);
}
