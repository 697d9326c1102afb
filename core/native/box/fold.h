/* Folds: sums and minima of whole rows. Boxes and extremes are the same algorithms on different
 * folds. Every row has slack for a vector after its end, which a fold may change. */
#pragma once

#include "native/isa.h"

#include <glib.h>

#define ggpu_fold_get GGPU_ISA (ggpu_fold_get)
#define ggpu_fold_along GGPU_ISA (ggpu_fold_along)
#define ggpu_fold_along_spare GGPU_ISA (ggpu_fold_along_spare)

typedef enum
{
  GGPU_FOLD_MIN_8,
  GGPU_FOLD_MIN_16,
  GGPU_FOLD_MIN_32,
  GGPU_FOLD_MIN_64,
  GGPU_FOLD_SUM_FLOAT,
  GGPU_FOLD_SUM_DOUBLE,
} GgpuFoldKind;

/* `to` may be one of the others, or lie before it in the same row. */
typedef struct
{
  GgpuFoldKind kind;
  void (*pair) (guint8 *to, const guint8 *a, const guint8 *b, gsize size);
  void (*triple) (guint8 *to, const guint8 *a, const guint8 *b, const guint8 *c, gsize size);
} GgpuFold;

const GgpuFold *ggpu_fold_get (GgpuFoldKind kind);

/* Returns `n` pixels, of which pixel i is the fold of pixels i to i + window - 1 of `row`. They lie
 * in `spare`, or in or just before `row`, which has slack on both sides. It never subtracts. */
guint8 *ggpu_fold_along (const GgpuFold *fold, guint8 *row, guint8 *spare, gsize pixel_size,
                         int window, int n);

/* The bytes that `spare` needs. */
gsize ggpu_fold_along_spare (gsize pixel_size, int window, int n);
