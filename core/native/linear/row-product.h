/* A small matrix times long rows of floats: several weighted sums of the same rows. */
#pragma once

#include "native/isa.h"
#include "plan/matrix.h"

#define ggpu_row_product_new GGPU_ISA (ggpu_row_product_new)
#define ggpu_row_product_free GGPU_ISA (ggpu_row_product_free)
#define ggpu_row_product_apply GGPU_ISA (ggpu_row_product_apply)

typedef struct GgpuRowProduct GgpuRowProduct;

/* Rows in groups of equal size. Strides count floats. */
typedef struct
{
  float *first;
  gsize stride;
  gsize group_stride;
} GgpuRows;

/* `weights` has a row for each sum, and a column for each input, group after group. */
GgpuRowProduct *ggpu_row_product_new (const GgpuMatrix *weights, int group_size);
void ggpu_row_product_free (GgpuRowProduct *product);

/* Sets `n` floats of each row of `to`, which are one group, to the sums, or `adds` those. It reads
 * and writes whole vectors. A weight of 0 may carry a NaN. */
void ggpu_row_product_apply (const GgpuRowProduct *product, GgpuRows from, GgpuRows to, gsize n,
                             gboolean adds);
