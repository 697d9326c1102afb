/* Moves one channel between a picture's pixels and the plain image that a user's kernel gets. The
 * types are arguments, so that one program serves all formats. */

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

/* A channel's layout: its offset, its bytes from pixel to pixel and from row to row, and its type.
 */
uint
locate (uint4 layout)
{
  return layout.x + (uint)get_global_id (0) * layout.y + (uint)get_global_id (1) * layout.z;
}

real
load (__global const uchar *number, uint type)
{
  switch (type)
    {
    case TYPE_U8:
      return *number;
    case TYPE_U16:
      return *(__global const ushort *)number;
    case TYPE_U32:
      return *(__global const uint *)number;
    case TYPE_HALF:
      return vload_half (0, (__global const half *)number);
    case TYPE_FLOAT:
      return *(__global const float *)number;
    default:
      return *(__global const real *)number;
    }
}

void
store (__global uchar *number, uint type, real value)
{
  if (type == TYPE_U8)
    *number = convert_uchar_sat_rte (isnan (value) ? 0 : value);
  else if (type == TYPE_U16)
    *(__global ushort *)number = convert_ushort_sat_rte (isnan (value) ? 0 : value);
  else if (type == TYPE_U32)
    *(__global uint *)number = convert_uint_sat_rte (isnan (value) ? 0 : value);
  else if (type == TYPE_HALF)
    vstore_half_rte ((float)value, 0, (__global half *)number);
  else if (type == TYPE_FLOAT)
    *(__global float *)number = (float)value;
  else
    *(__global real *)number = value;
}

void
copy (__global uchar *to, __global const uchar *from, uint type)
{
  if (type == TYPE_U8)
    *to = *from;
  else if (type == TYPE_U16 || type == TYPE_HALF)
    *(__global ushort *)to = *(__global const ushort *)from;
  else if (type == TYPE_DOUBLE)
    *(__global uint2 *)to = *(__global const uint2 *)from;
  else
    *(__global uint *)to = *(__global const uint *)from;
}

/* `units` holds the number that means 1 in each of the three channels, or 0 for a channel that
 * isn't there: then `from` is opaque, and `alpha` weighs nothing. */
__kernel void
move_channel (__global const uchar *from, uint4 from_layout, __global uchar *to, uint4 to_layout,
              __global const uchar *alpha, uint4 alpha_layout, uint4 units, int2 size, int divides)
{
  if (get_global_id (0) >= size.x || get_global_id (1) >= size.y)
    return;

  from += locate (from_layout);
  to += locate (to_layout);
  if (from_layout.w == to_layout.w && units.x == units.y && units.z == 0)
    {
      copy (to, from, to_layout.w);
      return;
    }

  real value = units.x ? load (from, from_layout.w) * units.y / units.x : units.y;

  if (units.z)
    {
      const real weight = load (alpha + locate (alpha_layout), alpha_layout.w) / units.z;

      value = weight == 0 ? 0 : divides ? value / weight : value * weight;
    }
  store (to, to_layout.w, value);
}
