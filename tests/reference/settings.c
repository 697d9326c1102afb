#include "reference/settings.h"

#include <string.h>

const char *
ref_text (RefSettings settings, const char *name, const char *fallback)
{
  gsize length = strlen (name);
  const char *value = fallback;

  for (RefSettings word = settings + 1; *word; word++)
    if (strncmp (*word, name, length) == 0 && (*word)[length] == '=')
      value = *word + length + 1;
  return value;
}

double
ref_number (RefSettings settings, const char *name, double fallback)
{
  const char *text = ref_text (settings, name, NULL);

  return text ? g_ascii_strtod (text, NULL) : fallback;
}

gboolean
ref_is (RefSettings settings, const char *name, const char *value)
{
  return g_str_equal (ref_text (settings, name, ""), value);
}

gboolean
ref_is_operation (RefSettings settings, const char *operation)
{
  return g_str_equal (settings[0], operation);
}

double
ref_number_y (RefSettings settings, const char *name, double along_x)
{
  g_autofree char *name_y = g_strconcat (name, "-y", NULL);
  double along_y = ref_number (settings, name_y, -1);

  return along_y < 0 ? along_x : along_y;
}
