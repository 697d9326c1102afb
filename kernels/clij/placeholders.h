/* The part of the CLIJ placeholders that is the same for all images. core/clij/dialect/macros.c
 * adds the rest, among it this list for each image k:
 *
 *   GGPU_IMAGE_k   kind, dimensions, tag, channels, component type, pixel type, conversion
 *
 * The kind is IN_BUFFER, or an image object's layout. The tag ends the names of the functions that
 * read and write it. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

/* OpenCL defines these only where it has doubles. */
#ifndef M_PI
#define M_E M_E_F
#define M_LOG2E M_LOG2E_F
#define M_LOG10E M_LOG10E_F
#define M_LN2 M_LN2_F
#define M_LN10 M_LN10_F
#define M_PI M_PI_F
#define M_PI_2 M_PI_2_F
#define M_PI_4 M_PI_4_F
#define M_1_PI M_1_PI_F
#define M_2_PI M_2_PI_F
#define M_2_SQRTPI M_2_SQRTPI_F
#define M_SQRT2 M_SQRT2_F
#define M_SQRT1_2 M_SQRT1_2_F
#endif

#ifndef MAX_ARRAY_SIZE
#define MAX_ARRAY_SIZE 1000
#endif

/* Positions */

#define GGPU_RETURN_OUTSIDE(width, height)                                       \
  if (get_global_id (0) >= (uint)(width) || get_global_id (1) >= (uint)(height)) \
  return

#define GGPU_POS_TYPE_1(type) type
#define GGPU_POS_TYPE_2(type) type##2
#define GGPU_POS_TYPE_3(type) type##4
#define GGPU_POS_1(type, x, y, z, w) ((type)(x))
#define GGPU_POS_2(type, x, y, z, w) ((type##2) ((x), (y)))
#define GGPU_POS_3(type, x, y, z, w) ((type##4) ((x), (y), (z), (w)))

#define GGPU_OBJECT_AT_1(at) (at)
#define GGPU_OBJECT_AT_2(at) (at).xy
#define GGPU_OBJECT_AT_3(at) (at)
#define GGPU_BUFFER_AT_1(at) (int4) ((at), 0, 0, 0)
#define GGPU_BUFFER_AT_2(at) (int4) ((at).xy, 0, 0)
#define GGPU_BUFFER_AT_3(at) (at)

/* Buffers */

#define GGPU_BUFFER_SIZE(image) (((__global const int4 *)(image))[-1])

#define GGPU_LOAD_PLAIN_1(index, image) image[index]
#define GGPU_LOAD_PLAIN_2 vload2
#define GGPU_LOAD_PLAIN_3 vload3
#define GGPU_LOAD_PLAIN_4 vload4
#define GGPU_LOAD_HALF_1 vload_half
#define GGPU_LOAD_HALF_2 vload_half2
#define GGPU_LOAD_HALF_3 vload_half3
#define GGPU_LOAD_HALF_4 vload_half4
#define GGPU_STORE_PLAIN_1(value, index, image) image[index] = value
#define GGPU_STORE_PLAIN_2 vstore2
#define GGPU_STORE_PLAIN_3 vstore3
#define GGPU_STORE_PLAIN_4 vstore4
#define GGPU_STORE_HALF_1 vstore_half_rte
#define GGPU_STORE_HALF_2 vstore_half2_rte
#define GGPU_STORE_HALF_3 vstore_half3_rte
#define GGPU_STORE_HALF_4 vstore_half4_rte

#define GGPU_INDEX(at, size) (((size_t)(uint)(at.z * size.y + at.y)) * (uint)size.x + (uint)at.x)

#define GGPU_DEFINE_BUFFER(tag, stored, pixel, channels, method)                             \
  pixel ggpu_read_##tag (__global const stored *image, int4 at)                              \
  {                                                                                          \
    const int4 size = GGPU_BUFFER_SIZE (image);                                              \
    at = max (min (at, size - 1), 0);                                                        \
    return GGPU_LOAD_##method##_##channels (GGPU_INDEX (at, size), image);                   \
  }                                                                                          \
  void ggpu_write_##tag (__global stored *image, int4 at, pixel value)                       \
  {                                                                                          \
    const int4 size = GGPU_BUFFER_SIZE (image);                                              \
    if ((uint)at.x < (uint)size.x && (uint)at.y < (uint)size.y && (uint)at.z < (uint)size.z) \
      GGPU_STORE_##method##_##channels (value, GGPU_INDEX (at, size), image);                \
  }

#define GGPU_READ_IN_BUFFER(d, tag, n, convert, image, sampler, at) \
  ggpu_read_##tag (image, GGPU_BUFFER_AT_##d (at))
#define GGPU_WRITE_IN_BUFFER(d, tag, n, image, at, value) \
  ggpu_write_##tag (image, GGPU_BUFFER_AT_##d (at), value)
#define GGPU_SIZE_X_IN_BUFFER(image) GGPU_BUFFER_SIZE (image).x
#define GGPU_SIZE_Y_IN_BUFFER(image) GGPU_BUFFER_SIZE (image).y
#define GGPU_SIZE_Z_IN_BUFFER(image) GGPU_BUFFER_SIZE (image).z

/* Image objects */

#define GGPU_OBJECT_1D image1d_t
#define GGPU_OBJECT_2D image2d_t
#define GGPU_OBJECT_2D_ARRAY image2d_array_t
#define GGPU_OBJECT_3D image3d_t

#define GGPU_TAKE_1(texel) texel.x
#define GGPU_TAKE_2(texel) texel.xy
#define GGPU_TAKE_3(texel) texel.xyz
#define GGPU_TAKE_4(texel) texel
#define GGPU_TEXEL_imagef float
#define GGPU_TEXEL_imagei int
#define GGPU_TEXEL_imageui uint
#define GGPU_FILL_1(type, value) (type##4) ((type)(value), 0, 0, 0)
#define GGPU_FILL_2(type, value) (type##4) (convert_##type##2(value), 0, 0)
#define GGPU_FILL_3(type, value) (type##4) (convert_##type##3(value), 0)
#define GGPU_FILL_4(type, value) convert_##type##4(value)
#define GGPU_FILL(n, type, value) GGPU_FILL_##n (type, value)

/* A device may round a texel towards zero, so it gets one that is a half already. */
float4
ggpu_round_to_half (float4 texel)
{
  const int4 last_place = clamp (ilogb (texel), -14, 16) - 10;
  const float4 rounded = ldexp (rint (ldexp (texel, -last_place)), last_place);

  return select (rounded, rounded * INFINITY, fabs (rounded) > 65504.0f);
}

#define GGPU_TEXEL_ggpu_half float
#define read_ggpu_half read_imagef
#define write_ggpu_half(image, at, texel) write_imagef (image, at, ggpu_round_to_half (texel))

#define GGPU_READ_OBJECT(d, tag, n, convert, image, sampler, at) \
  convert (GGPU_TAKE_##n (read_##tag (image, sampler, GGPU_OBJECT_AT_##d (at))))

/* OpenCL leaves a write outside an image object undefined; the dialect drops it. */
#define GGPU_WRITE_OBJECT(kind, d, tag, n, image, at, value)                                      \
  do                                                                                              \
    {                                                                                             \
      const int4 ggpu_at = GGPU_BUFFER_AT_##d (at);                                               \
      if ((uint)ggpu_at.x < (uint)GGPU_SIZE_X_##kind (image)                                      \
          && (uint)ggpu_at.y < (uint)GGPU_SIZE_Y_##kind (image)                                   \
          && (uint)ggpu_at.z < (uint)GGPU_SIZE_Z_##kind (image))                                  \
        write_##tag (image, GGPU_WRITE_AT_##d (ggpu_at), GGPU_FILL (n, GGPU_TEXEL_##tag, value)); \
    }                                                                                             \
  while (0)
#define GGPU_WRITE_AT_1(at) at.x
#define GGPU_WRITE_AT_2(at) at.xy
#define GGPU_WRITE_AT_3(at) at

#define GGPU_READ_1D GGPU_READ_OBJECT
#define GGPU_WRITE_1D(d, tag, n, image, at, value) \
  GGPU_WRITE_OBJECT (1D, d, tag, n, image, at, value)
#define GGPU_SIZE_X_1D get_image_width
#define GGPU_SIZE_Y_1D(image) 1
#define GGPU_SIZE_Z_1D(image) 1

#define GGPU_READ_2D GGPU_READ_OBJECT
#define GGPU_WRITE_2D(d, tag, n, image, at, value) \
  GGPU_WRITE_OBJECT (2D, d, tag, n, image, at, value)
#define GGPU_SIZE_X_2D get_image_width
#define GGPU_SIZE_Y_2D get_image_height
#define GGPU_SIZE_Z_2D(image) 1

#define GGPU_READ_2D_ARRAY GGPU_READ_OBJECT
#define GGPU_WRITE_2D_ARRAY(d, tag, n, image, at, value) \
  GGPU_WRITE_OBJECT (2D_ARRAY, d, tag, n, image, at, value)
#define GGPU_SIZE_X_2D_ARRAY get_image_width
#define GGPU_SIZE_Y_2D_ARRAY get_image_height
#define GGPU_SIZE_Z_2D_ARRAY(image) ((int)get_image_array_size (image))

#define GGPU_READ_3D GGPU_READ_OBJECT
#define GGPU_WRITE_3D(d, tag, n, image, at, value) \
  GGPU_WRITE_OBJECT (3D, d, tag, n, image, at, value)
#define GGPU_SIZE_X_3D get_image_width
#define GGPU_SIZE_Y_3D get_image_height
#define GGPU_SIZE_Z_3D get_image_depth

/* What kernels call. Each passes GGPU_IMAGE_k through one macro, which spreads it over the
 * parameters of the next. `forced` is version 1's number of dimensions, or 0. */

#define GGPU_DIMENSIONS_0(own) own
#define GGPU_DIMENSIONS_2(own) 2
#define GGPU_DIMENSIONS_3(own) 3
#define GGPU_WIDEN_1(type, pixel) ((type##2) (pixel, 0))
#define GGPU_WIDEN_2(type, pixel) pixel
#define GGPU_WIDEN_3(type, pixel) pixel
#define GGPU_WIDEN_4(type, pixel) pixel
#define GGPU_CALL(macro, arguments) macro arguments

#define GGPU_PIXEL_OF(forced, image, sampler, at, kind, d, tag, n, component, pixel, convert) \
  GGPU_CALL (GGPU_READ_##kind, (GGPU_DIMENSIONS_##forced (d), tag, n, convert, image, sampler, at))
#define GGPU_VECTOR_OF(forced, image, sampler, at, kind, d, tag, n, component, pixel, convert) \
  GGPU_WIDEN_##n (component, GGPU_PIXEL_OF (forced, image, sampler, at, kind, d, tag, n,       \
                                            component, pixel, convert))
#define GGPU_WRITE_TO(forced, image, at, value, kind, d, tag, n, component, pixel, convert) \
  GGPU_CALL (GGPU_WRITE_##kind, (GGPU_DIMENSIONS_##forced (d), tag, n, image, at, convert (value)))
#define GGPU_SIZE_OF(side, image, kind, d, tag, n, component, pixel, convert) \
  GGPU_##side##_##kind (image)

#define GGPU_PIXEL(forced, image, sampler, at, list) \
  GGPU_PIXEL_OF (forced, image, sampler, at, list)
#define GGPU_VECTOR(forced, image, sampler, at, list) \
  GGPU_VECTOR_OF (forced, image, sampler, at, list)
#define GGPU_WRITE(forced, image, at, value, list) GGPU_WRITE_TO (forced, image, at, value, list)
#define GGPU_WIDTH(image, list) GGPU_SIZE_OF (SIZE_X, image, list)
#define GGPU_HEIGHT(image, list) GGPU_SIZE_OF (SIZE_Y, image, list)
#define GGPU_DEPTH(image, list) GGPU_SIZE_OF (SIZE_Z, image, list)

#define READ_PIXEL(image, sampler, at) GGPU_PIXEL (0, image, sampler, at, GGPU_IMAGE_##image)
#define READ_IMAGE(image, sampler, at) GGPU_VECTOR (0, image, sampler, at, GGPU_IMAGE_##image)
#define READ_IMAGE_2D(image, sampler, at) GGPU_VECTOR (2, image, sampler, at, GGPU_IMAGE_##image)
#define READ_IMAGE_3D(image, sampler, at) GGPU_VECTOR (3, image, sampler, at, GGPU_IMAGE_##image)
#define WRITE_IMAGE(image, at, value) GGPU_WRITE (0, image, at, value, GGPU_IMAGE_##image)
#define WRITE_IMAGE_2D(image, at, value) GGPU_WRITE (2, image, at, value, GGPU_IMAGE_##image)
#define WRITE_IMAGE_3D(image, at, value) GGPU_WRITE (3, image, at, value, GGPU_IMAGE_##image)

#define GET_IMAGE_WIDTH(image) GGPU_WIDTH (image, GGPU_IMAGE_##image)
#define GET_IMAGE_HEIGHT(image) GGPU_HEIGHT (image, GGPU_IMAGE_##image)
#define GET_IMAGE_DEPTH(image) GGPU_DEPTH (image, GGPU_IMAGE_##image)
#define GET_IMAGE_IN_WIDTH GET_IMAGE_WIDTH
#define GET_IMAGE_IN_HEIGHT GET_IMAGE_HEIGHT
#define GET_IMAGE_IN_DEPTH GET_IMAGE_DEPTH
#define GET_IMAGE_OUT_WIDTH GET_IMAGE_WIDTH
#define GET_IMAGE_OUT_HEIGHT GET_IMAGE_HEIGHT
#define GET_IMAGE_OUT_DEPTH GET_IMAGE_DEPTH
