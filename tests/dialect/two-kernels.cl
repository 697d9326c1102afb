/* For `gegl-gpu compile`: the second kernel compiles only if LEVEL is defined. */
kernel void
clear (DTYPE_IMAGE_OUT_2D dst, float value)
{
  WRITE_IMAGE_2D (dst, (int2)(get_global_id (0), get_global_id (1)), value);
}

kernel void
raise (DTYPE_IMAGE_IN_3D src, DTYPE_IMAGE_OUT_3D dst)
{
  const sampler_t sampler = CLK_ADDRESS_CLAMP;
  const int4 at = (int4)(get_global_id (0), get_global_id (1), get_global_id (2), 0);

  WRITE_IMAGE_3D (dst, at, READ_IMAGE_3D (src, sampler, at).x + LEVEL);
}
