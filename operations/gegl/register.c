#include "gegl/register.h"

#include "gegl/operation.h"

static const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | GEGL_PARAM_PAD_INPUT;

static void
class_set_keys (gpointer klass, const GgpuDescription *description)
{
  g_autofree char *name = g_strconcat ("ocl:gpu-", description->name, NULL);
  g_autofree char *compat_name = g_strconcat ("gegl:gpu-", description->name, NULL);
  g_autofree char *title = g_strconcat ("GPU: ", _ (description->title), NULL);
  g_autofree char *menu_label = g_strconcat (_ (description->title), "...", NULL);

  gegl_operation_class_set_keys (klass, "name", name, "compat-name", compat_name, "title", title,
                                 "description", _ (description->description), "categories",
                                 description->categories, "gimp:menu-path", "<Image>/Filters/GPU",
                                 "gimp:menu-label", menu_label, NULL);

  /* GIMP then gives a layer alpha, without which it would not let it grow. */
  if (description->always_extends)
    gegl_operation_class_set_key (klass, "needs-alpha", "true");
  if (description->reference_hash)
    {
      g_autofree char *chain = g_strdup_printf (
          "checkerboard x=23 y=17 color1=#e0408f color2=#2090c0 crop width=200 height=200 %s %s",
          name, description->reference_arguments);
      gegl_operation_class_set_keys (klass, "reference-chain", chain, "reference-hash",
                                     description->reference_hash, NULL);
    }
}

static double
range_gamma (const GgpuRange *range)
{
  return range->in_pixels ? 2.0 : 1.0;
}

static GParamSpec *
double_spec_new (const char *name, const char *label, const char *tooltip, const GgpuRange *range)
{
  GParamSpec *pspec = gegl_param_spec_double (name, label, tooltip, range->minimum, range->maximum,
                                              range->initial, range->slider_minimum,
                                              range->slider_maximum, range_gamma (range), flags);

  gegl_param_spec_double_set_steps (GEGL_PARAM_SPEC_DOUBLE (pspec), range->step, 10 * range->step);
  gegl_param_spec_double_set_digits (GEGL_PARAM_SPEC_DOUBLE (pspec), range->digits);
  return pspec;
}

static GParamSpec *
int_spec_new (const char *name, const char *label, const char *tooltip, const GgpuRange *range)
{
  GParamSpec *pspec = gegl_param_spec_int (
      name, label, tooltip, (int)range->minimum, (int)range->maximum, (int)range->initial,
      (int)range->slider_minimum, (int)range->slider_maximum, range_gamma (range), flags);

  gegl_param_spec_int_set_steps (GEGL_PARAM_SPEC_INT (pspec), (int)range->step,
                                 5 * (int)range->step);
  return pspec;
}

static GType
property_enum_type (const GgpuProperty *property)
{
  GType type = g_type_from_name (property->type_name);
  if (type)
    return type;

  GArray *translated = g_array_new (TRUE, TRUE, sizeof (GEnumValue));

  for (const GEnumValue *choice = property->choices; choice->value_nick; choice++)
    {
      GEnumValue value = { choice->value, _ (choice->value_name), choice->value_nick };
      g_array_append_val (translated, value);
    }
  return g_enum_register_static (property->type_name,
                                 (GEnumValue *)g_array_free (translated, FALSE));
}

static GParamSpec *
property_spec_new (const GgpuProperty *property)
{
  const char *name = property->name;
  const char *label = _ (property->label);
  const char *tooltip = _ (property->tooltip);
  const char *initial = property->initial ? property->initial : "";

  switch (property->kind)
    {
    case GGPU_PROPERTY_BOOLEAN:
      return g_param_spec_boolean (name, label, tooltip, property->range.initial != 0, flags);
    case GGPU_PROPERTY_INT:
      return int_spec_new (name, label, tooltip, &property->range);
    case GGPU_PROPERTY_DOUBLE:
      return double_spec_new (name, label, tooltip, &property->range);
    case GGPU_PROPERTY_ENUM:
      return gegl_param_spec_enum (name, label, tooltip, property_enum_type (property), 0, flags);
    case GGPU_PROPERTY_COLOR:
      return gegl_param_spec_color_from_string (name, label, tooltip, initial, flags);
    default:
      /* A path is a plain string too: GIMP 3 hides GEGL's file-path properties from scripts. */
      return g_param_spec_string (name, label, tooltip, initial, flags);
    }
}

static void
class_add_property (gpointer klass, const GgpuProperty *property)
{
  GParamSpec *pspec = property_spec_new (property);

  if (property->visible)
    gegl_param_spec_set_property_key (pspec, "visible", property->visible);
  if (property->range.in_pixels)
    gegl_param_spec_set_property_key (pspec, "unit", "pixel-distance");
  if (property->is_multiline)
    gegl_param_spec_set_property_key (pspec, "multiline", "true");
  if (property->kind == GGPU_PROPERTY_MATRIX_FILE)
    gegl_param_spec_set_property_key (pspec, "role", "path");
  ggpu_operation_class_add_property (klass, pspec);
}

/* "error" and "has-error", unless the class has them. */
static void
class_add_error (gpointer klass)
{
  if (g_object_class_find_property (klass, "error"))
    return;

  const char *tooltip
      = _ ("What is wrong with the settings, if anything. Setting this has no effect");
  GParamSpec *text
      = g_param_spec_string ("error", _ ("The image is left unchanged"), tooltip, "", flags);

  /* GIMP 3 shows an empty error unless a condition hides it, and a condition can't test a string.
   */
  GParamSpec *flag
      = g_param_spec_boolean ("has-error", g_param_spec_get_nick (text), tooltip, FALSE, flags);

  gegl_param_spec_set_property_key (text, "error", "true");
  gegl_param_spec_set_property_key (flag, "error", "true");
  gegl_param_spec_set_property_key (text, "visible", "has-error");
  gegl_param_spec_set_property_key (flag, "visible", "0");
  ggpu_operation_class_add_property (klass, text);
  ggpu_operation_class_add_property (klass, flag);
}

static void
class_init (gpointer klass, gpointer data)
{
  const GgpuDescription *description = data;
  g_auto (GgpuSettings) settings = { .data = description->data };

  GGPU_OPERATION_CLASS (klass)->description = description;
  class_set_keys (klass, description);
  description->declare (&settings);
  for (int i = 0; i < settings.n_items; i++)
    {
      class_add_property (klass, &settings.items[i].property);
      if (settings.items[i].property.precedes_error)
        class_add_error (klass);
    }
  class_add_error (klass);
}

static void
instance_init (GTypeInstance *instance, gpointer klass)
{
  const GgpuDescription *description = GGPU_OPERATION_CLASS (klass)->description;

  ggpu_operation_settings (instance)->data = description->data;
  description->declare (ggpu_operation_settings (instance));
}

void
ggpu_operation_register (GType base, const GgpuDescription *description)
{
  const char *name = description->name;
  g_autofree char *type_name = g_strdup_printf ("GgpuOp%c%s", g_ascii_toupper (*name), name + 1);
  GTypeQuery sizes;

  g_type_query (base, &sizes);

  const GTypeInfo info = {
    .class_size = sizes.class_size,
    .class_init = class_init,
    .class_data = description,
    .instance_size = sizes.instance_size,
    .instance_init = instance_init,
  };

  g_type_register_static (base, type_name, &info, 0);
}
