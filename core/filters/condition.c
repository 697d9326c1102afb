#include "filters/condition.h"

static gboolean
term_holds (const char *term, GgpuConditionRead read, gconstpointer owner)
{
  gboolean negates = g_str_has_prefix (term, "! ");
  g_auto (GStrv) words = g_strsplit_set (term + (negates ? 2 : 0), " {,}", -1);
  gboolean holds = FALSE;
  const char *nick = read (owner, words[0], &holds);

  if (nick)
    holds = g_strv_contains ((const char *const *)words + 1, nick);
  return negates ? !holds : holds;
}

gboolean
ggpu_condition_holds (const char *condition, GgpuConditionRead read, gconstpointer owner)
{
  g_auto (GStrv) terms = g_strsplit (condition, " & ", -1);

  for (char **term = terms; *term; term++)
    if (!term_holds (*term, read, owner))
      return FALSE;
  return TRUE;
}
