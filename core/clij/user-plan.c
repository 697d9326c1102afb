#include "clij/user-plan.h"

#include "cl/custom.h"
#include "clij/channels.h"
#include "clij/dialect/args-reader.h"
#include "clij/objects/kernel.h"
#include "clij/user-kernel.h"
#include "util/error.h"

/* What the plan's step carries. */
typedef struct
{
  GgpuClCustom custom;
  GgpuUserKernel *kernel;
  GgpuChannelCall call;
} Launcher;

static void
launcher_clear (gpointer data)
{
  Launcher *launcher = data;

  g_clear_pointer (&launcher->call.numbers, g_array_unref);
  g_free (launcher->call.forms);
  ggpu_user_kernel_unref (launcher->kernel);
}

static void
launcher_unref (Launcher *launcher)
{
  ggpu_custom_unref (&launcher->custom.parent);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Launcher, launcher_unref)

static void
launcher_launch (GgpuClCustom *custom, GgpuBatch *batch, const GgpuClPlan *work,
                 const GgpuClImage *output)
{
  ggpu_channel_call_launch (&((Launcher *)custom)->call, batch, work, output);
}

static void
failure_explain (const GError *cause, GError **error)
{
  if (cause->code == GGPU_ERROR_MEMORY)
    ggpu_fail_with (error, cause->code,
                    _ ("The picture doesn't fit the device's memory: %s. Set the margin "
                       "to how far the kernel reads, or raise GEGL_GPU_MEMORY"),
                    cause->message);
  else
    ggpu_fail_with (error, cause->code, _ ("The kernel did not run: %s"), cause->message);
}

/* Moving a slider must compile nothing, so the previous plan's kernel serves while it can. */
static Launcher *
launcher_new (const GgpuCommon *common, const GgpuKernelSettings *settings, GError **error)
{
  const Launcher *previous
      = common->previous ? (Launcher *)ggpu_plan_custom (common->previous) : NULL;
  GgpuUserKernel *kernel
      = previous
            ? ggpu_user_kernel_ref_if_current (previous->kernel, settings->file, settings->function)
            : NULL;

  if (!kernel)
    kernel = ggpu_user_kernel_new (settings->file, settings->function, settings->n_inputs, error);
  if (!kernel)
    return NULL;

  Launcher *launcher = g_atomic_rc_box_new (Launcher);

  *launcher = (Launcher){
    .custom = { { launcher_clear, settings->margin < 0, common->aux_bounds },
                kernel->kernel->device->context,
                launcher_launch,
                failure_explain },
    .kernel = kernel,
    .call = { kernel->kernel, .n_inputs = kernel->n_inputs, .output_parameter = kernel->output },
  };
  return launcher;
}

static int
pixel_colors (const GgpuPixel *pixel)
{
  return pixel->channels - pixel->has_alpha;
}

/* A source's own pixels, unless aux has another colour model. */
static GgpuPixel
source_stored_pixel (const GgpuCommon *common, int source)
{
  const GgpuPixel *pixel = &common->pixel;
  if (source == GGPU_INPUT)
    return *pixel;

  const GgpuPixel aux = ggpu_pixel_from_format (common->aux_format);
  if (pixel_colors (&aux) == 1
      || (pixel_colors (&aux) == pixel_colors (pixel) && aux.is_ink == pixel->is_ink))
    return aux;
  return ggpu_pixel_with_type (pixel, aux.type);
}

/* Grey or RGB `pixel` with the linear or the sRGB curve. */
static GgpuPixel
pixel_with_curve (const GgpuPixel *pixel, const GgpuCurve *curve)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (const char *color = pixel_colors (pixel) == 1 ? "Y" : "RGB"; *color; color++)
    g_string_append_printf (name, "%c%s%s", *color, curve == ggpu_curve_linear () ? "" : "~",
                            pixel->premultiplied ? "a" : "");
  g_string_append (name, pixel->has_alpha ? "A float" : " float");

  const GgpuPixel floats = ggpu_pixel_from_format (
      babl_format_with_space (name->str, babl_format_get_space (pixel->format)));
  return ggpu_pixel_needs_double (pixel) ? ggpu_pixel_with_type (&floats, GGPU_TYPE_DOUBLE)
                                         : floats;
}

/* The pixels in which a source travels to the device: the stored ones, unless the settings want
 * another curve or straight alpha. */
static GgpuPixel
source_pixel (const GgpuCommon *common, int source)
{
  GgpuCommon own = *common;

  own.pixel = source_stored_pixel (common, source);
  if (own.pixel.premultiplied && !(common->pixel.premultiplied && own.alpha == GGPU_ALPHA_SEPARATE))
    own.pixel = ggpu_pixel_straightened (&own.pixel);

  const GgpuCurve *curve = ggpu_common_light (&own, GGPU_LIGHT_STORED);
  return curve == own.pixel.curve ? own.pixel : pixel_with_curve (&own.pixel, curve);
}

/* The type of the kernel's numbers for a source. */
static GgpuType
source_type (const GgpuCommon *common, GgpuKernelType type, int source)
{
  static const GgpuType types[] = {
    [GGPU_KERNEL_TYPE_U8] = GGPU_TYPE_U8,
    [GGPU_KERNEL_TYPE_U16] = GGPU_TYPE_U16,
    [GGPU_KERNEL_TYPE_FLOAT] = GGPU_TYPE_FLOAT,
  };

  return type == GGPU_KERNEL_TYPE_INPUT ? source_stored_pixel (common, source).type : types[type];
}

static gboolean
launcher_prepare (Launcher *launcher, const GgpuCommon *common, const GgpuKernelSettings *settings,
                  GError **error)
{
  const GgpuUserKernel *kernel = launcher->kernel;
  const GeglGpuDeviceInfo *info = kernel->kernel->device->info;
  GgpuChannelCall *call = &launcher->call;

  call->numbers = ggpu_args_read (settings->args, kernel->signature, error);
  if (!call->numbers)
    return FALSE;
  if (kernel->n_inputs > 1 && !common->aux_format)
    return ggpu_fail (error, _ ("The kernel needs a second picture (aux)"));
  if (settings->margin < 0 && common->is_infinite)
    return ggpu_fail (error, _ ("The picture has no edges. Crop it, or set the margin"));

  for (int source = 0; source < kernel->n_inputs; source++)
    {
      if (source_pixel (common, source).type == GGPU_TYPE_DOUBLE && !info->has_doubles)
        return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED, "%s has no doubles", info->name);
      call->inputs[source] = (GgpuChannelInput){ source_type (common, settings->type, source),
                                                 kernel->inputs[source] };
    }
  return ggpu_channel_call_compile (call, common->precision == GGPU_PRECISION_FLOAT, error);
}

GgpuPlan *
ggpu_user_plan_new (const GgpuCommon *common, const GgpuKernelSettings *settings, GError **error)
{
  g_autoptr (Launcher) launcher = launcher_new (common, settings, error);

  if (launcher && common->lacks_input)
    return ggpu_common_identity (common);
  if (!launcher || !launcher_prepare (launcher, common, settings, error))
    return NULL;

  /* Where other pixels travel than the stored ones, babl converts them on the way in and out. */
  const GgpuPixel from = source_pixel (common, GGPU_INPUT);
  const int margin = MAX (settings->margin, 0);
  const GgpuStep step = {
    .primitive = GGPU_PRIMITIVE_CUSTOM,
    .n_inputs = settings->n_inputs,
    .inputs = { GGPU_INPUT, GGPU_AUX },
    .from = from,
    .to = from.format == common->pixel.format ? ggpu_common_output (common) : from,
    .alpha
    = ggpu_common_is_idle (common) ? GGPU_ALPHA_ONLY : ggpu_common_alpha (common, GGPU_ALPHA_KEEP),
    .halo = { margin, margin, margin, margin },
    .light = from.curve,
    .custom = &launcher->custom.parent,
  };
  GgpuPlan *plan = ggpu_plan_new (&from);

  if (settings->n_inputs > 1)
    plan->aux = source_pixel (common, GGPU_AUX);
  ggpu_plan_add (plan, &step);
  return plan;
}
