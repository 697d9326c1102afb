#include "filters/by-name.h"

#include "dialect/value.h"
#include "error.h"
#include "filters/filters.h"
#include "text/kernel-reader.h"

#include <math.h>
#include <string.h>

/* The properties of all nine filters. */
typedef struct
{
  GgpuCommon common;
  GgpuWindow window;
  GgpuResponse response;
  GgpuKernel kernel;  /* Its anchor is the window's. */
  GgpuMatrix *matrix; /* The kernel or the footprint. */
  GgpuMatrix *file_matrix;
  int mode;
  int direction;
  int whole_radius;
  int whole_radius_y;
  int ksize;
  gboolean scharr;
  double sigma;
  double sigma_y;
  double percentile;
} Settings;

typedef gboolean (*Reader) (const GeglGpuArg *arg, const char *nicks, gpointer field,
                            GError **error);

typedef struct
{
  const char *name;
  Reader read;
  gsize offset;
  const char *nicks; /* In the order of their enum. */
} Property;

typedef struct
{
  const char *name;
  GgpuPlan *(*plan) (const Settings *settings, GError **error);
  const char
      *properties; /* Beside the common ones: NAME=DEFAULT, or NAME for a zero, with | between. */
} Filter;

static gboolean
read_real (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  if (arg->kind == GEGL_GPU_ARG_KIND_NUMBERS && arg->rows * arg->columns == 1)
    *(double *)field = ggpu_number_to_double (arg->type, arg->data, 0);
  else if (arg->kind != GEGL_GPU_ARG_KIND_TEXT
           || !ggpu_number_from_text (GEGL_GPU_TYPE_DOUBLE, arg->data, field))
    return ggpu_fail (error, "it takes one number");
  return isfinite (*(double *)field) || ggpu_fail (error, "it takes a finite number");
}

static gboolean
read_whole (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  double value = 0;

  if (!read_real (arg, NULL, &value, NULL) || value != floor (value) || fabs (value) > G_MAXINT)
    return ggpu_fail (error, "it takes one whole number");
  *(int *)field = (int)value;
  return TRUE;
}

static gboolean
read_nick (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  g_auto (GStrv) list = g_strsplit (nicks, ", ", -1);

  for (int i = 0; list[i] && arg->kind == GEGL_GPU_ARG_KIND_TEXT; i++)
    if (g_str_equal (list[i], arg->data))
      {
        *(int *)field = i;
        return TRUE;
      }
  return ggpu_fail (error, "it takes one of these texts: %s", nicks);
}

static gboolean
read_flag (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  if (!read_whole (arg, NULL, field, NULL))
    return read_nick (arg, "false, true", field, error);
  *(gboolean *)field = *(int *)field != 0;
  return TRUE;
}

static gboolean
read_color (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  const gboolean is_text = arg->kind == GEGL_GPU_ARG_KIND_TEXT;
  GeglColor **color = field;
  float rgba[4];

  if (!is_text && (arg->kind != GEGL_GPU_ARG_KIND_NUMBERS || arg->rows * arg->columns != 4))
    return ggpu_fail (error, "it takes a colour as text, or as 4 numbers of linear RGBA");

  g_clear_object (color);
  *color = gegl_color_new (is_text ? arg->data : NULL);
  if (is_text)
    return TRUE;
  for (int i = 0; i < 4; i++)
    rgba[i] = (float)ggpu_number_to_double (arg->type, arg->data, i);
  gegl_color_set_pixel (*color, babl_format ("RGBA float"), rgba);
  return TRUE;
}

static gboolean
read_matrix (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  GgpuMatrix **matrix = field;

  g_clear_pointer (matrix, ggpu_matrix_unref);
  if (arg->kind == GEGL_GPU_ARG_KIND_TEXT)
    return (*matrix = ggpu_kernel_from_text (arg->data, -1, error)) != NULL;
  if (arg->kind != GEGL_GPU_ARG_KIND_NUMBERS
      || MAX (arg->rows, arg->columns) > GGPU_MATRIX_MAX_SIDE)
    return ggpu_fail (error, "it takes kernel text, or a matrix of up to %d a side",
                      GGPU_MATRIX_MAX_SIDE);

  *matrix = ggpu_matrix_new (arg->columns, arg->rows);
  for (gsize i = 0; i < ggpu_matrix_size (*matrix); i++)
    (*matrix)->values[i] = ggpu_number_to_double (arg->type, arg->data, i);
  return isfinite (ggpu_matrix_sum_magnitudes (*matrix))
         || ggpu_fail (error, "it takes finite numbers");
}

static gboolean
read_matrix_file (const GeglGpuArg *arg, const char *nicks, gpointer field, GError **error)
{
  GgpuMatrix **matrix = field;

  g_clear_pointer (matrix, ggpu_matrix_unref);
  if (arg->kind != GEGL_GPU_ARG_KIND_TEXT)
    return ggpu_fail (error, "it takes a path");
  return !*(const char *)arg->data || (*matrix = ggpu_kernel_from_file (arg->data, error));
}

#define FIELD(member) G_STRUCT_OFFSET (Settings, member)

/* A filter's list may tell properties of the same name apart by what follows a colon. */
static const Property properties[] = {
  { "border", read_nick, FIELD (common.border), "clamp, reflect, reflect-101, wrap, constant" },
  { "border-color", read_color, FIELD (common.border_color), NULL },
  { "alpha", read_nick, FIELD (common.alpha), "auto, weighted, separate, keep, only" },
  { "light", read_nick, FIELD (common.light), "auto, linear, perceptual, stored" },
  { "precision", read_nick, FIELD (common.precision), "input, float" },
  { "shape", read_nick, FIELD (window.shape), "square, disc, diamond, custom" },
  { "shape:plain", read_nick, FIELD (window.shape), "square, disc, diamond" },
  { "radius", read_real, FIELD (window.radius), NULL },
  { "radius-y", read_real, FIELD (window.radius_y), NULL },
  { "radius:whole", read_whole, FIELD (whole_radius), NULL },
  { "radius-y:whole", read_whole, FIELD (whole_radius_y), NULL },
  { "footprint", read_matrix, FIELD (matrix), NULL },
  { "anchor-x", read_whole, FIELD (window.anchor_x), NULL },
  { "anchor-y", read_whole, FIELD (window.anchor_y), NULL },
  { "mode", read_nick, FIELD (mode), "open, close, gradient, top-hat, black-hat" },
  { "percentile", read_real, FIELD (percentile), NULL },
  { "sigma", read_real, FIELD (sigma), NULL },
  { "sigma-y", read_real, FIELD (sigma_y), NULL },
  { "kernel", read_matrix, FIELD (matrix), NULL },
  { "kernel-file", read_matrix_file, FIELD (file_matrix), NULL },
  { "flip", read_flag, FIELD (kernel.flip), NULL },
  { "normalize", read_flag, FIELD (kernel.normalize), NULL },
  { "scale", read_real, FIELD (response.scale), NULL },
  { "delta", read_real, FIELD (response.delta), NULL },
  { "absolute", read_flag, FIELD (response.absolute), NULL },
  { "ksize", read_whole, FIELD (ksize), NULL },
  { "direction", read_nick, FIELD (direction), "magnitude, x, y" },
  { "scharr", read_flag, FIELD (scharr), NULL },
};

static GgpuPlan *
plan_min (const Settings *settings, GError **error)
{
  return ggpu_plan_min (&settings->common, &settings->window, error);
}

static GgpuPlan *
plan_max (const Settings *settings, GError **error)
{
  return ggpu_plan_max (&settings->common, &settings->window, error);
}

static GgpuPlan *
plan_morphology (const Settings *settings, GError **error)
{
  return ggpu_plan_morphology (&settings->common, &settings->window, settings->mode, error);
}

static GgpuPlan *
plan_median (const Settings *settings, GError **error)
{
  return ggpu_plan_median (&settings->common, &settings->window, settings->percentile, error);
}

static GgpuPlan *
plan_boxblur (const Settings *settings, GError **error)
{
  return ggpu_plan_boxblur (&settings->common, settings->whole_radius, settings->whole_radius_y,
                            error);
}

static GgpuPlan *
plan_gaussian (const Settings *settings, GError **error)
{
  return ggpu_plan_gaussian (&settings->common, settings->sigma, settings->sigma_y, error);
}

static GgpuPlan *
plan_filter2d (const Settings *settings, GError **error)
{
  GgpuKernel kernel = settings->kernel;

  kernel.kernel = settings->file_matrix ? settings->file_matrix : settings->matrix;
  kernel.anchor_x = settings->window.anchor_x;
  kernel.anchor_y = settings->window.anchor_y;
  return ggpu_plan_filter2d (&settings->common, &kernel, &settings->response, error);
}

static GgpuPlan *
plan_laplacian (const Settings *settings, GError **error)
{
  return ggpu_plan_laplacian (&settings->common, settings->ksize, settings->sigma,
                              &settings->response, error);
}

static GgpuPlan *
plan_sobel (const Settings *settings, GError **error)
{
  return ggpu_plan_sobel (&settings->common, settings->direction, settings->ksize, settings->scharr,
                          &settings->response, error);
}

#define COMMON "border|border-color|alpha|precision"
#define ANCHOR "anchor-x=-1|anchor-y=-1"
#define WINDOW "shape|radius=2|radius-y=-1|footprint=0 1 0; 1 1 1; 0 1 0|" ANCHOR
#define RESPONSE "scale=1|delta|light"

static const Filter filters[] = {
  { "min", plan_min, WINDOW },
  { "max", plan_max, WINDOW },
  { "morphology", plan_morphology, "mode|" WINDOW "|light" },
  { "median", plan_median, "shape:plain|radius=2|radius-y=-1|percentile=50" },
  { "boxblur", plan_boxblur, "radius:whole=4|radius-y:whole=-1|light" },
  { "gaussian", plan_gaussian, "sigma=2|sigma-y=-1|light" },
  { "filter2d", plan_filter2d,
    "kernel=0 -1 0; -1 5 -1; 0 -1 0|kernel-file|" ANCHOR "|flip|normalize|" RESPONSE },
  { "laplacian", plan_laplacian, "ksize=1|sigma|absolute|" RESPONSE },
  { "sobel", plan_sobel, "direction|ksize=3|scharr|absolute|" RESPONSE },
};

static void
settings_clear (Settings *settings)
{
  g_clear_object (&settings->common.border_color);
  g_clear_pointer (&settings->matrix, ggpu_matrix_unref);
  g_clear_pointer (&settings->file_matrix, ggpu_matrix_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Settings, settings_clear)

/* Whether `text`, up to the first of the characters `ends`, is `name`. */
static gboolean
text_names (const char *text, const char *ends, const char *name)
{
  return strlen (name) == strcspn (text, ends) && g_str_has_prefix (text, name);
}

static gboolean
settings_read (Settings *settings, const char *entry, const GeglGpuArg *arg, GError **error)
{
  const Property *property = properties;

  while (!text_names (entry, "=", property->name))
    property++;
  return ggpu_arg_check (arg, error)
         && property->read (arg, property->nicks, G_STRUCT_MEMBER_P (settings, property->offset),
                            error);
}

static gboolean
settings_take_arg (Settings *settings, const Filter *filter, GStrv entries, const GeglGpuArg *arg,
                   GError **error)
{
  const char *name = arg->name ? arg->name : "";
  g_autoptr (GString) list = g_string_new (NULL);

  for (; *entries; entries++)
    {
      g_string_append_printf (list, "%s%.*s", list->len ? ", " : "", (int)strcspn (*entries, ":="),
                              *entries);
      if (!text_names (*entries, ":=", name))
        continue;
      if (settings_read (settings, *entries, arg, error))
        return TRUE;
      g_prefix_error (error, "The argument “%s” of %s: ", name, filter->name);
      return FALSE;
    }
  return ggpu_fail (error, "The filter %s has no argument “%s”. It has: %s", filter->name, name,
                    list->str);
}

static const Filter *
filter_find (const char *name, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      if (g_str_equal (filters[i].name, name))
        return &filters[i];
      g_string_append_printf (list, "%s%s", i ? ", " : "", filters[i].name);
    }
  ggpu_fail (error, "There is no filter “%s”. There are: %s", name, list->str);
  return NULL;
}

GgpuPlan *
ggpu_filter_plan (const char *filter, const Babl *format, const GeglGpuArg *args, int n_args,
                  GError **error)
{
  const Filter *found = filter_find (filter, error);
  if (!found)
    return NULL;

  g_auto (Settings) settings = { .common.pixel = ggpu_pixel_from_format (format) };
  g_autofree char *list = g_strconcat (found->properties, "|" COMMON, NULL);
  g_auto (GStrv) entries = g_strsplit (list, "|", -1);

  for (char **entry = entries; *entry; entry++)
    if (strchr (*entry, '='))
      settings_read (&settings, *entry,
                     &(GeglGpuArg)GEGL_GPU_ARG_TEXT (NULL, strchr (*entry, '=') + 1), NULL);

  for (int i = 0; i < n_args; i++)
    if (!settings_take_arg (&settings, found, entries, &args[i], error))
      return NULL;

  settings.window.footprint = settings.matrix;
  return found->plan (&settings, error);
}
