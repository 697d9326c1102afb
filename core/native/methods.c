#include "native/method.h"

/* In order of preference. */
#define METHODS(X) \
  X (totals)       \
  X (lines)        \
  X (chords)       \
  X (levels)       \
  X (network)      \
  X (ranks)        \
  X (splines)      \
  X (moments)      \
  X (multipole)    \
  X (separable)    \
  X (fft)          \
  X (taps)         \
  X (denoise)      \
  X (distance)     \
  X (extend)       \
  X (bilateral)    \
  X (convert)      \
  X (map)          \
  X (reduce)

#define DECLARE(name) extern const GgpuMethod GGPU_ISA (ggpu_method_##name);
#define ADDRESS(name) &GGPU_ISA (ggpu_method_##name),

METHODS (DECLARE)

const GgpuMethod *
GGPU_ISA (ggpu_method_choose) (const GgpuStep *step)
{
  static const GgpuMethod *const methods[] = { METHODS (ADDRESS) };

  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++)
    if (methods[i]->accepts (step))
      return methods[i];
  g_assert_not_reached ();
}
