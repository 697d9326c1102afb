#include "native/taps.h"

#include "native/vector.h"

#include <math.h>

enum
{
  SUMS = 8,        /* Enough independent ones to fill two multipliers. */
  LEAST_GROUP = 64 /* Taps are added in groups, for accuracy. */
};

GGPU_INLINE GgpuBytes
vector_weigh (GgpuBytes sum, const guint8 *row, double weight, float narrow, gboolean is_double)
{
  if (is_double)
    return (GgpuBytes)((GgpuDoubles)sum + GGPU_AT (const GgpuDoubles, row) * weight);
  return (GgpuBytes)((GgpuFloats)sum + GGPU_AT (const GgpuFloats, row) * narrow);
}

GGPU_INLINE void
vectors_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize offset, gboolean adds,
             int n_vectors, gboolean is_double)
{
  GgpuBytes sums[SUMS] = { 0 };

  for (const GgpuTap *tap = taps; tap < end; tap++)
#pragma GCC unroll 8
    for (int i = 0; i < n_vectors; i++)
      sums[i] = vector_weigh (sums[i], tap->row + offset + i * GGPU_VECTOR_SIZE, tap->weight,
                              tap->narrow_weight, is_double);
#pragma GCC unroll 8
  for (int i = 0; i < n_vectors; i++)
    {
      guint8 *at = to + offset + i * GGPU_VECTOR_SIZE;

      GGPU_AT (GgpuBytes, at) = adds ? vector_weigh (sums[i], at, 1, 1, is_double) : sums[i];
    }
}

GGPU_INLINE void
group_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize size, gboolean adds,
           gboolean is_double)
{
  gsize i = 0;

  for (; i + SUMS * GGPU_VECTOR_SIZE <= size; i += SUMS * GGPU_VECTOR_SIZE)
    vectors_sum (to, taps, end, i, adds, SUMS, is_double);
  for (; i < size; i += GGPU_VECTOR_SIZE)
    vectors_sum (to, taps, end, i, adds, 1, is_double);
}

void
ggpu_taps_sum (guint8 *to, const GgpuTap *taps, const GgpuTap *end, gsize size, gboolean is_double,
               gboolean adds)
{
  gssize group = MAX (LEAST_GROUP, (gssize)sqrt ((double)(end - taps)));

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
