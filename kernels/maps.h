/* decode and encode for a kernel with maps fused into it. The host defines
 *
 *   READ_FORMULA        a map between `src` and the filter, if there is one
 *   READS_PICTURE       whether `src` holds `from` pixels for it, and not plain floats
 *   WRITE_FORMULA       a map between the filter and `dst`, if there is one
 *   INPUT_0 to INPUT_4  what that reads: one of the first three below, or so many plain floats
 *   WRITES_PICTURE      whether it makes stored pixels, and not plain floats
 *   COLOURS             the picture's colour channels */
#define INPUT_PICTURE 0
#define INPUT_FILTERED (-1)
#define INPUT_NONE (-2)
#define INPUT_DOUBLES 8 /* Is added for plain floats of double precision. */

INLINE void
picture_unpack (const Step *step, from_pixel pixel, real *channels)
{
  decoded v = pixel_decode (step, pixel);

  channels[COLOURS] = 1;
  EACH (IMAGE_from_CHANNELS, LANE_PUT, v, channels);
}

INLINE value
decode (const Step *step, src_pixel pixel)
{
  real in[MOST_INPUTS][MOST_CHANNELS] = { { 0 } };
  value v = 0;

#if READS_PICTURE
  picture_unpack (step, pixel, in[0]);
#else
  EACH (IMAGE_src_CHANNELS, LANE_PUT, pixel, in[0]);
#endif
#ifdef READ_FORMULA
  const real numbers[] = { EIGHT (step->read_numbers) };
  const real measured[] = { EIGHT (step->measured) };
  real out[MOST_CHANNELS] = { 0 };

  READ_FORMULA (COLOURS, numbers, measured, in, out);
  EACH (CHANNELS, LANE_GET, v, out);
#else
  EACH (CHANNELS, LANE_GET, v, in[0]);
#endif
  return v;
}

/* The pixel of an input at a place in `dst`, which may lie in a row's padding. */
INLINE __global const uchar *
input_address (__global const uchar *input, int4 place, int x, int y, const int pixel_size)
{
  return input
         + ((uint)(y + place.y) * (uint)place.z
            + (uint)min (x + place.x, place.w - 1) * pixel_size);
}

INLINE void
input_read (const Step *step, const int kind, __global const uchar *input, int4 place, int x, int y,
            value filtered, real *channels)
{
  const int doubles = kind - INPUT_DOUBLES;
  __global const uchar *address = input_address (input, place, x, y,
                                                 doubles > 0 ? 8 * doubles
                                                 : kind > 0  ? 4 * kind
                                                             : IMAGE_from_PIXEL_SIZE);

  if (kind == INPUT_FILTERED)
    EACH (CHANNELS, LANE_PUT, filtered, channels);
  else if (kind == INPUT_PICTURE)
    picture_unpack (step, LOAD_FROM (address), channels);
  else if (kind == 4)
    {
      float4 floats = *(__global const float4 *)address;

      EACH (4, LANE_PUT, floats, channels);
    }
  else if (kind == 2)
    {
      float2 floats = *(__global const float2 *)address;

      EACH (2, LANE_PUT, floats, channels);
    }
  else
    {
      UNROLL
      for (int c = 0; c < MOST_CHANNELS; c++)
        if (c < doubles)
          channels[c] = ((__global const real *)address)[c];
        else if (doubles <= 0 && c < kind)
          channels[c] = ((__global const float *)address)[c];
    }
}

#define RESTORE_BITS(lane, channel, pixel, stored) \
  (pixel) lane = (channel) < COLOURS && out[channel] == in[0][channel] ? (stored)lane : (pixel)lane

INLINE dst_pixel
encode (const Step *step, int x, int y, value v)
{
  real out[MOST_CHANNELS] = { 0 };
  dst_pixel pixel = 0;

#ifdef WRITE_FORMULA
  const real numbers[] = { EIGHT (step->write_numbers) };
  const real measured[] = { EIGHT (step->measured) };
  real in[MOST_INPUTS][MOST_CHANNELS] = { { 0 } };

  input_read (step, INPUT_0, step->input0, step->place0, x, y, v, in[0]);
  input_read (step, INPUT_1, step->input1, step->place1, x, y, v, in[1]);
  input_read (step, INPUT_2, step->input2, step->place2, x, y, v, in[2]);
  input_read (step, INPUT_3, step->input3, step->place3, x, y, v, in[3]);
  input_read (step, INPUT_4, step->input4, step->place4, x, y, v, in[4]);
  WRITE_FORMULA (COLOURS, numbers, measured, in, out);
#else
  EACH (CHANNELS, LANE_PUT, v, out);
#endif
#if WRITES_PICTURE
  from_pixel centre
      = LOAD_FROM (input_address (step->input0, step->place0, x, y, IMAGE_from_PIXEL_SIZE));
  decoded result = 0;

  EACH (IMAGE_from_CHANNELS, LANE_GET, result, out);
  pixel = pixel_encode (step, centre, result);
#if RESTORES_BITS
  EACH (IMAGE_from_CHANNELS, RESTORE_BITS, pixel, AS (IMAGE_from_VECTOR_TYPE, centre));
#endif
#elif IMAGE_dst_FORMAT == FORMAT_DOUBLE
  VECTOR (double, IMAGE_dst_CHANNELS) doubles = 0;

  EACH (IMAGE_dst_CHANNELS, LANE_GET, doubles, out);
  pixel = AS (IMAGE_dst_VECTOR_TYPE, doubles);
#else
  EACH (IMAGE_dst_CHANNELS, LANE_GET, pixel, out);
#endif
  return pixel;
}
