#include "native/linear/weighted-sum.h"

#include "native/vector.h"

#include <math.h>

enum
{
  SUMS = 8, /* Enough independent ones to fill two multipliers. */
  FEW_SUMS = 3,
  SLIDE_VECTORS = 3, /* With the rows' sums and a weight, they fill the registers. */
  LEAST_GROUP = 64   /* Taps are added in groups, for accuracy. */
};

/* Each type has sums of its own: cast from a common one, GCC copies them all for each tap. */
GGPU_INLINE void
vectors_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize offset, gboolean adds,
             int n_vectors, gboolean is_double)
{
  GgpuFloats floats[SUMS] = { 0 };
  GgpuDoubles doubles[SUMS] = { 0 };

  for (const GgpuTap *tap = taps; tap < end; tap++)
    {
      const guint8 *row = tap->row + offset;

#pragma GCC unroll 8
      for (int i = 0; i < n_vectors; i++)
        if (is_double)
          doubles[i] += ((const GgpuDoubles *)row)[i] * tap->weight;
        else
          floats[i] += ((const GgpuFloats *)row)[i] * tap->narrow_weight;
    }
#pragma GCC unroll 8
  for (int i = 0; i < n_vectors; i++)
    {
      guint8 *at = to + offset + i * GGPU_VECTOR_SIZE;

      if (is_double && adds)
        GGPU_AT (GgpuDoubles, at) += doubles[i];
      else if (is_double)
        GGPU_AT (GgpuDoubles, at) = doubles[i];
      else if (adds)
        GGPU_AT (GgpuFloats, at) += floats[i];
      else
        GGPU_AT (GgpuFloats, at) = floats[i];
    }
}

GGPU_INLINE void
group_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize size, gboolean adds,
           gboolean is_double)
{
  gsize i = 0;

  for (; i + SUMS * GGPU_VECTOR_SIZE <= size; i += SUMS * GGPU_VECTOR_SIZE)
    vectors_sum (to, taps, end, i, adds, SUMS, is_double);
  for (; i + (FEW_SUMS - 1) * GGPU_VECTOR_SIZE < size; i += FEW_SUMS * GGPU_VECTOR_SIZE)
    vectors_sum (to, taps, end, i, adds, FEW_SUMS, is_double);
  for (; i < size; i += GGPU_VECTOR_SIZE)
    vectors_sum (to, taps, end, i, adds, 1, is_double);
}

void
ggpu_taps_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize size, gboolean is_double,
               gboolean adds)
{
  const gssize n = end - taps;
  const gssize group
      = n > (gssize)LEAST_GROUP * LEAST_GROUP ? (gssize)sqrt ((double)n) : LEAST_GROUP;

  if (is_double)
    group_sum (to, taps, end, size, adds, TRUE);
  else
    do
      {
        const GgpuTap *next = taps + MIN (group, end - taps);

        group_sum (to, taps, next, size, adds, FALSE);
        taps = next;
        adds = TRUE;
      }
    while (taps < end);
}

typedef GgpuFloats SlideSums[GGPU_SLIDE_ROWS][SLIDE_VECTORS];

/* Adds the row of `tap` to the sums of the rows from `first` up to `end`. */
GGPU_INLINE void
slide_add (SlideSums sums, const GgpuTap *tap, gsize offset, int first, int end, int n_vectors)
{
  GgpuFloats values[SLIDE_VECTORS];

  for (int i = 0; i < n_vectors; i++)
    values[i] = GGPU_AT (const GgpuFloats, tap->row + offset + i * GGPU_VECTOR_SIZE);
#pragma GCC unroll 4
  for (int row = first; row < end; row++)
    for (int i = 0; i < n_vectors; i++)
      sums[row][i] += values[i] * tap[-row].narrow_weight;
}

GGPU_INLINE void
vectors_slide (guint8 *to, gsize stride, const GgpuTap *taps, int n_taps, gsize offset,
               gboolean adds, int n_vectors)
{
  SlideSums sums = { 0 };

#pragma GCC unroll 4
  for (int t = 0; t < GGPU_SLIDE_ROWS - 1; t++)
    slide_add (sums, taps + t, offset, 0, t + 1, n_vectors);
  for (int t = GGPU_SLIDE_ROWS - 1; t < n_taps; t++)
    slide_add (sums, taps + t, offset, 0, GGPU_SLIDE_ROWS, n_vectors);
#pragma GCC unroll 4
  for (int t = 0; t < GGPU_SLIDE_ROWS - 1; t++)
    slide_add (sums, taps + n_taps + t, offset, t + 1, GGPU_SLIDE_ROWS, n_vectors);
#pragma GCC unroll 4
  for (int row = 0; row < GGPU_SLIDE_ROWS; row++)
#pragma GCC unroll 4
    for (int i = 0; i < n_vectors; i++)
      {
        guint8 *at = to + row * stride + offset + i * GGPU_VECTOR_SIZE;

        if (adds)
          sums[row][i] += GGPU_AT (GgpuFloats, at);
        GGPU_AT (GgpuFloats, at) = sums[row][i];
      }
}

void
ggpu_taps_slide (guint8 *to, gsize stride, const GgpuTap *taps, int n_taps, gsize size,
                 gboolean adds)
{
  const gsize step = (gsize)SLIDE_VECTORS * GGPU_VECTOR_SIZE;

  for (int groups = (n_taps + LEAST_GROUP - 1) / LEAST_GROUP; groups > 0; groups--)
    {
      int group = n_taps / groups;
      gsize i = 0;

      for (; i + step <= size; i += step)
        vectors_slide (to, stride, taps, group, i, adds, SLIDE_VECTORS);
      for (; i < size; i += GGPU_VECTOR_SIZE)
        vectors_slide (to, stride, taps, group, i, adds, 1);
      taps += group;
      n_taps -= group;
      adds = TRUE;
    }
}
