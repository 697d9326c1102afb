#include "plan/reduction.h"

#include <math.h>

int
ggpu_totals_count (GgpuReductionKind kind)
{
  if (kind == GGPU_REDUCE_HISTOGRAM)
    return GGPU_HISTOGRAM_BINS;
  return kind == GGPU_REDUCE_RANGE ? 2 * GGPU_REDUCE_CHANNELS : GGPU_REDUCE_CHANNELS;
}

double *
ggpu_totals_new (GgpuReductionKind kind)
{
  double *totals = g_new0 (double, ggpu_totals_count (kind));

  for (int i = 0; kind == GGPU_REDUCE_RANGE && i < ggpu_totals_count (kind); i++)
    totals[i] = i < GGPU_REDUCE_CHANNELS ? INFINITY : -INFINITY;
  return totals;
}

void
ggpu_totals_merge (GgpuReductionKind kind, double *totals, const double *more)
{
  for (int i = 0; i < ggpu_totals_count (kind); i++)
    if (kind != GGPU_REDUCE_RANGE)
      totals[i] += more[i];
    else
      totals[i] = i < GGPU_REDUCE_CHANNELS ? fmin (totals[i], more[i]) : fmax (totals[i], more[i]);
}
