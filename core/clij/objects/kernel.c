#include "clij/objects/kernel.h"

#include "util/error.h"

#include <string.h>

static void
variant_free (gpointer data)
{
  GgpuVariant *variant = data;

  g_clear_pointer (&variant->program, ggpu_program_free);
  g_clear_error (&variant->error);
  g_free ((gpointer)variant->info.build_log);
  g_free (variant);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuVariant, variant_free)

static void
kernel_clear (gpointer data)
{
  GeglGpuKernel *kernel = data;

  for (int i = 0; i < kernel->signature->n_parameters; i++)
    g_clear_pointer (&kernel->args[i], ggpu_argument_free);
  g_hash_table_unref (kernel->variants);
  g_free (kernel->args);
  g_free (kernel->names);
  g_strfreev (kernel->defines);
  ggpu_script_unref (kernel->script);
  gegl_gpu_unref (kernel->device);
}

GeglGpuKernel *
ggpu_kernel_new (GeglGpuDevice *device, const GgpuScript *script, const GeglGpuKernelDesc *desc,
                 GError **error)
{
  const GgpuSignature *signature = ggpu_script_find (script, desc->function, error);

  if (!signature || !ggpu_defines_check (desc->defines, error))
    return NULL;

  GeglGpuKernel *kernel = ggpu_object_new (sizeof *kernel, kernel_clear);

  kernel->device = gegl_gpu_ref (device);
  kernel->script = ggpu_script_ref (script);
  kernel->signature = signature;
  kernel->defines = g_strdupv ((char **)desc->defines);
  kernel->double_as_float = desc->double_as_float;
  kernel->args = g_new0 (GeglGpuArg *, signature->n_parameters + 1);
  kernel->variants = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, variant_free);
  kernel->names = g_new0 (const char *, signature->n_parameters + 1);
  for (int i = 0; i < signature->n_parameters; i++)
    kernel->names[i] = signature->parameters[i].name;
  return kernel;
}

GeglGpuKernel *
gegl_gpu_kernel_new (GeglGpuDevice *device, const GeglGpuKernelDesc *desc, GError **error)
{
  GGPU_NEED (device, NULL);
  GGPU_NEED (desc, NULL);

  GeglGpuKernelDesc ours;

  if (!ggpu_struct_adopt (&ours, sizeof ours, desc, "GeglGpuKernelDesc", error))
    return NULL;

  g_autoptr (GgpuScript) script = ggpu_script_new (ours.file_name ? ours.file_name : "source",
                                                   ours.source ? ours.source : "", -1, error);
  return script ? ggpu_kernel_new (device, script, &ours, error) : NULL;
}

static gboolean
variant_ask (const GgpuVariant *variant, const GeglGpuKernel *kernel,
             cl_kernel_work_group_info what, gsize size, gpointer value, GError **error)
{
  return ggpu_cl_check (ggpu_cl.GetKernelWorkGroupInfo (variant->handle,
                                                        kernel->device->context->device->id, what,
                                                        size, value, NULL),
                        "clGetKernelWorkGroupInfo", error);
}

static gboolean
variant_describe (GgpuVariant *variant, const GeglGpuKernel *kernel, GError **error)
{
  const GgpuSignature *signature = kernel->signature;
  g_autoptr (GError) cause = NULL;
  const GgpuClKernel *found = ggpu_program_kernel (variant->program, signature->name, &cause);
  GeglGpuKernelInfo *info = &variant->info;
  cl_uint n_args = 0;

  if (!found && strstr (cause->message, ggpu_cl_status_name (CL_INVALID_KERNEL_NAME)))
    return ggpu_fail_with (
        error, GGPU_ERROR_BUILD,
        "%s:%d: %s: an #if hides this kernel, or OpenCL has a function of that name",
        kernel->script->name, signature->line, signature->name);
  if (!found)
    return ggpu_fail_with (error, cause->code, "%s", cause->message);

  variant->handle = found->handle;
  info->name = signature->name;
  info->n_args = signature->n_parameters;
  info->arg_names = kernel->names;
  info->max_group_size = found->most_group;
  if (!ggpu_cl_check (
          ggpu_cl.GetKernelInfo (found->handle, CL_KERNEL_NUM_ARGS, sizeof n_args, &n_args, NULL),
          "clGetKernelInfo", error))
    return FALSE;
  if ((int)n_args != info->n_args)
    return ggpu_fail_with (error, GGPU_ERROR_BUILD,
                           "%s:%d: %s: a macro hides some of the parameters", kernel->script->name,
                           signature->line, signature->name);

  return variant_ask (variant, kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                      sizeof info->compiled_group_size, info->compiled_group_size, error)
         && variant_ask (variant, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                         sizeof info->preferred_multiple, &info->preferred_multiple, error)
         && variant_ask (variant, kernel, CL_KERNEL_LOCAL_MEM_SIZE, sizeof (cl_ulong),
                         &variant->local_memory, error);
}

static gboolean
forms_check (const GeglGpuKernel *kernel, const GgpuImageForm *forms, GError **error)
{
  const GeglGpuDeviceInfo *info = kernel->device->info;

  for (int i = 0; i < kernel->signature->n_parameters; i++)
    if (ggpu_parameter_is_image (&kernel->signature->parameters[i])
        && forms[i].type == GEGL_GPU_TYPE_DOUBLE && !info->has_doubles)
      return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED, "%s has no doubles, which “%s” holds",
                             info->name, kernel->names[i]);
  return TRUE;
}

static GgpuVariant *
variant_new (GeglGpuKernel *kernel, const GgpuImageForm *forms)
{
  GeglGpuDevice *device = kernel->device;
  const GgpuAssembly assembly = {
    .script = kernel->script,
    .kernel = kernel->signature,
    .forms = forms,
    .defines = (const char *const *)kernel->defines,
    .guard = kernel->guard,
    .hides_slices = kernel->hides_slices,
    .header_size = device->header_size,
  };
  g_autofree char *source = ggpu_assemble (&assembly);
  GgpuVariant *variant = g_new0 (GgpuVariant, 1);
  gboolean compiled = FALSE;

  if (forms_check (kernel, forms, &variant->error))
    variant->program = ggpu_program_new (device->context->handle, device->context->device, source,
                                         "-cl-std=CL1.2", &compiled, &variant->error);
  device->stats.compiles += compiled;
  if (variant->program)
    {
      g_autofree char *log = ggpu_program_log (variant->program);

      variant->info.build_log = ggpu_log_relocate (log, source, kernel->script);
      variant_describe (variant, kernel, &variant->error);
    }
  else
    {
      g_autofree char *log = variant->error->message;

      variant->error->message = ggpu_log_relocate (log, source, kernel->script);
    }
  return variant;
}

static char *
forms_key (const GgpuSignature *signature, const GgpuImageForm *forms)
{
  GString *key = g_string_new (NULL);

  for (int i = 0; i < signature->n_parameters; i++)
    if (ggpu_parameter_is_image (&signature->parameters[i]))
      g_string_append_printf (key, "%d.%d.%d.%d ", forms[i].type, forms[i].channels,
                              forms[i].layout, forms[i].is_object);
  return g_string_free (key, FALSE);
}

static const GgpuVariant *
kernel_find_variant (GeglGpuKernel *kernel, const GgpuImageForm *forms, GError **error)
{
  g_autofree char *key = forms_key (kernel->signature, forms);
  GgpuVariant *variant = g_hash_table_lookup (kernel->variants, key);
  g_autoptr (GgpuVariant) fresh = variant ? NULL : variant_new (kernel, forms);

  if (fresh)
    variant = fresh;

  /* Any failure but the compiler's may pass. */
  if (fresh && (!fresh->error || fresh->error->code == GGPU_ERROR_BUILD))
    g_hash_table_insert (kernel->variants, g_steal_pointer (&key), g_steal_pointer (&fresh));
  if (!variant->error)
    return variant;

  g_propagate_error (error, g_error_copy (variant->error));
  return NULL;
}

const GgpuVariant *
ggpu_kernel_variant (GeglGpuKernel *kernel, const GeglGpuArg *const *args, GError **error)
{
  const GgpuSignature *signature = kernel->signature;
  g_autofree GgpuImageForm *forms = g_new0 (GgpuImageForm, signature->n_parameters + 1);

  for (int i = 0; i < signature->n_parameters; i++)
    {
      const GgpuParameter *parameter = &signature->parameters[i];

      if (args[i] && ggpu_parameter_is_image (parameter))
        forms[i] = ggpu_image_form (args[i]->data);
      else
        forms[i] = (GgpuImageForm){ GEGL_GPU_TYPE_FLOAT, 1, parameter->layout,
                                    parameter->kind == GGPU_PARAMETER_OBJECT };
    }
  return kernel_find_variant (kernel, forms, error);
}

const GeglGpuKernelInfo *
gegl_gpu_kernel_get_info (GeglGpuKernel *kernel, GError **error)
{
  GGPU_NEED (kernel, NULL);

  GGPU_QUEUE_LOCK (kernel->device);
  const GgpuVariant *variant
      = ggpu_kernel_variant (kernel, (const GeglGpuArg *const *)kernel->args, error);

  return variant ? &variant->info : NULL;
}

const GeglGpuKernelInfo *
ggpu_kernel_compile (GeglGpuKernel *kernel, const GgpuImageForm *forms, GError **error)
{
  GGPU_QUEUE_LOCK (kernel->device);
  const GgpuVariant *variant = kernel_find_variant (kernel, forms, error);

  return variant ? &variant->info : NULL;
}

static const GeglGpuKernelInfo *
kernel_try_forms (GeglGpuKernel *kernel, GgpuImageForm *forms, GeglGpuLayout layout,
                  gboolean as_objects, GError **error)
{
  const int count = kernel->signature->n_parameters;
  g_autofree GgpuImageForm *tried = g_memdup2 (forms, count * sizeof *forms);

  for (int i = 0; i < count; i++)
    {
      const GgpuParameter *parameter = &kernel->signature->parameters[i];

      ggpu_form_place (&tried[i], parameter, layout, as_objects);
      if (tried[i].is_object && !parameter->is_output && kernel->script->interpolates)
        tried[i].type = GEGL_GPU_TYPE_FLOAT;
    }

  const GeglGpuKernelInfo *info = ggpu_kernel_compile (kernel, tried, error);
  if (info && count > 0)
    memcpy (forms, tried, count * sizeof *forms);
  return info;
}

const GeglGpuKernelInfo *
ggpu_kernel_find_forms (GeglGpuKernel *kernel, GgpuImageForm *forms, GError **error)
{
  static const GeglGpuLayout layouts[] = { GEGL_GPU_LAYOUT_2D, GEGL_GPU_LAYOUT_3D };
  const GgpuScript *script = kernel->script;
  const gboolean may_need_objects = script->interpolates || script->calls_objects;
  g_autoptr (GError) first_error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    for (gboolean as_objects = FALSE; as_objects <= may_need_objects; as_objects++)
      {
        g_autoptr (GError) cause = NULL;
        const GeglGpuKernelInfo *info
            = kernel_try_forms (kernel, forms, layouts[i], as_objects, &cause);

        if (info)
          return info;

        /* A driver's failure says nothing about these forms. */
        if (cause->code == GGPU_ERROR_MEMORY || cause->code == GGPU_ERROR_DEVICE)
          {
            g_propagate_error (error, g_steal_pointer (&cause));
            return NULL;
          }
        if (!first_error)
          first_error = g_steal_pointer (&cause);
      }
  g_propagate_error (error, g_steal_pointer (&first_error));
  return NULL;
}
