/* Runs the plan of a built-in filter on an image. */
#include "api/by-name.h"
#include "cl/steps.h"
#include "clij/objects/image-desc.h"
#include "clij/objects/image.h"

/* Rows, from a place in a buffer on. */
typedef struct
{
  const GgpuMemory *memory;
  size_t origin[3];
  size_t pitch;
} Rows;

/* Not through the sub-buffer: PoCL 3.1 crashes when it copies a rectangle of one. */
static Rows
image_rows (const GeglGpuImage *image, int layer)
{
  return (Rows){ image->memory,
                 { image->device->header_size, (size_t)layer * image->desc.height, 0 },
                 image->row_size };
}

static void
rows_copy (GgpuBatch *batch, Rows from, Rows to, int count)
{
  const size_t region[] = { MIN (from.pitch, to.pitch), count, 1 };

  GGPU_ENQUEUE (batch, CopyBufferRect, from.memory->handle, to.memory->handle, from.origin,
                to.origin, region, from.pitch, 0, to.pitch, 0);
}

/* The built-in kernels want padded rows, so each layer is copied unless it has them already. */
static void
plan_run (GgpuBatch *batch, const GgpuPlan *plan, GeglGpuImage *image, GeglGpuImage *result)
{
  const GeglGpuImageDesc *desc = &image->desc;
  const GeglRectangle bounds = { 0, 0, desc->width, desc->height };
  GgpuRegions regions;

  ggpu_regions_init (&regions, plan, &bounds, &bounds);
  if (desc->depth == 1 && desc->width % GGPU_IMAGE_RUN == 0)
    {
      const GgpuClImage input = ggpu_image_pixels (image);
      const GgpuClImage output = ggpu_image_pixels (result);

      ggpu_cl_run_plan (batch, plan, &regions, &input, &output);
      return;
    }

  for (int layer = 0; layer < desc->depth && ggpu_batch_is_live (batch); layer++)
    {
      const GgpuClImage input
          = ggpu_batch_image (batch, 0, 0, desc->width, desc->height, image->pixel_size);

      rows_copy (batch, image_rows (image, layer), (Rows){ input.memory, .pitch = input.pitch },
                 desc->height);

      const GgpuClImage output = ggpu_cl_run_plan (batch, plan, &regions, &input, NULL);

      rows_copy (batch, (Rows){ output.memory, .pitch = output.pitch }, image_rows (result, layer),
                 desc->height);
      ggpu_batch_release (batch, output.memory);
    }
}

static void
image_run_plan (GeglGpuImage *image, const GgpuPlan *plan, GeglGpuImage *result)
{
  GgpuBatch *batch = ggpu_queue_batch (image->device);

  ggpu_image_open_buffer (image, GEGL_ACCESS_READ);
  ggpu_image_open_buffer (result, GEGL_ACCESS_WRITE);
  if (plan->n_steps == 0)
    rows_copy (batch, image_rows (image, 0), image_rows (result, 0),
               image->desc.height * image->desc.depth);
  else
    plan_run (batch, plan, image, result);
  ggpu_image_close_buffer (result, GEGL_ACCESS_WRITE);
  ggpu_image_close_buffer (image, GEGL_ACCESS_READ);
}

GeglGpuImage *
gegl_gpu_image_filter (GeglGpuImage *image, const char *filter, const GeglGpuArg *args, int n_args,
                       GError **error)
{
  g_return_val_if_fail (image && filter && (args || n_args <= 0), NULL);

  if (!ggpu_image_desc_check_format (&image->desc, error))
    return NULL;

  g_autoptr (GgpuPlan) plan
      = ggpu_filter_plan_by_name (filter, image->desc.format, args, n_args, error);
  GeglGpuImageDesc desc = image->desc;
  GGPU_QUEUE_LOCK (image->device);

  if (!plan || !ggpu_image_check_idle (image, error))
    return NULL;

  desc.format = plan->output.format;
  g_autoptr (GeglGpuImage) result = ggpu_image_new (image->device, &desc, error);
  if (!result)
    return NULL;

  /* Finishing gives the steps' memory back. */
  image_run_plan (image, plan, result);
  return ggpu_queue_finish (image->device, error) ? g_steal_pointer (&result) : NULL;
}
