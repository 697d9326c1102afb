/* What every kernel of a step starts from: its images, its border, and stored pixels.
 *
 * arithmetic.h or rank.h then adds, under the same names,
 *
 *   value, carried            the numbers being filtered: in registers, and in memory
 *   decode, encode            from a stored pixel to a value, and back
 *   IDENTITY, combine, weigh  how values combine: as a sum, or as a minimum
 *
 * so that one kernel serves sums and minima alike. core/plan/step.h is the contract. */
#include "dialect.h"

#if USE_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

/* Three images have a format: `src`, `dst`, and `from`, which stands for the stored pixels that are
 * decoded. Without maps, `from` is `src`, and all have the CHANNELS that are filtered. */
#define LANES(type) VECTOR (type, CHANNELS)
#define FROM_INTEGER (IMAGE_src_FORMAT <= FORMAT_U32 && !HAS_MAPS)

#if IMAGE_from_CHANNELS == 2
#define ALPHA(vector) (vector).s1
#elif IMAGE_from_CHANNELS == 4
#define ALPHA(vector) (vector).s3
#else
#define ALPHA(vector) (vector).s4
#endif

typedef REAL real;
typedef PASTE (REAL, 4) real4;
typedef PASTE (REAL, 8) real8;
typedef PASTE (REAL, 16) real16;
typedef IMAGE_dst_VECTOR_TYPE dst_pixel;

/* Four bytes stay in one word until they are decoded. A compiler would split a uchar4 as soon as it
 * is loaded, and so wait for each load where it stands. */
#define SRC_IS_WORD (IMAGE_src_FORMAT == FORMAT_U8 && IMAGE_src_CHANNELS == 4)
#define FROM_IS_WORD (IMAGE_from_FORMAT == FORMAT_U8 && IMAGE_from_CHANNELS == 4)

#if SRC_IS_WORD
typedef uint src_pixel;
#define READ_INSIDE(image, x, y) (*(__global const uint *)PIXEL_ADDRESS (src, image, x, y))
#define LOAD_INSIDE(address) (*(__global const uint *)(address))
#define RUN_PIXEL(pixel, run, place) pixel = run.words[place]
#else
typedef IMAGE_src_VECTOR_TYPE src_pixel;
#define READ_INSIDE READ_src_PIXEL
#define LOAD_INSIDE(address) \
  LOAD (IMAGE_src_CHANNELS, src_pixel, (__global const IMAGE_src_PIXEL_TYPE *)(address))
#define RUN_PIXEL(pixel, run, place) \
  pixel = 0, EACH (IMAGE_src_CHANNELS, LANE_GET, pixel, run.scalars + (place)*IMAGE_src_CHANNELS)
#endif

#if FROM_IS_WORD
typedef uint from_pixel;
#define LOAD_FROM(address) (*(__global const uint *)(address))
#ifdef __ENDIAN_LITTLE__
#define INTEGERS(pixel) ((uint4)(pixel) >> (uint4)(0, 8, 16, 24) & 0xff)
#else
#define INTEGERS(pixel) convert_uint4 (as_uchar4 (pixel))
#endif
#else
typedef IMAGE_from_VECTOR_TYPE from_pixel;
#define LOAD_FROM(address) \
  LOAD (IMAGE_from_CHANNELS, from_pixel, (__global const IMAGE_from_PIXEL_TYPE *)(address))
#define INTEGERS(pixel) CONVERT (VECTOR (uint, IMAGE_from_CHANNELS), pixel)
#endif

/* `count` pixels from a multiple of `count`. */
#define READ_RUN(step, x, y, pixels, count)                                \
  do                                                                       \
    {                                                                      \
      RUN_UNION (src, count) run;                                          \
      RUN_MOVE (MOVE_IN, src, run, PIXEL_ADDRESS (src, (step)->src, x, y), \
                (count)*IMAGE_src_PIXEL_SIZE);                             \
      UNROLL for (int place = 0; place < (count); place++)                 \
          RUN_PIXEL ((pixels)[place], run, place);                         \
    }                                                                      \
  while (0)

typedef struct
{
  __global const uchar *src;
  int4 src_shape;
  __global uchar *dst;
  int4 dst_shape;
  int2 offset; /* The place in `src` of the top left of `dst`. */
  int border;
  int maximum;    /* Whether a rank step takes that. */
  real4 response; /* Gain, delta, alpha floor, and the curve's gamma or toe. */
  src_pixel outside;
  __global const float *tables;
#if HAS_MAPS
  real8 read_numbers;
  real8 write_numbers;
  real8 measured;

  /* The inputs of the map that writes. A place holds where the top left of `dst` lies in one, its
   * pitch and its width. */
  int4 place0, place1, place2, place3, place4;
  __global const uchar *input0, *input1, *input2, *input3, *input4;
#endif
} Step;

#if HAS_MAPS
#define MAP_PARAMETERS                                                                            \
  , const real8 read_numbers, const real8 write_numbers, const real8 measured, const int4 place0, \
      __global const uchar *restrict input0, const int4 place1,                                   \
      __global const uchar *restrict input1, const int4 place2,                                   \
      __global const uchar *restrict input2, const int4 place3,                                   \
      __global const uchar *restrict input3, const int4 place4,                                   \
      __global const uchar *restrict input4
#define MAP_MEMBERS                                                                                \
  , read_numbers, write_numbers, measured, place0, place1, place2, place3, place4, input0, input1, \
      input2, input3, input4
#else
#define MAP_PARAMETERS
#define MAP_MEMBERS
#endif

#define STEP_PARAMETERS                                                           \
  IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, const int4 frame, const real4 response, \
      const src_pixel outside, __global const float *restrict tables MAP_PARAMETERS

#define STEP_FROM_PARAMETERS                                                       \
  {                                                                                \
    src, src_shape, dst, dst_shape, frame.xy, frame.z, frame.w, response, outside, \
        tables MAP_MEMBERS                                                         \
  }

static __attribute__ ((noinline)) int
border_map_outside (int border, int position, int size)
{
  if (border >= BORDER_CONSTANT)
    return -1;
  if (border == BORDER_CLAMP || size == 1)
    return position < 0 ? 0 : size - 1;

  int period = border == BORDER_WRAP ? size : border == BORDER_REFLECT ? 2 * size : 2 * size - 2;

  position %= period;
  position += position < 0 ? period : 0;
  return position < size ? position : period - position - (border == BORDER_REFLECT);
}

/* The place in 0 to size - 1 that stands for `position`, or -1 for a constant or ignored one. */
INLINE int
border_map (int border, int position, int size)
{
  return (uint)position < (uint)size ? position : border_map_outside (border, position, size);
}

/* The same for eight places from `position` on, in one call: calls are slow to compile. */
static __attribute__ ((noinline)) int8
border_map_eight (int border, int position, int size)
{
  int8 places = position + (int8)(0, 1, 2, 3, 4, 5, 6, 7);

  if (border >= BORDER_CONSTANT)
    return places < size ? max (places, (int8)-1) : -1;
  if (border == BORDER_CLAMP || size == 1)
    return clamp (places, (int8)0, (int8)(size - 1));

  int period = border == BORDER_WRAP ? size : border == BORDER_REFLECT ? 2 * size : 2 * size - 2;

  places %= period;
  places += (places < 0) & period;
  return places < size ? places : period - places - (border == BORDER_REFLECT);
}

INLINE int
src_column (const Step *step, int x)
{
  return border_map (step->border, x, GET_IMAGE_WIDTH (step->src));
}

INLINE int
src_row (const Step *step, int y)
{
  return border_map (step->border, y, GET_IMAGE_HEIGHT (step->src));
}

/* The pixel at a column and a row that have been through the border. */
INLINE src_pixel
read_mapped (const Step *step, int column, int row)
{
  src_pixel pixel = step->outside;

  if ((column | row) >= 0)
    pixel = READ_INSIDE (step->src, column, row);
  return pixel;
}

/* The pixel at any place in `src`. */
INLINE src_pixel
read_stored (const Step *step, int x, int y)
{
  return read_mapped (step, src_column (step, x), src_row (step, y));
}

/* Eight pixels from `y` down. Away from the edges, all the loads are in flight together. */
INLINE void
read_eight (const Step *step, int column, int y, src_pixel *pixels)
{
  if ((column | y) >= 0 && y + 8 <= GET_IMAGE_HEIGHT (step->src))
    {
      __global const uchar *address = PIXEL_ADDRESS (src, step->src, column, y);

      UNROLL
      for (int i = 0; i < 8; i++, address += GET_IMAGE_PITCH (step->src))
        pixels[i] = LOAD_INSIDE (address);
    }
  else
    {
      const int8 mapped = border_map_eight (step->border, y, GET_IMAGE_HEIGHT (step->src));
      const int rows[] = { EIGHT (mapped) };

      /* With no branches, this needs fewer registers than read_mapped(). */
      UNROLL
      for (int i = 0; i < 8; i++)
        {
          src_pixel pixel = READ_INSIDE (step->src, max (column, 0), max (rows[i], 0));

          pixels[i] = (column | rows[i]) < 0 ? step->outside : pixel;
        }
    }
}

/* The pixel of `src` at a place in `dst`, which may lie in a row's padding. */
INLINE src_pixel
read_centre (const Step *step, int x, int y)
{
  return READ_INSIDE (step->src, min (x + step->offset.x, GET_IMAGE_WIDTH (step->src) - 1),
                      y + step->offset.y);
}

INLINE bool
dst_holds (const Step *step, int x, int y)
{
  return x < GET_IMAGE_WIDTH (step->dst) && y < GET_IMAGE_HEIGHT (step->dst);
}

INLINE void
write_stored (const Step *step, int x, int y, dst_pixel pixel)
{
  WRITE_dst_PIXEL (step->dst, x, y, pixel);
}
