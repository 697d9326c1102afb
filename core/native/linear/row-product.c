#include "native/linear/row-product.h"

#include "native/vector.h"
#include "plan/step.h"

enum
{
  MOST_SUMS = 6,    /* Of two vectors each, with an input and a weight, fill the registers. */
  MOST_VECTORS = 3, /* Fewer sums take more at a time. */
  MOST_INPUTS = 256,
  AHEAD = 192, /* In bytes. The processor's own prefetch can't follow so many rows. */
};

/* The sums that are made together, with some of the inputs that they weigh. */
typedef struct
{
  int first_sum;
  int n_sums;
  int n_inputs;
  gboolean follows; /* The part before has the same sums. */
  int groups[MOST_INPUTS];
  int members[MOST_INPUTS];
  float weights[MOST_INPUTS * MOST_SUMS]; /* One for each sum, for input after input. */
} Part;

struct GgpuRowProduct
{
  GArray *parts;
};

static Part *
product_add_part (GgpuRowProduct *product, int first_sum, int n_sums, gboolean follows)
{
  Part *part;

  g_array_set_size (product->parts, product->parts->len + 1);
  part = &g_array_index (product->parts, Part, product->parts->len - 1);
  *part = (Part){ first_sum, n_sums, 0, follows };
  return part;
}

static void
product_add_sums (GgpuRowProduct *product, const GgpuMatrix *weights, int group_size, int first_sum,
                  int n_sums)
{
  Part *part = product_add_part (product, first_sum, n_sums, FALSE);

  for (int input = 0; input < weights->width; input++)
    {
      gboolean is_used = FALSE;

      if (part->n_inputs == MOST_INPUTS)
        part = product_add_part (product, first_sum, n_sums, TRUE);
      for (int i = 0; i < n_sums; i++)
        {
          double weight = ggpu_matrix_row (weights, first_sum + i)[input];

          part->weights[part->n_inputs * n_sums + i] = (float)weight;
          is_used |= weight != 0;
        }
      part->groups[part->n_inputs] = input / group_size;
      part->members[part->n_inputs] = input % group_size;
      part->n_inputs += is_used;
    }
}

GgpuRowProduct *
ggpu_row_product_new (const GgpuMatrix *weights, int group_size)
{
  const int n_parts = ggpu_divide_up (weights->height, MOST_SUMS);
  GgpuRowProduct *product = g_new (GgpuRowProduct, 1);

  product->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  for (int i = 0; i < n_parts; i++)
    {
      int first = i * weights->height / n_parts;

      product_add_sums (product, weights, group_size, first,
                        (i + 1) * weights->height / n_parts - first);
    }
  return product;
}

void
ggpu_row_product_free (GgpuRowProduct *product)
{
  g_array_unref (product->parts);
  g_free (product);
}

GGPU_INLINE void
vectors_sum (const Part *part, const gsize *offsets, const float *from, float *to, gsize stride,
             gboolean adds, int n_sums, int n_vectors)
{
  const float *weights = part->weights;
  GgpuFloats sums[MOST_SUMS][MOST_VECTORS] = { 0 };

  for (const gsize *end = offsets + part->n_inputs; offsets < end; offsets++, weights += n_sums)
    {
      const GgpuFloats *input = (const GgpuFloats *)(from + *offsets);
      GgpuFloats values[MOST_VECTORS];

      ggpu_prefetch (input, AHEAD);
#pragma GCC unroll 3
      for (int v = 0; v < n_vectors; v++)
        values[v] = input[v];
#pragma GCC unroll 18
      for (int i = 0; i < n_sums * n_vectors; i++)
        sums[i / n_vectors][i % n_vectors] += values[i % n_vectors] * weights[i / n_vectors];
    }
#pragma GCC unroll 6
  for (int i = 0; i < n_sums; i++)
#pragma GCC unroll 3
    for (int v = 0; v < n_vectors; v++)
      {
        GgpuFloats *sum = (GgpuFloats *)(to + i * stride) + v;

        if (adds)
          sums[i][v] += *sum;
        *sum = sums[i][v];
      }
}

GGPU_INLINE void
part_sum (const Part *part, const gsize *offsets, const float *from, float *to, gsize stride,
          gsize n, gboolean adds, int n_sums)
{
  const int n_vectors = MIN (2 * MOST_SUMS / n_sums, MOST_VECTORS);
  const gsize step = (gsize)n_vectors * GGPU_LANES;
  gsize i = 0;

  for (; i + step - GGPU_LANES < n; i += step)
    vectors_sum (part, offsets, from + i, to + i, stride, adds, n_sums, n_vectors);
  for (; i < n; i += GGPU_LANES)
    vectors_sum (part, offsets, from + i, to + i, stride, adds, n_sums, 1);
}

void
ggpu_row_product_apply (const GgpuRowProduct *product, GgpuRows from, GgpuRows to, gsize n,
                        gboolean adds)
{
  for (guint i = 0; i < product->parts->len; i++)
    {
      const Part *part = &g_array_index (product->parts, Part, i);
      gsize offsets[MOST_INPUTS];

      for (int input = 0; input < part->n_inputs; input++)
        offsets[input]
            = part->groups[input] * from.group_stride + part->members[input] * from.stride;

#define PART_SUM(n_sums)                                                                     \
  part_sum (part, offsets, from.first, to.first + part->first_sum * to.stride, to.stride, n, \
            adds || part->follows, n_sums)

      part->n_sums == 6   ? PART_SUM (6)
      : part->n_sums == 5 ? PART_SUM (5)
      : part->n_sums == 4 ? PART_SUM (4)
      : part->n_sums == 3 ? PART_SUM (3)
      : part->n_sums == 2 ? PART_SUM (2)
                          : PART_SUM (1);
    }
}
