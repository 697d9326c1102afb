/* What an operation's class_init() says of it: its names, and its properties with their dialog
 * controls. Texts arrive translated, but for those of a GEnumValue. */
#pragma once

#include "base/operation.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *name; /* Such as "gpu-min". */
  const char *title;
  const char *description;
  const char *categories;

  /* Optional: arguments for a run on a checkerboard, and the MD5 of its exact result. */
  const char *reference_arguments;
  const char *reference_hash;
} GgpuIdentity;

typedef struct
{
  const char *name;
  const char *label;
  const char *tooltip;

  /* Optional: when the control applies. "BOOLEAN" or "ENUM {NICK, ...}"; "! " in front negates. */
  const char *visible;
} GgpuControl;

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
} GgpuRange;

typedef enum
{
  GGPU_TEXT_LINE,
  GGPU_TEXT_LINES,
  GGPU_TEXT_PATH,
} GgpuTextKind;

/* Names the operation and gives it an entry in GIMP's menu. */
void ggpu_declare_identity (gpointer klass, const GgpuIdentity *identity);

void ggpu_declare_double (gpointer klass, const GgpuControl *control, const GgpuRange *range);
void ggpu_declare_int (gpointer klass, const GgpuControl *control, const GgpuRange *range);
void ggpu_declare_boolean (gpointer klass, const GgpuControl *control); /* Off at first. */
void ggpu_declare_color (gpointer klass, const GgpuControl *control, const char *initial);
void ggpu_declare_text (gpointer klass, const GgpuControl *control, GgpuTextKind kind,
                        const char *initial);

/* `values` is { number, N_ ("Label"), "nick" } for each, the default first, then a row of zeros.
 * Operations that name the same `type_name` share the type. */
void ggpu_declare_enum (gpointer klass, const GgpuControl *control, const char *type_name,
                        const GEnumValue *values);

/* "error" and "has-error", which every operation needs. The first call places the message in the
 * dialog: best just below what is likely to cause it, since a long dialog scrolls. */
void ggpu_declare_error (gpointer klass);
