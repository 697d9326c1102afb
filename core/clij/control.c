#include "clij/control.h"

#include "util/error.h"

#include <math.h>
#include <string.h>

enum
{
  LABEL,
  TOOLTIP,
  DEFAULT,
  N_SWITCH_KEYS,
  MINIMUM = N_SWITCH_KEYS,
  MAXIMUM,
  N_KEYS,

  MOST_DIGITS = 9,
};

static const char *const keys[N_KEYS] = { "label", "tooltip", "default", "min", "max" };

/* Our operations, GEGL's nodes and chains, or GIMP's presets give these a meaning. */
static const char *const taken_names[] = {
  "alpha",       "light",        "precision",  "border-color",  "extend",
  "error",       "has-error",    "has-hint",   "more-settings", "input",
  "aux",         "output",       "name",       "operation",     "gegl-operation",
  "passthrough", "cache-policy", "dont-cache", "use-opencl",    "id",
  "ref",         "opi",          "time",       "icon-name",     "frozen",
  NULL,
};

/* Puts the value of each word in its key's place. */
static gboolean
values_place (const char **values, int n_keys, char **words, GError **error)
{
  for (; *words; words++)
    {
      const gsize length = strcspn (*words, "=");
      int key = 0;

      while (
          key < n_keys
          && (strlen (keys[key]) != length || g_ascii_strncasecmp (*words, keys[key], length) != 0))
        key++;
      if (key == n_keys || !(*words)[length] || !(*words)[length + 1])
        return ggpu_fail (
            error,
            _ ("“%s” is not of the form key=value or key=\"several words\". The keys are: %s"),
            *words,
            n_keys == N_KEYS ? "min, max, default, label, tooltip" : "default, label, tooltip");
      if (values[key])
        return ggpu_fail (error, _ ("“%s” is given twice"), keys[key]);
      values[key] = *words + length + 1;
    }
  return TRUE;
}

/* It must fit both the parameter and the property, and keeps all its digits. */
static gboolean
number_read (double *number, const char *const *values, int key, GeglGpuType type, GError **error)
{
  const GgpuNumberType *own = ggpu_number_type (type);
  guint64 stored;

  if (!values[key])
    return ggpu_fail (error, _ ("“%s” is missing"), keys[key]);
  if (!ggpu_number_from_text (type, values[key], &stored))
    return ggpu_fail (error, _ ("“%s” is not a number of the type %s"), values[key], own->name);

  *number = own->is_integer ? ggpu_number_to_double (type, &stored, 0)
                            : g_ascii_strtod (values[key], NULL);
  return fabs (*number) <= (own->is_integer ? G_MAXINT : G_MAXFLOAT)
         || ggpu_fail (error, _ ("“%s” is too large for a slider"), values[key]);
}

/* A dialog rounds to the digits that it shows. */
static int
count_digits (double number)
{
  int digits = 0;

  for (; digits < MOST_DIGITS && fabs (number - rint (number)) > 1e-9 * fabs (number); digits++)
    number *= 10;
  return digits;
}

static gboolean
slider_read (GgpuProperty *property, const char *const *values, GeglGpuType type, GError **error)
{
  GgpuRange *range = &property->range;

  if (!number_read (&range->minimum, values, MINIMUM, type, error)
      || !number_read (&range->maximum, values, MAXIMUM, type, error)
      || !number_read (&range->initial, values, DEFAULT, type, error))
    return FALSE;
  if (range->minimum >= range->maximum || range->initial < range->minimum
      || range->initial > range->maximum)
    return ggpu_fail (error, _ ("min must be below max, and default from one to the other"));

  property->kind = ggpu_number_type (type)->is_integer ? GGPU_PROPERTY_INT : GGPU_PROPERTY_DOUBLE;
  range->slider_minimum = range->minimum;
  range->slider_maximum = range->maximum;
  range->step = property->kind == GGPU_PROPERTY_INT
                    ? 1
                    : pow (10, floor (log10 (range->maximum - range->minimum)) - 2);
  range->digits = MAX (MAX (count_digits (range->step / 10), count_digits (range->initial)),
                       MAX (count_digits (range->minimum), count_digits (range->maximum)));
  return TRUE;
}

static gboolean
switch_read (GgpuProperty *property, const char *initial, GError **error)
{
  property->kind = GGPU_PROPERTY_BOOLEAN;
  property->range = (GgpuRange){ .initial = g_strcmp0 (initial, "true") == 0, .maximum = 1 };
  return !initial || property->range.initial != 0 || g_str_equal (initial, "false")
         || ggpu_fail (error, _ ("default must be true or false"));
}

static const GgpuParameter *
parameter_find (const GgpuSignature *kernel, const char *name, GError **error)
{
  const int index = ggpu_signature_find (kernel, name);
  const GgpuParameter *parameter = index < 0 ? NULL : &kernel->parameters[index];
  g_autofree char *signature = ggpu_signature_to_string (kernel);

  if (parameter && parameter->kind == GGPU_PARAMETER_NUMBER && parameter->length == 1)
    return parameter;
  ggpu_fail (error, _ ("“%s” is not a single int, float or the like in %s"), name, signature);
  return NULL;
}

gboolean
ggpu_control_read (GgpuControl *control, gboolean is_switch, const char *text,
                   const GgpuSignature *kernel, GStringChunk *strings, GError **error)
{
  const char *values[N_KEYS] = { 0 };
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (text, NULL, &words, NULL))
    return ggpu_fail (error, _ ("it needs a parameter's name, and quotes in pairs"));

  const GgpuParameter *parameter = parameter_find (kernel, words[0], error);
  if (!parameter || !values_place (values, is_switch ? N_SWITCH_KEYS : N_KEYS, words + 1, error))
    return FALSE;

  char *name = g_strdelimit (g_string_chunk_insert (strings, words[0]), "_", '-');
  const char *label = g_string_chunk_insert (strings, values[LABEL] ? values[LABEL] : words[0]);

  if (!g_ascii_isalpha (*name) || g_strv_contains (taken_names, name)
      || g_str_has_prefix (name, "gimp-"))
    return ggpu_fail (error, _ ("GEGL or GIMP can't use the name “%s”. Rename the parameter"),
                      words[0]);

  *control = (GgpuControl){
    g_string_chunk_insert (strings, words[0]),
    { .name = name,
      .label = label,
      .tooltip = values[TOOLTIP] ? g_string_chunk_insert (strings, values[TOOLTIP]) : label },
  };
  return is_switch ? switch_read (&control->property, values[DEFAULT], error)
                   : slider_read (&control->property, values, parameter->type, error);
}
