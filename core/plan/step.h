/* One step of a plan: the contract between the planners and the back ends.
 *
 * A step reads an image of `from` pixels and writes an image of `to` pixels. The two have the same
 * channels and curve, and may differ in type and premultiplication.
 *
 * Arithmetic steps (box, separable, dense, convert, subtract) work on nominal numbers, in doubles
 * if ggpu_step_needs_double() and otherwise in floats:
 *
 *   read   1. Where the stored colour is premultiplied, divide it by alpha; alpha 0 gives 0.
 *          2. Take the colour from `from.curve` to the curve `light`.
 *          3. WEIGHTED, and SEPARATE on premultiplied pixels: multiply the colour by alpha. Under
 *             WEIGHTED, alpha 0 gives 0 even for NaN.
 *   filter Every channel alike. A weight of 0 is skipped, so that it can't carry a NaN.
 *   write  4. WEIGHTED: an alpha with a magnitude of at most `alpha_floor` becomes 0. Divide the
 *             colour by alpha.
 *          5. v = gain * v; if `absolute`, v = |v|; v += delta. This touches the colour, but under
 *             SEPARATE every channel and under ONLY alpha alone.
 *          6. WEIGHTED: alpha 0 gives colour 0. KEEP takes alpha, and ONLY the straight colour,
 *             from the input's pixel at the same place, unchanged. SEPARATE on premultiplied pixels
 *             divides the colour by alpha, as in 1.
 *          7. Take the colour from `light` to `to.curve`, and premultiply it if `to` is.
 *          8. Integers round to nearest and saturate; NaN gives 0.
 *
 * Where ggpu_step_is_plain(), only 5 and 8 are left: stored numbers are filtered as they are.
 *
 * Rank steps (extreme, percentile) choose among stored numbers, for each channel. `from` and `to`
 * are the same, and are premultiplied only under SEPARATE.
 *
 *   - Order is by lightness: reversed in the colour channels of `is_ink` pixels.
 *   - NaN is skipped. WEIGHTED also skips the colour of pixels whose alpha is 0, and
 *     GGPU_BORDER_IGNORE skips what is outside.
 *   - If nothing is left, the result is NaN if a NaN was skipped, and else the centre's value.
 *   - KEEP copies the centre's alpha, and ONLY its colour.
 */
#pragma once

#include "pixel/pixel.h"
#include "plan/shape.h"

/* Stored in users' files by number: only append to these two, before the core's own values. */
typedef enum
{
  GGPU_BORDER_CLAMP,
  GGPU_BORDER_REFLECT,
  GGPU_BORDER_REFLECT_101,
  GGPU_BORDER_WRAP,
  GGPU_BORDER_CONSTANT,
  GGPU_BORDER_IGNORE, /* The core's own, for extreme steps. */
} GgpuBorder;

typedef enum
{
  GGPU_ALPHA_AUTO, /* Never in a step. */
  GGPU_ALPHA_WEIGHTED,
  GGPU_ALPHA_SEPARATE, /* Also every step on pixels with no alpha. */
  GGPU_ALPHA_KEEP,
  GGPU_ALPHA_ONLY,
} GgpuAlpha;

typedef enum
{
  GGPU_PRIMITIVE_BOX,        /* The mean over the halo's rectangle. */
  GGPU_PRIMITIVE_SEPARABLE,  /* Correlation with a sum of outer products. */
  GGPU_PRIMITIVE_DENSE,      /* Correlation with a matrix: directly, by taps or by FFT. */
  GGPU_PRIMITIVE_EXTREME,    /* The minimum or maximum over a shape. */
  GGPU_PRIMITIVE_PERCENTILE, /* Of n values, number min (n - 1, floor (n * percentile / 100)). */
  GGPU_PRIMITIVE_CONVERT,    /* Read and write, with nothing between. */
  GGPU_PRIMITIVE_SUBTRACT,   /* minuend - subtrahend; 1 + that for the colour of `is_ink` pixels. */
} GgpuPrimitive;

typedef struct
{
  GgpuPrimitive primitive;

  /* Images by number: 0 is the plan's input, and n the result of the nth step. Only a subtraction
   * has the last two, which hold `from` pixels too; its `input` serves KEEP and ONLY alone. */
  int input;
  int minuend;
  int subtrahend;

  GgpuPixel from;
  GgpuPixel to;
  GgpuAlpha alpha;

  /* The window, and what lies beyond the edges of the input. */
  GgpuHalo halo;
  GgpuBorder border;
  guint8 border_pixel[GGPU_MAX_PIXEL_SIZE]; /* A `from` pixel. */

  /* Arithmetic. `light` is `from.curve`, or the linear or sRGB curve. */
  const GgpuCurve *light;
  double gain;
  double delta;
  gboolean absolute;
  double alpha_floor;

  /* Dense: as large as the halo. The cell (halo.left, halo.top) weighs the centre. */
  GgpuMatrix *weights;

  /* Separable: row t of `rows` holds the weights of term t along x, and row t of `columns` those
   * along y. The terms are added; with `hypotenuse` there are two, of at most 31 weights a side,
   * and the result is their Euclidean length. */
  GgpuMatrix *rows;
  GgpuMatrix *columns;
  gboolean hypotenuse;

  /* Rank. */
  GgpuShape *shape;
  gboolean maximum;
  double percentile;
} GgpuStep;

gboolean ggpu_step_is_rank (const GgpuStep *step);
gboolean ggpu_step_needs_double (const GgpuStep *step);
gboolean ggpu_step_is_plain (const GgpuStep *step);

/* For a rank step: whether a window may hold nothing but skipped values other than NaN. */
gboolean ggpu_step_window_may_be_empty (const GgpuStep *step);

/* The channels that a step filters: the others are copied when it writes. */
int ggpu_step_first_channel (const GgpuStep *step);
int ggpu_step_count_channels (const GgpuStep *step);

/* The place in 0 to size - 1 that stands for `position`, or -1 for a constant or ignored one. */
int ggpu_border_map (GgpuBorder border, int position, int size);

static inline int
ggpu_divide_up (int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}
