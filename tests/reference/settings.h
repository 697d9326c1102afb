/* A filter's settings, from their text. Each reader supplies the documented default. */
#pragma once

#include <glib.h>

/* Word 0 is the operation. Of two settings with one name the later holds. */
typedef const char *const *RefSettings;

const char *ref_text (RefSettings settings, const char *name, const char *fallback);
double ref_number (RefSettings settings, const char *name, double fallback);
gboolean ref_is (RefSettings settings, const char *name, const char *value);
gboolean ref_is_operation (RefSettings settings, const char *operation);

/* `name` with "-y" after it, or `along_x` where that is negative. */
double ref_number_y (RefSettings settings, const char *name, double along_x);
