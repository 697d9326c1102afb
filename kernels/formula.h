/* Compiles a file of formulas/ as OpenCL C; core/plan/formula.h says what such a file looks like,
 * and core/native/map/formula.h is this header's twin for C. */
#include "step.h"

#define FORMULA(name)                                                                       \
  INLINE void formula_##name (const int colours, const real *numbers, const real *measured, \
                              real (*in)[MOST_CHANNELS], real *out)
