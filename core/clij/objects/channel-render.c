#include "clij/objects/channel-render.h"

#include "cl/transfer.h"
#include "clij/objects/image-desc.h"
#include "clij/objects/kernel.h"
#include "util/error.h"

#include <string.h>

enum
{
  /* The cost of a user's kernel is unknown, and a display's watchdog allows about two seconds. */
  MOST_LAUNCH_PIXELS = 2 << 20
};

/* One number of each pixel, from a place in an image on. */
typedef struct
{
  const GgpuMemory *memory;
  guint32 layout[4]; /* As channels.cl reads it. */
  guint32 unit;      /* 0 if there is no such channel. */
} Channel;

typedef struct
{
  const GgpuChannelJob *job;
  GeglGpuDevice *device;
  const GgpuSignature *signature;
  GgpuClImage inputs[2];
  GgpuClImage output;
  GeglGpuImage *alpha; /* The kernel's result for it, while colours need it as their weight. */
} Render;

static const Channel no_channel;

static Channel
pixels_channel (const GgpuClImage *image, const GgpuPixel *pixel, int index)
{
  return (Channel){
    image->memory,
    { index * ggpu_type_size (pixel->type), image->pixel_size, image->pitch,
      ggpu_type_to_public (pixel->type) },
    (guint32)ggpu_type_unit (pixel->type),
  };
}

static Channel
image_channel (const GeglGpuImage *image, GgpuType range)
{
  return (Channel){
    image->memory,
    { image->device->header_size, image->pixel_size, image->row_size, image->desc.type },
    (guint32)ggpu_type_unit (range),
  };
}

/* From the output's top left on, and not the window's. */
static Channel
render_crop (const Render *render, Channel channel)
{
  channel.layout[0] += (render->output.x - render->inputs[0].x) * channel.layout[1]
                       + (render->output.y - render->inputs[0].y) * channel.layout[2];
  return channel;
}

static void
render_move (const Render *render, Channel from, Channel to, Channel alpha, gboolean divides,
             const GgpuClImage *area)
{
  GgpuBatch *batch = ggpu_queue_batch (render->device);
  g_autofree char *definitions = g_strdup_printf (
      "#define HAS_DOUBLES %d\n"
      "enum { TYPE_U8 = %d, TYPE_U16 = %d, TYPE_U32 = %d, TYPE_HALF = %d, TYPE_FLOAT = %d,\n"
      "       TYPE_DOUBLE = %d };\n",
      batch->device->has_doubles, GEGL_GPU_TYPE_U8, GEGL_GPU_TYPE_U16, GEGL_GPU_TYPE_U32,
      GEGL_GPU_TYPE_HALF, GEGL_GPU_TYPE_FLOAT, GEGL_GPU_TYPE_DOUBLE);
  const guint32 units[4] = { from.unit, to.unit, alpha.unit, 0 };
  const GgpuArg args[] = {
    ggpu_arg_memory (from.memory),
    ggpu_arg_bytes (from.layout, sizeof from.layout),
    ggpu_arg_memory (to.memory),
    ggpu_arg_bytes (to.layout, sizeof to.layout),
    ggpu_arg_memory (alpha.memory),
    ggpu_arg_bytes (alpha.layout, sizeof alpha.layout),
    ggpu_arg_bytes (units, sizeof units),
    ggpu_arg_int2 (area->width, area->height),
    ggpu_arg_int (divides),
  };
  const GgpuLaunch launch = {
    ggpu_batch_program (batch, "clij/channels.cl", definitions),
    "move_channel",
    GGPU_ARGS (args),
    { area->width, area->height },
    { 64, 4 },
    .cost = 100,
  };

  ggpu_batch_launch (batch, &launch);
}

static gboolean
job_is_alpha (const GgpuChannelJob *job, int channel)
{
  return job->output.has_alpha && channel == job->output.channels - 1;
}

/* A grey input serves every colour, and one without alpha is opaque. */
static void
render_extract (const Render *render, int index, int channel, GeglGpuImage *image)
{
  const GgpuChannelInput *input = &render->job->inputs[index];
  const GgpuPixel *pixel = &input->pixel;
  const GgpuClImage *pixels = &render->inputs[index];
  const int colors = pixel->channels - pixel->has_alpha;
  const Channel alpha = pixel->has_alpha ? pixels_channel (pixels, pixel, colors) : no_channel;
  const Channel to = image_channel (image, input->type);

  if (job_is_alpha (render->job, channel))
    render_move (render, alpha, to, no_channel, FALSE, pixels);
  else
    render_move (render, pixels_channel (pixels, pixel, MIN (channel, colors - 1)), to,
                 render->job->alpha == GGPU_ALPHA_WEIGHTED ? alpha : no_channel, FALSE, pixels);
  ggpu_image_close_buffer (image, GEGL_ACCESS_WRITE);
}

/* Outputs beside the picture start as zeros, and are thrown away. */
static GeglGpuImage *
render_make_image (const Render *render, int parameter, int channel, GError **error)
{
  const GgpuChannelJob *job = render->job;
  const int index = job->n_inputs > 1 && parameter == job->inputs[1].parameter;
  const GeglGpuImageDesc desc = {
    .struct_size = sizeof desc,
    .type = job->forms[parameter].type,
    .width = job->inputs[index].window.width,
    .height = job->inputs[index].window.height,
    .layout = job->forms[parameter].layout,
    .storage = job->forms[parameter].is_object ? GEGL_GPU_STORAGE_BACKED : GEGL_GPU_STORAGE_BUFFER,
  };

  if (parameter != job->inputs[index].parameter && parameter != job->output_parameter)
    return gegl_gpu_image_new (render->device, &desc, error);

  GeglGpuImage *image = ggpu_image_new (render->device, &desc, error);
  if (image)
    render_extract (render, index, channel, image);
  return image;
}

static gboolean
render_launch (const Render *render, const GArray *args, GError **error)
{
  GeglGpuKernel *kernel = render->job->kernel;
  const gsize width = render->inputs[0].width;
  const gsize height = render->inputs[0].height;
  const gsize band
      = kernel->guard ? MAX (MOST_LAUNCH_PIXELS / MAX (width, 1) / 64, 1) * 64 : height;
  const GeglGpuKernelInfo *info = ggpu_kernel_compile (kernel, render->job->forms, error);

  /* One group size for all pictures, since some drivers compile for each. */
  for (gsize y = 0; info && y < height; y += band)
    {
      GeglGpuLaunch launch = { sizeof launch, { width, MIN (band, height - y) }, { 0, y } };

      if (kernel->guard || info->compiled_group_size[0])
        launch.fit = GEGL_GPU_FIT_ROUND;
      if (kernel->guard && info->max_group_size >= 128
          && render->device->info->max_group_sides[1] >= 4)
        memcpy (launch.local, (gsize[]){ 32, 4, 1 }, sizeof launch.local);

      g_autoptr (GeglGpuEvent) event = gegl_gpu_kernel_launch (
          kernel, &launch, (const GeglGpuArg *)args->data, (int)args->len, error);
      if (!event)
        return FALSE;
    }
  return info != NULL;
}

/* Returns the kernel's output. */
static GeglGpuImage *
render_run_kernel (const Render *render, int channel, GError **error)
{
  const GgpuChannelJob *job = render->job;
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func (gegl_gpu_unref);
  g_autoptr (GArray) args = g_array_new (FALSE, FALSE, sizeof (GeglGpuArg));
  GeglGpuImage *result = NULL;

  g_array_append_vals (args, job->numbers->data, job->numbers->len);
  for (int i = 0; i < render->signature->n_parameters; i++)
    {
      if (!ggpu_parameter_is_image (&render->signature->parameters[i]))
        continue;

      GeglGpuImage *image = render_make_image (render, i, channel, error);
      const GeglGpuArg arg = GEGL_GPU_ARG_IMAGE (render->signature->parameters[i].name, image);

      if (!image)
        return NULL;
      g_ptr_array_add (images, image);
      g_array_append_val (args, arg);
      if (i == job->output_parameter)
        result = image;
    }
  return render_launch (render, args, error) ? gegl_gpu_ref (result) : NULL;
}

static gboolean
render_channel (Render *render, int channel, GError **error)
{
  const GgpuChannelJob *job = render->job;
  const GgpuChannelInput *input = &job->inputs[0];
  const gboolean is_alpha = job_is_alpha (job, channel);
  const gboolean is_kept = job->alpha == (is_alpha ? GGPU_ALPHA_KEEP : GGPU_ALPHA_ONLY);
  g_autoptr (GeglGpuImage) result = is_kept ? NULL : render_run_kernel (render, channel, error);

  if (!is_kept && !result)
    return FALSE;

  const Channel from = is_kept ? pixels_channel (&render->inputs[0], &input->pixel, channel)
                               : image_channel (result, input->type);
  const Channel alpha = render->alpha ? image_channel (render->alpha, input->type) : no_channel;

  render_move (render, render_crop (render, from),
               pixels_channel (&render->output, &job->output, channel), render_crop (render, alpha),
               TRUE, &render->output);
  if (is_alpha && job->alpha == GGPU_ALPHA_WEIGHTED)
    render->alpha = g_steal_pointer (&result);
  return TRUE;
}

static GgpuClImage
render_take_pixels (const Render *render, const GeglRectangle *rect, const GgpuPixel *pixel)
{
  const gsize pixel_size = ggpu_pixel_size (pixel);
  const gsize pitch = rect->width * pixel_size;

  return (GgpuClImage){ ggpu_queue_take_memory (render->device, pitch * rect->height),
                        rect->x,
                        rect->y,
                        rect->width,
                        rect->height,
                        pixel_size,
                        pitch };
}

static gboolean
render_all (Render *render, GError **error)
{
  const GgpuChannelJob *job = render->job;

  for (int i = 0; i < job->n_inputs; i++)
    ggpu_cl_upload (ggpu_queue_batch (render->device), &job->inputs[i].source, &render->inputs[i]);
  if (!ggpu_queue_flush (render->device, error))
    return FALSE;

  /* From the last, so that alpha is there for the colours. */
  for (int channel = job->output.channels - 1; channel >= 0; channel--)
    if (!render_channel (render, channel, error))
      return FALSE;

  ggpu_cl_download (ggpu_queue_batch (render->device), &render->output, &job->sink);
  return ggpu_queue_finish (render->device, error);
}

static guint64
job_estimate_bytes (const GgpuChannelJob *job)
{
  guint64 bytes = 0;

  for (int i = 0; i < job->n_inputs; i++)
    {
      const GgpuChannelInput *input = &job->inputs[i];
      const int output = i == 0 ? ggpu_pixel_size (&job->output) + ggpu_type_size (input->type) : 0;

      bytes += (guint64)input->window.width * input->window.height
               * (ggpu_pixel_size (&input->pixel) + ggpu_type_size (input->type) + output);
    }
  return bytes;
}

static gboolean
job_try_render (const GgpuChannelJob *job, const GeglRectangle *rect, GError **error)
{
  GeglGpuDevice *device = job->kernel->device;
  Render render = { .job = job, .device = device, .signature = job->kernel->signature };

  render.output = render_take_pixels (&render, rect, &job->output);
  for (int i = 0; i < job->n_inputs; i++)
    render.inputs[i] = render_take_pixels (&render, &job->inputs[i].window, &job->inputs[i].pixel);

  const gboolean is_done = render_all (&render, error);

  ggpu_queue_finish (device, NULL);
  gegl_gpu_unref (render.alpha);
  ggpu_queue_give_memory (device, render.output.memory);
  for (int i = 0; i < job->n_inputs; i++)
    ggpu_queue_give_memory (device, render.inputs[i].memory);
  return is_done;
}

/* Whether a failure deserves one more try, with the pools emptied. If not, hands on `cause`. */
static gboolean
job_recover (const GgpuChannelJob *job, const GError *cause, GError **error)
{
  if (cause->code != GGPU_ERROR_MEMORY)
    return ggpu_fail_with (error, cause->code, "%s", cause->message);
  ggpu_context_trim (job->kernel->device->context);
  return TRUE;
}

gboolean
ggpu_channel_job_render (const GgpuChannelJob *job, const GeglRectangle *rect, GgpuStats *stats,
                         GError **error)
{
  GeglGpuDevice *device = job->kernel->device;
  const guint64 bytes = job_estimate_bytes (job);
  g_autoptr (GError) cause = NULL;
  GGPU_QUEUE_LOCK (device);

  if (bytes > device->context->budget)
    return ggpu_fail_with (error, GGPU_ERROR_MEMORY, "it needs %" G_GUINT64_FORMAT " MiB",
                           (bytes >> 20) + 1);

  ggpu_pool_admit (device->context->pool, bytes);
  device->stats = *stats;

  const gboolean is_done
      = job_try_render (job, rect, &cause)
        || (job_recover (job, cause, error) && job_try_render (job, rect, error));

  *stats = device->stats;
  ggpu_pool_leave (device->context->pool, bytes);
  return is_done;
}

static gboolean
job_check_doubles (const GgpuChannelJob *job, GError **error)
{
  const GeglGpuDeviceInfo *info = job->kernel->device->info;

  for (int i = 0; i < job->n_inputs; i++)
    if (job->inputs[i].pixel.type == GGPU_TYPE_DOUBLE && !info->has_doubles)
      return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED, "%s has no doubles", info->name);
  return TRUE;
}

gboolean
ggpu_channel_job_compile (GgpuChannelJob *job, GgpuStats *stats, GError **error)
{
  GeglGpuKernel *kernel = job->kernel;
  const GgpuScript *script = kernel->script;
  const int count = kernel->signature->n_parameters;
  g_autofree const GeglGpuArg **placed = g_new0 (const GeglGpuArg *, count);
  g_autoptr (GError) cause = NULL;
  GGPU_QUEUE_LOCK (kernel->device);

  job->forms = g_new (GgpuImageForm, count);
  for (int i = 0; i < count; i++)
    {
      const int index = job->n_inputs > 1 && i == job->inputs[1].parameter;

      job->forms[i]
          = (GgpuImageForm){ .type = ggpu_type_to_public (job->inputs[index].type), .channels = 1 };
    }

  /* With a guard the launch can be rounded up and cut into bands, unless the kernel would notice.
   */
  if (script->generation != GGPU_GENERATION_NONE && !script->sees_launch)
    kernel->guard = kernel->names[job->output_parameter];

  kernel->device->stats = *stats;
  const gboolean is_good
      = job_check_doubles (job, error)
        && ggpu_kernel_place_args (kernel, (const GeglGpuArg *)job->numbers->data,
                                   (int)job->numbers->len, placed, error)
        && (ggpu_kernel_find_forms (kernel, job->forms, &cause)
            || (job_recover (job, cause, error)
                && ggpu_kernel_find_forms (kernel, job->forms, error)));
  *stats = kernel->device->stats;
  return is_good;
}
