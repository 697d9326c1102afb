/* One step of a plan: the contract between the planners and the back ends.
 *
 * A step reads an image of `from` pixels and writes an image of `to` pixels. The two have the same
 * channels and curve, and may differ in type and premultiplication. Only a map is freer: see below.
 *
 * Arithmetic steps (box, separable, dense, convert, map) work on nominal numbers, in doubles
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
 * A map computes a formula (formula.h) of the pixels that its inputs have at one place. Each input
 * holds either `from` pixels, which are read as above, or plain floats (ggpu_pixel_floats()). Its
 * result is plain floats too, unless the first input holds `from` pixels and `to` is like them:
 * then it is written as above. There, unless alpha is filtered, a channel that the formula leaves
 * as it read it keeps its stored bits.
 *
 * A bilateral step reads and writes plain floats: one, three or four colours, and then a weight.
 * Its taps are the offsets within the halo's radius that are multiples of `spacing`. With d for a
 * tap's colours less the centre's, the tap counts w = weight * 2^(-falloff * offset^2 - (sum
 * |d|)^2). The result is the sums of w * d, and then the sum of w.
 *
 * A reduction makes no image. It totals a map's plain floats, which nothing else reads, over the
 * whole picture, and turns
 * the totals into the `measured` numbers of all later maps.
 *
 * An extend step copies stored pixels, and pads. Its `to` pixels are `from` pixels with alpha,
 * which is opaque if they had none, and its `border_pixel` is a `to` pixel.
 *
 * A distance step works on one channel of plain floats, none negative or NaN, that have no edges.
 * Its window is a centred row or column. It makes the least value + offset² there, but at most
 * (reach + 1)².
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
#include "plan/custom.h"
#include "plan/formula.h"
#include "plan/reduction.h"
#include "plan/shape.h"

/* Stored in users' files by number: only append to these two, before the core's own values. */
typedef enum
{
  GGPU_BORDER_CLAMP,
  GGPU_BORDER_REFLECT,
  GGPU_BORDER_REFLECT_101,
  GGPU_BORDER_WRAP,
  GGPU_BORDER_CONSTANT,
  GGPU_BORDER_VALUE,  /* Never in a step: it is another way to give the constant. */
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
  GGPU_PRIMITIVE_BILATERAL,  /* Sums of differences from the centre, weighted by their size. */
  GGPU_PRIMITIVE_CONVERT,    /* Read and write, with nothing between. */
  GGPU_PRIMITIVE_MAP,        /* A formula of several images, pixel by pixel. */
  GGPU_PRIMITIVE_REDUCE,     /* Totals over the whole picture. */
  GGPU_PRIMITIVE_CUSTOM,     /* A user's kernel: see custom.h. */
  GGPU_PRIMITIVE_DENOISE,    /* On plain floats: see denoise.h. */
  GGPU_PRIMITIVE_EXTEND,     /* The picture with alpha, on a transparent ground. */
  GGPU_PRIMITIVE_DISTANCE,   /* One axis of a squared distance transform. */
} GgpuPrimitive;

typedef struct
{
  GgpuPrimitive primitive;

  /* Images, by the numbers of plan.h. Only a map has more than one. */
  int n_inputs;
  int inputs[GGPU_MOST_INPUTS];

  GgpuPixel from;
  GgpuPixel to;
  GgpuAlpha alpha;

  /* The window, and what lies beyond the edges of the input. */
  GgpuHalo halo;
  GgpuBorder border;
  guint8 border_pixel[GGPU_MAX_PIXEL_SIZE]; /* A `from` pixel. */

  /* Convert: the result has no edges. Beyond the input's it holds what the border puts there. */
  gboolean pads;

  /* The planner's promise that the input holds no infinity. For a dense step it also holds no NaN,
   * and nothing above GGPU_FFT_MOST_RATIO, so an FFT need not wait to hear of such values. */
  gboolean is_finite;

  /* Arithmetic. `light` is `from.curve`, or the linear or sRGB curve. */
  const GgpuCurve *light;
  double gain;
  double delta;
  gboolean absolute;
  double alpha_floor;
  gboolean in_doubles; /* Whatever the pixels are. An input of plain doubles sets it. */

  /* Dense: as large as the halo. The cell (halo.left, halo.top) weighs the centre. */
  GgpuMatrix *weights;

  /* An FFT's rounding follows the largest values of a block. This rules one out. Or `in_doubles`
   * makes it finer: on plain floats of single precision, only an FFT need heed that. */
  gboolean is_direct;

  /* Separable: row t of `rows` holds the weights of term t along x, and row t of `columns` those
   * along y. The terms are added; with `hypotenuse` there are two, of at most 31 weights a side,
   * and the result is their Euclidean length. */
  GgpuMatrix *rows;
  GgpuMatrix *columns;
  gboolean hypotenuse;

  /* There is one term, and its lines are Gaussians, at least one with a sigma above 16. A result
   * may be off by 0.001 of the range of values in its window. */
  gboolean is_wide_gaussian;

  /* There are two terms, and each has along y the line that the other has along x. Both lines are
   * symmetric, and a window's zeros lie only in its corners. */
  gboolean is_laplacian;

  /* Bilateral. */
  int spacing;
  double falloff;

  /* Rank. */
  GgpuShape *shape;
  gboolean maximum;
  double percentile;

  /* Map. */
  const GgpuFormula *formula;
  double numbers[GGPU_FORMULA_NUMBERS];
  int input_floats[GGPU_MOST_INPUTS]; /* Set by the plan: an input's channels, or 0 for `from`, */
  gboolean input_is_double[GGPU_MOST_INPUTS]; /* and whether those are plain doubles. */

  /* Map and reduce: what earlier reductions have found. The planner sets the first values. */
  double measured[GGPU_FORMULA_NUMBERS];

  /* Reduce. */
  const GgpuReduction *reduction;

  /* Custom. */
  GgpuCustom *custom;
} GgpuStep;

/* Whether a map reads `from` pixels, and not only plain floats. */
gboolean ggpu_step_reads_picture (const GgpuStep *step);

/* Whether a map keeps the stored bits of unchanged channels, and rounding alone would not. */
gboolean ggpu_step_restores_bits (const GgpuStep *step);

/* A step that copies plain floats. Planners start from it for the steps between two maps. */
GgpuStep ggpu_step_on_floats (int input, int channels);
GgpuStep ggpu_step_on_pixel (int input, GgpuPixel floats);

/* What input `index` of a step holds, if the step is in a plan. */
GgpuPixel ggpu_step_input_pixel (const GgpuStep *step, int index);

/* Whether it is a box on plain floats of single precision. A variance is a difference of two such
 * means, so a back end adds few values in a row: see ggpu_guided_needs_doubles(). */
gboolean ggpu_step_is_moment (const GgpuStep *step);

gboolean ggpu_step_is_rank (const GgpuStep *step);
gboolean ggpu_step_needs_double (const GgpuStep *step);
gboolean ggpu_step_is_plain (const GgpuStep *step);

/* For a rank step: whether a window may hold nothing but skipped values other than NaN. */
gboolean ggpu_step_window_may_be_empty (const GgpuStep *step);

/* The channels that a step filters: the others are copied when it writes. */
int ggpu_step_first_channel (const GgpuStep *step);
int ggpu_step_count_channels (const GgpuStep *step);

/* For a bilateral step: how many taps lie to each side in the row that is so many taps from the
 * centre. Columns are alike. */
int ggpu_step_lattice_reach (const GgpuStep *step, int row);

/* The place in 0 to size - 1 that stands for `position`, or -1 for a constant or ignored one. */
int ggpu_border_map (GgpuBorder border, int position, int size);

static inline int
ggpu_divide_up (int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}
