/* One channel of a block, on its way into and out of the transform. Like fft-transform.h, this is
 * the body of a file that has defined Real, and REAL_MAX_EXP. */
#pragma once

#include "native/isa.h"
#include "plan/fft.h"

#include <math.h>

enum
{
  RUN = 64 / sizeof (Real), /* Numbers that a reduction keeps apart, so that it is vectorised. */
};

/* A line's extremes, which pass over NaN, and whether all of it is finite. */
typedef struct
{
  Real low[RUN];
  Real high[RUN];
  Real nan_check[RUN]; /* NaN once a number was not finite. */
} LineStats;

static void
stats_init (LineStats *stats)
{
  for (int i = 0; i < RUN; i++)
    {
      stats->low[i] = INFINITY;
      stats->high[i] = -INFINITY;
      stats->nan_check[i] = 0;
    }
}

GGPU_INLINE void
stats_add_run (LineStats *restrict stats, const Real *restrict values, int n)
{
#pragma GCC unroll 1
  for (int i = 0; i < n; i++)
    {
      stats->low[i] = MIN (values[i], stats->low[i]);
      stats->high[i] = MAX (values[i], stats->high[i]);
      stats->nan_check[i] += values[i] * 0;
    }
}

static void
stats_add (LineStats *stats, const Real *values, int n)
{
  if (n < RUN)
    {
      stats_add_run (stats, values, n);
      return;
    }
  for (int i = 0; i < n; i += RUN)
    stats_add_run (stats, values + MIN (i, n - RUN), RUN);
}

static gboolean
stats_is_finite (const LineStats *stats)
{
  for (int i = 0; i < RUN; i++)
    if (isnan (stats->nan_check[i]))
      return FALSE;
  return TRUE;
}

/* How a line is scaled for the transform, and what its results may be. */
typedef struct
{
  gboolean is_flat;
  Real scale;
  Real low; /* These three are scaled too. */
  Real high;
  Real noise;
  Real unscale;
  Real next_limit; /* 0 unless its magnitudes are far apart. */
} Range;

static Range
range_new (const LineStats *stats, const GgpuFftSums *sums, double noise)
{
  double low = INFINITY;
  double high = -INFINITY;
  int exponent;

  for (int i = 0; i < RUN; i++)
    {
      low = MIN (low, stats->low[i]);
      high = MAX (high, stats->high[i]);
    }
  if (low > high)
    low = high = 0;

  const gboolean as_double = sizeof (Real) == sizeof (double);
  double largest = MAX (-low, high);
  gboolean is_far_apart = largest / GGPU_FFT_MOST_RATIO (as_double) > MAX (MAX (low, -high), 1);

  frexp (largest, &exponent);
  exponent = ABS (exponent) < GGPU_FFT_SAFE_EXP
                 ? 0
                 : CLAMP (exponent, 2 - REAL_MAX_EXP, REAL_MAX_EXP - 2);
  low = ldexp (low, -exponent);
  high = ldexp (high, -exponent);
  return (Range){
    .is_flat = low == high,
    .scale = ldexp (1, -exponent),
    .low = sums->positive * low - sums->negative * high,
    .high = sums->positive * high - sums->negative * low,
    .noise = noise * MAX (-low, high),
    .unscale = ldexp (1, exponent),
    .next_limit = is_far_apart ? largest / GGPU_FFT_LIMIT_STEP (as_double) : 0,
  };
}

/* Puts `filling` in place of NaN, and of magnitudes above `limit`. */
static void
line_replace_above (Real *line, int n, Real limit, Real filling)
{
  for (int i = 0; i < n; i++)
    line[i] = MAX (line[i], -line[i]) <= limit ? line[i] : filling;
}

static void
line_scale (Real *line, int n, Real scale)
{
  for (int i = 0; i < n; i++)
    line[i] *= scale;
}

/* Turns the transform's results into the filter's. */
static void
line_finish (Real *values, int n, Range range)
{
  for (int i = 0; i < n; i++)
    {
      Real value = MIN (MAX (values[i], range.low), range.high);

      value = MAX (value, -value) <= range.noise ? 0 : value;
      values[i] = value * range.unscale;
    }
}
