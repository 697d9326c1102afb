#include "base/declare.h"

static const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | GEGL_PARAM_PAD_INPUT;

void
ggpu_declare_identity (gpointer klass, const GgpuIdentity *identity)
{
  g_autofree char *name = g_strconcat ("ocl:", identity->name, NULL);
  g_autofree char *compat_name = g_strconcat ("gegl:", identity->name, NULL);
  g_autofree char *title = g_strconcat ("GPU: ", identity->title, NULL);
  g_autofree char *menu_label = g_strconcat (identity->title, "...", NULL);

  gegl_operation_class_set_keys (klass, "name", name, "compat-name", compat_name, "title", title,
                                 "description", identity->description, "categories",
                                 identity->categories, "gimp:menu-path", "<Image>/Filters/GPU",
                                 "gimp:menu-label", menu_label, NULL);
  if (identity->reference_hash)
    {
      g_autofree char *chain = g_strdup_printf (
          "checkerboard x=23 y=17 color1=#e0408f color2=#2090c0 crop width=200 height=200 %s %s",
          name, identity->reference_arguments);
      gegl_operation_class_set_keys (klass, "reference-chain", chain, "reference-hash",
                                     identity->reference_hash, NULL);
    }
}

static void
control_add (gpointer klass, const GgpuControl *control, GParamSpec *pspec)
{
  if (control->visible)
    gegl_param_spec_set_property_key (pspec, "visible", control->visible);
  ggpu_operation_class_add_property (klass, pspec);
}

static double
range_gamma (const GgpuRange *range)
{
  return range->in_pixels ? 2.0 : 1.0;
}

static void
slider_add (gpointer klass, const GgpuControl *control, const GgpuRange *range, GParamSpec *pspec)
{
  if (range->in_pixels)
    gegl_param_spec_set_property_key (pspec, "unit", "pixel-distance");
  control_add (klass, control, pspec);
}

void
ggpu_declare_double (gpointer klass, const GgpuControl *control, const GgpuRange *range)
{
  GParamSpec *pspec = gegl_param_spec_double (
      control->name, control->label, control->tooltip, range->minimum, range->maximum,
      range->initial, range->slider_minimum, range->slider_maximum, range_gamma (range), flags);

  gegl_param_spec_double_set_steps (GEGL_PARAM_SPEC_DOUBLE (pspec), range->step, 10 * range->step);
  gegl_param_spec_double_set_digits (GEGL_PARAM_SPEC_DOUBLE (pspec), range->digits);
  slider_add (klass, control, range, pspec);
}

void
ggpu_declare_int (gpointer klass, const GgpuControl *control, const GgpuRange *range)
{
  GParamSpec *pspec
      = gegl_param_spec_int (control->name, control->label, control->tooltip, (int)range->minimum,
                             (int)range->maximum, (int)range->initial, (int)range->slider_minimum,
                             (int)range->slider_maximum, range_gamma (range), flags);

  gegl_param_spec_int_set_steps (GEGL_PARAM_SPEC_INT (pspec), (int)range->step,
                                 5 * (int)range->step);
  slider_add (klass, control, range, pspec);
}

void
ggpu_declare_boolean (gpointer klass, const GgpuControl *control)
{
  control_add (
      klass, control,
      g_param_spec_boolean (control->name, control->label, control->tooltip, FALSE, flags));
}

void
ggpu_declare_color (gpointer klass, const GgpuControl *control, const char *initial)
{
  control_add (klass, control,
               gegl_param_spec_color_from_string (control->name, control->label, control->tooltip,
                                                  initial, flags));
}

void
ggpu_declare_text (gpointer klass, const GgpuControl *control, GgpuTextKind kind,
                   const char *initial)
{
  /* A path is a plain string too: GIMP 3 hides GEGL's file-path properties from scripts. */
  GParamSpec *pspec
      = g_param_spec_string (control->name, control->label, control->tooltip, initial, flags);

  if (kind == GGPU_TEXT_LINES)
    gegl_param_spec_set_property_key (pspec, "multiline", "true");
  else if (kind == GGPU_TEXT_PATH)
    gegl_param_spec_set_property_key (pspec, "role", "path");
  control_add (klass, control, pspec);
}

static GType
enum_register (const char *type_name, const GEnumValue *values)
{
  GArray *translated = g_array_new (TRUE, TRUE, sizeof (GEnumValue));

  for (; values->value_nick; values++)
    {
      GEnumValue value = { values->value, _ (values->value_name), values->value_nick };
      g_array_append_val (translated, value);
    }
  return g_enum_register_static (type_name, (GEnumValue *)g_array_free (translated, FALSE));
}

void
ggpu_declare_enum (gpointer klass, const GgpuControl *control, const char *type_name,
                   const GEnumValue *values)
{
  GType type = g_type_from_name (type_name);

  control_add (klass, control,
               gegl_param_spec_enum (control->name, control->label, control->tooltip,
                                     type ? type : enum_register (type_name, values),
                                     values[0].value, flags));
}

void
ggpu_declare_error (gpointer klass)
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
  control_add (klass, &(GgpuControl){ .visible = "has-error" }, text);
  control_add (klass, &(GgpuControl){ .visible = "0" }, flag);
}
