/* gegl-gpu compile: builds files of dialect kernels, and runs nothing. */
#include "cli/commands.h"
#include "clij/declaration.h"
#include "clij/objects/internal.h"

#include <string.h>

static struct
{
  char *types;
  GStrv images;
  char *function;
  GStrv defines;
  int dimensions;
  gboolean objects;
} options;

static const GOptionEntry entries[] = {
  { "type", 't', 0, G_OPTION_ARG_STRING, &options.types,
    "Build once for each of these pixel types (float)", "TYPE,..." },
  { "image", 'i', 0, G_OPTION_ARG_STRING_ARRAY, &options.images, "Give one image a type of its own",
    "NAME=TYPE" },
  { "function", 'f', 0, G_OPTION_ARG_STRING, &options.function, "Build only this kernel", "NAME" },
  { "define", 'D', 0, G_OPTION_ARG_STRING_ARRAY, &options.defines, "Define a macro",
    "NAME[=VALUE]" },
  { "dimensions", 'd', 0, G_OPTION_ARG_INT, &options.dimensions,
    "Build for images of 1, 2 or 3 dimensions", "N" },
  { "objects", 'o', 0, G_OPTION_ARG_NONE, &options.objects, "Build for image objects, not buffers",
    NULL },
  { NULL },
};

static const GeglGpuLayout layouts[]
    = { GEGL_GPU_LAYOUT_2D, GEGL_GPU_LAYOUT_1D, GEGL_GPU_LAYOUT_2D, GEGL_GPU_LAYOUT_3D };

/* Such as "u16", or "u8x4" for four channels. */
static gboolean
form_read (GgpuImageForm *form, const char *text)
{
  for (form->type = 0; form->type <= GEGL_GPU_TYPE_DOUBLE; form->type++)
    for (form->channels = 1; form->channels <= 4; form->channels++)
      {
        const char *nick = ggpu_number_type (form->type)->nick;
        g_autofree char *name = g_strdup_printf ("%sx%d", nick, form->channels);

        if (g_str_equal (text, name) || g_str_equal (text, nick))
          return TRUE;
      }
  return FALSE;
}

/* The type that --image gives, or else `type`. */
static const char *
image_type (const char *name, const char *type)
{
  for (char **image = options.images; image && *image; image++)
    if (g_str_has_prefix (*image, name) && (*image)[strlen (name)] == '=')
      type = *image + strlen (name) + 1;
  return type;
}

static void
forms_print (const GgpuSignature *signature, const GgpuImageForm *forms)
{
  const char *separator = "    built for ";

  for (int i = 0; i < signature->n_parameters; i++)
    {
      const GgpuParameter *parameter = &signature->parameters[i];

      if (!ggpu_parameter_is_image (parameter))
        continue;
      g_print ("%s%s: %s %s", separator, parameter->name, parameter->is_output ? "output" : "input",
               ggpu_number_type (forms[i].type)->nick);
      if (forms[i].channels > 1)
        g_print ("x%d", forms[i].channels);
      g_print (" %d-D %s", ggpu_form_dimensions (&forms[i]),
               forms[i].is_object ? "object" : "buffer");
      separator = ", ";
    }
  g_print (*separator == ',' ? "\n" : "    built\n");
}

static gboolean
kernel_build (GeglGpuKernel *kernel, const GgpuSignature *signature, const char *type,
              GError **error)
{
  g_autofree GgpuImageForm *forms = g_new0 (GgpuImageForm, signature->n_parameters + 1);

  for (int i = 0; i < signature->n_parameters; i++)
    {
      form_read (&forms[i], image_type (signature->parameters[i].name, type));
      ggpu_form_place (&forms[i], &signature->parameters[i], layouts[options.dimensions],
                       options.objects);
    }

  const GeglGpuKernelInfo *info = options.dimensions || options.objects
                                      ? ggpu_kernel_compile (kernel, forms, error)
                                      : ggpu_kernel_find_forms (kernel, forms, error);
  if (!info)
    {
      g_print ("    failed for %s\n", type);
      return FALSE;
    }

  forms_print (signature, forms);
  if (*info->build_log)
    g_printerr ("%s\n", info->build_log);
  return TRUE;
}

static gboolean
function_build (GeglGpuDevice *device, const GgpuScript *script, const char *function, GStrv types,
                GError **error)
{
  const GeglGpuKernelDesc desc
      = { .function = function, .defines = (const char *const *)options.defines };
  g_autoptr (GeglGpuKernel) kernel = ggpu_kernel_new (device, script, &desc, error);

  if (!kernel)
    return FALSE;

  const GgpuSignature *signature = ggpu_script_find (script, function, NULL);
  g_autofree char *text = ggpu_signature_to_string (signature);

  g_print ("  %s\n", text);
  for (; *types; types++)
    if (!kernel_build (kernel, signature, *types, error))
      return FALSE;
  return TRUE;
}

static gboolean
report (const GError *error)
{
  if (error)
    g_printerr ("%s\n", error->message);
  return !error;
}

/* A slip in --image must not pass for a build with that type. */
static gboolean
script_has_images (const GgpuScript *script)
{
  for (char **image = options.images; image && *image; image++)
    {
      g_autofree char *name = g_strndup (*image, strcspn (*image, "="));
      gboolean is_found = FALSE;

      for (guint i = 0; i < script->kernels->len; i++)
        is_found |= ggpu_signature_find (script->kernels->pdata[i], name) >= 0;
      if (!is_found)
        {
          g_printerr ("%s has no image “%s”\n", script->name, name);
          return FALSE;
        }
    }
  return TRUE;
}

static void
control_print (const GgpuControl *control)
{
  const GgpuRange *range = &control->property.range;

  g_print ("    %s: “%s”, ", control->property.name, control->property.label);
  if (control->property.kind == GGPU_PROPERTY_BOOLEAN)
    g_print ("at first %s\n", range->initial != 0 ? "on" : "off");
  else
    g_print ("from %.10g to %.10g, at first %.10g\n", range->minimum, range->maximum,
             range->initial);
}

/* Prints the filter that the file declares, if any. */
static gboolean
declaration_check (const GgpuScript *script, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GgpuDeclaration) declaration = ggpu_declaration_read (script, &error);
  g_autofree char *file = g_path_get_basename (path);
  g_autofree char *name = ggpu_declared_name (file);

  if (declaration)
    g_print ("  gpu-%s: “%s”\n", name, declaration->title);
  for (guint i = 0; declaration && i < declaration->controls->len; i++)
    control_print (&g_array_index (declaration->controls, GgpuControl, i));
  return report (error);
}

static gboolean
file_build (GeglGpuDevice *device, const char *path, GStrv types)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GgpuScript) script = ggpu_script_new_from_file (path, path, &error);

  if (!report (error) || !script_has_images (script))
    return FALSE;

  g_autofree const char **all = ggpu_script_list (script);
  const char *chosen[] = { options.function, NULL };
  gboolean is_good = TRUE;

  g_print ("%s: %s\n", script->name, ggpu_generation_name (script->generation));
  for (const char **function = options.function ? chosen : all; *function; function++)
    {
      function_build (device, script, *function, types, &error);
      is_good &= report (error);
      g_clear_error (&error);
    }
  return declaration_check (script, path) && is_good;
}

static GgpuExit
options_check (char **paths, GStrv types)
{
  g_autoptr (GError) error = NULL;
  GgpuImageForm form;

  if (!paths[0] || !types[0])
    return ggpu_usage_error (paths[0] ? "no type given" : "no file given");
  if (options.dimensions < 0 || options.dimensions > 3)
    return ggpu_usage_error ("--dimensions must be 1, 2 or 3");
  if (!ggpu_defines_check ((const char *const *)options.defines, &error))
    return ggpu_usage_error ("%s", error->message);
  for (; *types; types++)
    if (!form_read (&form, *types))
      return ggpu_usage_error ("there is no type \"%s\"", *types);
  for (char **image = options.images; image && *image; image++)
    if (!strchr (*image, '=') || !form_read (&form, strchr (*image, '=') + 1))
      return ggpu_usage_error ("\"%s\" is not NAME=TYPE", *image);
  return GGPU_EXIT_SUCCESS;
}

static GgpuExit
run (char **paths)
{
  g_auto (GStrv) types = g_strsplit (options.types ? options.types : "float", ",", -1);
  GgpuExit status = options_check (paths, types);
  g_autoptr (GError) error = NULL;

  if (status != GGPU_EXIT_SUCCESS)
    return status;

  g_autoptr (GeglGpuDevice) device = gegl_gpu_device_open (NULL, &error);
  if (!device)
    {
      g_printerr ("Compiling needs an OpenCL device, but %s\n", error->message);
      return GGPU_EXIT_FAILURE;
    }

  for (; *paths; paths++)
    if (!file_build (device, *paths, types))
      status = GGPU_EXIT_FAILURE;
  return status;
}

const GgpuCommand ggpu_command_compile = {
  .name = "compile",
  .summary = "Build a file of CLIJ kernels, and print their signatures or the errors",
  .description
  = "Types: u8, s8, u16, s16, u32, s32, half, float and double; u8x4 has four channels.\n"
    "Without --dimensions and --objects, images are what gpu-kernel would make them.\n"
    "Nothing is run, so any OpenCL device will do.",
  .operands = "FILE.cl...",
  .options = entries,
  .run = run,
};
