/* A custom step runs a user's kernel, of which a plan knows only what it reads. It has no C path,
 * and is the only step of its plan. The kernel's image of the input is the step's window, cut to
 * the picture. */
#pragma once

#include <gegl.h>

/* The start of a g_atomic_rc_box, whose rest cl/custom.h defines. */
typedef struct
{
  GDestroyNotify clear;

  /* The kernel must get the whole picture at once, so a request for it is the whole picture too. */
  gboolean is_whole;

  /* The kernel's image of aux starts where that of the input does, but ends where aux does. */
  GeglRectangle aux_bounds;
} GgpuCustom;

static inline void
ggpu_custom_unref (GgpuCustom *custom)
{
  g_atomic_rc_box_release_full (custom, custom->clear);
}
