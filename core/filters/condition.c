#include "filters/condition.h"

gboolean
ggpu_condition_holds (const char *condition, GgpuConditionRead read, gconstpointer owner)
{
  gboolean negates = g_str_has_prefix (condition, "! ");
  g_auto (GStrv) words = g_strsplit_set (condition + (negates ? 2 : 0), " {,}", -1);
  gboolean holds = FALSE;
  const char *nick = read (owner, words[0], &holds);

  if (nick)
    holds = g_strv_contains ((const char *const *)words + 1, nick);
  return negates ? !holds : holds;
}
