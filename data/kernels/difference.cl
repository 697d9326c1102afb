/* The distance between two pictures. If their types differ, set `type` so that their numbers have
 * the same range.
 *
 *   gpu-kernel2 file=difference.cl margin=0 aux=[ load path=other.png ] */

__constant sampler_t sampler
    = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void
difference (IMAGE_src0_TYPE src0, IMAGE_src1_TYPE src1, IMAGE_dst_TYPE dst)
{
  const int2 at = (int2)(get_global_id (0), get_global_id (1));
  const IMAGE_src0_PIXEL_TYPE one = READ_IMAGE (src0, sampler, at).x;
  const IMAGE_src1_PIXEL_TYPE other = READ_IMAGE (src1, sampler, at).x;

  WRITE_IMAGE (dst, at, CONVERT_dst_PIXEL_TYPE (one > other ? one - other : other - one));
}
