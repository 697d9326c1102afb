/* Which windows of moments-fit.h hold a hole: a NaN or an infinity. Holes enter the sums as 0.
 *
 * A mask stands for one channel of a column, and has a bit for each row of a segment. */
#pragma once

#include "native/linear/moments-fit.h"

#define ggpu_holes_remove GGPU_ISA (ggpu_holes_remove)
#define ggpu_holes_spread GGPU_ISA (ggpu_holes_spread)
#define ggpu_holes_restore GGPU_ISA (ggpu_holes_restore)

typedef guint32 GgpuHoleMask;

/* The masks of some segments of input rows. */
typedef struct
{
  int channels;
  int n;               /* For one segment. */
  GgpuHoleMask *masks; /* Those of a segment mean something only if it has holes. */
  guint8 *has_holes;
} GgpuHoles;

/* Notes the holes among `n` values of a row, which begin with its value number `first`, and makes
 * them 0. */
void ggpu_holes_remove (const GgpuHoles *holes, int segment, int row, int first, int n,
                        float *values);

/* Returns whether the windows of a segment of output rows may hold any. If so, it fills `reached`
 * with the masks of the outputs whose windows do. That and `spare` have room for `holes->n`. */
gboolean ggpu_holes_spread (const GgpuHoles *holes, const GgpuMomentsFit *fit, int segment,
                            GgpuHoleMask *reached, GgpuHoleMask *spare);

/* Makes NaN of the values of a row that are reached. */
void ggpu_holes_restore (const GgpuHoleMask *reached, int row, int n, float *values);
