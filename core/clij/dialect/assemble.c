#include "clij/dialect/assemble.h"

#include "cl/source.h"
#include "clij/dialect/macros.h"
#include "util/error.h"

#include <string.h>

/* Copies the user's text, with changes that leave every line where it was. */
typedef struct
{
  const GgpuAssembly *assembly;
  GString *program;
  int copied; /* An offset into the text. */
} Editor;

static void
editor_copy_to (Editor *editor, int offset)
{
  g_string_append_len (editor->program, editor->assembly->script->text + editor->copied,
                       offset - editor->copied);
  editor->copied = offset;
}

/* Drops a token, and leaves the editor in its place. */
static void
editor_drop (Editor *editor, int index)
{
  const GgpuToken *token = ggpu_token_at (editor->assembly->script->tokens.code, index);

  editor_copy_to (editor, token->offset);
  editor->copied += (int)strlen (token->text);
}

/* Gives a declared image the type of its own name, whichever macro declares it. */
static int
editor_retype (Editor *editor, int index, int name)
{
  static const char *const families[] = { [0] = "TYPE", [2] = "PLANE", [3] = "VOLUME" };
  const GArray *code = editor->assembly->script->tokens.code;
  const int dimensions = ggpu_placeholder_read (ggpu_token_at (code, index)->text).dimensions;

  editor_drop (editor, index);
  g_string_append_printf (editor->program, " GGPU_%s_%s", families[dimensions],
                          ggpu_token_at (code, name)->text);

  /* The pointer itself can't be const: it must step over the header. */
  while (++index < name)
    if (ggpu_token_is (code, index, "const"))
      editor_drop (editor, index);
  return name;
}

static void
editor_open_body (Editor *editor, const GgpuSignature *kernel)
{
  const GgpuAssembly *assembly = editor->assembly;

  editor_copy_to (editor,
                  ggpu_token_at (assembly->script->tokens.code, kernel->body_open)->offset + 1);
  for (int i = 0; i < kernel->n_parameters; i++)
    if (kernel->parameters[i].kind == GGPU_PARAMETER_PLACEHOLDER && !assembly->forms[i].is_object)
      g_string_append_printf (editor->program, " %s += %d;", kernel->parameters[i].name,
                              assembly->header_size
                                  / ggpu_number_type (assembly->forms[i].type)->size);

  if (assembly->guard)
    g_string_append_printf (editor->program,
                            " GGPU_RETURN_OUTSIDE (GET_IMAGE_WIDTH (%s), GET_IMAGE_HEIGHT (%s));",
                            assembly->guard, assembly->guard);
}

/* The words that appear other than as the name of a kernel's definition. */
static GHashTable *
script_find_mentions (const GgpuScript *script)
{
  GHashTable *words = g_hash_table_new (g_str_hash, g_str_equal);
  const GArray *code = script->tokens.code;
  const GArray *directives = script->tokens.directives;

  for (int i = 0; i < (int)code->len; i++)
    if (ggpu_token_at (code, i)->depth > 0 && ggpu_token_is (code, i + 1, "("))
      g_hash_table_add (words, (gpointer)ggpu_token_at (code, i)->text);
  for (int i = 0; i < (int)directives->len; i++)
    g_hash_table_add (words, (gpointer)ggpu_token_at (directives, i)->text);
  return words;
}

/* The other kernels lose their bodies, unless something calls them: those were written for other
 * images than these, and would cost time to compile. */
static void
append_script (GString *program, const GgpuAssembly *assembly)
{
  const GgpuScript *script = assembly->script;
  const GArray *code = script->tokens.code;
  g_autoptr (GHashTable) mentions = script_find_mentions (script);
  Editor editor = { assembly, program, 0 };
  guint next = 0;

  for (int i = 0; i < (int)code->len; i++)
    {
      const GgpuSignature *kernel
          = next < script->kernels->len ? script->kernels->pdata[next] : NULL;
      const int declared = ggpu_declared_image (code, i);

      if (declared >= 0)
        i = editor_retype (&editor, i, declared);
      if (!kernel || i != kernel->body_open)
        continue;

      next++;
      if (g_str_equal (kernel->name, assembly->kernel->name))
        editor_open_body (&editor, kernel);
      else if (!g_hash_table_contains (mentions, kernel->name))
        while (i + 1 < kernel->body_close)
          editor_drop (&editor, ++i);
    }
  g_string_append (program, script->text + editor.copied);
}

static gboolean
assembly_mixes_types (const GgpuAssembly *assembly)
{
  guint types = 0;

  for (int i = 0; i < assembly->kernel->n_parameters; i++)
    if (ggpu_parameter_is_image (&assembly->kernel->parameters[i]))
      types |= 1U << assembly->forms[i].type;
  return (types & (types - 1)) != 0;
}

static void
append_placeholders (GString *program, const GgpuAssembly *assembly)
{
  ggpu_source_append (program, "clij/placeholders.h");
  ggpu_macros_append (program, assembly);

  /* Else an image that is handed to a function for another type would be read as that type. */
  if (assembly_mixes_types (assembly))
    g_string_append (program, "#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n");
}

static void
append_define (GString *program, const char *define)
{
  const int length = (int)strcspn (define, "=");

  g_string_append_printf (program, "#undef %.*s\n#define %.*s %s\n", length, define, length, define,
                          define[length] ? define + length + 1 : "1");
}

/* The name may hold anything, and must stay a string. */
static void
append_line_mark (GString *program, const char *name)
{
  g_string_append (program, "#line 1 \"");
  for (const char *at = name; *at; at++)
    if (g_ascii_iscntrl (*at) || strchr ("\"\\?", *at))
      g_string_append_printf (program, "\\%03o", (guchar)*at);
    else
      g_string_append_c (program, *at);
  g_string_append (program, "\"\n");
}

char *
ggpu_assemble (const GgpuAssembly *assembly)
{
  GString *program = g_string_new (NULL);

  if (assembly->hides_slices)
    ggpu_source_append (program, "clij/slices.h");
  if (assembly->script->generation != GGPU_GENERATION_NONE)
    append_placeholders (program, assembly);
  for (const char *const *define = assembly->defines; define && *define; define++)
    append_define (program, *define);

  append_line_mark (program, assembly->script->name);
  append_script (program, assembly);
  return g_string_free (g_string_append_c (program, '\n'), FALSE);
}

static gint64
count_lines (const char *text)
{
  gint64 count = 0;

  for (; *text; text++)
    count += *text == '\n';
  return count;
}

char *
ggpu_log_relocate (const char *log, const char *program, const GgpuScript *script)
{
  const gint64 before = count_lines (program) - count_lines (script->text) - 1;
  g_auto (GStrv) parts = g_strsplit (log, "<kernel>:", -1);
  GString *text = g_string_new (parts[0]);

  for (guint i = 1; i < g_strv_length (parts); i++)
    {
      char *rest;
      const gint64 line = g_ascii_strtoll (parts[i], &rest, 10);

      if (line > before)
        g_string_append_printf (text, "%s:%" G_GINT64_FORMAT "%s", script->name, line - before,
                                rest);
      else
        g_string_append_printf (text, "<placeholders>:%s", parts[i]);
    }
  return g_string_free (text, FALSE);
}

void
ggpu_form_place (GgpuImageForm *form, const GgpuParameter *parameter, GeglGpuLayout layout,
                 gboolean as_object)
{
  form->layout = parameter->has_layout ? parameter->layout : layout;
  form->is_object
      = parameter->kind == GGPU_PARAMETER_OBJECT || (as_object && !parameter->is_indexed);
}

int
ggpu_form_dimensions (const GgpuImageForm *form)
{
  return form->layout == GEGL_GPU_LAYOUT_1D ? 1 : form->layout == GEGL_GPU_LAYOUT_2D ? 2 : 3;
}

gboolean
ggpu_defines_check (const char *const *defines, GError **error)
{
  for (; defines && *defines; defines++)
    if (!g_regex_match_simple ("^[A-Za-z_]\\w*(=[^\\r\\n\\\\]*)?\\z", *defines, G_REGEX_RAW, 0))
      {
        g_autofree char *shown = g_utf8_make_valid (*defines, -1);

        ggpu_fail (error, "The macro “%s” is not of the form NAME or NAME=VALUE, on one line",
                   shown);
        return FALSE;
      }
  return TRUE;
}
