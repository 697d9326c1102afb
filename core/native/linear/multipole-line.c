#include "native/linear/multipole-line.h"

enum
{
  MOST_SUMS = 6, /* Of cells, with an input and a weight, fill the registers. */
};

/* A line's weights, with their fit. */
typedef struct
{
  GgpuSegments segments;
  const double (*shapes)[GGPU_MOST_SEGMENT];
  const double *weights;
} FittedLine;

/* A few weighted sums of the same cells. */
typedef struct
{
  int first_sum;
  int n_sums;
  int first_cell;
  int n_cells;
  int first_weight; /* There is one for each sum, for cell after cell. */
} Product;

static Product *
line_product (const GgpuMultipole *line, int index)
{
  return &g_array_index (line->products, Product, index);
}

/* Adds an empty product for the next of `n` sums, in parts of about one size. */
static Product *
line_add_product (GgpuMultipole *line, int first, int n)
{
  Product product = { first, (n - first) / ((n - first + MOST_SUMS - 1) / MOST_SUMS),
                      (int)line->cells->len, 0, (int)line->weights->len };

  g_array_append_val (line->products, product);
  return line_product (line, (int)line->products->len - 1);
}

/* Adds a cell to the last product, and returns the room for its weights. */
static float *
line_add_cell (GgpuMultipole *line, Product *product, int cell)
{
  product->n_cells++;
  g_array_append_val (line->cells, cell);
  g_array_set_size (line->weights, line->weights->len + product->n_sums);
  return &g_array_index (line->weights, float, line->weights->len - product->n_sums);
}

/* From a segment of inputs to its moments. */
static void
product_fill_gathering (Product *product, GgpuMultipole *line, const FittedLine *fitted)
{
  for (int place = 0; place < fitted->segments.segment; place++)
    {
      float *weights = line_add_cell (line, product, place);

      for (int i = 0; i < product->n_sums; i++)
        weights[i]
            = (float)fitted->shapes[product->first_sum + i][fitted->segments.segment - 1 - place];
    }
}

/* From the far inputs' moments, and the rest's inputs, to the outputs' moments. */
static void
product_fill_coarse (Product *product, GgpuMultipole *line, const FittedLine *fitted)
{
  const GgpuSegments *segments = &fitted->segments;
  const int length = segments->segment;

  for (int start = segments->far_start; start < segments->rest_end; start += length)
    {
      const gboolean is_rest = start == segments->rest_start;
      const int n_inputs = MIN (length, segments->rest_end - start);
      const int first = ggpu_segments_find_cell (segments, start) + (is_rest ? 0 : length);
      double of_inputs[MOST_SUMS][GGPU_MOST_SEGMENT] = { 0 };

      for (int i = 0; i < product->n_sums; i++)
        for (int place = 0; place < length; place++)
          for (int input = 0; input < n_inputs; input++)
            of_inputs[i][input] += fitted->shapes[product->first_sum + i][place]
                                   * fitted->weights[start + input - place];
      for (int j = 0; j < (is_rest ? n_inputs : segments->n_moments); j++)
        {
          float *weights = line_add_cell (line, product, first + j);

          for (int i = 0; i < product->n_sums; i++)
            {
              double weight = is_rest ? of_inputs[i][j] : 0;

              for (int input = 0; input < length && !is_rest; input++)
                weight += of_inputs[i][input] * fitted->shapes[j][length - 1 - input];
              weights[i] = (float)weight;
            }
        }
    }
}

/* From the windows' ends and the outputs' moments to the outputs. */
static void
product_fill_outputs (Product *product, GgpuMultipole *line, const FittedLine *fitted)
{
  const GgpuSegments *segments = &fitted->segments;

  for (int t = 0; t < segments->n_weights + product->n_sums - 1; t++)
    {
      int input = product->first_sum + t;

      if (segments->n_moments > 0 && input >= segments->far_start && input < segments->rest_end)
        continue;

      float *weights = line_add_cell (line, product, ggpu_segments_find_cell (segments, input));

      for (int i = 0; i < product->n_sums; i++)
        weights[i] = t >= i && t - i < segments->n_weights ? (float)fitted->weights[t - i] : 0;
    }
  for (int moment = 0; moment < segments->n_moments; moment++)
    {
      float *weights = line_add_cell (line, product, segments->segment + moment);

      for (int i = 0; i < product->n_sums; i++)
        weights[i] = (float)fitted->shapes[moment][product->first_sum + i];
    }
}

/* Returns the number of the next product. */
static int
line_add_products (GgpuMultipole *line, const FittedLine *fitted, int n_sums,
                   void (*fill) (Product *product, GgpuMultipole *line, const FittedLine *fitted))
{
  for (int first = 0; first < n_sums;)
    {
      Product *product = line_add_product (line, first, n_sums);

      fill (product, line, fitted);
      first += product->n_sums;
    }
  return (int)line->products->len;
}

/* All inputs of a segment's windows, with the plain weights. */
static void
product_fill_direct (Product *product, GgpuMultipole *line, const FittedLine *fitted)
{
  const GgpuSegments *segments = &fitted->segments;

  for (int input = 0; input < segments->n_weights + segments->segment - 1; input++)
    *line_add_cell (line, product, ggpu_segments_find_cell (segments, input))
        = input < segments->n_weights ? (float)fitted->weights[input] : 0;
}

GgpuMultipole *
ggpu_multipole_new (const GgpuMultipoleFit *fit, const double *weights)
{
  const GgpuSegments *segments = &fit->segments;
  const FittedLine fitted = { *segments, fit->shapes, weights };
  GgpuMultipole *line = g_new (GgpuMultipole, 1);

  *line = (GgpuMultipole){ *segments, g_array_new (FALSE, FALSE, sizeof (int)),
                           g_array_new (FALSE, FALSE, sizeof (float)),
                           g_array_new (FALSE, FALSE, sizeof (Product)) };
  line->first_coarse
      = line_add_products (line, &fitted, segments->n_moments, product_fill_gathering);
  line->first_output = line_add_products (line, &fitted, segments->n_moments, product_fill_coarse);
  line->first_direct = line_add_products (line, &fitted, segments->segment, product_fill_outputs);
  line_add_products (line, &fitted, 1, product_fill_direct);
  return line;
}

void
ggpu_multipole_free (GgpuMultipole *line)
{
  g_array_unref (line->cells);
  g_array_unref (line->weights);
  g_array_unref (line->products);
  g_free (line);
}

/* Returns the total of the sums, which is finite only if they all are. */
GGPU_INLINE GgpuFloats
sums_make (const GgpuCell *slots, const int *cells, int n_cells, gssize ahead, const float *weights,
           GgpuCell *to, gssize stride, int n_sums)
{
  GgpuFloats sums[MOST_SUMS][2] = { 0 };
  GgpuFloats total = { 0 };

  for (const int *end = cells + n_cells; cells < end; cells++, weights += n_sums)
    {
      GgpuFloats left = slots[*cells].halves[0];
      GgpuFloats right = slots[*cells].halves[1];

      ggpu_prefetch (&slots[*cells], ahead);
#pragma GCC unroll 6
      for (int i = 0; i < n_sums; i++)
        {
          sums[i][0] += left * weights[i];
          sums[i][1] += right * weights[i];
        }
    }
#pragma GCC unroll 6
  for (int i = 0; i < n_sums; i++)
    {
      to[i * stride].halves[0] = sums[i][0];
      to[i * stride].halves[1] = sums[i][1];
      total += sums[i][0] + sums[i][1];
    }
  return total;
}

/* Makes the products from `first` up to `end`, and returns whether all their sums are finite. */
static gboolean
line_multiply (const GgpuMultipole *line, int first, int end, const GgpuCell *slots,
               const int *cells, gssize ahead, GgpuCell *to, gssize stride)
{
  GgpuFloats total = { 0 };

  for (int i = first; i < end; i++)
    {
      const Product *product = line_product (line, i);
      int n = product->n_sums;

#define SUMS_MAKE(n_sums)                                                  \
  sums_make (slots, cells + product->first_cell, product->n_cells, ahead,  \
             &g_array_index (line->weights, float, product->first_weight), \
             to + product->first_sum * stride, stride, n_sums)

      total += n == 6   ? SUMS_MAKE (6)
               : n == 5 ? SUMS_MAKE (5)
               : n == 4 ? SUMS_MAKE (4)
               : n == 3 ? SUMS_MAKE (3)
               : n == 2 ? SUMS_MAKE (2)
                        : SUMS_MAKE (1);
    }
  return !ggpu_bytes_any ((GgpuBytes) ~(ggpu_floats_abs (total) <= G_MAXFLOAT));
}

void
ggpu_multipole_gather (const GgpuMultipole *line, GgpuCell *slot)
{
  line_multiply (line, 0, line->first_coarse, slot, (const int *)line->cells->data, 0,
                 slot + line->segments.segment, 1);
}

/* The products would carry NaN through weights of 0, and make NaN of infinity. This doesn't. */
static void
line_sum_directly (const GgpuMultipole *line, const GgpuCell *slots, const int *cells, GgpuCell *to,
                   gssize stride)
{
  const Product *direct = line_product (line, line->first_direct);
  const float *weights = &g_array_index (line->weights, float, direct->first_weight);
  const int n_weights = line->segments.n_weights;
  const int part = 64; /* Long sums are taken in parts, for accuracy. */

  cells += direct->first_cell;
  for (int done = 0; done < line->segments.segment; done += MOST_SUMS)
    for (int first = 0; first < n_weights; first += part)
      {
        const int place = MIN (done, line->segments.segment - MOST_SUMS);
        GgpuFloats sums[MOST_SUMS][2] = { 0 };

        for (int t = first; t < MIN (first + part, n_weights); t++)
          {
            if (weights[t] == 0)
              continue;
#pragma GCC unroll 12
            for (int i = 0; i < 2 * MOST_SUMS; i++)
              sums[i / 2][i % 2] += slots[cells[place + i / 2 + t]].halves[i % 2] * weights[t];
          }
#pragma GCC unroll 12
        for (int i = 0; i < 2 * MOST_SUMS; i++)
          {
            GgpuCell *cell = &to[(place + i / 2) * stride];

            cell->halves[i % 2]
                = sums[i / 2][i % 2] + (first ? cell->halves[i % 2] : (GgpuFloats){ 0 });
          }
      }
}

void
ggpu_multipole_sum (const GgpuMultipole *line, GgpuCell *slots, const int *cells, gssize ahead,
                    GgpuCell *to, gssize stride, gboolean adds)
{
  const GgpuSegments *segments = &line->segments;
  GgpuCell own[GGPU_MOST_SEGMENT] __attribute__ ((aligned (sizeof (GgpuCell))));
  GgpuCell *sums = adds ? own : to;
  gssize sums_stride = adds ? 1 : stride;
  int first_input = cells[line_product (line, line->first_direct)->first_cell];

  line_multiply (line, line->first_coarse, line->first_output, slots, cells, ahead,
                 slots + first_input - ggpu_segments_lead (segments) + segments->segment, 1);
  if (!line_multiply (line, line->first_output, line->first_direct, slots, cells, ahead, sums,
                      sums_stride))
    line_sum_directly (line, slots, cells, sums, sums_stride);
  for (int i = 0; i < segments->segment && adds; i++)
    for (int half = 0; half < 2; half++)
      to[i * stride].halves[half] += own[i].halves[half];
}
