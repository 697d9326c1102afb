/* Checks a kernel's arguments against its signature, and keeps them. */
#include "clij/objects/kernel.h"
#include "util/error.h"

#include <glib/gi18n-lib.h>

gboolean
ggpu_kernel_blame (const GeglGpuKernel *kernel, int index, GError **error)
{
  g_prefix_error (error, _ ("The argument “%s” of %s: "),
                  kernel->signature->parameters[index].declaration, kernel->signature->name);
  return FALSE;
}

static int
kernel_find_parameter (const GeglGpuKernel *kernel, const GeglGpuArg *arg, GError **error)
{
  const GgpuSignature *signature = kernel->signature;
  const int index = arg->name ? ggpu_signature_find (signature, arg->name) : arg->index;

  if (index >= 0 && index < signature->n_parameters)
    return index;

  g_autofree char *text = ggpu_signature_to_string (signature);
  if (arg->name)
    ggpu_fail (error, "There is no parameter “%s” in %s", arg->name, text);
  else
    ggpu_fail (error, "There is no parameter %d in %s", arg->index, text);
  return -1;
}

gboolean
ggpu_parameter_takes_texture (const GgpuParameter *parameter, const GeglGpuImage *image)
{
  return image->texture && ggpu_parameter_is_image (parameter);
}

/* A buffer is read as whatever version 1 declares it to be, so long as no layer is lost. */
static gboolean
image_fits_layout (const GeglGpuImage *image, const GgpuParameter *parameter)
{
  const GeglGpuLayout layout = image->desc.layout;

  if (!parameter->has_layout || layout == parameter->layout)
    return TRUE;
  if (parameter->kind == GGPU_PARAMETER_OBJECT)
    return FALSE;
  if (parameter->layout == GEGL_GPU_LAYOUT_3D)
    return !image->texture || layout == GEGL_GPU_LAYOUT_2D_ARRAY;
  return !image->texture && image->desc.depth == 1;
}

static gboolean
image_check (const GeglGpuKernel *kernel, const GeglGpuImage *image, const GgpuParameter *parameter,
             GError **error)
{
  const gboolean is_pointer = parameter->kind == GGPU_PARAMETER_POINTER;

  if (image->device != kernel->device)
    return ggpu_fail (error, "the image belongs to another GeglGpuDevice");
  if (is_pointer && image->desc.storage == GEGL_GPU_STORAGE_OBJECT)
    return ggpu_fail (error, "it takes a buffer, not an image object");
  if (parameter->kind == GGPU_PARAMETER_OBJECT && !image->texture)
    return ggpu_fail (error, "it takes an image object, not a buffer");
  if (parameter->is_indexed && image->texture)
    return ggpu_fail (error, "the kernel indexes it, so it takes a plain buffer");
  if (is_pointer && parameter->length && parameter->type != image->desc.type)
    return ggpu_fail (error, "it takes an image of %s, not of %s",
                      ggpu_number_type (parameter->type)->nick,
                      ggpu_number_type (image->desc.type)->nick);
  return image_fits_layout (image, parameter) || ggpu_fail (error, "the image has another layout");
}

GBytes *
ggpu_kernel_value (const GeglGpuKernel *kernel, const GeglGpuArg *const *placed, int index,
                   GError **error)
{
  GgpuParameter parameter = kernel->signature->parameters[index];

  if (parameter.pixel_of >= 0)
    {
      const GeglGpuImageDesc *desc
          = &((const GeglGpuImage *)placed[parameter.pixel_of]->data)->desc;

      parameter.type = desc->type == GEGL_GPU_TYPE_HALF ? GEGL_GPU_TYPE_FLOAT : desc->type;
      parameter.length = desc->channels;
    }
  return ggpu_value_new (placed[index], &parameter, kernel->double_as_float, error);
}

static gboolean
arg_has_value (const GeglGpuArg *arg)
{
  return arg->kind == GEGL_GPU_ARG_KIND_NUMBERS || arg->kind == GEGL_GPU_ARG_KIND_TEXT
         || arg->kind == GEGL_GPU_ARG_KIND_BYTES;
}

/* A value of an image's pixel type must wait for the launch, when that image is settled. */
static gboolean
kernel_check_arg (const GeglGpuKernel *kernel, const GeglGpuArg *const *placed, int index,
                  GError **error)
{
  const GgpuParameter *parameter = &kernel->signature->parameters[index];
  const GeglGpuArg *arg = placed[index];

  if (!ggpu_argument_check (arg, error) || !ggpu_argument_check_kind (arg, parameter, error))
    return FALSE;
  if (arg->kind == GEGL_GPU_ARG_KIND_IMAGE)
    return image_check (kernel, arg->data, parameter, error);
  if (!arg_has_value (arg) || parameter->pixel_of >= 0)
    return TRUE;

  g_autoptr (GBytes) value = ggpu_kernel_value (kernel, placed, index, error);
  return value != NULL;
}

gboolean
ggpu_kernel_place_args (const GeglGpuKernel *kernel, const GeglGpuArg *args, int n_args,
                        const GeglGpuArg **placed, GError **error)
{
  for (int i = 0; i < n_args; i++)
    {
      const int index = kernel_find_parameter (kernel, &args[i], error);

      if (index < 0)
        return FALSE;
      placed[index] = &args[i];
      if (!kernel_check_arg (kernel, placed, index, error))
        return ggpu_kernel_blame (kernel, index, error);
    }
  return TRUE;
}

static GeglGpuArg *
arg_copy (const GeglGpuArg *arg)
{
  GeglGpuArg *copy = g_memdup2 (arg, sizeof *arg);

  copy->name = NULL;
  if (arg->kind == GEGL_GPU_ARG_KIND_IMAGE)
    gegl_gpu_ref ((gpointer)arg->data);
  else
    copy->data = arg_has_value (arg) ? g_memdup2 (arg->data, ggpu_argument_size (arg)) : NULL;
  return copy;
}

void
ggpu_argument_free (GeglGpuArg *arg)
{
  (arg->kind == GEGL_GPU_ARG_KIND_IMAGE ? gegl_gpu_unref : g_free) ((gpointer)arg->data);
  g_free (arg);
}

gboolean
gegl_gpu_kernel_set (GeglGpuKernel *kernel, const GeglGpuArg *args, int n_args, GError **error)
{
  GGPU_NEED (kernel, FALSE);
  if (n_args > 0)
    GGPU_NEED (args, FALSE);

  GGPU_QUEUE_LOCK (kernel->device);
  const int count = kernel->signature->n_parameters;
  g_autofree const GeglGpuArg **placed = g_new0 (const GeglGpuArg *, count + 1);

  if (!ggpu_kernel_place_args (kernel, args, n_args, placed, error))
    return FALSE;

  /* Copy all before freeing any: an old argument may hold the last reference to a new one. */
  g_autoptr (GPtrArray) old = g_ptr_array_new_with_free_func ((GDestroyNotify)ggpu_argument_free);
  for (int i = 0; i < count; i++)
    {
      if (placed[i] && kernel->args[i])
        g_ptr_array_add (old, kernel->args[i]);
      if (placed[i])
        kernel->args[i] = arg_copy (placed[i]);
    }
  return TRUE;
}
