#include "clij/objects/image.h"

#include "clij/objects/image-desc.h"
#include "util/error.h"

static const size_t origin[3] = { 0, 0, 0 };

static void
image_take_memory (GeglGpuImage *image)
{
  const gsize header_size = image->device->header_size;
  const cl_int size[4] = { image->desc.width, image->desc.height, image->desc.depth, 1 };
  GgpuBatch *batch = ggpu_queue_batch (image->device);

  image->memory = ggpu_queue_take_memory (image->device, header_size + image->size);
  if (image->memory)
    GGPU_ENQUEUE (batch, FillBuffer, image->memory->handle, size, sizeof size,
                  header_size - sizeof size, sizeof size);
}

static void
image_give_memory (GeglGpuImage *image)
{
  if (image->pixels.handle)
    ggpu_cl.ReleaseMemObject (g_steal_pointer (&image->pixels.handle));
  ggpu_queue_give_memory (image->device, g_steal_pointer (&image->memory));
}

static void
image_clear (gpointer data)
{
  GeglGpuImage *image = data;
  GeglGpuDevice *device = image->device;

  g_rec_mutex_lock (&device->mutex);
  if (image->mapped)
    gegl_gpu_image_unmap (image, NULL);
  image_give_memory (image);
  if (image->texture)
    {
      ggpu_cl.ReleaseMemObject (image->texture);
      ggpu_pool_refund (device->context->pool, image->size);
    }
  g_rec_mutex_unlock (&device->mutex);
  gegl_gpu_unref (device);
}

static void
image_create_texture (GeglGpuImage *image)
{
  GgpuContext *context = image->device->context;
  GgpuBatch *batch = ggpu_queue_batch (image->device);

  if (!ggpu_batch_is_live (batch) || !ggpu_pool_charge (context->pool, image->size, &batch->error))
    return;
  image->texture = ggpu_image_desc_create_texture (&image->desc, context, &batch->error);
  if (!image->texture)
    ggpu_pool_refund (context->pool, image->size);
}

static GeglGpuImage *
image_try_new (GeglGpuDevice *device, const GeglGpuImageDesc *desc, GError **error)
{
  g_autoptr (GeglGpuImage) image = ggpu_object_new (sizeof *image, image_clear);
  GgpuBatch *batch = ggpu_queue_batch (device);

  image->device = gegl_gpu_ref (device);
  image->desc = *desc;
  image->pixel_size = (gsize)desc->channels * ggpu_number_type (desc->type)->size;
  image->row_size = image->pixel_size * desc->width;
  image->size = image->row_size * desc->height * desc->depth;

  if (desc->storage != GEGL_GPU_STORAGE_BUFFER)
    image_create_texture (image);
  image_take_memory (image);
  if (!batch->error)
    return g_steal_pointer (&image);

  /* The failure is this image's alone, and must not hide one of the commands before. */
  if (batch->queue)
    g_propagate_error (error, g_steal_pointer (&batch->error));
  else
    ggpu_queue_finish (device, error);
  return NULL;
}

GeglGpuImage *
ggpu_image_new (GeglGpuDevice *device, const GeglGpuImageDesc *desc, GError **error)
{
  g_autoptr (GError) first_error = NULL;
  GeglGpuImageDesc complete = *desc;

  complete.struct_size = sizeof complete;
  if (!ggpu_image_desc_complete (&complete, device->info, error)
      || !ggpu_queue_flush (device, error))
    return NULL;

  GeglGpuImage *image = image_try_new (device, &complete, &first_error);
  if (g_error_matches (first_error, GGPU_ERROR, GGPU_ERROR_MEMORY))
    {
      if (!ggpu_queue_finish (device, error))
        return NULL;
      ggpu_context_trim (device->context);
      return image_try_new (device, &complete, error);
    }
  if (!image)
    g_propagate_error (error, g_steal_pointer (&first_error));
  return image;
}

GeglGpuImage *
gegl_gpu_image_new (GeglGpuDevice *device, const GeglGpuImageDesc *desc, GError **error)
{
  GGPU_NEED (device, NULL);
  GGPU_NEED (desc, NULL);

  GGPU_QUEUE_LOCK (device);
  GeglGpuImageDesc ours;
  const cl_int zero = 0;

  if (!ggpu_struct_adopt (&ours, sizeof ours, desc, "GeglGpuImageDesc", error))
    return NULL;

  g_autoptr (GeglGpuImage) image = ggpu_image_new (device, &ours, error);
  if (!image)
    return NULL;

  GgpuBatch *batch = ggpu_queue_batch (device);
  cl_mem buffer = ggpu_image_open_buffer (image, GEGL_ACCESS_WRITE);

  GGPU_ENQUEUE (batch, FillBuffer, buffer, &zero, sizeof zero, device->header_size,
                image->memory->size - device->header_size);
  ggpu_image_close_buffer (image, GEGL_ACCESS_WRITE);
  return ggpu_queue_flush (device, error) ? g_steal_pointer (&image) : NULL;
}

const GeglGpuImageDesc *
gegl_gpu_image_get_desc (GeglGpuImage *image)
{
  g_return_val_if_fail (image, NULL);

  return &image->desc;
}

GgpuImageForm
ggpu_image_form (const GeglGpuImage *image)
{
  return (GgpuImageForm){ image->desc.type, image->desc.channels, image->desc.layout,
                          image->texture != NULL };
}

gboolean
ggpu_image_check_idle (const GeglGpuImage *image, GError **error)
{
  return !image->mapped || ggpu_fail (error, "The image is mapped");
}

static void
image_copy_to_texture (GeglGpuImage *image)
{
  const size_t region[] = { image->desc.width, image->desc.height, image->desc.depth };
  GgpuBatch *batch = ggpu_queue_batch (image->device);

  GGPU_ENQUEUE (batch, CopyBufferToImage, image->memory->handle, image->texture,
                image->device->header_size, origin, region);
  image->texture_is_stale = !ggpu_batch_is_live (batch);
}

static void
image_copy_from_texture (GeglGpuImage *image)
{
  const size_t region[] = { image->desc.width, image->desc.height, image->desc.depth };
  GgpuBatch *batch = ggpu_queue_batch (image->device);

  GGPU_ENQUEUE (batch, CopyImageToBuffer, image->texture, image->memory->handle, origin, region,
                image->device->header_size);
}

cl_mem
ggpu_image_open_buffer (GeglGpuImage *image, GeglAccessMode access)
{
  if (!image->memory)
    image_take_memory (image);
  if (!image->memory)
    return NULL;

  if (image->desc.storage == GEGL_GPU_STORAGE_OBJECT && (access & GEGL_ACCESS_READ))
    image_copy_from_texture (image);
  return image->memory->handle;
}

void
ggpu_image_close_buffer (GeglGpuImage *image, GeglAccessMode access)
{
  const gboolean was_written = (access & GEGL_ACCESS_WRITE) != 0;

  if (image->desc.storage != GEGL_GPU_STORAGE_OBJECT)
    image->texture_is_stale |= was_written;
  else if (image->memory)
    {
      if (was_written)
        image_copy_to_texture (image);
      image_give_memory (image);
    }
}

GgpuClImage
ggpu_image_pixels (GeglGpuImage *image)
{
  const cl_buffer_region region = { image->device->header_size, image->size };
  GgpuBatch *batch = ggpu_queue_batch (image->device);
  cl_int status;

  if (!image->pixels.handle && image->memory && ggpu_batch_is_live (batch))
    {
      image->pixels.size = image->size;
      image->pixels.handle = ggpu_cl.CreateSubBuffer (
          image->memory->handle, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
      ggpu_cl_check (status, "clCreateSubBuffer", &batch->error);
    }
  return (GgpuClImage){
    .memory = &image->pixels,
    .width = image->desc.width,
    .height = image->desc.height * image->desc.depth,
    .pixel_size = image->pixel_size,
    .pitch = image->row_size,
  };
}

cl_mem
ggpu_image_open_texture (GeglGpuImage *image)
{
  if (image->desc.storage == GEGL_GPU_STORAGE_BACKED && image->texture_is_stale)
    image_copy_to_texture (image);
  return image->texture;
}

void
ggpu_image_close_texture (GeglGpuImage *image, gboolean was_written)
{
  if (image->desc.storage == GEGL_GPU_STORAGE_BACKED && was_written)
    image_copy_from_texture (image);
}
