/* The files in `native_isa_sources` are compiled once for each instruction set. A name that such a
 * file exports goes through GGPU_ISA(), so that the copies don't clash. */
#pragma once

#ifdef GGPU_ISA_AVX2
#define GGPU_ISA(name) name##_avx2
#define GGPU_VECTOR_SIZE 32
#else
#define GGPU_ISA(name) name##_baseline
#define GGPU_VECTOR_SIZE 16
#endif

/* Every 64-bit ARM processor has NEON, so the baseline uses it there. */
#ifdef __AARCH64EL__
#define GGPU_ISA_NEON
#endif

/* For a body that its callers specialise with constant arguments. */
#define GGPU_INLINE static inline __attribute__ ((always_inline))
