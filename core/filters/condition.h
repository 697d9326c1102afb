/* When a property applies: "BOOLEAN" or "ENUM {NICK, ...}". "! " in front negates, and " & " joins
 * such terms. It is a part of the language that GIMP 3 reads. */
#pragma once

#include <glib.h>

/* Gives the nick of the enum `name`. For a boolean it gives NULL and sets `is_on`. */
typedef const char *(*GgpuConditionRead) (gconstpointer owner, const char *name, gboolean *is_on);

gboolean ggpu_condition_holds (const char *condition, GgpuConditionRead read, gconstpointer owner);
