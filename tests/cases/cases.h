/* The case table. Each row is tried in many looks and scenes, and judged by the reference.
 *
 * A look is what a device's program is compiled for: a format with an alpha mode, a light and a
 * precision. A scene is what is free at run time: border, size, origin, split and content. */
#pragma once

#include "reference/reference.h"
#include "support/support.h"

typedef struct
{
  const char *name;

  /* An operation and its settings, which override those of the look and the scene. It may hold
   * made-up kernels: see filter_expand(). Of the others it gets those that it has. */
  const char *filter;

  /* The picture that suits the row. Tiny and thin ones are tried as well. */
  struct
  {
    int width;
    int height;
  } size;

  /* Optional: patterns, with `|` between choices, that the debug line's algorithm must match on
   * each back end when that picture is made in one piece. */
  const char *native;
  const char *opencl;

  const char *format; /* Optional: the only format to try. */
  RefLeeway leeway;   /* That of an FFT is granted whenever the debug line names one. */
  gboolean is_small;  /* One of the rows, a kernel each, for GEGL_GPU_TEST_SMALL. */

  const char *aux;         /* For a filter with a second input: its format. */
  GgpuTestContent without; /* What the row's pictures must not hold. */

  /* The filter squares values in floats, so they must stay below 1e19. Out of a tone curve the
   * spikes and huge values don't. */
  gboolean squares;
} Case;

/* rows/NAME.c defines `const Case cases_NAME[]`, which ends with a row of NULL. */
#define USUAL .size = { 37, 29 }
#define SIZE(width, height) .size = { width, height }
#define SMALL .is_small = TRUE

typedef struct
{
  char format[48];
  char settings[64];
} Look;

/* The first `n_chosen_looks` cover the pairs of type, model and mode that differ in the code. The
 * rest hold every format several times. */
extern const int n_chosen_looks;
GArray *looks_new (guint32 seed);

typedef struct
{
  GeglRectangle extent;
  gboolean has_own_size;
  int piece_width;
  int piece_height;
  GgpuTestContent content;
  guint32 seed;
  char settings[80];
} Scene;

/* `number` counts a row's scenes, so that borders and sizes take turns. */
Scene scene_new (const Case *row, const Look *look, int number, GRand *rand);

/* Replaces each @KIND:WxH in `filter` with seeded kernel text:
 *
 *   dense, sparse   whole weights of both signs with a positive sum; sparse is mostly 0
 *   rankN           a sum of N outer products
 *   bell            a slanted Gaussian, printed with the digits of a float
 *   disc            an ellipse of ones
 *   mask            ones and zeros
 *
 * A `+` after the kind leaves out the negative weights. */
char *filter_expand (const char *filter);
