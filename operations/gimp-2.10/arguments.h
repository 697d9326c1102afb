/* An operation's settings as text, in the words of gegl's command line: radius=8 kernel='1 2 1'.
 * Scripts pass this, and it is what Repeat remembers. */
#pragma once

#include <gegl.h>

/* The properties that a user sets, ending in NULL. Free the array with g_free(). */
GParamSpec **ggpu_arguments_list (const char *operation);

/* Properties that the text doesn't name keep their values. */
gboolean ggpu_arguments_parse (GeglNode *node, const char *text, GError **error);

/* Those that differ from their defaults. */
char *ggpu_arguments_print (GeglNode *node);

void ggpu_arguments_reset (GeglNode *node);

/* A line for each property, for the procedure browser. */
char *ggpu_arguments_describe (const char *operation);
