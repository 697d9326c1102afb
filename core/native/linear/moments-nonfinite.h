/* Which windows of moments-fit.h hold a NaN or an infinity. Those enter the sums as 0.
 *
 * A mask stands for one channel of a column, and has a bit for each row of a segment. */
#pragma once

#include "native/linear/moments-fit.h"

#define ggpu_nonfinite_remove GGPU_ISA (ggpu_nonfinite_remove)
#define ggpu_nonfinite_spread GGPU_ISA (ggpu_nonfinite_spread)
#define ggpu_nonfinite_restore GGPU_ISA (ggpu_nonfinite_restore)

typedef guint32 GgpuRowMask;

/* The masks of some segments of input rows. */
typedef struct
{
  int channels;
  int n;              /* For one segment. */
  GgpuRowMask *masks; /* Those of a segment mean something only if it has any. */
  guint8 *has_any;
} GgpuNonfinite;

/* Notes the non-finite ones among `n` values of a row, which begin with its value number `first`,
 * and makes them 0. */
void ggpu_nonfinite_remove (const GgpuNonfinite *nonfinite, int segment, int row, int first, int n,
                            float *values);

/* Returns whether the windows of a segment of output rows may hold any. If so, it fills `reached`
 * with the masks of the outputs whose windows do. That and `spare` have room for `nonfinite->n`. */
gboolean ggpu_nonfinite_spread (const GgpuNonfinite *nonfinite, const GgpuMomentsFit *fit,
                                int segment, GgpuRowMask *reached, GgpuRowMask *spare);

/* Makes NaN of the values of a row that are reached. */
void ggpu_nonfinite_restore (const GgpuRowMask *reached, int row, int n, float *values);
