#include "filters/settings.h"

#include "matrix-io/kernel-reader.h"

#include <math.h>

void
ggpu_settings_clear (GgpuSettings *settings)
{
  for (int i = 0; i < settings->n_items; i++)
    {
      g_free (settings->items[i].text);
      g_clear_object (&settings->items[i].color);
      g_clear_pointer (&settings->items[i].matrix, ggpu_matrix_unref);
    }
  g_free (settings->items);
  *settings = (GgpuSettings){ 0 };
}

void
ggpu_settings_add (GgpuSettings *settings, const GgpuProperty *property)
{
  GgpuSetting setting = { *property, .number = property->range.initial };

  if (property->kind == GGPU_PROPERTY_COLOR)
    setting.color = gegl_color_new (property->initial);
  else
    setting.text = g_strdup (property->initial);
  settings->items = g_renew (GgpuSetting, settings->items, settings->n_items + 1);
  settings->items[settings->n_items++] = setting;
}

GgpuSetting *
ggpu_settings_find (const GgpuSettings *settings, const char *name)
{
  for (int i = 0; i < settings->n_items; i++)
    if (g_str_equal (settings->items[i].property.name, name))
      return &settings->items[i];
  return NULL;
}

static const GgpuSetting *
settings_get (const GgpuSettings *settings, const char *name)
{
  const GgpuSetting *setting = ggpu_settings_find (settings, name);

  if (!setting)
    g_error ("the property %s was not declared", name);
  return setting;
}

static const char *
setting_text (const GgpuSetting *setting)
{
  return setting->text ? setting->text : "";
}

/* What a float most likely stands for: a number of three decimals, or else the largest that rounds
 * to it, so that a radius of sqrt (2) still reaches the diagonal. */
static double
float_restore (float value)
{
  double decimal = round (value * 1000.0) / 1000;

  return (float)decimal == value ? decimal : ((double)value + nextafterf (value, INFINITY)) / 2;
}

double
ggpu_settings_double (const GgpuSettings *settings, const char *name)
{
  const GgpuSetting *setting = settings_get (settings, name);

  return setting->property.range.maximum < G_MAXFLOAT ? float_restore ((float)setting->number)
                                                      : setting->number;
}

int
ggpu_settings_int (const GgpuSettings *settings, const char *name)
{
  return (int)settings_get (settings, name)->number;
}

const char *
ggpu_settings_text (const GgpuSettings *settings, const char *name)
{
  return setting_text (settings_get (settings, name));
}

char *
ggpu_settings_label (const GgpuSettings *settings, const char *name)
{
  const char *label = _ (settings_get (settings, name)->property.label);

  return g_ascii_strcasecmp (label, name) == 0 ? g_strdup (label)
                                               : g_strdup_printf ("%s (%s)", label, name);
}

GgpuMatrix *
ggpu_settings_matrix (const GgpuSettings *settings, const char *name, GError **error)
{
  const GgpuSetting *setting = settings_get (settings, name);

  if (setting->matrix)
    return ggpu_matrix_ref (setting->matrix);
  if (setting->property.kind == GGPU_PROPERTY_MATRIX_FILE)
    return ggpu_matrix_from_file (setting_text (setting), error);

  GgpuMatrix *matrix = ggpu_matrix_from_text (setting_text (setting), -1, error);
  g_autofree char *label = ggpu_settings_label (settings, name);

  if (!matrix)
    g_prefix_error (error, "%s: ", label);
  return matrix;
}

const char *
ggpu_settings_file (const GgpuSettings *settings)
{
  for (int i = 0; i < settings->n_items; i++)
    if (settings->items[i].property.kind == GGPU_PROPERTY_MATRIX_FILE)
      return setting_text (&settings->items[i]);
  return "";
}

GgpuRange
ggpu_range_following (GgpuRange range)
{
  range.follows = TRUE;
  range.initial = -1;
  range.minimum = -range.maximum;
  range.slider_minimum = -1;
  return range;
}

double
ggpu_settings_following (const GgpuSettings *settings, const char *twin, const char *leader)
{
  double value = ggpu_settings_double (settings, twin);

  return value < 0 ? ggpu_settings_double (settings, leader) : value;
}
