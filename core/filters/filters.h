/* A filter is one file, operations/gpu-NAME.c, that defines its description as ggpu_filter_NAME,
 * and its name in that folder's meson.build. docs/ defines every setting. */
#pragma once

#include "filters/common.h"

/* The submenus of GIMP's Filters > GPU. */
typedef enum
{
  GGPU_MENU_CUSTOM,
  GGPU_MENU_BLUR,
  GGPU_MENU_ENHANCE,
  GGPU_MENU_NOISE,
  GGPU_MENU_SHAPES,
  GGPU_MENU_EDGES,
} GgpuMenu;

/* Texts are marked with N_(). */
typedef struct
{
  const char *name; /* Without "gpu-". */
  const char *title;
  const char *description; /* GIMP's search reads it, so it has the words that people try. */
  GgpuMenu menu;
  const char *categories;  /* GEGL's, with colons between. */
  gboolean has_aux;        /* It takes a second picture. */
  gboolean always_extends; /* As if it had `extend`, and that were on. */

  /* Optional: arguments for a run on a checkerboard, and the MD5 of its exact result. */
  const char *reference_arguments;
  const char *reference_hash;

  /* Adds the properties. */
  void (*declare) (GgpuSettings *settings);

  /* The planner: a pure function. Numbers are within their ranges. At settings that are bad all the
   * same, it returns NULL and sets GGPU_ERROR_SETTINGS. */
  GgpuPlan *(*plan) (const GgpuCommon *common, const GgpuSettings *settings, GError **error);

  /* Optional: a cheap string that changes with the files that the planner reads. */
  char *(*stamp) (const GgpuSettings *settings);

  /* Optional: advice on settings that are valid but probably not meant, or else NULL. */
  char *(*hint) (const GgpuSettings *settings);

  /* For a description that is made at run time. Its functions find this in the settings. */
  gconstpointer data;
} GgpuDescription;

/* Whether the output grows and has alpha: see extend.h. */
gboolean ggpu_filter_extends (const GgpuDescription *filter, const GgpuSettings *settings);

/* The way to call a planner. */
GgpuPlan *ggpu_filter_plan (const GgpuDescription *filter, const GgpuCommon *common,
                            const GgpuSettings *settings, GError **error);

/* Every filter, and then NULL. operations/list.c defines it. */
extern const GgpuDescription *const ggpu_filters[];

/* The same for those that run users' kernels: gpu-kernel, gpu-kernel2 and each gpu-user-NAME. The
 * first call reads the trusted folders, but compiles nothing and opens no device. */
const GgpuDescription *const *ggpu_user_filters (void);
