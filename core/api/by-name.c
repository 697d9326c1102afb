#include "api/by-name.h"

#include "clij/dialect/value.h"
#include "filters/condition.h"
#include "matrix-io/color.h"
#include "matrix-io/kernel-reader.h"
#include "util/error.h"

#include <math.h>

static void
list_append (GString *list, const char *word)
{
  g_string_append_printf (list, "%s%s", list->len ? ", " : "", word);
}

static gboolean
arg_to_number (const GeglGpuArg *arg, double *number)
{
  if (arg->kind != GEGL_GPU_ARG_KIND_NUMBERS || arg->rows * arg->columns != 1)
    return arg->kind == GEGL_GPU_ARG_KIND_TEXT
           && ggpu_number_from_text (GEGL_GPU_TYPE_DOUBLE, arg->data, number);
  *number = ggpu_number_to_double (arg->type, arg->data, 0);
  return TRUE;
}

static gboolean
arg_to_whole (const GeglGpuArg *arg, double *number)
{
  return arg_to_number (arg, number) && isfinite (*number) && *number == floor (*number);
}

static gboolean
take_number (GgpuSetting *setting, const GeglGpuArg *arg, GError **error)
{
  if (setting->property.kind == GGPU_PROPERTY_INT && !arg_to_whole (arg, &setting->number))
    return ggpu_fail (error, "it takes one whole number");
  if (!arg_to_number (arg, &setting->number))
    return ggpu_fail (error, "it takes one number");
  return isfinite (setting->number) || ggpu_fail (error, "it takes a finite number");
}

static gboolean
take_choice (GgpuSetting *setting, const GEnumValue *choices, const GeglGpuArg *arg, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (; choices->value_nick; choices++)
    {
      if (arg->kind == GEGL_GPU_ARG_KIND_TEXT && g_str_equal (choices->value_nick, arg->data))
        {
          setting->number = choices->value;
          return TRUE;
        }
      list_append (list, choices->value_nick);
    }
  return ggpu_fail (error, "it takes one of these texts: %s", list->str);
}

static gboolean
take_boolean (GgpuSetting *setting, const GeglGpuArg *arg, GError **error)
{
  static const GEnumValue words[] = { { FALSE, NULL, "false" }, { TRUE, NULL, "true" }, { 0 } };

  if (!arg_to_whole (arg, &setting->number))
    return take_choice (setting, words, arg, error);
  setting->number = setting->number != 0;
  return TRUE;
}

static gboolean
take_color (GgpuSetting *setting, const GeglGpuArg *arg, GError **error)
{
  float rgba[4];

  if (arg->kind == GEGL_GPU_ARG_KIND_TEXT)
    {
      g_clear_object (&setting->color);
      setting->color = ggpu_color_from_text (arg->data);
      return setting->color || ggpu_fail (error, "GEGL knows no such colour");
    }
  if (arg->kind != GEGL_GPU_ARG_KIND_NUMBERS || arg->rows * arg->columns != 4)
    return ggpu_fail (error, "it takes a colour as text, or as 4 numbers of linear RGBA");

  for (int i = 0; i < 4; i++)
    rgba[i] = (float)ggpu_number_to_double (arg->type, arg->data, i);
  gegl_color_set_pixel (setting->color, babl_format ("RGBA float"), rgba);
  return TRUE;
}

static gboolean
take_matrix (GgpuSetting *setting, const GeglGpuArg *arg, GError **error)
{
  g_clear_pointer (&setting->matrix, ggpu_matrix_unref);
  if (arg->kind == GEGL_GPU_ARG_KIND_TEXT)
    return (setting->matrix = ggpu_matrix_from_text (arg->data, -1, error)) != NULL;
  if (arg->kind != GEGL_GPU_ARG_KIND_NUMBERS
      || MAX (arg->rows, arg->columns) > GGPU_MATRIX_MAX_SIDE)
    return ggpu_fail (error, "it takes kernel text, or a matrix of up to %d a side",
                      GGPU_MATRIX_MAX_SIDE);

  setting->matrix = ggpu_matrix_new (arg->columns, arg->rows);
  for (gsize i = 0; i < ggpu_matrix_size (setting->matrix); i++)
    setting->matrix->values[i] = ggpu_number_to_double (arg->type, arg->data, i);
  return isfinite (ggpu_matrix_sum_magnitudes (setting->matrix))
         || ggpu_fail (error, "it takes finite numbers");
}

static gboolean
take_text (GgpuSetting *setting, const GeglGpuArg *arg, GError **error)
{
  const gboolean is_path = setting->property.kind == GGPU_PROPERTY_MATRIX_FILE;

  if (arg->kind != GEGL_GPU_ARG_KIND_TEXT)
    return ggpu_fail (error, "it takes %s", is_path ? "a path" : "text");

  g_free (setting->text);
  setting->text = g_strdup (arg->data);
  g_clear_pointer (&setting->matrix, ggpu_matrix_unref);
  return !is_path || !*setting->text
         || (setting->matrix = ggpu_matrix_from_file (setting->text, error)) != NULL;
}

static gboolean
setting_take (GgpuSetting *setting, const GeglGpuArg *arg, GError **error)
{
  switch (setting->property.kind)
    {
    case GGPU_PROPERTY_BOOLEAN:
      return take_boolean (setting, arg, error);
    case GGPU_PROPERTY_INT:
    case GGPU_PROPERTY_DOUBLE:
      return take_number (setting, arg, error);
    case GGPU_PROPERTY_ENUM:
      return take_choice (setting, setting->property.choices, arg, error);
    case GGPU_PROPERTY_COLOR:
      return take_color (setting, arg, error);
    case GGPU_PROPERTY_MATRIX:
      return take_matrix (setting, arg, error);
    default:
      return take_text (setting, arg, error);
    }
}

static gboolean
settings_take (GgpuSettings *settings, const char *filter, const GeglGpuArg *arg, GError **error)
{
  const char *name = arg->name ? arg->name : "";
  GgpuSetting *setting = ggpu_settings_find (settings, name);

  if (!setting)
    {
      g_autoptr (GString) list = g_string_new (NULL);

      for (int i = 0; i < settings->n_items; i++)
        list_append (list, settings->items[i].property.name);
      return ggpu_fail (error, "The filter %s has no argument “%s”. It has: %s", filter, name,
                        list->str);
    }
  if (ggpu_argument_check (arg, error) && setting_take (setting, arg, error))
    return TRUE;
  g_prefix_error (error, "The argument “%s” of %s: ", name, filter);
  return FALSE;
}

static const char *
condition_read (gconstpointer settings, const char *name, gboolean *is_on)
{
  const GgpuSetting *setting = ggpu_settings_find (settings, name);
  const GEnumValue *choices = setting->property.choices;

  *is_on = setting->number != 0;
  return choices ? choices[(int)setting->number].value_nick : NULL;
}

/* A number whose size has no effect may be anything, like OpenCV's ksize of -1 for Scharr. */
static gboolean
settings_check_range (const GgpuSettings *settings, GgpuSetting *setting, const char *filter,
                      GError **error)
{
  const GgpuProperty *property = &setting->property;
  const GgpuRange *range = &property->range;

  if ((property->kind != GGPU_PROPERTY_INT && property->kind != GGPU_PROPERTY_DOUBLE)
      || (setting->number >= range->minimum && setting->number <= range->maximum))
    return TRUE;
  if ((!property->visible || ggpu_condition_holds (property->visible, condition_read, settings))
      && !(range->follows && setting->number < 0))
    return ggpu_fail (error, "The argument “%s” of %s: %s is %g; it must be from %g to %g",
                      property->name, filter, property->name, setting->number, range->minimum,
                      range->maximum);
  setting->number = range->initial;
  return TRUE;
}

static const GgpuDescription *
filter_find (const char *name, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (const GgpuDescription *const *filter = ggpu_filters; *filter; filter++)
    {
      if (g_str_equal ((*filter)->name, name))
        return *filter;
      list_append (list, (*filter)->name);
    }
  ggpu_fail (error, "There is no filter “%s”. There are: %s", name, list->str);
  return NULL;
}

GgpuPlan *
ggpu_filter_plan_with_args (const GgpuDescription *filter, const Babl *format,
                            const Babl *aux_format, const GeglRectangle *aux_bounds,
                            const GeglGpuArg *args, int n_args, GError **error)
{
  const char *name = filter->name;
  g_auto (GgpuSettings) settings = { .data = filter->data };

  filter->declare (&settings);
  for (int i = 0; i < n_args; i++)
    if (!(filter->has_aux && g_strcmp0 (args[i].name, "aux") == 0)
        && !settings_take (&settings, name, &args[i], error))
      return NULL;
  for (int i = 0; i < settings.n_items; i++)
    if (!settings_check_range (&settings, &settings.items[i], name, error))
      return NULL;

  GgpuCommon common = ggpu_common_read (&settings, format);

  if (filter->has_aux && !aux_format)
    {
      ggpu_fail (error, "The filter %s needs a second image, as the argument “aux”", name);
      return NULL;
    }
  common.aux_format = aux_format;
  common.aux_bounds = *aux_bounds;
  common.lacks_input = !format;
  return ggpu_filter_plan (filter, &common, &settings, error);
}

GgpuPlan *
ggpu_filter_plan_by_name (const char *name, const Babl *format, const Babl *aux_format,
                          const GeglGpuArg *args, int n_args, GError **error)
{
  const GgpuDescription *filter = filter_find (name, error);

  return filter ? ggpu_filter_plan_with_args (filter, format, aux_format, &(GeglRectangle){ 0 },
                                              args, n_args, error)
                : NULL;
}
