#include "gimp-2.10/arguments.h"

#include "matrix-io/color.h"

#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>

GParamSpec **
ggpu_arguments_list (const char *operation)
{
  guint n_all = 0;
  g_autofree GParamSpec **all = gegl_operation_list_properties (operation, &n_all);
  GParamSpec **settings = g_new0 (GParamSpec *, n_all + 1);

  for (guint i = 0, n = 0; i < n_all; i++)
    if (!gegl_param_spec_get_property_key (all[i], "error"))
      settings[n++] = all[i];
  return settings;
}

static gboolean
value_parse (GValue *value, GParamSpec *pspec, const char *text)
{
  char *end = NULL;
  double number = g_ascii_strtod (text, &end);
  gboolean is_number = *text && !*end && isfinite (number);

  switch (G_TYPE_FUNDAMENTAL (pspec->value_type))
    {
    case G_TYPE_DOUBLE:
      g_value_set_double (value, number);
      return is_number;
    case G_TYPE_INT:
      if (!is_number || number != floor (number) || fabs (number) > G_MAXINT)
        return FALSE;
      g_value_set_int (value, (int)number);
      return TRUE;
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, g_str_equal (text, "true"));
      return g_str_equal (text, "true") || g_str_equal (text, "false");
    case G_TYPE_ENUM:
      {
        GEnumValue *choice = g_enum_get_value_by_nick (G_PARAM_SPEC_ENUM (pspec)->enum_class, text);
        g_value_set_enum (value, choice ? choice->value : 0);
        return choice != NULL;
      }
    case G_TYPE_STRING:
      g_value_set_string (value, text);
      return TRUE;
    default:
      g_value_take_object (value, ggpu_color_from_text (text));
      return g_value_get_object (value) != NULL;
    }
}

static char *
value_print (const GValue *value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *text = NULL;

  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value)))
    {
    case G_TYPE_DOUBLE:
      return g_strdup (g_ascii_dtostr (digits, sizeof digits, g_value_get_double (value)));
    case G_TYPE_INT:
      return g_strdup_printf ("%d", g_value_get_int (value));
    case G_TYPE_BOOLEAN:
      return g_strdup (g_value_get_boolean (value) ? "true" : "false");
    case G_TYPE_ENUM:
      return g_strdup (
          g_enum_get_value (g_type_class_peek (G_VALUE_TYPE (value)), g_value_get_enum (value))
              ->value_nick);
    case G_TYPE_STRING:
      return g_shell_quote (g_value_get_string (value));
    default:
      text = ggpu_color_to_text (g_value_get_object (value));
      return g_shell_quote (text);
    }
}

static gboolean
argument_parse (GeglNode *node, const char *argument, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (argument, "=", 2);
  g_auto (GValue) value = G_VALUE_INIT;
  GParamSpec *pspec = g_strv_length (parts) == 2
                          ? gegl_operation_find_property (gegl_node_get_operation (node), parts[0])
                          : NULL;

  if (!pspec)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION,
                   _ ("\"%s\" is not a setting of this filter"), argument);
      return FALSE;
    }

  g_value_init (&value, pspec->value_type);
  if (!value_parse (&value, pspec, parts[1]) || g_param_value_validate (pspec, &value))
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("%s cannot be \"%s\""),
                   parts[0], parts[1]);
      return FALSE;
    }
  gegl_node_set_property (node, pspec->name, &value);
  return TRUE;
}

gboolean
ggpu_arguments_parse (GeglNode *node, const char *text, GError **error)
{
  g_auto (GStrv) arguments = NULL;

  if (!text || !text[strspn (text, " \t\n")])
    return TRUE;
  if (!g_shell_parse_argv (text, NULL, &arguments, error))
    return FALSE;

  for (char **argument = arguments; *argument; argument++)
    if (!argument_parse (node, *argument, error))
      return FALSE;
  return TRUE;
}

char *
ggpu_arguments_print (GeglNode *node)
{
  g_autofree GParamSpec **settings = ggpu_arguments_list (gegl_node_get_operation (node));
  GString *text = g_string_new ("");

  for (GParamSpec **pspec = settings; *pspec; pspec++)
    {
      g_auto (GValue) value = G_VALUE_INIT;
      gegl_node_get_property (node, (*pspec)->name, g_value_init (&value, (*pspec)->value_type));

      g_autofree char *current = value_print (&value);
      g_autofree char *initial = value_print (g_param_spec_get_default_value (*pspec));
      if (!g_str_equal (current, initial))
        g_string_append_printf (text, "%s=%s ", (*pspec)->name, current);
    }
  return g_string_free (text, FALSE);
}

void
ggpu_arguments_reset (GeglNode *node)
{
  g_autofree GParamSpec **settings = ggpu_arguments_list (gegl_node_get_operation (node));

  for (GParamSpec **pspec = settings; *pspec; pspec++)
    gegl_node_set_property (node, (*pspec)->name, g_param_spec_get_default_value (*pspec));
}

char *
ggpu_arguments_describe (const char *operation)
{
  g_autofree GParamSpec **settings = ggpu_arguments_list (operation);
  GString *text = g_string_new ("");

  for (GParamSpec **pspec = settings; *pspec; pspec++)
    {
      g_autofree char *initial = value_print (g_param_spec_get_default_value (*pspec));
      g_string_append_printf (text, "%s=%s", (*pspec)->name, initial);

      if (G_IS_PARAM_SPEC_ENUM (*pspec))
        for (GEnumValue *choice = G_PARAM_SPEC_ENUM (*pspec)->enum_class->values + 1;
             choice->value_nick; choice++)
          g_string_append_printf (text, "|%s", choice->value_nick);
      g_string_append_printf (text, ": %s\n", g_param_spec_get_blurb (*pspec));
    }
  return g_string_free (text, FALSE);
}
