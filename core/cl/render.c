#include "cl/render.h"

#include "cl/steps.h"
#include "cl/transfer.h"

/* Kernels read 16 bytes at once where a result starts a multiple of this many pixels into its
 * input, so the input may begin a little early. */
enum
{
  ALIGNMENT = 8
};

static GgpuClImage
batch_input (GgpuBatch *batch, const GgpuPlan *plan, GgpuRegions *regions,
             const GeglRectangle *bounds)
{
  GeglRectangle *rect = &regions->of[0];
  int lead = (ALIGNMENT - (regions->of[1].x - rect->x) % ALIGNMENT) % ALIGNMENT;

  if ((gint64)rect->x - lead >= bounds->x && rect->width < bounds->width - lead)
    {
      rect->x -= lead;
      rect->width += lead;
    }
  return ggpu_batch_image (batch, rect->x, rect->y, rect->width, rect->height,
                           ggpu_pixel_size (&plan->input));
}

gboolean
ggpu_cl_measure (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
                 const GeglRectangle *rect, gboolean may_compile, guint64 *bytes, GgpuStats *stats,
                 GError **error)
{
  GgpuBatch *batch = ggpu_batch_new_dry (context);
  GgpuRegions regions;

  ggpu_regions_init (&regions, plan, bounds, rect);

  GgpuClImage input = batch_input (batch, plan, &regions, bounds);

  batch->is_impatient = !may_compile;
  ggpu_cl_run_plan (batch, plan, &regions, &input, NULL);
  *bytes = batch->largest > ggpu_device_largest_buffer (batch->device) ? G_MAXUINT64 : batch->bytes;
  return ggpu_batch_finish (batch, stats, error);
}

gboolean
ggpu_cl_render (GgpuContext *context, const GgpuPlan *plan, const GgpuSource *source,
                const GgpuSink *sink, const GeglRectangle *rect, guint64 bytes, GgpuStats *stats,
                GError **error)
{
  GgpuRegions regions;

  ggpu_regions_init (&regions, plan, &source->bounds, rect);
  ggpu_pool_admit (context->pool, bytes);

  GgpuBatch *batch = ggpu_batch_new (context);
  GgpuClImage input = batch_input (batch, plan, &regions, &source->bounds);

  batch->stats.timed = stats->timed;
  ggpu_cl_upload (batch, source, &input);

  GgpuClImage output = ggpu_cl_run_plan (batch, plan, &regions, &input, NULL);

  ggpu_cl_download (batch, &output, sink);

  gboolean success = ggpu_batch_finish (batch, stats, error);

  ggpu_pool_leave (context->pool, bytes);
  return success;
}
