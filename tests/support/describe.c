#include "support/describe.h"

static void
enum_describe (GString *text, GEnumClass *values, int value)
{
  g_string_append (text, g_enum_get_value (values, value)->value_nick);
  for (guint i = 0; i < values->n_values; i++)
    g_string_append_printf (text, "%c%d:%s", i ? ',' : '{', values->values[i].value,
                            values->values[i].value_nick);
  g_string_append_c (text, '}');
}

char *
ggpu_test_describe_property (GeglNode *node, GParamSpec *spec)
{
  GString *text = g_string_new (spec->name);
  g_auto (GValue) value = G_VALUE_INIT;
  double rgba[4];

  g_string_append_c (text, '=');
  g_value_init (&value, spec->value_type);
  gegl_node_get_property (node, spec->name, &value);
  if (G_IS_PARAM_SPEC_ENUM (spec))
    enum_describe (text, G_PARAM_SPEC_ENUM (spec)->enum_class, g_value_get_enum (&value));
  else if (G_IS_PARAM_SPEC_INT (spec))
    g_string_append_printf (text, "int(%d)%d..%d", g_value_get_int (&value),
                            G_PARAM_SPEC_INT (spec)->minimum, G_PARAM_SPEC_INT (spec)->maximum);
  else if (G_IS_PARAM_SPEC_DOUBLE (spec))
    g_string_append_printf (text, "double(%g)%g..%g", g_value_get_double (&value),
                            G_PARAM_SPEC_DOUBLE (spec)->minimum,
                            G_PARAM_SPEC_DOUBLE (spec)->maximum);
  else if (G_IS_PARAM_SPEC_BOOLEAN (spec))
    g_string_append (text, g_value_get_boolean (&value) ? "true" : "false");
  else if (G_IS_PARAM_SPEC_STRING (spec))
    g_string_append_printf (text, "string(%s)", g_value_get_string (&value));
  else
    {
      gegl_color_get_rgba (g_value_get_object (&value), rgba, rgba + 1, rgba + 2, rgba + 3);
      g_string_append_printf (text, "color(%g,%g,%g,%g)", rgba[0], rgba[1], rgba[2], rgba[3]);
    }
  return g_string_free (text, FALSE);
}
