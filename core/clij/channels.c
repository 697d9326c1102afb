#include "clij/channels.h"

#include "clij/objects/image-desc.h"
#include "clij/objects/kernel.h"
#include "clij/slices.h"
#include "util/error.h"

/* One number of each pixel, from a place in an image on. */
typedef struct
{
  const GgpuMemory *memory;
  guint32 layout[4]; /* As channels.cl reads it. */
  guint32 unit;      /* 0 if there is no such channel. */
} Channel;

typedef struct
{
  const GgpuChannelCall *call;
  GgpuBatch *batch;
  const GgpuClPlan *work;
  const GgpuStep *step;
  const GgpuClImage *output;
  GgpuSlices slices;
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

static Channel
channel_skip (Channel channel, int columns, int rows)
{
  channel.layout[0] += columns * channel.layout[1] + rows * channel.layout[2];
  return channel;
}

/* From the top left of the source's region on. */
static Channel
render_source_channel (const Render *render, int source, int index)
{
  const GgpuClImage *image = &render->work->sources[source];
  const GeglRectangle *region = &render->work->regions[source];

  return channel_skip (pixels_channel (image, ggpu_plan_pixel (render->work->plan, source), index),
                       region->x - image->x, region->y - image->y);
}

/* From the output's top left on, and not the input region's. */
static Channel
render_crop (const Render *render, Channel channel)
{
  const GeglRectangle *region = &render->work->regions[GGPU_INPUT];

  return channel_skip (channel, render->output->x - region->x, render->output->y - region->y);
}

static void
render_move (const Render *render, Channel from, Channel to, Channel alpha, gboolean divides,
             const GeglRectangle *area)
{
  GgpuBatch *batch = render->batch;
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
render_is_alpha (const Render *render, int channel)
{
  return render->step->to.has_alpha && channel == render->step->to.channels - 1;
}

/* A grey input serves every colour, and one without alpha is opaque. */
static void
render_extract (const Render *render, int source, int channel, GeglGpuImage *image)
{
  const GgpuPixel *pixel = ggpu_plan_pixel (render->work->plan, source);
  const GeglRectangle *region = &render->work->regions[source];
  const int colors = pixel->channels - pixel->has_alpha;
  const Channel alpha
      = pixel->has_alpha ? render_source_channel (render, source, colors) : no_channel;
  const Channel to = image_channel (image, render->call->inputs[source].type);

  if (render_is_alpha (render, channel))
    render_move (render, alpha, to, no_channel, FALSE, region);
  else
    render_move (render, render_source_channel (render, source, MIN (channel, colors - 1)), to,
                 render->step->alpha == GGPU_ALPHA_WEIGHTED ? alpha : no_channel, FALSE, region);
  ggpu_image_close_buffer (image, GEGL_ACCESS_WRITE);
}

/* The source whose size and range an image parameter has. */
static int
call_source (const GgpuChannelCall *call, int parameter)
{
  return call->n_inputs > 1 && parameter == call->inputs[GGPU_AUX].parameter ? GGPU_AUX
                                                                             : GGPU_INPUT;
}

/* Outputs beside the picture start as zeros, and are thrown away. */
static GeglGpuImage *
render_make_image (const Render *render, int parameter, int channel, GError **error)
{
  const GgpuChannelCall *call = render->call;
  const int source = call_source (call, parameter);
  const GeglGpuImageDesc desc = {
    .struct_size = sizeof desc,
    .type = call->forms[parameter].type,
    .width = render->work->regions[source].width,
    .height = render->work->regions[source].height,
    .layout = call->forms[parameter].layout,
    .storage = call->forms[parameter].is_object ? GEGL_GPU_STORAGE_BACKED : GEGL_GPU_STORAGE_BUFFER,
  };

  if (parameter != call->inputs[source].parameter && parameter != call->output_parameter)
    return gegl_gpu_image_new (call->kernel->device, &desc, error);

  GeglGpuImage *image = ggpu_image_new (call->kernel->device, &desc, error);
  if (image)
    render_extract (render, source, channel, image);
  return image;
}

/* Returns the kernel's output. */
static GeglGpuImage *
render_run_kernel (Render *render, int channel, GError **error)
{
  const GgpuChannelCall *call = render->call;
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func (gegl_gpu_unref);
  g_autoptr (GArray) args = g_array_new (FALSE, FALSE, sizeof (GeglGpuArg));
  GeglGpuImage *result = NULL;

  g_array_append_vals (args, call->numbers->data, call->numbers->len);
  for (int i = 0; i < call->kernel->signature->n_parameters; i++)
    {
      if (!ggpu_parameter_is_image (&call->kernel->signature->parameters[i]))
        continue;

      GeglGpuImage *image = render_make_image (render, i, channel, error);
      const GeglGpuArg arg
          = GEGL_GPU_ARG_IMAGE (call->kernel->signature->parameters[i].name, image);

      if (!image)
        return NULL;
      g_ptr_array_add (images, image);
      g_array_append_val (args, arg);
      if (i == call->output_parameter)
        result = image;
    }
  return ggpu_slices_launch (&render->slices, args, error) ? gegl_gpu_ref (result) : NULL;
}

static gboolean
render_channel (Render *render, int channel, GError **error)
{
  const GgpuStep *step = render->step;
  const GgpuType range = render->call->inputs[GGPU_INPUT].type;
  const gboolean is_alpha = render_is_alpha (render, channel);
  const gboolean is_kept = step->alpha == (is_alpha ? GGPU_ALPHA_KEEP : GGPU_ALPHA_ONLY);
  g_autoptr (GeglGpuImage) result = is_kept ? NULL : render_run_kernel (render, channel, error);

  if (!is_kept && !result)
    return FALSE;

  const Channel from = is_kept ? render_source_channel (render, GGPU_INPUT, channel)
                               : image_channel (result, range);
  const Channel alpha = render->alpha ? image_channel (render->alpha, range) : no_channel;

  render_move (render, render_crop (render, from),
               pixels_channel (render->output, &step->to, channel), render_crop (render, alpha),
               TRUE, &render->work->regions[GGPU_N_SOURCES]);
  if (is_alpha && step->alpha == GGPU_ALPHA_WEIGHTED)
    render->alpha = g_steal_pointer (&result);
  return TRUE;
}

/* For a dry batch: takes as much memory as the images of one channel, and the weights. */
static void
render_measure (const Render *render)
{
  const GgpuChannelCall *call = render->call;
  const GgpuSignature *signature = call->kernel->signature;

  for (int i = 0; i < signature->n_parameters; i++)
    {
      const GeglRectangle *region = &render->work->regions[call_source (call, i)];
      const guint64 size
          = (guint64)region->width * region->height * ggpu_number_type (call->forms[i].type)->size;
      const int copies
          = (1 + call->forms[i].is_object)
            * (1 + (i == call->output_parameter && render->step->alpha == GGPU_ALPHA_WEIGHTED));

      for (int copy = 0; copy < copies && ggpu_parameter_is_image (&signature->parameters[i]);
           copy++)
        ggpu_batch_alloc (render->batch, call->kernel->device->header_size + size);
    }
}

void
ggpu_channel_call_launch (const GgpuChannelCall *call, GgpuBatch *batch, const GgpuClPlan *work,
                          const GgpuClImage *output)
{
  GeglGpuDevice *device = call->kernel->device;
  const GeglRectangle *region = &work->regions[GGPU_INPUT];
  Render render = { call,   batch,
                    work,   work->plan->steps,
                    output, { call->kernel, call->forms, region->width, region->height } };
  g_autoptr (GError) error = NULL;
  GGPU_QUEUE_LOCK (device);

  ggpu_batch_note (batch, call->kernel->signature->name);
  if (!batch->queue)
    {
      render_measure (&render);
      return;
    }

  batch->stats.compiles += device->stats.compiles;
  device->stats.compiles = 0;
  ggpu_queue_borrow (device, batch);

  /* From the last, so that alpha is there for the colours. */
  for (int channel = render.step->to.channels - 1; channel >= 0 && !error; channel--)
    render_channel (&render, channel, &error);
  gegl_gpu_unref (render.alpha);
  ggpu_queue_borrow (device, NULL);
  if (error)
    ggpu_batch_fail (batch, error->code, error->message);
}

/* Which images hold floats, in the range of their own type. */
typedef enum
{
  FLOATS_IN_OUTPUT,
  FLOATS_IN_ALL,
  FLOATS_IN_NONE,
} Floats;

static gboolean
call_try_compile (GgpuChannelCall *call, Floats floats, GError **error)
{
  GeglGpuKernel *kernel = call->kernel;
  g_autoptr (GError) cause = NULL;

  for (int i = 0; i < kernel->signature->n_parameters; i++)
    {
      const GgpuType range = call->inputs[call_source (call, i)].type;
      const gboolean holds_floats
          = range != GGPU_TYPE_DOUBLE
            && (floats == FLOATS_IN_ALL
                || (floats == FLOATS_IN_OUTPUT && i == call->output_parameter));

      call->forms[i]
          = (GgpuImageForm){ ggpu_type_to_public (holds_floats ? GGPU_TYPE_FLOAT : range),
                             .channels = 1 };
    }

  if (ggpu_kernel_find_forms (kernel, call->forms, &cause))
    return TRUE;
  if (cause->code != GGPU_ERROR_MEMORY)
    return ggpu_fail_with (error, cause->code, "%s", cause->message);
  ggpu_context_trim (kernel->device->context);
  return ggpu_kernel_find_forms (kernel, call->forms, error) != NULL;
}

gboolean
ggpu_channel_call_compile (GgpuChannelCall *call, gboolean wants_floats, GError **error)
{
  GeglGpuKernel *kernel = call->kernel;
  const int count = kernel->signature->n_parameters;
  g_autofree const GeglGpuArg **placed = g_new0 (const GeglGpuArg *, count);
  GGPU_QUEUE_LOCK (kernel->device);

  call->forms = g_new (GgpuImageForm, count);
  ggpu_slices_prepare (kernel, call->output_parameter);
  if (!ggpu_kernel_place_args (kernel, (const GeglGpuArg *)call->numbers->data,
                               (int)call->numbers->len, placed, error))
    return FALSE;

  /* A kernel may insist that its images have one type, or that they hold integers. */
  for (Floats floats = FLOATS_IN_OUTPUT; wants_floats && floats < FLOATS_IN_NONE; floats++)
    {
      g_autoptr (GError) cause = NULL;

      if (call_try_compile (call, floats, &cause))
        return TRUE;
      if (cause->code != GGPU_ERROR_BUILD)
        return ggpu_fail_with (error, cause->code, "%s", cause->message);
    }
  return call_try_compile (call, FLOATS_IN_NONE, error);
}
