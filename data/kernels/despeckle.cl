/* Removes lone specks: no pixel stays darker or lighter than all its eight neighbours.
 *
 *   gpu-kernel file=despeckle.cl margin=1 */

__constant sampler_t sampler
    = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void
despeckle (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst)
{
  const int2 at = (int2)(get_global_id (0), get_global_id (1));
  const IMAGE_src_PIXEL_TYPE centre = READ_IMAGE (src, sampler, at).x;
  IMAGE_src_PIXEL_TYPE low = READ_IMAGE (src, sampler, at - 1).x;
  IMAGE_src_PIXEL_TYPE high = low;

  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
      if (x != 0 || y != 0)
        {
          const IMAGE_src_PIXEL_TYPE value = READ_IMAGE (src, sampler, at + (int2)(x, y)).x;

          low = value < low ? value : low;
          high = value > high ? value : high;
        }

  WRITE_IMAGE (dst, at, centre < low ? low : centre > high ? high : centre);
}
