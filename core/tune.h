/* Overrides a tuning constant from the environment, to compare values in one benchmark run. */
#pragma once

#include <glib.h>

static inline int
ggpu_tune (const char *name, int value)
{
  char variable[64];

  g_snprintf (variable, sizeof variable, "GGPU_TUNE_%s", name);

  const char *text = g_getenv (variable);

  return text ? (int)g_ascii_strtoll (text, NULL, 10) : value;
}
