/* The device's quickest 2 to the power x. Its accuracy is the driver's choice, so use it only where
 * the probe has found it good: see GgpuContext.has_fast_exp2. */
static inline float
fast_exp2 (float x)
{
#ifdef __NV_CL_C_VERSION
  /* There native_exp2 spends three more instructions on denormal results. */
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return native_exp2 (x);
#endif
}
