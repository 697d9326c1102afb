/* The dialect's whole-pixel extension. For an image parameter `k`, the host defines
 *
 *   IMAGE_k_TYPE           the parameter's type, which brings the image's size with it
 *   IMAGE_k_FORMAT         one of the FORMAT_ numbers
 *   IMAGE_k_PIXEL_TYPE     the scalar that stores a channel; for half and double, its bits
 *   IMAGE_k_CHANNELS       1 to 5
 *   IMAGE_k_PIXEL_SIZE     in bytes
 *   IMAGE_k_UNIT           the stored number that means 1
 *   IMAGE_k_VECTOR_TYPE    a pixel in 1, 2, 4 or 8 lanes; spare lanes read as 0
 *   READ_k_PIXEL (image, x, y) and WRITE_k_PIXEL (image, x, y, pixel), inside the image */

/* core/cl/source.c makes this file. */
#include "enums.h"

/* The host defines VENDOR_AMD or VENDOR_INTEL for those vendors' devices. What depends on them
 * keeps arrays in registers there, which tests/platforms/offline.sh checks.
 *
 * Intel's compiler forgets a loop's pragma if a later line of the function is the first call of
 * another. It reads a function that is not static where that is defined, before any caller. */
#ifdef VENDOR_INTEL
#define INLINE __attribute__ ((always_inline))
#else
#define INLINE static inline __attribute__ ((always_inline))
#endif

#define UNROLL _Pragma ("unroll")
#define ROLLED _Pragma ("unroll 1")

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW (a, b)

#define VECTOR(type, channels) PASTE (VECTOR_, channels) (type)
#define VECTOR_1(type) type
#define VECTOR_2(type) type##2
#define VECTOR_3(type) type##4
#define VECTOR_4(type) type##4
#define VECTOR_5(type) type##8

#define CONVERT(type, value) PASTE (convert_, type) (value)
#define AS(type, value) PASTE (as_, type) (value)

/* DO (lane, channel, a, b) for each channel. `lane` is a suffix such as .s0, or nothing.
 * OpenCL C 1.2 has no variadic macros, though some compilers allow them. */
#define EACH(channels, DO, a, b) PASTE (EACH_, channels) (DO, a, b)
#define EACH_1(DO, a, b) DO (, 0, a, b)
#define EACH_2(DO, a, b) DO (.s0, 0, a, b), DO (.s1, 1, a, b)
#define EACH_3(DO, a, b) EACH_2 (DO, a, b), DO (.s2, 2, a, b)
#define EACH_4(DO, a, b) EACH_3 (DO, a, b), DO (.s3, 3, a, b)
#define EACH_5(DO, a, b) EACH_4 (DO, a, b), DO (.s4, 4, a, b)
#define LANE_GET(lane, channel, vector, scalars) (vector) lane = (scalars)[channel]
#define LANE_PUT(lane, channel, vector, scalars) (scalars)[channel] = (vector)lane

/* The lanes of a vector, to fill an array. */
#define EIGHT(v) (v).s0, (v).s1, (v).s2, (v).s3, (v).s4, (v).s5, (v).s6, (v).s7
#define SIXTEEN(v) EIGHT ((v).lo), EIGHT ((v).hi)

#define GET_IMAGE_WIDTH(image) (image##_shape.x)
#define GET_IMAGE_HEIGHT(image) (image##_shape.y)
#define GET_IMAGE_PITCH(image) ((uint)image##_shape.z)

#define PIXEL_ADDRESS(k, image, x, y) \
  (image + ((uint)(y)*GET_IMAGE_PITCH (image) + (uint)(x)*IMAGE_##k##_PIXEL_SIZE))

/* Three and five channels are packed, so they move one by one. */
#define LOAD(channels, vector, p) PASTE (LOAD_, channels) (vector, p)
#define LOAD_1(vector, p) (*(p))
#define LOAD_2(vector, p) (*(__global const vector *)(p))
#define LOAD_3(vector, p) ((vector)((p)[0], (p)[1], (p)[2], 0))
#define LOAD_4 LOAD_2
#define LOAD_5(vector, p) ((vector)((p)[0], (p)[1], (p)[2], (p)[3], (p)[4], 0, 0, 0))

#define STORE(channels, vector, p, pixel) PASTE (STORE_, channels) (vector, p, pixel)
#define STORE_1(vector, p, pixel) (*(__global vector *)(p) = (pixel))
#define STORE_2 STORE_1
#define STORE_3(vector, p, pixel) (EACH_3 (LANE_PUT, pixel, p))
#define STORE_4 STORE_1
#define STORE_5(vector, p, pixel) (EACH_5 (LANE_PUT, pixel, p))

#define READ_PIXEL(k, image, x, y)                     \
  LOAD (IMAGE_##k##_CHANNELS, IMAGE_##k##_VECTOR_TYPE, \
        (__global const IMAGE_##k##_PIXEL_TYPE *)PIXEL_ADDRESS (k, image, x, y))

#define WRITE_PIXEL(k, image, x, y, pixel)              \
  STORE (IMAGE_##k##_CHANNELS, IMAGE_##k##_VECTOR_TYPE, \
         (__global IMAGE_##k##_PIXEL_TYPE *)PIXEL_ADDRESS (k, image, x, y), pixel)

/* A run of `count` pixels that starts at a multiple of `count` moves in the widest words that
 * divide its size: 16 bytes where it can. */
#define RUN_UNION(k, count)                                       \
  union                                                           \
  {                                                               \
    IMAGE_##k##_PIXEL_TYPE scalars[(count)*IMAGE_##k##_CHANNELS]; \
    uint4 quads[((count)*IMAGE_##k##_PIXEL_SIZE + 15) / 16];      \
    uint2 pairs[((count)*IMAGE_##k##_PIXEL_SIZE + 7) / 8];        \
    uint words[((count)*IMAGE_##k##_PIXEL_SIZE + 3) / 4];         \
  }

#define RUN_MOVE_AS(MOVE, type, members, address, size)                   \
  UNROLL for (int word = 0; word < (int)((size) / sizeof (type)); word++) \
      MOVE (members[word], ((__global type *)(address))[word])

/* Intel's compiler keeps a union of bytes and vectors in memory. It joins words by itself. */
#ifdef VENDOR_INTEL
#define MOVES_AS(bytes, size) 0
#else
#define MOVES_AS(bytes, size) (size) % bytes == 0
#endif

#define RUN_MOVE(MOVE, k, run, address, size)            \
  if (MOVES_AS (16, size))                               \
    RUN_MOVE_AS (MOVE, uint4, run.quads, address, size); \
  else if (MOVES_AS (8, size))                           \
    RUN_MOVE_AS (MOVE, uint2, run.pairs, address, size); \
  else if ((size) % 4 == 0)                              \
    RUN_MOVE_AS (MOVE, uint, run.words, address, size);  \
  else                                                   \
    RUN_MOVE_AS (MOVE, IMAGE_##k##_PIXEL_TYPE, run.scalars, address, size)

#define MOVE_IN(private_word, global_word) private_word = global_word
#define MOVE_OUT(private_word, global_word) global_word = private_word

#define WRITE_RUN(k, image, x, y, pixels, count)                                                   \
  do                                                                                               \
    {                                                                                              \
      RUN_UNION (k, count) run;                                                                    \
      UNROLL for (int place = 0; place < (count); place++)                                         \
          EACH (IMAGE_##k##_CHANNELS, LANE_PUT, (pixels)[place],                                   \
                run.scalars + place * IMAGE_##k##_CHANNELS);                                       \
      RUN_MOVE (MOVE_OUT, k, run, PIXEL_ADDRESS (k, image, x, y), (count)*IMAGE_##k##_PIXEL_SIZE); \
    }                                                                                              \
  while (0)
