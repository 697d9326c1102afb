/* The filters on the command line, in the words of the `gegl` program. */
#pragma once

#include "api/gegl-gpu.h"
#include "filters/filters.h"

/* One filter with its settings. */
typedef struct
{
  const GgpuDescription *filter;
  char *name;
  GArray *args;            /* Of GeglGpuArg. They borrow from the words. */
  const char *aux;         /* The second picture, or a folder of them. NULL if it takes none. */
  gboolean has_auto_light; /* It has the setting, and that is "auto". */
  gboolean asks_for_float;
  GSList *plans; /* Those made so far. */
} GgpuLink;

/* An array of links, which has passed all checks that need no picture. It changes the words, and
 * they must outlive it. */
GPtrArray *ggpu_chain_parse (char **words, GError **error);

/* A plan that the link keeps. For measurements, light=auto means stored. Not thread-safe. */
const GgpuPlan *ggpu_link_plan (GgpuLink *link, const Babl *format, const Babl *aux_format,
                                GeglRectangle aux_bounds, gboolean holds_measurements,
                                GError **error);

/* Whether a filter has precision=float. */
gboolean ggpu_chain_asks_for_float (const GPtrArray *chain);

/* Prints a line for each filter: its name, then SETTING= or SETTING=CHOICE,CHOICE... for each. */
void ggpu_chain_print_words (void);
