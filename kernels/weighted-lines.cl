/* Line passes with a weight for each position. The first runs once for each term, into its own part
 * of `transposed`; the second adds all the terms. */
#include "lines.h"
#include "sizes.h"

/* `window` holds where the first result's window starts, its length, the first term and the
 * last. */
INLINE void
weighted_lines (Lines *lines, __global const real8 *weights, __global const real *term_sums,
                int4 window, int takes_hypotenuse)
{
  int line = lines_own (lines);
  int position = get_global_id (1) * 8;
  int parts = (window.y + GGPU_PART_LENGTH - 1) / GGPU_PART_LENGTH;
  __global carried *transposed = lines->transposed;
  value totals[8];

  eight_clear (totals);
  ROLLED
  for (int i = window.z * parts; i < (window.w + 1) * parts; i++)
    {
      int term = i / parts;
      int done = (i - term * parts) * GGPU_PART_LENGTH;
      Slide slide;

      lines->transposed
          = transposed + (uint)term * GET_IMAGE_WIDTH (lines->step.src) * lines->pitch;
      lines->outside_weight = term_sums[term];
#ifdef VENDOR_INTEL
      eight_park (lines, totals);
#endif
      lines_slide (lines, &slide, line, position + window.x + done,
                   weights + i * (GGPU_PART_SIZE / 8), min (window.y - done, GGPU_PART_LENGTH));
#ifdef VENDOR_INTEL
      eight_fetch (lines, totals);
#endif
#if !RANK
      if (lines->is_second && takes_hypotenuse && term > 0)
        {
          UNROLL
          for (int j = 0; j < 8; j++)
            totals[j] = hypotenuse (totals[j], slide.sums[j]);
          continue;
        }
#endif
      eight_combine (totals, slide.sums);
    }
  lines_write (lines, position, totals);
}

#define WEIGHTED_LINES_PARAMETERS()                                                             \
  __global const real8 *restrict weights, __global const real *restrict term_sums, int4 window, \
      int takes_hypotenuse

#define WEIGHTED_LINES_ARGUMENTS() weights, term_sums, window, takes_hypotenuse

LINES_KERNELS (weighted_lines, WEIGHTED_LINES_PARAMETERS, WEIGHTED_LINES_ARGUMENTS)
