/* Interval arithmetic. */
#pragma once

#include <glib.h>
#include <math.h>

/* The numbers from `low` to `high`, and NaN if `may_be_nan`. With NaN for bounds, nothing else. */
typedef struct
{
  double low;
  double high;
  gboolean may_be_nan;
} RefRange;

static inline RefRange
ref_range_around (double value, double error)
{
  if (!isfinite (value))
    return (RefRange){ value, value, isnan (value) };
  return (RefRange){ value - error, value + error, FALSE };
}

static inline gboolean
ref_range_holds (RefRange range, double value)
{
  return isnan (value) ? range.may_be_nan : value >= range.low && value <= range.high;
}

static inline gboolean
ref_range_is_zero (RefRange range)
{
  return range.low == 0 && range.high == 0;
}

static inline RefRange
ref_range_multiply (RefRange a, RefRange b)
{
  double corners[] = { a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high };
  RefRange product = { NAN, NAN, a.may_be_nan || b.may_be_nan };

  for (int i = 0; i < 4; i++)
    {
      product.low = fmin (product.low, corners[i]);
      product.high = fmax (product.high, corners[i]);
    }
  product.may_be_nan |= isnan (product.low);

  /* Premultiplying by 0 may hide a colour that isn't finite, or keep it as NaN. */
  if (ref_range_holds (b, 0) && !(isfinite (a.low) && isfinite (a.high)))
    return (RefRange){ fmin (product.low, 0), fmax (product.high, 0),
                       product.may_be_nan || a.low == a.high };
  return product;
}

/* A colour over its alpha. Alpha 0 gives 0. */
static inline RefRange
ref_range_divide (RefRange color, RefRange alpha)
{
  if (ref_range_is_zero (alpha))
    return alpha;
  if (ref_range_holds (alpha, 0))
    return (RefRange){ -INFINITY, INFINITY, color.may_be_nan };
  return ref_range_multiply (color, (RefRange){ 1 / alpha.high, 1 / alpha.low, alpha.may_be_nan });
}

static inline RefRange
ref_range_absolute (RefRange range)
{
  double low = fabs (range.low);
  double high = fabs (range.high);

  return (RefRange){ ref_range_holds (range, 0) ? 0 : fmin (low, high), fmax (low, high),
                     range.may_be_nan };
}
