/* A reduction: totals over a whole image of plain floats, and what they mean for later steps.
 *
 * Back ends total a piece at a time. Counts and ranges don't depend on the order, and sums are
 * added in a fixed one, so the same request always gives the same numbers. */
#pragma once

#include "pixel/pixel.h"

typedef enum
{
  GGPU_REDUCE_SUM,   /* Of 4 channels: totals[c] is the sum of channel c. */
  GGPU_REDUCE_RANGE, /* Of 4 channels: totals[c] is the least and totals[4 + c] the greatest value
                        of channel c, without NaN. If there is none, they are +∞ and -∞. */
  GGPU_REDUCE_HISTOGRAM, /* Of 1 channel: totals[i] counts the pixels from i up to i + 1. */
} GgpuReductionKind;

enum
{
  GGPU_REDUCE_CHANNELS = 4,
  GGPU_HISTOGRAM_BINS = 4096,
};

typedef struct
{
  GgpuReductionKind kind;

  /* What it finds affects only rounding, so a few pixels of each request may stand for the picture.
   * Only maps may lead to it. */
  gboolean is_sampled;

  /* Updates the measured numbers. It also meets totals of nothing, in a dry run. */
  void (*conclude) (const double *totals, double *measured);
} GgpuReduction;

int ggpu_totals_count (GgpuReductionKind kind);

/* The totals of no pixels, for g_free(). */
double *ggpu_totals_new (GgpuReductionKind kind);

/* Takes in the totals of further pixels. */
void ggpu_totals_merge (GgpuReductionKind kind, double *totals, const double *more);
