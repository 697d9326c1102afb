/* Rows of an arithmetic step, as the numbers that are filtered.
 *
 * `values` holds `n` pixels with their channels interleaved: doubles if ggpu_step_needs_double(),
 * and otherwise floats. They are proportional to the nominal numbers of step.h, which is all that
 * a linear filter needs. Positions are the picture's. */
#pragma once

#include "native/method.h"

#define ggpu_row_read GGPU_ISA (ggpu_row_read)
#define ggpu_row_write GGPU_ISA (ggpu_row_write)
#define ggpu_row_copy_centre GGPU_ISA (ggpu_row_copy_centre)

/* Stages 1 to 3 of step.h, for pixels (x, y) to (x + n - 1, y) of `input`. They may lie anywhere:
 * the step's border supplies what is outside. */
void ggpu_row_read (const GgpuStep *step, GgpuInput *input, int x, int y, int n, void *values);

/* Stages 4 to 8, for pixels inside the task's block. It may change `values`. */
void ggpu_row_write (const GgpuTask *task, int x, int y, int n, void *values);

/* For a codec that `copies_centre`: copies that part of the centre into the task's block. */
void ggpu_row_copy_centre (const GgpuTask *task, int x, int y, int n);
