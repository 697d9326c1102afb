#include "clij/dialect/parameter.h"

#include "clij/dialect/aliases.h"

#include <string.h>

/* What the words of a declaration say, in whatever order they come. */
typedef struct
{
  const char *base; /* The last word that is none of those below. */
  gboolean is_pointer;
  gboolean is_const; /* Of what a pointer points to. */
  gboolean is_constant;
  gboolean is_local;
  gboolean is_written;
  gboolean is_unsigned;
} Type;

static const struct
{
  const char *name;
  GeglGpuLayout layout;
} objects[] = {
  { "image1d_t", GEGL_GPU_LAYOUT_1D },
  { "image2d_t", GEGL_GPU_LAYOUT_2D },
  { "image2d_array_t", GEGL_GPU_LAYOUT_2D_ARRAY },
  { "image3d_t", GEGL_GPU_LAYOUT_3D },
};

static void
type_add_word (Type *type, const char *word)
{
  static const char *const silent[]
      = { "global", "private", "read_only", "volatile", "restrict", "restrict__", "signed", NULL };
  const char *keyword = g_str_has_prefix (word, "__") ? word + 2 : word;

  if (g_str_equal (word, "*"))
    type->is_pointer = TRUE;
  else if (g_str_equal (word, "const"))
    type->is_const |= !type->is_pointer;
  else if (g_str_equal (word, "unsigned"))
    type->is_unsigned = TRUE;
  else if (g_str_equal (keyword, "constant"))
    type->is_constant = TRUE;
  else if (g_str_equal (keyword, "local"))
    type->is_local = TRUE;
  else if (g_str_equal (keyword, "write_only") || g_str_equal (keyword, "read_write"))
    type->is_written = TRUE;
  else if (!g_strv_contains (silent, keyword) && !(type->base && g_str_equal (word, "int")))
    type->base = word;
}

static char *
spell_declaration (const GArray *code, int first, int end)
{
  GString *text = g_string_new (NULL);

  for (int i = first; i < end; i++)
    {
      const GgpuToken *token = ggpu_token_at (code, i);
      const GgpuToken *before = ggpu_token_at (code, i - 1);

      if (i > first && token->offset > before->offset + (int)strlen (before->text))
        g_string_append_c (text, ' ');
      g_string_append (text, token->text);
    }

  g_autofree char *raw = g_string_free (text, FALSE);
  return g_utf8_make_valid (raw, -1);
}

/* Reads the type, and returns the index of the name or -1. */
static int
type_read (Type *type, const GArray *code, int first, int end, GHashTable *aliases)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  int last = -1;
  int i = first;

  for (; i < end && !ggpu_token_is (code, i, "["); i++)
    if (ggpu_token_is_attribute (code, i))
      i = ggpu_token_find_close (code, i + 1);
    else if (ggpu_token_is (code, i, "("))
      return -1;
    else
      {
        if (last >= 0)
          ggpu_aliases_expand (aliases, ggpu_token_at (code, last)->text, words);
        last = i;
      }

  for (guint word = 0; word < words->len; word++)
    type_add_word (type, words->pdata[word]);
  type->is_pointer |= i < end;
  if (!type->base && type->is_unsigned)
    type->base = "int";

  return type->base && ggpu_token_is_word (code, last) ? last : -1;
}

static gboolean
parameter_take_object (GgpuParameter *parameter, const Type *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (objects); i++)
    if (g_str_equal (type->base, objects[i].name))
      {
        parameter->kind = GGPU_PARAMETER_OBJECT;
        parameter->layout = objects[i].layout;
        parameter->has_layout = TRUE;
        parameter->is_output = type->is_written;
        return TRUE;
      }
  return FALSE;
}

static void
parameter_take_placeholder (GgpuParameter *parameter, const GgpuPlaceholder *placeholder)
{
  parameter->kind = GGPU_PARAMETER_PLACEHOLDER;
  parameter->has_layout = placeholder->dimensions > 0;
  parameter->layout = placeholder->dimensions == 3 ? GEGL_GPU_LAYOUT_3D : GEGL_GPU_LAYOUT_2D;
  parameter->is_output
      = parameter->has_layout ? placeholder->is_output : ggpu_name_is_output (parameter->name);
}

static void
parameter_take_numbers (GgpuParameter *parameter, const Type *type, gboolean is_pixel)
{
  g_autofree char *name = g_strconcat (type->is_unsigned ? "u" : "", type->base, NULL);
  const gboolean known = ggpu_number_type_from_name (name, &parameter->type, &parameter->length);

  if (!type->is_pointer)
    parameter->kind = known || is_pixel ? GGPU_PARAMETER_NUMBER : GGPU_PARAMETER_STRUCT;
  else
    parameter->kind = type->is_local ? GGPU_PARAMETER_LOCAL : GGPU_PARAMETER_POINTER;

  parameter->is_constant = type->is_constant;
  parameter->is_output
      = parameter->kind == GGPU_PARAMETER_POINTER && !type->is_const && !type->is_constant;
}

gboolean
ggpu_parameter_read (GgpuParameter *parameter, GgpuPlaceholder *placeholder, const GArray *code,
                     int first, int end, GHashTable *aliases)
{
  Type type = { 0 };
  const int name = type_read (&type, code, first, end, aliases);

  *parameter = (GgpuParameter){
    .name = g_strdup (ggpu_token_at (code, name)->text),
    .declaration = spell_declaration (code, first, end),
    .pixel_of = -1,
  };
  *placeholder = ggpu_placeholder_read (name < 0 ? "" : type.base);
  if (name < 0)
    return FALSE;

  if (placeholder->kind == GGPU_PLACEHOLDER_IMAGE_TYPE)
    parameter_take_placeholder (parameter, placeholder);
  else if (g_str_equal (type.base, "sampler_t"))
    parameter->kind = GGPU_PARAMETER_SAMPLER;
  else if (!parameter_take_object (parameter, &type))
    parameter_take_numbers (parameter, &type, placeholder->kind == GGPU_PLACEHOLDER_PIXEL_TYPE);
  return TRUE;
}
