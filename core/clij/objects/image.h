/* A GeglGpuImage. Its buffer is a header (clij/dialect/assemble.h) and then packed rows. An OpenCL
 * image object, here called a texture, is filled and read through such a buffer too, so one code
 * path serves all transfers. */
#pragma once

#include "clij/objects/queue.h"

struct GeglGpuImage
{
  GgpuObject object;
  GeglGpuDevice *device;
  GeglGpuImageDesc desc;
  gsize pixel_size;
  gsize row_size;
  gsize size;

  GgpuMemory *memory; /* A plain image object has it only while its buffer is open. */
  GgpuMemory pixels;  /* A sub-buffer without the header, once something has wanted it. */
  cl_mem texture;     /* The image object. */
  gboolean texture_is_stale;

  void *mapped;
  GeglAccessMode mapped_access;
};

/* As gegl_gpu_image_new(), but with no pixels yet: open its buffer for writing next. */
GeglGpuImage *ggpu_image_new (GeglGpuDevice *device, const GeglGpuImageDesc *desc, GError **error);

/* Fails while the image is mapped. */
gboolean ggpu_image_check_idle (const GeglGpuImage *image, GError **error);

/* Between these two, commands may use the buffer in the way that `access` says. The first returns
 * the buffer, or NULL after a failure. */
cl_mem ggpu_image_open_buffer (GeglGpuImage *image, GeglAccessMode access);
void ggpu_image_close_buffer (GeglGpuImage *image, GeglAccessMode access);

/* The open buffer without its header, with all layers as one 2-D image at (0, 0). */
GgpuClImage ggpu_image_pixels (GeglGpuImage *image);

/* The same pair for a kernel's use of the image object. */
cl_mem ggpu_image_open_texture (GeglGpuImage *image);
void ggpu_image_close_texture (GeglGpuImage *image, gboolean was_written);

GgpuImageForm ggpu_image_form (const GeglGpuImage *image);
