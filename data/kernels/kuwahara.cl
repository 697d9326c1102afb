/* Takes the mean of the calmest of the four squares that have the pixel as a corner, as Kuwahara,
 * Hachimura, Eiho and Kinoshita proposed.
 *
 * @filter Kuwahara
 * @description Smooths and keeps edges, for the look of a painting
 * @slider radius min=1 max=10 default=4 label="Radius" tooltip="The size of a patch, in pixels"
 * @margin radius */

__constant sampler_t sampler
    = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* The mean and the variance of the square's differences from `centre`. */
float2
measure_square (IMAGE_src_TYPE src, int2 corner, int side, float centre)
{
  float2 sums = 0;

  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      {
        const float value = READ_IMAGE (src, sampler, corner + (int2)(x, y)).x - centre;

        sums += (float2)(value, value * value);
      }

  sums /= side * side;
  return (float2)(sums.x, sums.y - sums.x * sums.x);
}

__kernel void
kuwahara (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, int radius)
{
  const int2 at = (int2)(get_global_id (0), get_global_id (1));
  const int reach = clamp (radius, 0, 10);
  const float centre = READ_IMAGE (src, sampler, at).x;
  float2 calmest = (float2)(0, INFINITY);

  for (int square = 0; square < 4; square++)
    {
      const int2 corner = at - reach * (int2)(square % 2, square / 2);
      const float2 measured = measure_square (src, corner, reach + 1, centre);

      if (measured.y < calmest.y)
        calmest = measured;
    }

  const float rounding = CONVERT_dst_PIXEL_TYPE (0.5f) == 0 ? 0.5f : 0;

  WRITE_IMAGE (dst, at, CONVERT_dst_PIXEL_TYPE (centre + calmest.x + rounding));
}
