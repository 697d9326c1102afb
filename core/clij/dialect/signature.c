#include "clij/dialect/signature.h"

#include "clij/dialect/aliases.h"
#include "clij/dialect/parameter.h"
#include "clij/dialect/uses.h"

#include <glib/gi18n-lib.h>

enum
{
  MAX_PARAMETERS = 256 /* OpenCL promises 1024 bytes of arguments. */
};

static void
signature_free (gpointer data)
{
  GgpuSignature *signature = data;

  for (int i = 0; i < signature->n_parameters; i++)
    {
      g_free (signature->parameters[i].name);
      g_free (signature->parameters[i].declaration);
    }
  g_free (signature->parameters);
  g_free (signature->name);
  g_free (signature->problem);
  g_free (signature);
}

/* The "," or ")" after the parameter that starts at `first`. */
static int
find_parameter_end (const GArray *code, int first, int close)
{
  int i = first;

  for (; i < close && !ggpu_token_is (code, i, ","); i++)
    if (ggpu_token_is (code, i, "("))
      i = ggpu_token_find_close (code, i);
  return MIN (i, close);
}

static void
signature_read_parameters (GgpuSignature *signature, GgpuPlaceholder *types, const GArray *code,
                           int open, int close, GHashTable *aliases)
{
  if (ggpu_token_at (code, open)->branch != ggpu_token_at (code, close)->branch)
    signature->problem = g_strdup (_ ("an #if among the parameters is not supported"));
  if (close == open + 2 && ggpu_token_is (code, open + 1, "void"))
    return;

  for (int first = open + 1, end; first < close && !signature->problem; first = end + 1)
    {
      const int index = signature->n_parameters++;

      end = find_parameter_end (code, first, close);
      signature->parameters = g_renew (GgpuParameter, signature->parameters, index + 1);

      GgpuParameter *parameter = &signature->parameters[index];
      if (!ggpu_parameter_read (parameter, &types[index], code, first, end, aliases))
        signature->problem = g_strdup_printf (
            _ ("the parameter “%s” is not a plain type and a name"), parameter->declaration);
      else if (index == MAX_PARAMETERS)
        signature->problem = g_strdup (_ ("there are too many parameters"));
    }
}

/* An image that the body writes is an output, whatever its name. A kernel may also use an input's
 * elements as scratch, so those that it assigns to count only if it has no other output. */
static void
signature_read_body (GgpuSignature *signature, GgpuUses *uses)
{
  guint found[MAX_PARAMETERS + 1] = { 0 };
  gboolean has_output = FALSE;

  for (int i = 0; i < signature->n_parameters; i++)
    {
      GgpuParameter *parameter = &signature->parameters[i];

      if (parameter->kind == GGPU_PARAMETER_PLACEHOLDER)
        found[i]
            = ggpu_uses_find (uses, signature->body_open, signature->body_close, parameter->name);
      parameter->is_indexed = (found[i] & GGPU_USE_INDEXED) != 0;
      parameter->is_output |= (found[i] & GGPU_USE_WRITTEN) != 0;
      has_output |= parameter->is_output;
    }
  for (int i = 0; i < signature->n_parameters && !has_output; i++)
    signature->parameters[i].is_output
        = (found[i] & GGPU_USE_ASSIGNED) && !ggpu_name_is_input (signature->parameters[i].name);
}

static int
signature_find_main (const GgpuSignature *signature, gboolean output)
{
  int first = -1;

  for (int i = 0; i < signature->n_parameters; i++)
    {
      const GgpuParameter *parameter = &signature->parameters[i];

      if (!ggpu_parameter_is_image (parameter) || parameter->is_output != output)
        continue;
      if (output ? ggpu_name_is_output (parameter->name) : ggpu_name_is_input (parameter->name))
        return i;
      if (first < 0)
        first = i;
    }
  return first;
}

static void
signature_link_pixel_types (GgpuSignature *signature, const GgpuPlaceholder *types)
{
  for (int i = 0; i < signature->n_parameters; i++)
    {
      if (types[i].kind != GGPU_PLACEHOLDER_PIXEL_TYPE)
        continue;

      g_autofree char *name = ggpu_placeholder_dup_image (&types[i]);
      GgpuParameter *parameter = &signature->parameters[i];

      parameter->pixel_of = ggpu_signature_find_type_source (signature, name, types[i].is_output);
      if (parameter->pixel_of < 0)
        {
          parameter->type = GEGL_GPU_TYPE_FLOAT;
          parameter->length = 1;
        }
    }
}

/* Reads the definition whose __kernel is at `*at`, and moves `*at` on. NULL for anything else. */
static GgpuSignature *
signature_read (const GArray *code, int *at, GHashTable *aliases, GgpuUses *uses)
{
  int open = *at;
  while (ggpu_token_is_word (code, open))
    open = 1
           + (ggpu_token_is_attribute (code, open) ? ggpu_token_find_close (code, open + 1) : open);

  *at = open;
  if (!ggpu_token_is (code, open, "(") || !ggpu_token_is_word (code, open - 1))
    return NULL;

  const int close = ggpu_token_find_close (code, open);
  for (*at = close + 1; ggpu_token_is_attribute (code, *at);)
    *at = ggpu_token_find_close (code, *at + 1) + 1;
  if (!ggpu_token_is (code, *at, "{"))
    return NULL;

  GgpuSignature *signature = g_new0 (GgpuSignature, 1);
  GgpuPlaceholder types[MAX_PARAMETERS + 1];

  signature->name = g_strdup (ggpu_token_at (code, open - 1)->text);
  signature->line = ggpu_token_at (code, open - 1)->line;
  signature->body_open = (*at)++;
  while (ggpu_token_at (code, *at)->depth > 0)
    (*at)++;
  signature->body_close = *at;

  signature_read_parameters (signature, types, code, open, close, aliases);
  signature_read_body (signature, uses);
  signature->main_input = signature_find_main (signature, FALSE);
  signature->main_output = signature_find_main (signature, TRUE);
  signature_link_pixel_types (signature, types);
  return signature;
}

GPtrArray *
ggpu_signatures_read (const GgpuTokens *tokens)
{
  GPtrArray *signatures = g_ptr_array_new_with_free_func (signature_free);
  g_autoptr (GHashTable) aliases = ggpu_aliases_read (tokens);
  g_autoptr (GgpuUses) uses = ggpu_uses_new (tokens, aliases);
  const GArray *code = tokens->code;

  for (int i = 0; i < (int)code->len;)
    if (ggpu_token_at (code, i)->depth == 0
        && (ggpu_token_is (code, i, "__kernel") || ggpu_token_is (code, i, "kernel")))
      {
        GgpuSignature *signature = signature_read (code, &i, aliases, uses);
        if (signature)
          g_ptr_array_add (signatures, signature);
      }
    else
      i++;
  return signatures;
}

int
ggpu_signature_find (const GgpuSignature *signature, const char *name)
{
  for (int i = 0; i < signature->n_parameters; i++)
    if (g_str_equal (signature->parameters[i].name, name))
      return i;
  return -1;
}

int
ggpu_signature_find_type_source (const GgpuSignature *signature, const char *name,
                                 gboolean is_output)
{
  const int named = name ? ggpu_signature_find (signature, name) : -1;
  const int like = is_output ? signature->main_output : signature->main_input;

  if (named >= 0 && ggpu_parameter_is_image (&signature->parameters[named]))
    return named;
  return like >= 0 ? like : MAX (signature->main_input, signature->main_output);
}

char *
ggpu_signature_to_string (const GgpuSignature *signature)
{
  GString *text = g_string_new (signature->name);

  g_string_append (text, " (");
  for (int i = 0; i < signature->n_parameters; i++)
    g_string_append_printf (text, "%s%s", i ? ", " : "", signature->parameters[i].declaration);
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

gboolean
ggpu_parameter_is_image (const GgpuParameter *parameter)
{
  return parameter->kind == GGPU_PARAMETER_PLACEHOLDER || parameter->kind == GGPU_PARAMETER_OBJECT;
}
