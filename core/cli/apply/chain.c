#include "cli/apply/chain.h"

#include "api/by-name.h"
#include "clij/dialect/number.h"
#include "util/error.h"

#include <string.h>

typedef struct
{
  const Babl *format;
  const Babl *aux_format;
  GeglRectangle aux_bounds;
  gboolean is_stored;
  GgpuPlan *plan;
  GError *error; /* So that a bad kernel is compiled only once. */
} KeptPlan;

static void
kept_plan_free (gpointer data)
{
  KeptPlan *kept = data;

  g_clear_pointer (&kept->plan, ggpu_plan_unref);
  g_clear_error (&kept->error);
  g_free (kept);
}

static void
link_free (gpointer data)
{
  GgpuLink *link = data;

  g_slist_free_full (link->plans, kept_plan_free);
  g_array_unref (link->args);
  g_free (link->name);
  g_free (link);
}

static const KeptPlan *
link_find_plan (GgpuLink *link, KeptPlan wanted)
{
  const GeglGpuArg stored = GEGL_GPU_ARG_TEXT ("light", "stored");

  for (const GSList *item = link->plans; item; item = item->next)
    {
      const KeptPlan *kept = item->data;

      if (kept->format == wanted.format && kept->aux_format == wanted.aux_format
          && gegl_rectangle_equal (&kept->aux_bounds, &wanted.aux_bounds)
          && kept->is_stored == wanted.is_stored)
        return kept;
    }

  g_autoptr (GArray) args = g_array_copy (link->args);

  if (wanted.is_stored)
    g_array_append_val (args, stored);
  wanted.plan = ggpu_filter_plan_with_args (link->filter, wanted.format, wanted.aux_format,
                                            &wanted.aux_bounds, (GeglGpuArg *)args->data,
                                            (int)args->len, &wanted.error);
  g_prefix_error (&wanted.error, "%s: ", link->name);
  link->plans = g_slist_prepend (link->plans, g_memdup2 (&wanted, sizeof wanted));
  return link->plans->data;
}

const GgpuPlan *
ggpu_link_plan (GgpuLink *link, const Babl *format, const Babl *aux_format,
                GeglRectangle aux_bounds, gboolean holds_measurements, GError **error)
{
  const KeptPlan *kept
      = link_find_plan (link, (KeptPlan){ format, aux_format, aux_bounds,
                                          holds_measurements && link->has_auto_light });

  if (!kept->plan)
    g_propagate_error (error, g_error_copy (kept->error));
  return kept->plan;
}

/* Ours, and then those for users' kernels. */
static GPtrArray *
filters_list (void)
{
  const GgpuDescription *const *const lists[] = { ggpu_filters, ggpu_user_filters () };
  GPtrArray *filters = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const GgpuDescription *const *filter = lists[i]; *filter; filter++)
      g_ptr_array_add (filters, (gpointer)*filter);
  return filters;
}

/* Levenshtein's distance. */
static gsize
words_distance (const char *a, const char *b)
{
  const gsize length = strlen (b);
  g_autofree gsize *row = g_new (gsize, length + 1);

  for (gsize j = 0; j <= length; j++)
    row[j] = j;
  for (; *a; a++)
    for (gsize j = 1, diagonal = row[0]++; j <= length; j++)
      {
        gsize replaced = diagonal + (g_ascii_tolower (*a) != b[j - 1]);

        diagonal = row[j];
        row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + 1);
      }
  return row[length];
}

/* The word's index among the known ones, of which there is at least one, or -1. */
static int
word_find (const char *word, GPtrArray *known, const char *owner, const char *kind, GError **error)
{
  guint nearest = 0;

  if (g_ptr_array_find_with_equal_func (known, word, g_str_equal, &nearest))
    return (int)nearest;
  for (guint i = 1; i < known->len; i++)
    if (words_distance (word, known->pdata[i]) < words_distance (word, known->pdata[nearest]))
      nearest = i;
  g_ptr_array_add (known, NULL);

  g_autofree char *all = g_strjoinv (", ", (char **)known->pdata);

  ggpu_fail (error, "%s has no %s \"%s\". Did you mean \"%s\"?\nIt has: %s", owner, kind, word,
             (char *)known->pdata[nearest], all);
  return -1;
}

static GgpuLink *
link_new (const char *word, GError **error)
{
  g_autoptr (GPtrArray) filters = filters_list ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  if (g_str_has_prefix (word, "ocl:") || g_str_has_prefix (word, "gegl:gpu-"))
    word = strchr (word, ':') + 1;
  for (guint i = 0; i < filters->len; i++)
    g_ptr_array_add (names,
                     g_strconcat ("gpu-", ((GgpuDescription *)filters->pdata[i])->name, NULL));

  int index = word_find (word, names, "gegl-gpu", "filter", error);

  if (index < 0)
    return NULL;

  const GgpuLink link
      = { filters->pdata[index], g_strdup (word), g_array_new (FALSE, FALSE, sizeof (GeglGpuArg)) };

  return g_memdup2 (&link, sizeof link);
}

/* What the planner's own checks would let pass, or explain less well. */
static gboolean
value_check (const GgpuProperty *property, const char *value, GError **error)
{
  const GgpuRange *range = &property->range;
  g_autoptr (GPtrArray) nicks = g_ptr_array_new ();
  double number;

  if (property->kind == GGPU_PROPERTY_ENUM)
    {
      for (const GEnumValue *choice = property->choices; choice->value_nick; choice++)
        g_ptr_array_add (nicks, (char *)choice->value_nick);
      return word_find (value, nicks, property->name, "value", error) >= 0;
    }
  if (property->kind != GGPU_PROPERTY_INT && property->kind != GGPU_PROPERTY_DOUBLE)
    return TRUE;
  if (!ggpu_number_from_text (GEGL_GPU_TYPE_DOUBLE, value, &number))
    return ggpu_fail (error, "%s takes a number, not \"%s\"%s", property->name, value,
                      strchr (value, ',') ? ". The decimal mark is a point" : "");
  return (number >= range->minimum && number <= range->maximum)
         || ggpu_fail (error, "%s is %s; it must be from %g to %g", property->name, value,
                       range->minimum, range->maximum);
}

static gboolean
link_take_setting (GgpuLink *link, const GgpuSettings *settings, char *word, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  char *value = strchr (word, '=');

  *value++ = '\0';
  for (int i = 0; i < settings->n_items; i++)
    g_ptr_array_add (names, (char *)settings->items[i].property.name);
  if (link->filter->has_aux)
    g_ptr_array_add (names, (char *)"aux");

  const int index = word_find (word, names, "it", "setting", error);
  const GeglGpuArg arg = GEGL_GPU_ARG_TEXT (word, value);

  if (index == settings->n_items)
    {
      link->aux = value;
      return g_file_test (value, G_FILE_TEST_EXISTS)
             || ggpu_fail (error, "aux takes a file or a folder, and there is no \"%s\"", value);
    }
  if (index < 0 || !value_check (&settings->items[index].property, value, error))
    return FALSE;
  if (g_str_equal (word, "light"))
    link->has_auto_light = g_str_equal (value, "auto");
  if (g_str_equal (word, "precision"))
    link->asks_for_float = g_str_equal (value, "float");
  g_array_append_val (link->args, arg);
  return TRUE;
}

/* Turns `gegl`'s aux=[ load path=FILE ] into aux=FILE, and returns how many words that passes. */
static int
words_shorten_aux (char **words)
{
  if (!g_str_equal (words[0], "aux=[") || !words[1] || !g_str_has_suffix (words[1], "load")
      || !words[2] || !g_str_has_prefix (words[2], "path=") || g_strcmp0 (words[3], "]") != 0)
    return 0;
  words[3] = memcpy (words[2] + strlen ("path") - strlen ("aux"), "aux", strlen ("aux"));
  return 3;
}

/* Takes the words up to the next filter. */
static gboolean
link_take_settings (GgpuLink *link, char ***words, GError **error)
{
  g_auto (GgpuSettings) settings = { .data = link->filter->data };

  link->filter->declare (&settings);
  link->has_auto_light = ggpu_settings_find (&settings, "light") != NULL;
  for (; **words && strchr (**words, '='); ++*words)
    {
      *words += words_shorten_aux (*words);
      if (!link_take_setting (link, &settings, **words, error))
        return FALSE;
    }
  return !link->filter->has_aux || link->aux
         || ggpu_fail (error, "it needs a second picture: aux=FILE, or aux=FOLDER");
}

GPtrArray *
ggpu_chain_parse (char **words, GError **error)
{
  g_autoptr (GPtrArray) chain = g_ptr_array_new_with_free_func (link_free);

  if (*words && strchr (*words, '='))
    {
      ggpu_fail (error, "a filter's name must come before \"%s\"", *words);
      return NULL;
    }
  while (*words)
    {
      GgpuLink *link = link_new (*words++, error);

      if (!link)
        return NULL;
      g_ptr_array_add (chain, link);
      if (!link_take_settings (link, &words, error))
        {
          g_prefix_error (error, "%s: ", link->name);
          return NULL;
        }
      if (!ggpu_link_plan (link, NULL, link->aux ? babl_format ("RGBA float") : NULL,
                           (GeglRectangle){ 0 }, FALSE, error))
        return NULL;
    }
  return g_steal_pointer (&chain);
}

gboolean
ggpu_chain_asks_for_float (const GPtrArray *chain)
{
  for (guint i = 0; i < chain->len; i++)
    if (((GgpuLink *)chain->pdata[i])->asks_for_float)
      return TRUE;
  return FALSE;
}

static void
property_print (const GgpuProperty *property)
{
  g_print (" %s=%s", property->name, property->kind == GGPU_PROPERTY_BOOLEAN ? "true,false" : "");
  for (const GEnumValue *choice = property->choices; choice && choice->value_nick; choice++)
    g_print ("%s%s", choice == property->choices ? "" : ",", choice->value_nick);
}

void
ggpu_chain_print_words (void)
{
  g_autoptr (GPtrArray) filters = filters_list ();

  for (guint k = 0; k < filters->len; k++)
    {
      const GgpuDescription *filter = filters->pdata[k];
      g_auto (GgpuSettings) settings = { .data = filter->data };

      filter->declare (&settings);
      g_print ("gpu-%s%s", filter->name, filter->has_aux ? " aux=" : "");
      for (int i = 0; i < settings.n_items; i++)
        property_print (&settings.items[i].property);
      g_print ("\n");
    }
}
