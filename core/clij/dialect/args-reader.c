#include "clij/dialect/args-reader.h"

#include "util/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static const char spaces[] = " \t\r\n";
static const char separators[] = " \t\r\n,;";

static void
arg_clear (gpointer data)
{
  GeglGpuArg *arg = data;

  g_free ((gpointer)arg->name);
  g_free ((gpointer)arg->data);
}

static gboolean
args_have (const GArray *args, const char *name)
{
  for (guint i = 0; i < args->len; i++)
    if (g_str_equal (g_array_index (args, GeglGpuArg, i).name, name))
      return TRUE;
  return FALSE;
}

/* `format` has one %s, for `subject`. */
static void
complain (GError **error, const GgpuSignature *kernel, const char *format, const char *subject)
{
  g_autofree char *valid = g_utf8_make_valid (subject, MIN ((gssize)strlen (subject), 60));
  g_autofree char *problem = g_strdup_printf (format, valid);
  g_autoptr (GString) list = g_string_new (NULL);

  for (int i = 0; i < kernel->n_parameters; i++)
    if (kernel->parameters[i].kind == GGPU_PARAMETER_NUMBER)
      g_string_append_printf (list, "%s%s", list->len ? ", " : "",
                              kernel->parameters[i].declaration);

  if (list->len)
    ggpu_fail (error, _ ("args: %s. The kernel %s takes: %s"), problem, kernel->name, list->str);
  else
    ggpu_fail (error, _ ("args: %s. The kernel %s takes none"), problem, kernel->name);
}

/* A value runs on over a comma only where a number follows, so "a=1,2, b=3" has two values. */
static gsize
measure_value (const char *text)
{
  gsize length = strcspn (text, separators);

  while (text[length] == ',')
    {
      const gsize next = length + 1 + strspn (text + length + 1, spaces);

      if (!text[next] || !strchr ("0123456789+-.", text[next]))
        break;
      length = next + strcspn (text + next, separators);
    }
  return length;
}

/* Reads the pair at `*at`, and moves `*at` past it. */
static gboolean
args_read_pair (GArray *args, const char **at, const GgpuSignature *kernel, GError **error)
{
  g_autofree char *name = g_strndup (*at, strcspn (*at, " \t\r\n,;="));
  const char *equals = *at + strlen (name) + strspn (*at + strlen (name), spaces);
  const int index = ggpu_signature_find (kernel, name);

  if (!*name || *equals != '=')
    complain (error, kernel, _ ("“%s” is not of the form name=number"), *at);
  else if (index < 0 || kernel->parameters[index].kind != GGPU_PARAMETER_NUMBER)
    complain (error, kernel, _ ("“%s” is unknown"), name);
  else if (args_have (args, name))
    complain (error, kernel, _ ("“%s” is given twice"), name);
  else
    {
      const char *value = equals + 1 + strspn (equals + 1, spaces);
      const gsize length = measure_value (value);
      const GeglGpuArg arg = GEGL_GPU_ARG_TEXT (g_steal_pointer (&name), g_strndup (value, length));

      g_array_append_val (args, arg);
      *at = value + length;
      return TRUE;
    }
  return FALSE;
}

GArray *
ggpu_args_read (const char *text, const GgpuSignature *kernel, GError **error)
{
  g_autoptr (GArray) args = g_array_new (FALSE, FALSE, sizeof (GeglGpuArg));

  g_array_set_clear_func (args, arg_clear);
  while (*(text += strspn (text, separators)))
    if (!args_read_pair (args, &text, kernel, error))
      return NULL;

  for (int i = 0; i < kernel->n_parameters; i++)
    if (kernel->parameters[i].kind == GGPU_PARAMETER_NUMBER
        && !args_have (args, kernel->parameters[i].name))
      {
        complain (error, kernel, _ ("“%s” is missing"), kernel->parameters[i].name);
        return NULL;
      }
  return g_steal_pointer (&args);
}
