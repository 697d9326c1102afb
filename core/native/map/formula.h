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

INLINE void
numbers_narrow (real *numbers, const double *wide)
{
  UNROLL
  for (int i = 0; i < GGPU_FORMULA_NUMBERS; i++)
    numbers[i] = (real)wide[i];
}

/* Once this and the body are inlined, channels that the formula doesn't read aren't loaded. */
INLINE void
planes_compute (Planes *restrict planes, int n, const double *wide_numbers,
                const double *wide_measured, FormulaBody *body, const int colours)
{
  real numbers[GGPU_FORMULA_NUMBERS];
  real measured[GGPU_FORMULA_NUMBERS];

  numbers_narrow (numbers, wide_numbers);
  numbers_narrow (measured, wide_measured);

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

#ifdef GGPU_FORMULA_DOUBLE
#define FORMULA_GREY(name)
#else
INLINE void
rows_compute (const float *const *rows, float *restrict result, int n, const double *wide_numbers,
              const double *wide_measured, FormulaBody *body)
{
  float numbers[GGPU_FORMULA_NUMBERS];
  float measured[GGPU_FORMULA_NUMBERS];

  numbers_narrow (numbers, wide_numbers);
  numbers_narrow (measured, wide_measured);
  for (int i = 0; i < n; i++)
    {
      float in[GGPU_MOST_INPUTS][GGPU_MAX_CHANNELS];
      float out[GGPU_MAX_CHANNELS] = { 0 };

      UNROLL
      for (int input = 0; input < GGPU_MOST_INPUTS; input++)
        UNROLL for (int c = 0; c < GGPU_MAX_CHANNELS; c++) in[input][c] = c ? 0 : rows[input][i];
      body (1, numbers, measured, in, out);
      result[i] = out[0];
    }
}

#define FORMULA_GREY(name)                                                            \
  void FORMULA_FUNCTION (name##_grey) (const float *const *in, float *out, int n,     \
                                       const double *numbers, const double *measured) \
  {                                                                                   \
    rows_compute (in, out, n, numbers, measured, formula_##name);                     \
  }
#endif

/* The copy for any processor also holds the formula's description. */
#if defined GGPU_ISA_AVX2 || defined GGPU_FORMULA_DOUBLE
#define FORMULA_DESCRIPTION(name)
#else
#ifdef GGPU_HAVE_AVX2
#define FORMULA_FASTEST(name) ggpu_formula_##name##_avx2
#else
#define FORMULA_FASTEST(name) ggpu_formula_##name##_baseline
#endif
#define FORMULA_DESCRIPTION(name)                                           \
  GgpuFormulaFunc FORMULA_FASTEST (name), ggpu_formula_##name##_double;     \
  GgpuGreyFormulaFunc FORMULA_FASTEST (name##_grey);                        \
  const GgpuFormula ggpu_formula_##name = { #name,                          \
                                            FORMULA_FILE,                   \
                                            FORMULA_FUNCTION (name),        \
                                            FORMULA_FASTEST (name),         \
                                            ggpu_formula_##name##_double,   \
                                            FORMULA_FUNCTION (name##_grey), \
                                            FORMULA_FASTEST (name##_grey) };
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
  FORMULA_GREY (name)                                                                    \
  FORMULA_DESCRIPTION (name)                                                             \
  INLINE void formula_##name (FORMULA_PARAMETERS)
