/* Compiles a file of kernels/formulas/ as C; plan/formula.h says what such a file looks like, and
 * kernels/formula.h is this header's twin for OpenCL C.
 *
 * Each file is compiled three times: in floats for each instruction set, and in doubles. */
#pragma once

#include "native/isa.h"
#include "plan/formula.h"

#include <float.h>
#include <string.h>
#include <tgmath.h>

#ifdef GGPU_FORMULA_DOUBLE
typedef double real;
typedef GgpuDoublePlanes Planes;
#define FORMULA_FUNCTION(name) ggpu_formula_##name##_double
#else
typedef float real;
typedef GgpuFloatPlanes Planes;
#define FORMULA_FUNCTION(name) GGPU_ISA (ggpu_formula_##name)
#endif

#define INLINE GGPU_INLINE
#define UNROLL _Pragma ("GCC unroll 8")

INLINE int
as_int (float value)
{
  int bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

#define FORMULA_PARAMETERS                                                                     \
  const int colours, const real *numbers, const real *measured, real (*in)[GGPU_MAX_CHANNELS], \
      real *out

typedef void FormulaBody (FORMULA_PARAMETERS);

/* Once this and the body are inlined, channels that the formula doesn't read aren't loaded. */
INLINE void
planes_compute (Planes *restrict planes, int n, const double *wide_numbers,
                const double *wide_measured, FormulaBody *body, const int colours)
{
  real numbers[GGPU_FORMULA_NUMBERS];
  real measured[GGPU_FORMULA_NUMBERS];

  UNROLL
  for (int i = 0; i < GGPU_FORMULA_NUMBERS; i++)
    {
      numbers[i] = (real)wide_numbers[i];
      measured[i] = (real)wide_measured[i];
    }

  /* Whole vectors, so that the loop needs no tail. */
  for (int i = 0; i < ((n + 7) & ~7); i++)
    {
      real in[GGPU_MOST_INPUTS][GGPU_MAX_CHANNELS];
      real out[GGPU_MAX_CHANNELS] = { 0 };

      UNROLL
      for (int input = 0; input < GGPU_MOST_INPUTS; input++)
        UNROLL for (int c = 0; c < GGPU_MAX_CHANNELS; c++) in[input][c] = planes->in[input][c][i];
      body (colours, numbers, measured, in, out);
      UNROLL
      for (int c = 0; c < GGPU_MAX_CHANNELS; c++)
        planes->out[c][i] = out[c];
    }
}

/* The copy for any processor also holds the formula's description. */
#if defined GGPU_ISA_AVX2 || defined GGPU_FORMULA_DOUBLE
#define FORMULA_DESCRIPTION(name)
#else
#ifdef GGPU_HAVE_AVX2
#define FORMULA_FASTEST(name) ggpu_formula_##name##_avx2
#else
#define FORMULA_FASTEST(name) ggpu_formula_##name##_baseline
#endif
#define FORMULA_DESCRIPTION(name)                                               \
  GgpuFormulaFunc FORMULA_FASTEST (name), ggpu_formula_##name##_double;         \
  const GgpuFormula ggpu_formula_##name                                         \
      = { #name, FORMULA_FILE, FORMULA_FUNCTION (name), FORMULA_FASTEST (name), \
          ggpu_formula_##name##_double };
#endif

#define FORMULA(name)                                                                    \
  INLINE void formula_##name (FORMULA_PARAMETERS);                                       \
  void FORMULA_FUNCTION (name) (void *planes, int n, int colours, const double *numbers, \
                                const double *measured)                                  \
  {                                                                                      \
    if (colours == 1)                                                                    \
      planes_compute (planes, n, numbers, measured, formula_##name, 1);                  \
    else if (colours == 3)                                                               \
      planes_compute (planes, n, numbers, measured, formula_##name, 3);                  \
    else                                                                                 \
      planes_compute (planes, n, numbers, measured, formula_##name, 4);                  \
  }                                                                                      \
  FORMULA_DESCRIPTION (name)                                                             \
  INLINE void formula_##name (FORMULA_PARAMETERS)
