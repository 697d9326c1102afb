/* An operation's properties and their values. GEGL's properties, both GIMPs' dialogs and the C
 * library's arguments are all made from these. */
#pragma once

#include "plan/matrix.h"

#include <gegl.h>
#include <glib/gi18n-lib.h>

typedef enum
{
  GGPU_PROPERTY_BOOLEAN,
  GGPU_PROPERTY_INT,
  GGPU_PROPERTY_DOUBLE,
  GGPU_PROPERTY_ENUM,
  GGPU_PROPERTY_COLOR,
  GGPU_PROPERTY_TEXT,
  GGPU_PROPERTY_MATRIX,      /* Kernel text. */
  GGPU_PROPERTY_MATRIX_FILE, /* The path of a kernel, or empty. An operation has at most one. */
} GgpuPropertyKind;

typedef struct
{
  double initial;
  double minimum;
  double maximum;
  double slider_minimum;
  double slider_maximum;
  double step;
  int digits;
  gboolean in_pixels; /* A distance. Its slider is finer at the small end. */
  gboolean follows;   /* Any negative number stands for another property's value. */
} GgpuRange;

/* What it points to is static. Texts are marked with N_(), and translated where they are shown. */
typedef struct
{
  const char *name;
  GgpuPropertyKind kind;
  const char *label;
  const char *tooltip;

  GgpuRange range;     /* Of an int or a double. A boolean starts as `initial`, and an enum at 0. */
  const char *initial; /* Of a colour or any kind of text. NULL is empty. */

  /* Of an enum: { number, N_ ("Label"), "nick" } for each from 0 on, then a row of zeros.
   * Properties with the same `type_name` share a GType. */
  const GEnumValue *choices;
  const char *type_name;

  /* Optional: when the control applies, as condition.h reads it. */
  const char *visible;
  gboolean is_multiline;

  /* Few people need it, so dialogs keep it behind "More settings", like a range that follows. */
  gboolean is_advanced;
} GgpuProperty;

/* It owns its value. */
typedef struct
{
  GgpuProperty property;
  double number;      /* Also for a boolean and an enum. */
  char *text;         /* May be NULL. */
  GeglColor *color;   /* May be NULL. */
  GgpuMatrix *matrix; /* If set, it stands for the text. */
} GgpuSetting;

typedef struct
{
  int n_items;
  GgpuSetting *items; /* In the order of a dialog. */
  gconstpointer data; /* The description's. */
} GgpuSettings;

void ggpu_settings_clear (GgpuSettings *settings);

/* Appends a setting that has its default value. */
void ggpu_settings_add (GgpuSettings *settings, const GgpuProperty *property);

/* NULL if there is none of that name. The functions below need one. */
GgpuSetting *ggpu_settings_find (const GgpuSettings *settings, const char *name);

/* An XCF file keeps a double as a float. So that no window or rank changes when it is opened, the
 * result depends only on that float, unless the range has no end. */
double ggpu_settings_double (const GgpuSettings *settings, const char *name);

int ggpu_settings_int (const GgpuSettings *settings, const char *name); /* Or boolean, or enum. */
const char *ggpu_settings_text (const GgpuSettings *settings, const char *name); /* Never NULL. */

/* For a message: the dialog's label, and the name that scripts use if that is another word. */
char *ggpu_settings_label (const GgpuSettings *settings, const char *name);

/* Reads a matrix or a matrix file. The error names the property or the file. */
GgpuMatrix *ggpu_settings_matrix (const GgpuSettings *settings, const char *name, GError **error);

/* The path of the matrix file, or "". A plan is stale once that file changes. */
const char *ggpu_settings_file (const GgpuSettings *settings);

/* The range of a property's vertical twin, which follows it while it is negative. */
GgpuRange ggpu_range_following (GgpuRange range);

/* The value of such a twin. */
double ggpu_settings_following (const GgpuSettings *settings, const char *twin, const char *leader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuSettings, ggpu_settings_clear)
