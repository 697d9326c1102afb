#include "clij/user-kernel.h"

#include "clij/dialect/folders.h"
#include "run/backend.h"
#include "util/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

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

static char *
origin_new (const char *file, const char *function)
{
  g_autofree char *stamp = ggpu_folders_stamp (file);

  return g_strjoin ("\n", file, function, stamp, NULL);
}

GgpuUserKernel *
ggpu_user_kernel_new (const char *file, const char *function, int n_inputs, GError **error)
{
  g_autoptr (GgpuUserKernel) kernel = g_atomic_rc_box_new (GgpuUserKernel);

  *kernel = (GgpuUserKernel){ .n_inputs = n_inputs, .inputs = { -1, -1 }, .output = -1 };
  kernel->origin = origin_new (file, function);
  kernel->script = ggpu_folders_load (file, error);
  kernel->signature = kernel->script ? ggpu_script_find (kernel->script, function, error) : NULL;
  if (!kernel->signature || !kernel_assign_roles (kernel, error))
    return NULL;

  g_autoptr (GgpuContext) context = context_for_script (kernel->script, error);
  g_autoptr (GeglGpuDevice) device = context ? ggpu_queue_new (context, error) : NULL;
  if (!device)
    return NULL;

  kernel->kernel = ggpu_kernel_new (device, kernel->script,
                                    &(GeglGpuKernelDesc){ .function = function }, error);
  return kernel->kernel ? g_steal_pointer (&kernel) : NULL;
}

GgpuUserKernel *
ggpu_user_kernel_ref_if_current (GgpuUserKernel *kernel, const char *file, const char *function)
{
  g_autofree char *origin = origin_new (file, function);

  return g_str_equal (origin, kernel->origin) ? g_atomic_rc_box_acquire (kernel) : NULL;
}

static void
kernel_clear (gpointer data)
{
  GgpuUserKernel *kernel = data;

  gegl_gpu_unref (kernel->kernel);
  g_clear_pointer (&kernel->script, ggpu_script_unref);
  g_free (kernel->origin);
}

void
ggpu_user_kernel_unref (GgpuUserKernel *kernel)
{
  g_atomic_rc_box_release_full (kernel, kernel_clear);
}
