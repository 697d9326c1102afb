#include "clij/user-kernel.h"

#include "clij/dialect/args-reader.h"
#include "clij/dialect/folders.h"
#include "clij/objects/channel-render.h"
#include "clij/user-pixels.h"
#include "plan/region.h"
#include "run/backend.h"
#include "run/debug.h"
#include "util/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

enum
{
  LEAST_SIDE = 16 /* Of a piece. */
};

struct GgpuUserKernel
{
  GgpuScript *script;
  const GgpuSignature *signature;
  int n_inputs;
  int inputs[2]; /* Parameters, or -1. */
  int output;
  const char *device_name;
  GeglGpuKernel *kernel;
  int compiles; /* That no debug line has counted yet. */
};

typedef struct
{
  const GgpuKernelSettings *settings;
  GgpuChannelJob job;
  GArray *numbers;
  GgpuStats stats;
  int n_pieces;
} Run;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuUserKernel, ggpu_user_kernel_free)

static void
run_clear (Run *run)
{
  g_clear_pointer (&run->numbers, g_array_unref);
  g_clear_pointer (&run->job.forms, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

/* Of several outputs, the picture is the one with the plain name, and not a flag. Failing that,
 * clEsperanto puts it last and the others first. */
static int
output_rank (const GgpuUserKernel *kernel, int index)
{
  static const char *const plain[] = { "dst", "destination", "output", NULL };
  const char *name = kernel->signature->parameters[index].name;
  const int count = kernel->signature->n_parameters;
  const int place = kernel->script->generation == GGPU_GENERATION_CLESPERANTO ? index : -index;

  return place + count * (g_strv_contains (plain, name) ? 1 : strstr (name, "flag") ? -1 : 0);
}

static gboolean
kernel_assign_roles (GgpuUserKernel *kernel, GError **error)
{
  const GgpuSignature *signature = kernel->signature;
  int found = 0;

  for (int i = 0; i < signature->n_parameters; i++)
    {
      const GgpuParameter *parameter = &signature->parameters[i];

      if (parameter->kind == GGPU_PARAMETER_NUMBER)
        continue;
      if (!ggpu_parameter_is_image (parameter))
        return ggpu_fail (
            error, _ ("The kernel %s takes “%s”, but a filter gives only images and numbers"),
            signature->name, parameter->declaration);
      if (!parameter->is_output && found++ < kernel->n_inputs)
        kernel->inputs[found - 1] = i;
      if (parameter->is_output
          && (kernel->output < 0 || output_rank (kernel, i) > output_rank (kernel, kernel->output)))
        kernel->output = i;
    }

  if (kernel->output < 0)
    return ggpu_fail (error, _ ("The kernel %s has no output image, such as dst"), signature->name);
  if (MAX (found, 1) != kernel->n_inputs)
    return ggpu_fail (error,
                      _ ("The number of input images of the kernel %s is %d. gpu-kernel gives one, "
                         "and gpu-kernel2 two"),
                      signature->name, found);
  return TRUE;
}

/* On a CPU device a kernel is native code in the host's process, and its arguments may be a
 * stranger's. */
static GgpuContext *
context_without_gpu (const GgpuScript *script, GError **error)
{
  const GgpuDevice *device = ggpu_device_choose ("opencl", error);

  if (device && device->kind == GGPU_DEVICE_CPU && !ggpu_script_is_example (script))
    {
      ggpu_fail (error,
                 _ ("There is no GPU, and on a processor a faulty kernel can harm this program. To "
                    "run %s on %s, start the program with GEGL_GPU_DEVICE=opencl"),
                 script->name, device->name);
      return NULL;
    }

  GgpuContext *context = device ? ggpu_context_shared (device, error) : NULL;
  return context ? ggpu_context_ref (context) : NULL;
}

static GgpuContext *
context_for_script (const GgpuScript *script, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GgpuContext *context = ggpu_backend_start (&cause);

  if (!context && cause->code == GGPU_ERROR_NO_DEVICE
      && g_str_equal (ggpu_backend_wanted (), "auto"))
    {
      g_clear_error (&cause);
      context = context_without_gpu (script, &cause);
    }

  if (!context && cause->code == GGPU_ERROR_SETTINGS)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (!context)
    ggpu_fail_with (
        error, GGPU_ERROR_NO_DEVICE,
        _ ("A kernel needs an OpenCL device, but %s. Install your GPU's OpenCL driver, or "
           "PoCL, and check GEGL_GPU_DEVICE; “gegl-gpu devices” says more"),
        cause->message);
  return context;
}

GgpuUserKernel *
ggpu_user_kernel_new (const char *file, const char *function, int n_inputs, GError **error)
{
  g_autoptr (GgpuUserKernel) kernel = g_new (GgpuUserKernel, 1);

  *kernel = (GgpuUserKernel){ .n_inputs = n_inputs, .inputs = { -1, -1 }, .output = -1 };
  kernel->script = ggpu_folders_load (file, error);
  kernel->signature = kernel->script ? ggpu_script_find (kernel->script, function, error) : NULL;
  if (!kernel->signature || !kernel_assign_roles (kernel, error))
    return NULL;

  g_autoptr (GgpuContext) context = context_for_script (kernel->script, error);
  g_autoptr (GeglGpuDevice) device = context ? ggpu_queue_new (context, error) : NULL;
  if (!device)
    return NULL;

  kernel->device_name = gegl_gpu_device_get_info (device)->name;
  kernel->kernel = ggpu_kernel_new (device, kernel->script,
                                    &(GeglGpuKernelDesc){ .function = function }, error);
  return kernel->kernel ? g_steal_pointer (&kernel) : NULL;
}

void
ggpu_user_kernel_free (GgpuUserKernel *kernel)
{
  gegl_gpu_unref (kernel->kernel);
  g_clear_pointer (&kernel->script, ggpu_script_unref);
  g_free (kernel);
}

static gboolean
settings_check_bounds (const GgpuKernelSettings *settings, int n_inputs, GError **error)
{
  if (n_inputs > 1 && gegl_rectangle_is_empty (&settings->bounds[1]))
    return ggpu_fail (error, _ ("The kernel needs a second picture, on the aux pad"));
  if (settings->margin < 0 && gegl_rectangle_is_infinite_plane (&settings->bounds[0]))
    return ggpu_fail (error, _ ("The picture has no edges. Crop it, or set the margin"));
  return TRUE;
}

static gboolean
run_prepare (Run *run, GgpuUserKernel *kernel, GError **error)
{
  const GgpuKernelSettings *settings = run->settings;
  const GgpuPixel output = ggpu_common_output (&settings->common);
  GgpuChannelJob *job = &run->job;

  run->numbers = ggpu_args_read (settings->args, kernel->signature, error);
  if (!run->numbers || !settings_check_bounds (settings, kernel->n_inputs, error))
    return FALSE;

  job->kernel = kernel->kernel;
  job->numbers = run->numbers;
  job->n_inputs = kernel->n_inputs;
  job->alpha = ggpu_kernel_settings_alpha (settings);
  job->output_parameter = kernel->output;
  for (int i = 0; i < kernel->n_inputs; i++)
    {
      job->inputs[i].pixel = ggpu_kernel_settings_pixel (settings, i);
      job->inputs[i].type = ggpu_kernel_settings_type (settings, i);
      job->inputs[i].parameter = kernel->inputs[i];
    }
  job->output = job->inputs[0].pixel.format == settings->common.pixel.format ? output
                                                                             : job->inputs[0].pixel;

  run->stats.compiles = kernel->compiles;
  const gboolean is_compiled = ggpu_channel_job_compile (job, &run->stats, error);
  kernel->compiles = run->stats.compiles;
  return is_compiled;
}

gboolean
ggpu_user_kernel_check (GgpuUserKernel *kernel, const GgpuKernelSettings *settings, GError **error)
{
  g_auto (Run) run = { .settings = settings };

  return run_prepare (&run, kernel, error);
}

/* Halves a piece across its longer side, on to the end of `waiting`. */
static gboolean
piece_split (const GeglRectangle *piece, int margin, GArray *waiting)
{
  if (margin < 0 || MAX (piece->width, piece->height) < 2 * MAX (LEAST_SIDE, margin / 4))
    return FALSE;
  ggpu_rect_push_parts (waiting, piece, piece->width > piece->height,
                        MAX (piece->width, piece->height) / 2);
  return TRUE;
}

static gboolean
run_pieces (Run *run, const GeglRectangle *rect, GError **error)
{
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (GeglRectangle));

  for (g_array_append_vals (waiting, rect, 1); waiting->len > 0;)
    {
      const GeglRectangle piece = g_array_index (waiting, GeglRectangle, waiting->len - 1);
      g_autoptr (GError) cause = NULL;

      g_array_set_size (waiting, waiting->len - 1);
      for (int i = 0; i < run->job.n_inputs; i++)
        run->job.inputs[i].window = ggpu_kernel_settings_window (run->settings, i, &piece);

      if (ggpu_channel_job_render (&run->job, &piece, &run->stats, &cause))
        run->n_pieces++;
      else if (cause->code != GGPU_ERROR_MEMORY)
        return ggpu_fail_with (error, cause->code, _ ("The kernel did not run: %s"),
                               cause->message);
      else if (!piece_split (&piece, run->settings->margin, waiting))
        return ggpu_fail_with (error, GGPU_ERROR_MEMORY,
                               _ ("The picture doesn't fit the device's memory: %s. Set the margin "
                                  "to how far the kernel reads, or raise GEGL_GPU_MEMORY"),
                               cause->message);
    }
  return TRUE;
}

/* Where the kernel's image of aux reaches outside it, its edge repeats. */
static GeglBuffer *
aux_extend (const GgpuKernelSettings *settings, const GgpuKernelRequest *request,
            GeglRectangle *window)
{
  const GeglRectangle held = ggpu_kernel_settings_required (settings, 1, &request->rect);
  const GeglRectangle reach = ggpu_kernel_settings_window (settings, 0, &request->rect);

  *window = ggpu_kernel_settings_window (settings, 1, &request->rect);
  if (settings->margin >= 0)
    gegl_rectangle_bounding_box (window, window, &reach);
  if (gegl_rectangle_contains (&held, window))
    return g_object_ref (request->inputs[1]);

  g_autoptr (GeglBuffer) part = gegl_buffer_create_sub_buffer (request->inputs[1], &held);
  GeglBuffer *extended = gegl_buffer_new (window, gegl_buffer_get_format (part));

  gegl_buffer_copy (part, window, GEGL_ABYSS_CLAMP, extended, window);
  return extended;
}

static GeglBuffer *
buffer_convert (GeglBuffer *buffer, const Babl *format)
{
  if (gegl_buffer_get_format (buffer) == format)
    return g_object_ref (buffer);

  GeglBuffer *converted = gegl_buffer_new (gegl_buffer_get_extent (buffer), format);

  gegl_buffer_copy (buffer, NULL, GEGL_ABYSS_NONE, converted, NULL);
  return converted;
}

GeglBuffer *
ggpu_user_kernel_run (GgpuUserKernel *kernel, const GgpuKernelSettings *settings,
                      const GgpuKernelRequest *request, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  g_auto (Run) run = { .settings = settings, .stats.timed = ggpu_debug_is_on () };
  GgpuChannelInput *inputs = run.job.inputs;
  GeglRectangle aux_window;

  if (!run_prepare (&run, kernel, error))
    return NULL;

  g_autoptr (GeglBuffer) aux
      = kernel->n_inputs > 1 ? aux_extend (settings, request, &aux_window) : NULL;
  g_autoptr (GeglBuffer) output = gegl_buffer_new (&request->rect, run.job.output.format);

  inputs[0].source
      = ggpu_source_for_buffer (request->inputs[0], inputs[0].pixel.format, &settings->bounds[0]);
  if (aux)
    inputs[1].source = ggpu_source_for_buffer (aux, inputs[1].pixel.format, &aux_window);
  run.job.sink = ggpu_sink_for_buffer (output);
  if (!run_pieces (&run, &request->rect, error))
    return NULL;

  GeglBuffer *result = buffer_convert (output, ggpu_common_output (&settings->common).format);

  kernel->compiles = 0;
  if (run.stats.timed)
    ggpu_debug_print (&(GgpuDebugLine){
        .name = request->name,
        .backend = "opencl",
        .device = kernel->device_name,
        .format = settings->common.pixel.format,
        .rect = request->rect,
        .algorithm = kernel->signature->name,
        .n_pieces = run.n_pieces,
        .stats = &run.stats,
        .start = start,
    });
  return result;
}
