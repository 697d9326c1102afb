/* Sharpens: adds `amount` times a pixel's difference from the mean around it. The radius is at
 * most 10.
 *
 *   gpu-kernel file=unsharp.cl 'args=radius=2 amount=1' margin=2 */

__constant sampler_t sampler
    = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void
unsharp (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, int radius, float amount)
{
  const int2 at = (int2)(get_global_id (0), get_global_id (1));
  const int reach = clamp (radius, 0, 10);
  const float centre = READ_IMAGE (src, sampler, at).x;
  float excess = 0;

  for (int y = -reach; y <= reach; y++)
    for (int x = -reach; x <= reach; x++)
      excess += centre - READ_IMAGE (src, sampler, at + (int2)(x, y)).x;

  /* The conversion to an integer truncates, so half a step makes it round. */
  const float rounding = CONVERT_dst_PIXEL_TYPE (0.5f) == 0 ? 0.5f : 0;
  const int count = (2 * reach + 1) * (2 * reach + 1);

  WRITE_IMAGE (dst, at, CONVERT_dst_PIXEL_TYPE (centre + amount * excess / count + rounding));
}
