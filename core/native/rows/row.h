/* Rows of an arithmetic step, as the numbers that are filtered.
 *
 * `values` holds `n` pixels with their channels interleaved: doubles if ggpu_step_needs_double(),
 * and otherwise floats. They are proportional to the nominal numbers of step.h, which is all that
 * a linear filter needs. Positions are the picture's. */
#pragma once

#include "native/method.h"

#define ggpu_row_read GGPU_ISA (ggpu_row_read)
#define ggpu_row_write GGPU_ISA (ggpu_row_write)
#define ggpu_row_store GGPU_ISA (ggpu_row_store)

/* Stages 1 to 3 of step.h, for pixels (x, y) to (x + n - 1, y) of `input`. They may lie anywhere:
 * the step's border supplies what is outside. */
void ggpu_row_read (GgpuInput *input, int x, int y, int n, void *values);

/* Stages 4 to 8, for pixels inside the task's block. It may change `values`. */
void ggpu_row_write (const GgpuTask *task, int x, int y, int n, void *values);

/* Puts finished pixels into the task's block. If the codec `copies_centre`, that changes them. */
void ggpu_row_store (const GgpuTask *task, int x, int y, int n, guint8 *stored);
