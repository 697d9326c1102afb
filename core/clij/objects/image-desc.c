#include "clij/objects/image-desc.h"

#include "util/error.h"

static const GeglGpuType public_types[] = {
  [GGPU_TYPE_U8] = GEGL_GPU_TYPE_U8,       [GGPU_TYPE_U16] = GEGL_GPU_TYPE_U16,
  [GGPU_TYPE_U32] = GEGL_GPU_TYPE_U32,     [GGPU_TYPE_HALF] = GEGL_GPU_TYPE_HALF,
  [GGPU_TYPE_FLOAT] = GEGL_GPU_TYPE_FLOAT, [GGPU_TYPE_DOUBLE] = GEGL_GPU_TYPE_DOUBLE,
};

static const struct
{
  const char *name;
  cl_mem_object_type type;
  cl_device_info limits[3]; /* Of an image object's sides; 0 for a side that is always 1. */
} layouts[] = {
  [GEGL_GPU_LAYOUT_2D]
  = { "2-D", CL_MEM_OBJECT_IMAGE2D, { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT } },
  [GEGL_GPU_LAYOUT_2D_ARRAY] = { "2-D array",
                                 CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                 { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                                   CL_DEVICE_IMAGE_MAX_ARRAY_SIZE } },
  [GEGL_GPU_LAYOUT_3D]
  = { "3-D",
      CL_MEM_OBJECT_IMAGE3D,
      { CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH } },
  [GEGL_GPU_LAYOUT_1D] = { "1-D", CL_MEM_OBJECT_IMAGE1D, { CL_DEVICE_IMAGE2D_MAX_WIDTH } },
};

GeglGpuType
ggpu_type_to_public (GgpuType type)
{
  return public_types[type];
}

static gboolean
desc_follow_format (GeglGpuImageDesc *desc, GError **error)
{
  const GgpuPixel pixel = ggpu_pixel_from_format (desc->format);

  if (pixel.format != desc->format || pixel.channels > 4)
    return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED,
                           "The format “%s” is not grey, RGB or CMYK in at most 4 channels",
                           babl_format_get_encoding (desc->format));
  desc->type = public_types[pixel.type];
  desc->channels = pixel.channels;
  return TRUE;
}

static const Babl *
desc_default_format (const GeglGpuImageDesc *desc)
{
  static const char *const models[] = { "Y float", "YA float", "RGB float", "RGBA float" };
  const GgpuPixel pixel = ggpu_pixel_from_format (babl_format (models[desc->channels - 1]));

  for (GgpuType type = 0; type < G_N_ELEMENTS (public_types); type++)
    if (public_types[type] == desc->type)
      return ggpu_pixel_with_type (&pixel, type).format;
  return NULL;
}

static gboolean
desc_check_size (const GeglGpuImageDesc *desc, const GeglGpuDeviceInfo *info, GError **error)
{
  const gboolean is_line = desc->layout == GEGL_GPU_LAYOUT_1D;
  const double rows = (double)desc->height * desc->depth;
  const double bytes = rows * desc->width * desc->channels * ggpu_number_type (desc->type)->size;

  if (desc->width < 1 || desc->height < 1 || desc->depth < 1 || (is_line && rows > 1)
      || (desc->layout == GEGL_GPU_LAYOUT_2D && desc->depth > 1))
    return ggpu_fail (error, "A %s image can't be %d×%d×%d", layouts[desc->layout].name,
                      desc->width, desc->height, desc->depth);
  if (bytes > (double)info->max_allocation || rows > G_MAXINT)
    return ggpu_fail_with (error, GGPU_ERROR_MEMORY,
                           "An image of %d×%d×%d is larger than the buffers of %s", desc->width,
                           desc->height, desc->depth, info->name);
  return TRUE;
}

gboolean
ggpu_image_desc_complete (GeglGpuImageDesc *desc, const GeglGpuDeviceInfo *info, GError **error)
{
  if (desc->format && !desc_follow_format (desc, error))
    return FALSE;

  desc->channels += desc->channels == 0;
  desc->height += desc->height == 0;
  desc->depth += desc->depth == 0;
  if ((guint)desc->type >= GGPU_N_NUMBER_TYPES || (guint)desc->layout >= G_N_ELEMENTS (layouts)
      || (guint)desc->storage > GEGL_GPU_STORAGE_BACKED)
    return ggpu_fail (error, "The image's type (%d), layout (%d) or storage (%d) is unknown",
                      desc->type, desc->layout, desc->storage);
  if (desc->type > GEGL_GPU_TYPE_DOUBLE || desc->channels < 1 || desc->channels > 4)
    return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED, "An image can't have %d channels of %s",
                           desc->channels, ggpu_number_type (desc->type)->nick);

  if (!desc->format)
    desc->format = desc_default_format (desc);
  return desc_check_size (desc, info, error);
}

gboolean
ggpu_image_desc_check_format (const GeglGpuImageDesc *desc, GError **error)
{
  return desc->format
         || ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED,
                            "GEGL and the built-in filters have no %s pixels",
                            ggpu_number_type (desc->type)->nick);
}

/* These two return what clCreateImage should, unless the question itself fails. */
static cl_int
context_check_format (const GgpuContext *context, cl_mem_object_type layout,
                      const cl_image_format *wanted)
{
  cl_image_format formats[512];
  cl_uint count = 0;

  /* PoCL 3.1 lists this one, but its kernels read and write it wrongly. */
  if (wanted->image_channel_data_type == CL_HALF_FLOAT && wanted->image_channel_order == CL_R
      && ggpu_device_is_pocl (context->device))
    return CL_IMAGE_FORMAT_NOT_SUPPORTED;

  if (!context->device->has_images)
    return CL_IMAGE_FORMAT_NOT_SUPPORTED;

  const cl_int status = ggpu_cl.GetSupportedImageFormats (
      context->handle, CL_MEM_READ_WRITE, layout, G_N_ELEMENTS (formats), formats, &count);

  if (status != CL_SUCCESS)
    return status;
  for (cl_uint i = 0; i < MIN (count, G_N_ELEMENTS (formats)); i++)
    if (formats[i].image_channel_order == wanted->image_channel_order
        && formats[i].image_channel_data_type == wanted->image_channel_data_type)
      return CL_SUCCESS;
  return CL_IMAGE_FORMAT_NOT_SUPPORTED;
}

/* Not every driver refuses an image that is beyond its own limits. */
static cl_int
context_check_size (const GgpuContext *context, const GeglGpuImageDesc *desc)
{
  const cl_device_info *limits = layouts[desc->layout].limits;
  const size_t sides[] = { desc->width, desc->height, desc->depth };

  for (int axis = 0; axis < 3 && limits[axis]; axis++)
    {
      size_t most = 0;
      const cl_int status
          = ggpu_cl.GetDeviceInfo (context->device->id, limits[axis], sizeof most, &most, NULL);

      if (status != CL_SUCCESS)
        return status;
      if (sides[axis] > most)
        return CL_INVALID_IMAGE_SIZE;
    }
  return CL_SUCCESS;
}

cl_mem
ggpu_image_desc_create_texture (const GeglGpuImageDesc *desc, GgpuContext *context, GError **error)
{
  static const cl_channel_order orders[] = { CL_R, CL_RG, CL_RGB, CL_RGBA };
  static const cl_channel_type types[GGPU_N_NUMBER_TYPES] = {
    [GEGL_GPU_TYPE_U8] = CL_UNSIGNED_INT8,   [GEGL_GPU_TYPE_S8] = CL_SIGNED_INT8,
    [GEGL_GPU_TYPE_U16] = CL_UNSIGNED_INT16, [GEGL_GPU_TYPE_S16] = CL_SIGNED_INT16,
    [GEGL_GPU_TYPE_U32] = CL_UNSIGNED_INT32, [GEGL_GPU_TYPE_S32] = CL_SIGNED_INT32,
    [GEGL_GPU_TYPE_HALF] = CL_HALF_FLOAT,    [GEGL_GPU_TYPE_FLOAT] = CL_FLOAT,
  };
  const cl_image_format format = { orders[desc->channels - 1], types[desc->type] };
  const cl_image_desc shape = {
    .image_type = layouts[desc->layout].type,
    .image_width = desc->width,
    .image_height = desc->height,
    .image_depth = desc->layout == GEGL_GPU_LAYOUT_3D ? desc->depth : 1,
    .image_array_size = desc->layout == GEGL_GPU_LAYOUT_2D_ARRAY ? desc->depth : 1,
  };
  cl_int status = context_check_format (context, shape.image_type, &format);
  cl_mem texture = NULL;

  if (status == CL_SUCCESS)
    status = context_check_size (context, desc);
  if (status == CL_SUCCESS)
    texture
        = ggpu_cl.CreateImage (context->handle, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);

  if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_INVALID_IMAGE_SIZE)
    ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED,
                    "%s has no %s image object of %d×%d×%d with %d channels of %s (%s)",
                    context->device->name, layouts[desc->layout].name, desc->width, desc->height,
                    desc->depth, desc->channels, ggpu_number_type (desc->type)->nick,
                    ggpu_cl_status_name (status));
  else
    ggpu_cl_check (status, "making an image object", error);
  return texture;
}
