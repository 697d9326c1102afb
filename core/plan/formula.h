/* A formula: the function that a map computes for each pixel.
 *
 * It is written once, in a file of kernels/formulas/, in the subset common to C and OpenCL C:
 *
 *   FORMULA (subtract)
 *   {
 *     FOR_COLOURS (c)
 *       out[c] = in[0][c] - in[1][c];
 *   }
 *
 * That defines ggpu_formula_subtract. The body sees these, where `real` is float or double:
 *
 *   in[i]      the channels of input i. A picture has `colours` colours and then alpha, which is 1
 *              if it has none. The values are nominal, in the step's light
 *   out        the result's channels, which start as 0
 *   colours    how many colour channels the filter's picture has: 1, 3 or 4
 *   numbers    the step's own numbers, and `measured`, those that reductions have found
 *
 * An index must be a constant once the loops are unrolled, and `?:` takes the place of `if`. Then
 * the arrays stay in a GPU's registers, and a C compiler vectorises across pixels. It gives up if
 * several choices depend on `numbers` alone, so multiply by those instead.
 *
 * The OpenCL back end compiles the file into its kernels, and the C path calls the functions below.
 */
#pragma once

#include "pixel/pixel.h"

enum
{
  GGPU_MOST_INPUTS = 5,
  GGPU_FORMULA_NUMBERS = 8,
  GGPU_PLANE_LENGTH = 128, /* All planes together fit the first cache. */
};

/* One call's pixels, with a plane for each channel, in floats or in doubles. */
#define GGPU_PLANES(real)                                            \
  struct                                                             \
  {                                                                  \
    real in[GGPU_MOST_INPUTS][GGPU_MAX_CHANNELS][GGPU_PLANE_LENGTH]; \
    real out[GGPU_MAX_CHANNELS][GGPU_PLANE_LENGTH];                  \
  }

typedef GGPU_PLANES (float) GgpuFloatPlanes;
typedef GGPU_PLANES (double) GgpuDoublePlanes;

/* Computes the first `n` pixels of `planes`, and perhaps some more. */
typedef void GgpuFormulaFunc (void *planes, int n, int colours, const double *numbers,
                              const double *measured);

/* The same for a grey picture, where the inputs and the result have one float each. It works on
 * rows wherever they lie, and on just `n` pixels. `in` has GGPU_MOST_INPUTS readable rows. */
typedef void GgpuGreyFormulaFunc (const float *const *in, float *out, int n, const double *numbers,
                                  const double *measured);

typedef struct
{
  const char *name;
  const char *file; /* Below kernels/. */
  GgpuFormulaFunc *run_baseline;
  GgpuFormulaFunc *run_avx2;
  GgpuFormulaFunc *run_double;
  GgpuGreyFormulaFunc *run_grey_baseline;
  GgpuGreyFormulaFunc *run_grey_avx2;
} GgpuFormula;
