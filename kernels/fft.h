/* What all the FFT's kernels share. core/plan/fft.h has the method. */
#include "dialect.h"

#if USE_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double2 real2;
#define REAL_MAX DBL_MAX
#define REAL_MAX_EXP DBL_MAX_EXP
#else
typedef float2 real2;
#define REAL_MAX FLT_MAX
#define REAL_MAX_EXP FLT_MAX_EXP
#endif

/* Not every program has step.h. */
#if !defined(REAL) && USE_DOUBLE
typedef double real;
#elif !defined(REAL)
typedef float real;
#endif

/* What is known of one channel of a block: how it is scaled for the transform, and what its results
 * may be. */
typedef struct
{
  real scale; /* 0 for a flat channel, which needs no transform. */
  real low;   /* These three are scaled too. */
  real high;
  real largest;
  real unscale;
} Range;

/* Turns a result of the transform into the filter's. One within `noise` times the line's largest
 * magnitude is 0. */
INLINE real
range_finish (__global const Range *range, real value, real noise)
{
  value = fmin (fmax (value, range->low), range->high);
  return fabs (value) <= noise * range->largest ? 0 : value * range->unscale;
}

/* Extremes are the lowest and the highest of some numbers. */
#define NO_EXTREMES ((real2)(INFINITY, -INFINITY))

INLINE real2
extremes_join (real2 a, real2 b)
{
  return (real2)(fmin (a.x, b.x), fmax (a.y, b.y));
}
