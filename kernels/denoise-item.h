/* Compiles denoise-lanes.h as OpenCL C, where each item has one lane. */
#include "dialect.h"

typedef float lanes;

#define ALL(number) ((float)(number))
#define IF_PRESENT(a, b, c) (isnan (a) ? (c) : (b))
#define ANY_MISSING isnan
#define LANES_AT(address) (*(address))
#define GLOBAL __global

/* NVIDIA's own quotient takes several instructions more, for the sake of subnormal numbers. */
INLINE float
reciprocal (float a)
{
#ifdef __NV_CL_C_VERSION
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(a));
  return a;
#else
  return 1.0f / a;
#endif
}

#include "denoise-lanes.h"
