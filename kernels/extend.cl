/* Copies stored pixels onto a transparent ground, and gives them alpha if they have none. */
#include "dialect.h"

/* `offset` is the place in `src` of the top left of `dst`. `opaque` has the alpha to give. */
__kernel void
extend (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, int2 offset, IMAGE_dst_VECTOR_TYPE outside,
        IMAGE_dst_VECTOR_TYPE opaque)
{
  int2 to = (int2)(get_global_id (0), get_global_id (1));
  int2 from = to + offset;
  IMAGE_dst_VECTOR_TYPE pixel = outside;

  if (to.x >= GET_IMAGE_WIDTH (dst) || to.y >= GET_IMAGE_HEIGHT (dst))
    return;
  if ((from.x | from.y) >= 0 && from.x < GET_IMAGE_WIDTH (src) && from.y < GET_IMAGE_HEIGHT (src))
    {
      IMAGE_src_VECTOR_TYPE own = READ_src_PIXEL (src, from.x, from.y);
      IMAGE_dst_PIXEL_TYPE channels[IMAGE_dst_CHANNELS];

      EACH (IMAGE_dst_CHANNELS, LANE_PUT, opaque, channels);
      EACH (IMAGE_src_CHANNELS, LANE_PUT, own, channels);
      EACH (IMAGE_dst_CHANNELS, LANE_GET, pixel, channels);
    }
  WRITE_dst_PIXEL (dst, to.x, to.y, pixel);
}
