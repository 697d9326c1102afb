/* One pass of a squared distance transform, by trying each offset. An item makes eight results
 * along the pass's axis, so that each value that it reads serves all of them. */
#include "dialect.h"

#define AT(image, place) \
  ((__global float *)(image + (uint)(place).y * GET_IMAGE_PITCH (image)) + (place).x)

/* `offset` is the place in `src` of the top left of `dst`, and `axis` is (1, 0) or (0, 1). The
 * values beyond a result's reach that it also sees are too far to lower it. */
__kernel void
distance_along (const int4 src_shape, __global const uchar *restrict src, const int4 dst_shape,
                __global uchar *restrict dst, int2 offset, int2 axis, int reach)
{
  int2 place = (int2)(get_global_id (0), get_global_id (1)) * (1 + 7 * axis);
  int2 from = place + offset;
  int start = axis.x ? from.x : from.y;
  int first = max (-reach, -start);
  int end = min (reach + 8, (axis.x ? GET_IMAGE_WIDTH (src) : GET_IMAGE_HEIGHT (src)) - start);
  int stride = axis.x ? 1 : GET_IMAGE_PITCH (src) / sizeof (float);
  float best[8];

  if (place.x >= GET_IMAGE_WIDTH (dst) || place.y >= GET_IMAGE_HEIGHT (dst))
    return;

  UNROLL
  for (int i = 0; i < 8; i++)
    best[i] = (reach + 1) * (reach + 1);

  __global const float *value = AT (src, from + first * axis);

  for (float k = first; k < end; k++, value += stride)
    {
      UNROLL
      for (int i = 0; i < 8; i++)
        best[i] = fmin (best[i], *value + (k - i) * (k - i));
    }
  UNROLL
  for (int i = 0; i < 8; i++, place += axis)
    if (place.x < GET_IMAGE_WIDTH (dst) && place.y < GET_IMAGE_HEIGHT (dst))
      *AT (dst, place) = best[i];
}
