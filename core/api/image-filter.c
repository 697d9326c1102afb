/* Runs the plan of a built-in filter on an image. */
#include "api/by-name.h"
#include "cl/steps.h"
#include "clij/objects/image-desc.h"
#include "clij/objects/image.h"
#include "util/error.h"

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
plan_run (GgpuBatch *batch, const GgpuPlan *plan, GeglGpuImage *const *sources,
          GeglGpuImage *result)
{
  const GeglGpuImageDesc *desc = &(*sources)->desc;
  const GeglRectangle bounds = { 0, 0, desc->width, desc->height };
  const GeglRectangle made = ggpu_plan_output_bounds (plan, &bounds);
  g_autofree GeglRectangle *regions = ggpu_regions_new (plan, &bounds, &made);
  GgpuClPlan work = { plan, regions, .bounds = bounds };

  if (desc->depth == 1 && desc->width % GGPU_IMAGE_RUN == 0 && made.width % GGPU_IMAGE_RUN == 0)
    {
      GgpuClImage output = ggpu_image_pixels (result);

      output.x = made.x;
      output.y = made.y;
      for (int i = 0; i < ggpu_plan_count_sources (plan); i++)
        work.sources[i] = ggpu_image_pixels (sources[i]);
      work.output = &output;
      ggpu_cl_run_plan (batch, &work);
      return;
    }

  for (int layer = 0; layer < desc->depth && ggpu_batch_is_live (batch); layer++)
    {
      for (int i = 0; i < ggpu_plan_count_sources (plan); i++)
        {
          GgpuClImage *copy = &work.sources[i];

          *copy = ggpu_batch_image (batch, 0, 0, desc->width, desc->height, sources[i]->pixel_size);
          rows_copy (batch, image_rows (sources[i], layer),
                     (Rows){ copy->memory, .pitch = copy->pitch }, desc->height);
        }

      const GgpuClImage output = ggpu_cl_run_plan (batch, &work);

      rows_copy (batch, (Rows){ output.memory, .pitch = output.pitch }, image_rows (result, layer),
                 made.height);
      ggpu_batch_release (batch, output.memory);
    }
}

static void
images_run_plan (GeglGpuImage *const *sources, const GgpuPlan *plan, GeglGpuImage *result)
{
  GgpuBatch *batch = ggpu_queue_batch (result->device);

  for (int i = 0; i < ggpu_plan_count_sources (plan); i++)
    ggpu_image_open_buffer (sources[i], GEGL_ACCESS_READ);
  ggpu_image_open_buffer (result, GEGL_ACCESS_WRITE);
  if (plan->n_steps == 0)
    rows_copy (batch, image_rows (*sources, 0), image_rows (result, 0),
               result->desc.height * result->desc.depth);
  else
    plan_run (batch, plan, sources, result);
  ggpu_image_close_buffer (result, GEGL_ACCESS_WRITE);
  for (int i = 0; i < ggpu_plan_count_sources (plan); i++)
    ggpu_image_close_buffer (sources[i], GEGL_ACCESS_READ);
}

/* Leaves `aux` NULL if there is no such argument. */
static gboolean
args_find_aux (const GeglGpuArg *args, int n_args, const GeglGpuImage *image, GeglGpuImage **aux,
               GError **error)
{
  for (int i = 0; i < n_args; i++)
    if (g_strcmp0 (args[i].name, "aux") == 0)
      {
        if (args[i].kind != GEGL_GPU_ARG_KIND_IMAGE || !args[i].data)
          return ggpu_fail (error, "The argument “aux” takes an image");
        *aux = (GeglGpuImage *)args[i].data;
      }
  if (!*aux)
    return TRUE;

  const GeglGpuImageDesc *desc = &(*aux)->desc;

  if ((*aux)->device != image->device)
    return ggpu_fail (error, "The image “aux” is on another device");
  if (desc->width != image->desc.width || desc->height != image->desc.height
      || desc->depth != image->desc.depth)
    return ggpu_fail (error, "The image “aux” is %d×%d×%d, but the first is %d×%d×%d", desc->width,
                      desc->height, desc->depth, image->desc.width, image->desc.height,
                      image->desc.depth);
  return ggpu_image_desc_check_format (desc, error);
}

GeglGpuImage *
gegl_gpu_image_filter (GeglGpuImage *image, const char *filter, const GeglGpuArg *args, int n_args,
                       GError **error)
{
  GGPU_NEED (image, NULL);
  GGPU_NEED (filter, NULL);
  if (n_args > 0)
    GGPU_NEED (args, NULL);

  GeglGpuImage *aux = NULL;

  if (!ggpu_image_desc_check_format (&image->desc, error)
      || !args_find_aux (args, n_args, image, &aux, error))
    return NULL;

  g_autoptr (GgpuPlan) plan = ggpu_filter_plan_by_name (
      filter, image->desc.format, aux ? aux->desc.format : NULL, args, n_args, error);
  GeglGpuImageDesc desc = image->desc;
  GGPU_QUEUE_LOCK (image->device);

  if (!plan || !ggpu_image_check_idle (image, error)
      || (aux && !ggpu_image_check_idle (aux, error)))
    return NULL;
  if (aux && plan->aux.format && plan->aux.format != aux->desc.format)
    {
      ggpu_fail (error, "The image “aux” must be grey or RGB");
      return NULL;
    }

  desc.format = plan->output.format;
  desc.width += plan->growth.left + plan->growth.right;
  desc.height += plan->growth.top + plan->growth.bottom;
  g_autoptr (GeglGpuImage) result = ggpu_image_new (image->device, &desc, error);
  if (!result)
    return NULL;

  /* Finishing gives the steps' memory back. */
  images_run_plan ((GeglGpuImage *[]){ image, aux }, plan, result);
  return ggpu_queue_finish (image->device, error) ? g_steal_pointer (&result) : NULL;
}
