/* Weighted sums of rows: the inner loop of every direct correlation. */
#pragma once

#include "native/isa.h"

#include <glib.h>

#define ggpu_taps_sum GGPU_ISA (ggpu_taps_sum)
#define ggpu_taps_slide GGPU_ISA (ggpu_taps_slide)

enum
{
  GGPU_SLIDE_ROWS = 4
};

typedef struct
{
  const guint8 *row;
  double weight;
  float narrow_weight;
} GgpuTap;

/* Appends a tap unless its weight is 0, and returns the new end. */
static inline GgpuTap *
ggpu_tap_append (GgpuTap *end, const guint8 *row, double weight)
{
  if (weight != 0)
    *end++ = (GgpuTap){ row, weight, (float)weight };
  return end;
}

/* Sets `size` bytes of floats or doubles to the taps' sum, or `adds` that to them. Every row has
 * slack for a vector after its end. */
void ggpu_taps_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize size,
                    gboolean is_double, gboolean adds);

/* The same for GGPU_SLIDE_ROWS rows of floats at once, with a quarter of the loads: row k weighs
 * taps[t + k].row by the weight of taps[t]. `n_taps` is at least GGPU_SLIDE_ROWS. */
void ggpu_taps_slide (guint8 *to, gsize stride, const GgpuTap *taps, int n_taps, gsize size,
                      gboolean adds);
