/* Line passes with a wide Gaussian, at about the same cost for any sigma. It is the idea of the
 * fast multipole method.
 *
 * A line is cut into segments. Between a segment of results, and one of inputs that lies inside all
 * their windows, the weights are close to a cubic in either place. So four `moments` can stand for
 * the inputs, and four `fields` for all that such segments give to the results. The two ends of the
 * window are summed tap by tap, so no pixel outside it has any effect. Cubics are in Bernstein's
 * basis, where no factor is negative: an infinity stays one.
 *
 * `shape` holds where the first result's window starts, its length, a segment's length, and the
 * number of segments of results. Inputs are counted from that start. Moments and fields have four
 * rows for each segment, and a column for each line. */
#include "lines.h"

INLINE void
four_add (value *sums, value v, real4 factors)
{
  sums[0] = weigh (sums[0], v, factors.x);
  sums[1] = weigh (sums[1], v, factors.y);
  sums[2] = weigh (sums[2], v, factors.z);
  sums[3] = weigh (sums[3], v, factors.w);
}

INLINE uint
four_place (int count, int line, int segment, int index)
{
  return (uint)(4 * segment + index) * count + line;
}

/* The first segment of inputs is inside no segment's windows, and so has none. */
INLINE void
moments (Lines *lines, __global value *to, __global const real4 *shares, int4 shape)
{
  int count = lines_count (lines);
  int segment = lines->item.y;
  value sums[4] = { IDENTITY, IDENTITY, IDENTITY, IDENTITY };

  if (lines->item.x >= count || segment >= shape.w + shape.y / shape.z - 2)
    return;
  ROLLED
  for (int place = 0; place < shape.z; place += 8)
    {
      value values[8];

      lines_read (lines, lines->item.x, shape.x + (segment + 1) * shape.z + place, values);
      UNROLL
      for (int i = 0; i < 8; i++)
        four_add (sums, values[i], shares[place + i]);
    }
  UNROLL
  for (int i = 0; i < 4; i++)
    to[four_place (count, lines->item.x, segment, i)] = sums[i];
}

#define MOMENTS_PARAMETERS() \
  __global value *restrict to, __global const real4 *restrict shares, int4 shape
#define MOMENTS_ARGUMENTS() to, shares, shape

LINES_KERNELS (moments, MOMENTS_PARAMETERS, MOMENTS_ARGUMENTS)

/* `couplings` has what each moment in a segment's windows gives to its four fields. */
__kernel void
fields (__global const value *restrict from, __global value *restrict to,
        __global const real4 *restrict couplings, int count, int4 shape)
{
  int line = get_global_id (0);
  int segment = get_global_id (1);
  value sums[4] = { IDENTITY, IDENTITY, IDENTITY, IDENTITY };

  if (line >= count || segment >= shape.w)
    return;
  ROLLED
  for (int far = 0; far < shape.y / shape.z - 1; far++)
    {
      UNROLL
      for (int i = 0; i < 4; i++)
        four_add (sums, from[four_place (count, line, segment + far, i)], couplings[4 * far + i]);
    }
  UNROLL
  for (int i = 0; i < 4; i++)
    to[four_place (count, line, segment, i)] = sums[i];
}

/* Adds eight inputs to eight results. Input i has weights[i - j] for result j, if that index is
 * from `least` to `most`. Inputs before `first` are left out. */
INLINE void
taps_add (const Lines *lines, value *sums, int position, int first, __global const real *weights,
          const int least, const int most)
{
  value values[8];

  lines_read (lines, lines_own (lines), position, values);
  UNROLL
  for (int i = 0; i < 8; i++)
    if (position + i >= first)
      {
        UNROLL
        for (int j = 0; j < 8; j++)
          if (i - j >= least && i - j <= most)
            sums[j] = weigh (sums[j], values[i], weights[i - j]);
      }
}

/* `shares` goes on with those of the fields in each result. */
INLINE void
results (Lines *lines, __global const value *from, __global const real4 *shares, int4 shape,
         __global const real *weights)
{
  int position = lines->item.y * 8;
  int segment = min (position / shape.z, shape.w - 1);
  int place = position % shape.z;
  int start = shape.x + position;
  int tail = start - place + shape.y / shape.z * shape.z;
  int heads = (shape.z - place) / 8;            /* Eights at the window's start, */
  int tails = (start + shape.y + 6 - tail) / 8; /* and before its last tap. */
  value four[4];
  value sums[8];

  eight_clear (sums);
  taps_add (lines, sums, start, start, weights, 0, 7);
  taps_add (lines, sums, start + shape.y - 1, tail, weights + shape.y - 1, -7, 0);
  ROLLED
  for (int i = 1; i < heads + tails; i++)
    {
      int tap = i < heads ? 8 * i : shape.y - 9 - 8 * (i - heads);

      taps_add (lines, sums, start + tap, i < heads ? start : tail, weights + tap, -7, 7);
    }

  UNROLL
  for (int i = 0; i < 4; i++)
    four[i] = from[four_place (lines_count (lines), lines_own (lines), segment, i)];
  UNROLL
  for (int j = 0; j < 8; j++)
    {
      real4 share = shares[shape.z + place + j];

      sums[j] += four[0] * share.x + four[1] * share.y + four[2] * share.z + four[3] * share.w;
    }
  lines_write (lines, position, sums);
}

#define RESULTS_PARAMETERS()                                                              \
  __global const value *restrict from, __global const real4 *restrict shares, int4 shape, \
      __global const real *restrict weights
#define RESULTS_ARGUMENTS() from, shares, shape, weights

LINES_KERNELS (results, RESULTS_PARAMETERS, RESULTS_ARGUMENTS)
