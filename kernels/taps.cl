/* Direct correlation with a sparse matrix, from a list of its taps. */
#include "slide.h"

/* The sum is taken in parts, to keep its errors small. */
__kernel void
taps (STEP_PARAMETERS, __global const int2 *restrict offsets, __global const real *restrict weights,
      int count, int part)
{
  const Step step = STEP_FROM_PARAMETERS;
  int2 place = (int2)(get_global_id (0), get_global_id (1) * 8);
  value totals[8];

  if (!dst_holds (&step, place.x, place.y))
    return;
  eight_clear (totals);
  ROLLED
  for (int first = 0; first < count; first += part)
    {
      value sums[8];

      eight_clear (sums);
      ROLLED
      for (int tap = first; tap < min (first + part, count); tap++)
        {
          int2 from = place + step.offset + offsets[tap];
          src_pixel pixels[8];

          read_eight (&step, src_column (&step, from.x), from.y, pixels);
          UNROLL
          for (int i = 0; i < 8; i++)
            sums[i] = weigh (sums[i], decode (&step, pixels[i]), weights[tap]);
        }
      eight_combine (totals, sums);
    }
  write_down (&step, place.x, place.y, totals);
}
