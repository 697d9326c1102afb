#include "clij/dialect/macros.h"

/* A name that the source uses for an image, bound to a parameter or not. */
typedef struct
{
  char *name;
  GgpuImageForm form;
  gboolean is_output;
  gboolean is_declared; /* It names a variable, and is not only a part of a placeholder. */
} Image;

typedef struct
{
  const GgpuAssembly *assembly;
  GString *program;
  GPtrArray *images;
  GHashTable *by_name;
} Writer;

static void
image_free (gpointer data)
{
  g_free (((Image *)data)->name);
  g_free (data);
}

int
ggpu_declared_image (const GArray *tokens, int index)
{
  static const char *const qualifiers[] = { "const", "restrict", "__restrict", NULL };
  const char *word = ggpu_token_at (tokens, index++)->text;

  if (ggpu_placeholder_read (word).kind != GGPU_PLACEHOLDER_IMAGE_TYPE)
    return -1;
  while (g_strv_contains (qualifiers, ggpu_token_at (tokens, index)->text))
    index++;
  return ggpu_token_is_word (tokens, index) ? index : -1;
}

static GgpuImageForm
assembly_form (const GgpuAssembly *assembly, int parameter)
{
  return parameter < 0 ? (GgpuImageForm){ .type = GEGL_GPU_TYPE_FLOAT, .channels = 1 }
                       : assembly->forms[parameter];
}

/* A new name takes after the parameter `like`, or after the main input or output. */
static Image *
writer_add (Writer *writer, const char *name, const char *like, gboolean is_output)
{
  Image *image = g_hash_table_lookup (writer->by_name, name);
  if (image)
    return image;

  const GgpuSignature *kernel = writer->assembly->kernel;
  const int source = ggpu_signature_find_type_source (kernel, like, is_output);
  const gboolean bound = source >= 0 && g_strcmp0 (kernel->parameters[source].name, like) == 0;

  image = g_new0 (Image, 1);
  image->name = g_strdup (name);
  image->form = assembly_form (writer->assembly, source);
  image->is_output = bound ? kernel->parameters[source].is_output : is_output;
  g_ptr_array_add (writer->images, image);
  g_hash_table_insert (writer->by_name, image->name, image);
  return image;
}

static void
writer_collect (Writer *writer, const GArray *tokens)
{
  for (int i = 0; i < (int)tokens->len; i++)
    {
      const GgpuPlaceholder placeholder = ggpu_placeholder_read (ggpu_token_at (tokens, i)->text);
      g_autofree char *inner = ggpu_placeholder_dup_image (&placeholder);
      const int declared = ggpu_declared_image (tokens, i);

      if (declared >= 0)
        writer_add (writer, ggpu_token_at (tokens, declared)->text, inner, placeholder.is_output)
            ->is_declared
            = TRUE;
      if (inner)
        writer_add (writer, inner, inner, placeholder.is_output);
    }
}

/* The type in which a kernel holds `channels` numbers. Half is for storage only. */
static char *
form_value_type (const GgpuImageForm *form, int channels)
{
  const char *name
      = form->type == GEGL_GPU_TYPE_HALF ? "float" : ggpu_number_type (form->type)->name;

  return channels == 1 ? g_strdup (name) : g_strdup_printf ("%s%d", name, channels);
}

static const char *
form_texel_tag (const GgpuImageForm *form)
{
  const GgpuNumberType *number = ggpu_number_type (form->type);

  if (number->is_integer)
    return number->is_signed ? "imagei" : "imageui";
  return form->type == GEGL_GPU_TYPE_HALF ? "ggpu_half" : "imagef";
}

/* Appends `pattern`, with each $ and letter replaced by what it stands for in `image`. */
static void
writer_expand (Writer *writer, const Image *image, const char *pattern)
{
  static const char *const objects[] = {
    [GEGL_GPU_LAYOUT_1D] = "1D",
    [GEGL_GPU_LAYOUT_2D] = "2D",
    [GEGL_GPU_LAYOUT_2D_ARRAY] = "2D_ARRAY",
    [GEGL_GPU_LAYOUT_3D] = "3D",
  };
  const GgpuImageForm *form = &image->form;
  const GgpuNumberType *number = ggpu_number_type (form->type);
  const GgpuScript *script = writer->assembly->script;
  const gboolean float_positions = script->generation == GGPU_GENERATION_CLESPERANTO
                                   && script->interpolates && form->is_object && !image->is_output;
  g_autofree char *pixel = form_value_type (form, form->channels);
  g_autofree char *component = form_value_type (form, 1);
  const char channels[] = { (char)('0' + form->channels), 0 };
  const char dimensions[] = { (char)('0' + ggpu_form_dimensions (form)), 0 };
  const char *const meanings[128] = {
    ['k'] = image->name,
    ['s'] = number->name,
    ['p'] = pixel,
    ['c'] = component,
    ['n'] = channels,
    ['d'] = dimensions,
    ['h'] = form->type == GEGL_GPU_TYPE_HALF ? "HALF" : "PLAIN",
    ['t'] = number->is_integer ? "_sat" : "",
    ['x'] = float_positions ? "float" : "int",
    ['a'] = image->is_output ? "__write_only" : "__read_only",
    ['o'] = objects[form->layout],
    ['v'] = form->layout == GEGL_GPU_LAYOUT_2D_ARRAY ? "2D_ARRAY" : "3D",
    ['f'] = form_texel_tag (form),
  };

  for (const char *at = pattern; *at; at++)
    if (*at == '$')
      g_string_append (writer->program, meanings[(guchar) * ++at]);
    else
      g_string_append_c (writer->program, *at);
}

static const char public_macros[]
    = "#define IMAGE_$k_TYPE GGPU_TYPE_$k\n"
      "#define IMAGE_$k_PIXEL_TYPE $p\n"
      "#define CONVERT_$k_PIXEL_TYPE convert_$p$t\n"
      "#define POS_$k_TYPE GGPU_POS_TYPE_$d ($x)\n"
      "#define POS_$k_INSTANCE(x, y, z, w) GGPU_POS_$d ($x, x, y, z, w)\n"
      "#define READ_$k_IMAGE READ_IMAGE\n"
      "#define WRITE_$k_IMAGE WRITE_IMAGE\n";

static const char buffer_types[] = "#define GGPU_TYPE_$k __global $s *\n"
                                   "#define GGPU_PLANE_$k __global $s *\n"
                                   "#define GGPU_VOLUME_$k __global $s *\n";

static const char object_types[] = "#define GGPU_TYPE_$k $a GGPU_OBJECT_$o\n"
                                   "#define GGPU_PLANE_$k $a GGPU_OBJECT_2D\n"
                                   "#define GGPU_VOLUME_$k $a GGPU_OBJECT_$v\n";

static const char buffer_functions[] = "#ifndef GGPU_HAS_$s_$n\n"
                                       "#define GGPU_HAS_$s_$n\n"
                                       "GGPU_DEFINE_BUFFER ($s_$n, $s, $p, $n, $h)\n"
                                       "#endif\n";

static const char buffer_access[]
    = "#define GGPU_IMAGE_$k IN_BUFFER, $d, $s_$n, $n, $c, $p, convert_$p$t\n";
static const char object_access[] = "#define GGPU_IMAGE_$k $o, $d, $f, $n, $c, $p, convert_$p$t\n";

static void
writer_define_image (Writer *writer, const Image *image)
{
  const gboolean is_object = image->form.is_object;

  writer_expand (writer, image, public_macros);
  writer_expand (writer, image, is_object ? object_types : buffer_types);
  if (!image->is_declared)
    return;
  if (!is_object)
    writer_expand (writer, image, buffer_functions);
  writer_expand (writer, image, is_object ? object_access : buffer_access);
}

/* Version 1's macros. A declaration has lost its image type by now, but a cast or a typedef hasn't.
 */
static void
writer_define_v1 (Writer *writer, char *direction, gboolean is_output)
{
  const GgpuAssembly *assembly = writer->assembly;
  const int source = ggpu_signature_find_type_source (assembly->kernel, NULL, is_output);
  const Image image = { direction, assembly_form (assembly, source), is_output, FALSE };

  writer_expand (writer, &image,
                 "#define DTYPE_$k $p\n"
                 "#define CONVERT_DTYPE_$k convert_$p$t\n");
  writer_expand (writer, &image,
                 image.form.is_object ? "#define DTYPE_IMAGE_$k_2D $a GGPU_OBJECT_2D\n"
                                        "#define DTYPE_IMAGE_$k_3D $a GGPU_OBJECT_$v\n"
                                      : "#define DTYPE_IMAGE_$k_2D __global $s *\n"
                                        "#define DTYPE_IMAGE_$k_3D __global $s *\n");
}

/* USE_<n>D is for the most dimensions among the images, so that exactly one is defined. */
static void
writer_define_switches (Writer *writer)
{
  const GgpuAssembly *assembly = writer->assembly;
  int dimensions = 1;

  for (int i = 0; i < assembly->kernel->n_parameters; i++)
    if (ggpu_parameter_is_image (&assembly->kernel->parameters[i]))
      {
        g_autofree char *type
            = g_ascii_strup (ggpu_number_type (assembly->forms[i].type)->name, -1);

        g_string_append_printf (writer->program, "#define USE_%s 1\n", type);
        dimensions = MAX (dimensions, ggpu_form_dimensions (&assembly->forms[i]));
      }
  g_string_append_printf (writer->program, "#define USE_%dD 1\n", dimensions);
}

void
ggpu_macros_append (GString *program, const GgpuAssembly *assembly)
{
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func (image_free);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  Writer writer = { assembly, program, images, by_name };

  for (int i = 0; i < assembly->kernel->n_parameters; i++)
    {
      const GgpuParameter *parameter = &assembly->kernel->parameters[i];

      if (ggpu_parameter_is_image (parameter))
        writer_add (&writer, parameter->name, parameter->name, FALSE)->is_declared = TRUE;
    }
  writer_collect (&writer, assembly->script->tokens.code);
  writer_collect (&writer, assembly->script->tokens.directives);

  for (guint i = 0; i < images->len; i++)
    writer_define_image (&writer, images->pdata[i]);
  writer_define_v1 (&writer, "IN", FALSE);
  writer_define_v1 (&writer, "OUT", TRUE);
  if (assembly->script->generation == GGPU_GENERATION_CLESPERANTO)
    writer_define_switches (&writer);
}
