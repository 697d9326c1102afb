#include "gegl/register.h"

#include "gegl/gimp.h"
#include "gegl/operation.h"

static const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | GEGL_PARAM_PAD_INPUT;

static const char *const menus[] = {
  [GGPU_MENU_CUSTOM] = N_ ("Custom Filters"),       [GGPU_MENU_BLUR] = N_ ("Blur"),
  [GGPU_MENU_ENHANCE] = N_ ("Sharpen and Enhance"), [GGPU_MENU_NOISE] = N_ ("Reduce Noise"),
  [GGPU_MENU_SHAPES] = N_ ("Shapes and Masks"),     [GGPU_MENU_EDGES] = N_ ("Find Edges"),
};

/* Only operations have it: the C library has no dialogs. */
static const GgpuProperty more_settings = {
  .name = GGPU_MORE_SETTINGS,
  .kind = GGPU_PROPERTY_BOOLEAN,
  .label = N_ ("More settings"),
  .tooltip
  = N_ ("Shows the settings that are seldom needed. They apply whether they are shown or not"),
};

static void
class_set_keys (gpointer klass, const GgpuDescription *description)
{
  g_autofree char *name = g_strconcat ("ocl:gpu-", description->name, NULL);
  g_autofree char *compat_name = g_strconcat ("gegl:gpu-", description->name, NULL);
  g_autofree char *title = g_strconcat ("GPU: ", _ (description->title), NULL);
  g_autofree char *menu_label = g_strconcat (_ (description->title), "...", NULL);
  g_autofree char *menu_path
      = g_strconcat ("<Image>/Filters/GPU/", _ (menus[description->menu]), NULL);

  gegl_operation_class_set_keys (klass, "name", name, "compat-name", compat_name, "title", title,
                                 "description", _ (description->description), "categories",
                                 description->categories, "gimp:menu-path", menu_path,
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
      if (property->kind == GGPU_PROPERTY_MATRIX_FILE && ggpu_gimp_takes_file_paths ())
        return gegl_param_spec_file_path (name, label, tooltip, FALSE, FALSE, initial, flags);
      return g_param_spec_string (name, label, tooltip, initial, flags);
    }
}

static gboolean
property_is_advanced (const GgpuProperty *property)
{
  return property->is_advanced || property->range.follows;
}

/* GIMP 3 leaves the heading of a hidden text box in the dialog, so that becomes empty instead. */
static void
spec_hide_heading (GParamSpec *pspec, const char *visible)
{
  g_autofree char *label = g_strdup_printf ("[%s : shown-label, 1 : '']", visible);

  gegl_param_spec_set_property_key (pspec, "shown-label", g_param_spec_get_nick (pspec));
  gegl_param_spec_set_property_key (pspec, "label", label);
}

static void
class_add_property (gpointer klass, const GgpuProperty *property)
{
  GParamSpec *pspec = property_spec_new (property);
  g_autofree char *visible = property_is_advanced (property)
                                 ? g_strjoin (" & ", GGPU_MORE_SETTINGS, property->visible, NULL)
                                 : g_strdup (property->visible);

  if (visible)
    gegl_param_spec_set_property_key (pspec, "visible", visible);
  if (visible && property->is_multiline)
    spec_hide_heading (pspec, visible);
  if (property->range.in_pixels)
    gegl_param_spec_set_property_key (pspec, "unit", "pixel-distance");
  if (property->is_multiline)
    gegl_param_spec_set_property_key (pspec, "multiline", "true");
  if (property->kind == GGPU_PROPERTY_MATRIX_FILE)
    gegl_param_spec_set_property_key (pspec, "role", "path");
  ggpu_operation_class_add_property (klass, pspec);
}

/* The parts of a dialog, from the top. What comes and goes lies below what causes it, so that no
 * control moves from under the pointer. GIMP 3 gives a text box the room that a message has left,
 * so that comes last. */
typedef enum
{
  PART_PLAIN,
  PART_ADVANCED,
  PART_TEXT_BOX,
} Part;

static Part
property_part (const GgpuProperty *property)
{
  if (property->is_multiline)
    return PART_TEXT_BOX;
  return property_is_advanced (property) ? PART_ADVANCED : PART_PLAIN;
}

static void
class_add_part (gpointer klass, const GgpuSettings *settings, Part part)
{
  for (int i = 0; i < settings->n_items; i++)
    if (property_part (&settings->items[i].property) == part)
      class_add_property (klass, &settings->items[i].property);
}

/* "NAME" and "has-NAME". GIMP 3 shows an empty message unless a condition hides it, and a condition
 * can't test a string. */
static void
class_add_message (gpointer klass, const char *name, const char *heading, const char *tooltip)
{
  g_autofree char *flag_name = g_strconcat ("has-", name, NULL);
  GParamSpec *text = g_param_spec_string (name, heading, tooltip, "", flags);
  GParamSpec *flag = g_param_spec_boolean (flag_name, heading, tooltip, FALSE, flags);

  gegl_param_spec_set_property_key (text, "error", "true");
  gegl_param_spec_set_property_key (flag, "error", "true");
  gegl_param_spec_set_property_key (text, "visible", flag_name);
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
  class_add_part (klass, &settings, PART_PLAIN);
  class_add_property (klass, &more_settings);
  class_add_part (klass, &settings, PART_ADVANCED);
  class_add_part (klass, &settings, PART_TEXT_BOX);
  class_add_message (
      klass, "error", _ ("The image is left unchanged"),
      _ ("What is wrong with the settings, if anything. Setting this has no effect"));
  if (description->hint)
    class_add_message (klass, "hint", _ ("Hint"),
                       _ ("Advice on the settings, if there is any. Setting this has no effect"));
}

static void
instance_init (GTypeInstance *instance, gpointer klass)
{
  const GgpuDescription *description = GGPU_OPERATION_CLASS (klass)->description;

  ggpu_operation_settings (instance)->data = description->data;
  description->declare (ggpu_operation_settings (instance));
  ggpu_settings_add (ggpu_operation_settings (instance), &more_settings);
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
