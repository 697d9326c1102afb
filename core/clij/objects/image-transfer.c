/* Pixels between an image and the host. */
#include "cl/transfer.h"
#include "clij/objects/image-desc.h"
#include "clij/objects/image.h"
#include "util/error.h"

/* `access` is what happens to the image. */
static gboolean
image_transfer (GeglGpuImage *image, GeglAccessMode access, void *pixels, gsize stride,
                GError **error)
{
  GGPU_QUEUE_LOCK (image->device);
  const size_t origin[] = { 0, 0, 0 };
  const size_t region[] = { image->row_size, (size_t)image->desc.height * image->desc.depth, 1 };
  const gboolean is_packed = stride == 0 || stride == image->row_size;
  const gsize offset = image->device->header_size;

  if (!ggpu_image_check_idle (image, error))
    return FALSE;
  if (!is_packed && stride < image->row_size)
    return ggpu_fail (
        error, "The stride, %" G_GSIZE_FORMAT ", is less than a row's %" G_GSIZE_FORMAT " bytes",
        stride, image->row_size);

  GgpuBatch *batch = ggpu_queue_batch (image->device);
  cl_mem buffer = ggpu_image_open_buffer (image, access);
  cl_mem rows = is_packed ? NULL : ggpu_image_pixels (image).memory->handle;

  if (is_packed && access == GEGL_ACCESS_WRITE)
    GGPU_ENQUEUE (batch, WriteBuffer, buffer, CL_FALSE, offset, image->size, pixels);
  else if (is_packed)
    GGPU_ENQUEUE (batch, ReadBuffer, buffer, CL_FALSE, offset, image->size, pixels);
  else if (access == GEGL_ACCESS_WRITE)
    GGPU_ENQUEUE (batch, WriteBufferRect, rows, CL_FALSE, origin, origin, region, image->row_size,
                  0, stride, 0, pixels);
  else
    GGPU_ENQUEUE (batch, ReadBufferRect, rows, CL_FALSE, origin, origin, region, image->row_size, 0,
                  stride, 0, pixels);

  ggpu_image_close_buffer (image, access);
  return ggpu_queue_finish (image->device, error);
}

gboolean
gegl_gpu_image_upload (GeglGpuImage *image, const void *pixels, gsize stride, GError **error)
{
  GGPU_NEED (image, FALSE);
  GGPU_NEED (pixels, FALSE);

  return image_transfer (image, GEGL_ACCESS_WRITE, (void *)pixels, stride, error);
}

gboolean
gegl_gpu_image_download (GeglGpuImage *image, void *pixels, gsize stride, GError **error)
{
  GGPU_NEED (image, FALSE);
  GGPU_NEED (pixels, FALSE);

  return image_transfer (image, GEGL_ACCESS_READ, pixels, stride, error);
}

void *
gegl_gpu_image_map (GeglGpuImage *image, GeglAccessMode access, GError **error)
{
  static const cl_map_flags flags[] = {
    [GEGL_ACCESS_READ] = CL_MAP_READ,
    [GEGL_ACCESS_WRITE] = CL_MAP_WRITE_INVALIDATE_REGION,
    [GEGL_ACCESS_READWRITE] = CL_MAP_READ | CL_MAP_WRITE,
  };

  GGPU_NEED (image, NULL);

  GGPU_QUEUE_LOCK (image->device);
  cl_int status;

  if (access < GEGL_ACCESS_READ || access > GEGL_ACCESS_READWRITE)
    {
      ggpu_fail (error, "The access mode %d is unknown", access);
      return NULL;
    }
  if (!ggpu_image_check_idle (image, error))
    return NULL;

  GgpuBatch *batch = ggpu_queue_batch (image->device);
  cl_mem buffer = ggpu_image_open_buffer (image, access);

  if (ggpu_batch_wait (batch))
    {
      image->mapped_access = access;
      image->mapped = ggpu_cl.EnqueueMapBuffer (batch->queue, buffer, CL_TRUE, flags[access],
                                                image->device->header_size, image->size, 0, NULL,
                                                NULL, &status);
      if (ggpu_cl_check (status, "clEnqueueMapBuffer", &batch->error))
        return image->mapped;
    }
  ggpu_image_close_buffer (image, GEGL_ACCESS_READ);
  ggpu_queue_finish (image->device, error);
  return NULL;
}

gboolean
gegl_gpu_image_unmap (GeglGpuImage *image, GError **error)
{
  GGPU_NEED (image, FALSE);

  GGPU_QUEUE_LOCK (image->device);

  if (!image->mapped)
    return ggpu_fail (error, "The image is not mapped");

  GgpuBatch *batch = ggpu_queue_batch (image->device);

  GGPU_ENQUEUE (batch, UnmapMemObject, image->memory->handle, image->mapped);
  image->mapped = NULL;
  ggpu_image_close_buffer (image, image->mapped_access);
  return ggpu_queue_flush (image->device, error);
}

GeglGpuImage *
gegl_gpu_image_from_buffer (GeglGpuDevice *device, GeglBuffer *buffer, const GeglRectangle *rect,
                            const Babl *format, GeglGpuStorage storage, GError **error)
{
  GGPU_NEED (device, NULL);
  GGPU_NEED (buffer, NULL);
  g_return_val_if_fail (GEGL_IS_BUFFER (buffer), NULL);

  GGPU_QUEUE_LOCK (device);
  const GeglRectangle area = rect ? *rect : *gegl_buffer_get_extent (buffer);
  const GeglGpuImageDesc desc = {
    .width = area.height > 0 ? area.width : 0,
    .height = area.height,
    .storage = storage,
    .format = format ? format : ggpu_pixel_from_format (gegl_buffer_get_format (buffer)).format,
  };
  g_autoptr (GeglGpuImage) image = ggpu_image_new (device, &desc, error);

  if (!image)
    return NULL;

  const GgpuSource source = ggpu_source_for_buffer (buffer, desc.format, &area);
  GgpuBatch *batch = ggpu_queue_batch (device);

  ggpu_image_open_buffer (image, GEGL_ACCESS_WRITE);
  GgpuClImage pixels = ggpu_image_pixels (image);
  pixels.x = area.x;
  pixels.y = area.y;
  ggpu_batch_wait (batch);
  ggpu_cl_upload (batch, &source, &pixels);
  ggpu_image_close_buffer (image, GEGL_ACCESS_WRITE);
  return ggpu_queue_flush (device, error) ? g_steal_pointer (&image) : NULL;
}

GeglBuffer *
gegl_gpu_image_to_buffer (GeglGpuImage *image, GError **error)
{
  GGPU_NEED (image, NULL);

  GGPU_QUEUE_LOCK (image->device);

  if (!ggpu_image_check_idle (image, error) || !ggpu_image_desc_check_format (&image->desc, error))
    return NULL;

  ggpu_image_open_buffer (image, GEGL_ACCESS_READ);

  const GgpuClImage pixels = ggpu_image_pixels (image);
  g_autoptr (GeglBuffer) buffer
      = gegl_buffer_new (GEGL_RECTANGLE (0, 0, pixels.width, pixels.height), image->desc.format);
  const GgpuSink sink = ggpu_sink_for_buffer (buffer);

  ggpu_cl_download (ggpu_queue_batch (image->device), &pixels, &sink);
  ggpu_image_close_buffer (image, GEGL_ACCESS_READ);
  return ggpu_queue_finish (image->device, error) ? g_steal_pointer (&buffer) : NULL;
}
