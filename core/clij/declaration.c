#include "clij/declaration.h"

#include "clij/control.h"
#include "clij/tags.h"
#include "util/error.h"

#include <math.h>
#include <string.h>

typedef struct
{
  const GgpuScript *script;
  const GArray *tags;
  const GgpuSignature *kernel;
  GgpuDeclaration *declaration;
} Reader;

static const GgpuControl *
declaration_control (const GgpuDeclaration *declaration, int index)
{
  return &g_array_index (declaration->controls, GgpuControl, index);
}

static int
declaration_find (const GgpuDeclaration *declaration, const char *parameter)
{
  for (int i = 0; i < (int)declaration->controls->len; i++)
    if (g_str_equal (declaration_control (declaration, i)->parameter, parameter))
      return i;
  return -1;
}

/* Each of these reads one tag's text, which isn't empty. */

static gboolean
read_filter (Reader *reader, const GgpuTag *tag, GError **error)
{
  reader->declaration->title = g_string_chunk_insert (reader->declaration->strings, tag->text);
  return TRUE;
}

static gboolean
read_description (Reader *reader, const GgpuTag *tag, GError **error)
{
  reader->declaration->description
      = g_string_chunk_insert (reader->declaration->strings, tag->text);
  return TRUE;
}

static gboolean
read_function (Reader *reader, const GgpuTag *tag, GError **error)
{
  reader->kernel = ggpu_script_find (reader->script, tag->text, error);
  return reader->kernel != NULL;
}

static gboolean
read_control (Reader *reader, const GgpuTag *tag, GError **error)
{
  GgpuDeclaration *declaration = reader->declaration;
  GgpuControl control;

  if (!ggpu_control_read (&control, g_str_equal (tag->name, "switch"), tag->text, reader->kernel,
                          declaration->strings, error))
    return FALSE;
  if (declaration_find (declaration, control.parameter) >= 0)
    return ggpu_fail (error, _ ("“%s” is given twice"), control.parameter);
  g_array_append_val (declaration->controls, control);
  return TRUE;
}

static double
declaration_margin (const GgpuDeclaration *declaration, double control)
{
  return declaration->margin + ceil (declaration->margin_factor * fabs (control));
}

static gboolean
read_margin (Reader *reader, const GgpuTag *tag, GError **error)
{
  GgpuDeclaration *declaration = reader->declaration;
  g_autoptr (GRegex) form = g_regex_new ("^(?|()()(-1|\\d{1,9})|(?:(\\d{1,9}(?:\\.\\d+)?) *\\* "
                                         "*)?([A-Za-z_]\\w*)(?: *\\+ *(\\d{1,9}))?)$",
                                         G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (form, tag->text, 0, &match))
    return ggpu_fail (error,
                      _ ("“%s” is not a whole number, a slider's name, or like 2 * radius + 1"),
                      tag->text);

  g_autofree char *factor = g_match_info_fetch (match, 1);
  g_autofree char *name = g_match_info_fetch (match, 2);
  g_autofree char *constant = g_match_info_fetch (match, 3);
  double largest = 0;

  declaration->margin = constant ? (int)g_ascii_strtoll (constant, NULL, 10) : 0;
  declaration->margin_factor = *factor ? g_ascii_strtod (factor, NULL) : 1;
  declaration->margin_control = declaration_find (declaration, name);
  if (*name && declaration->margin_control < 0)
    return ggpu_fail (error, _ ("“%s” has no @slider"), name);
  if (*name)
    {
      const GgpuRange *range
          = &declaration_control (declaration, declaration->margin_control)->property.range;

      largest = MAX (-range->minimum, range->maximum);
    }
  return declaration_margin (declaration, largest) <= GGPU_KERNEL_MOST_MARGIN
         || ggpu_fail (error,
                       _ ("it must stay within %d. Without it the kernel gets the whole picture"),
                       GGPU_KERNEL_MOST_MARGIN);
}

/* Sets `value` to `first` plus the text's place among `words`, which has ", " between them. */
static gboolean
choice_read (int *value, int first, const char *words, const GgpuTag *tag, GError **error)
{
  g_auto (GStrv) choices = g_strsplit (words, ", ", -1);

  for (*value = first; choices[*value - first]; ++*value)
    if (g_ascii_strcasecmp (choices[*value - first], tag->text) == 0)
      return TRUE;
  return ggpu_fail (error, _ ("“%s” is not one of: %s"), tag->text, words);
}

static gboolean
read_type (Reader *reader, const GgpuTag *tag, GError **error)
{
  return choice_read ((int *)&reader->declaration->type, GGPU_KERNEL_TYPE_INPUT,
                      "input, u8, u16, float", tag, error);
}

static gboolean
read_light (Reader *reader, const GgpuTag *tag, GError **error)
{
  return choice_read ((int *)&reader->declaration->light, GGPU_LIGHT_LINEAR,
                      "linear, perceptual, stored", tag, error);
}

static gboolean
read_alpha (Reader *reader, const GgpuTag *tag, GError **error)
{
  return choice_read ((int *)&reader->declaration->alpha, GGPU_ALPHA_WEIGHTED,
                      "weighted, separate, keep, only", tag, error);
}

/* Tags may come in any order, so those that others refer to are read in an earlier round. */
typedef enum
{
  ROUND_KERNEL,
  ROUND_CONTROLS,
  ROUND_MARGIN,
} Round;

static const struct
{
  const char *name;
  gboolean (*read) (Reader *reader, const GgpuTag *tag, GError **error);
  Round round;
} kinds[] = {
  { "filter", read_filter, ROUND_KERNEL },     { "description", read_description, ROUND_KERNEL },
  { "slider", read_control, ROUND_CONTROLS },  { "switch", read_control, ROUND_CONTROLS },
  { "margin", read_margin, ROUND_MARGIN },     { "type", read_type, ROUND_KERNEL },
  { "light", read_light, ROUND_KERNEL },       { "alpha", read_alpha, ROUND_KERNEL },
  { "function", read_function, ROUND_KERNEL },
};

static int
kind_find (const char *name)
{
  for (int i = 0; i < (int)G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (kinds[i].name, name))
      return i;
  return -1;
}

/* The first of that name, or NULL. */
static const GgpuTag *
tags_find (const GArray *tags, const char *name)
{
  for (guint i = 0; i < tags->len; i++)
    if (g_str_equal (g_array_index (tags, GgpuTag, i).name, name))
      return &g_array_index (tags, GgpuTag, i);
  return NULL;
}

static gboolean
complain_of_unknown (GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    g_string_append_printf (list, "%s@%s", i ? ", " : "", kinds[i].name);
  return ggpu_fail (error, _ ("there is no such tag. The tags are: %s"), list->str);
}

/* Other comments than the one with @filter may have tags that aren't ours, such as Doxygen's. */
static gboolean
reader_take (Reader *reader, const GgpuTag *tag, Round round, GError **error)
{
  const int kind = kind_find (tag->name);

  if (kind < 0)
    return tag->comment != tags_find (reader->tags, "filter")->comment
           || complain_of_unknown (error);
  if (kinds[kind].round != round)
    return TRUE;
  if (!g_utf8_validate (tag->text, -1, NULL))
    return ggpu_fail (error, _ ("save the file as UTF-8"));
  if (!*tag->text || strstr (tag->text, " @"))
    return ggpu_fail (error, _ ("each tag needs a value, and a line of its own"));
  if (round != ROUND_CONTROLS && tags_find (reader->tags, tag->name) != tag)
    return ggpu_fail (error, _ ("“%s” is given twice"), tag->name);
  return kinds[kind].read (reader, tag, error);
}

/* Starts the message with the tag's place, and returns FALSE. */
static gboolean
reader_blame (const Reader *reader, const GgpuTag *tag, GError **error)
{
  g_autofree char *name = g_utf8_make_valid (tag->name, -1);

  g_prefix_error (error, "%s:%d: @%s: ", reader->script->name, tag->line, name);
  return FALSE;
}

static gboolean
reader_run (Reader *reader, Round round, GError **error)
{
  for (guint i = 0; i < reader->tags->len; i++)
    if (!reader_take (reader, &g_array_index (reader->tags, GgpuTag, i), round, error))
      return reader_blame (reader, &g_array_index (reader->tags, GgpuTag, i), error);
  return TRUE;
}

static gboolean
reader_find_kernel (Reader *reader, GError **error)
{
  g_autofree const char **names = ggpu_script_list (reader->script);

  if (!reader->kernel && names[1])
    {
      ggpu_fail (error, _ ("the file has several kernels. Name one with @function"));
      return reader_blame (reader, tags_find (reader->tags, "filter"), error);
    }
  if (!reader->kernel)
    reader->kernel = ggpu_script_find (reader->script, NULL, error);
  return reader->kernel != NULL;
}

static gboolean
reader_check_parameters (const Reader *reader, GError **error)
{
  const GgpuSignature *kernel = reader->kernel;
  GgpuDeclaration *declaration = reader->declaration;
  int n_inputs = 0;

  for (int i = 0; i < kernel->n_parameters; i++)
    {
      const GgpuParameter *parameter = &kernel->parameters[i];

      if (ggpu_parameter_is_image (parameter))
        n_inputs += !parameter->is_output;
      else if (declaration_find (declaration, parameter->name) < 0)
        return ggpu_fail (error, _ ("%s:%d: “%s” needs a @slider or a @switch"),
                          reader->script->name, kernel->line, parameter->declaration);
    }
  declaration->function = g_string_chunk_insert (declaration->strings, kernel->name);
  declaration->n_inputs = CLAMP (n_inputs, 1, 2);
  return TRUE;
}

gboolean
ggpu_text_may_declare (const char *text)
{
  while ((text = strchr (text, '@')))
    if (g_ascii_strncasecmp (++text, "filter", 6) == 0
        || g_ascii_strncasecmp (text, "slider", 6) == 0)
      return TRUE;
  return FALSE;
}

GgpuDeclaration *
ggpu_declaration_read (const GgpuScript *script, GError **error)
{
  g_autoptr (GArray) tags = ggpu_tags_read (&script->tokens);
  g_autoptr (GgpuDeclaration) declaration = g_new (GgpuDeclaration, 1);
  Reader reader = { script, tags, .declaration = declaration };

  *declaration = (GgpuDeclaration){
    .controls = g_array_new (FALSE, FALSE, sizeof (GgpuControl)),
    .margin = -1,
    .margin_control = -1,
    .type = GGPU_KERNEL_TYPE_FLOAT,
    .light = GGPU_LIGHT_PERCEPTUAL,
    .strings = g_string_chunk_new (256),
  };
  if (!tags_find (tags, "filter"))
    {
      if (tags_find (tags, "slider"))
        {
          ggpu_fail (error, _ ("the file also needs @filter, with the filter's title"));
          reader_blame (&reader, tags_find (tags, "slider"), error);
        }
      return NULL;
    }
  return reader_run (&reader, ROUND_KERNEL, error) && reader_find_kernel (&reader, error)
                 && reader_run (&reader, ROUND_CONTROLS, error)
                 && reader_check_parameters (&reader, error)
                 && reader_run (&reader, ROUND_MARGIN, error)
             ? g_steal_pointer (&declaration)
             : NULL;
}

void
ggpu_declaration_free (GgpuDeclaration *declaration)
{
  g_array_unref (declaration->controls);
  g_string_chunk_free (declaration->strings);
  g_free (declaration);
}

/* The settings were made from the file as it was when the host started. */
static double
control_value (const GgpuControl *control, const GgpuSettings *settings)
{
  const GgpuRange *range = &control->property.range;
  const GgpuSetting *setting = ggpu_settings_find (settings, control->property.name);
  const double value
      = setting ? CLAMP (setting->number, range->minimum, range->maximum) : range->initial;

  return control->property.kind == GGPU_PROPERTY_DOUBLE ? value : rint (value) + 0.0;
}

GgpuPlan *
ggpu_declaration_plan (const GgpuDeclaration *declaration, const char *file,
                       const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GString) args = g_string_new (NULL);
  GgpuKernelSettings kernel = { file, declaration->function, declaration->n_inputs,
                                .margin = declaration->margin, .type = declaration->type };
  GgpuCommon own = *common;

  for (int i = 0; i < (int)declaration->controls->len; i++)
    {
      const GgpuControl *control = declaration_control (declaration, i);
      const double value = control_value (control, settings);
      char digits[G_ASCII_DTOSTR_BUF_SIZE];

      g_string_append_printf (args, "%s=%s ", control->parameter,
                              g_ascii_dtostr (digits, sizeof digits, value));
      if (i == declaration->margin_control)
        kernel.margin = (int)declaration_margin (declaration, value);
    }
  kernel.args = args->str;
  own.light = declaration->light;
  own.alpha = common->alpha == GGPU_ALPHA_AUTO ? declaration->alpha : common->alpha;
  return ggpu_user_plan_new (&own, &kernel, error);
}

char *
ggpu_declared_name (const char *file)
{
  GString *name = g_string_new ("user-");

  for (const char *at = file; *at && !g_str_equal (at, ".cl"); at++)
    if ((guchar)*at > 127)
      g_string_append_printf (name, "%02x", (guchar)*at);
    else
      g_string_append_c (name, g_ascii_isalnum (*at) ? g_ascii_tolower (*at) : '-');
  return g_string_free (name, FALSE);
}
