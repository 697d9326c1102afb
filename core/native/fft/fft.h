/* Between the FFT method and its bodies for floats and doubles. */
#pragma once

#include "native/method.h"
#include "plan/fft.h"

#define ggpu_fft_prepare_float GGPU_ISA (ggpu_fft_prepare_float)
#define ggpu_fft_prepare_double GGPU_ISA (ggpu_fft_prepare_double)
#define ggpu_fft_run_float GGPU_ISA (ggpu_fft_run_float)
#define ggpu_fft_run_double GGPU_ISA (ggpu_fft_run_double)

/* The lines that a thread needs: one for each channel, but counting NaN takes three. */
static inline int
ggpu_fft_count_lines (const GgpuStep *step)
{
  return MAX (ggpu_step_count_channels (step), 3);
}

/* As in GgpuMethod. g_free() frees what is prepared. */
gpointer ggpu_fft_prepare_float (const GgpuStep *step, const GgpuFftBlocks *blocks);
gpointer ggpu_fft_prepare_double (const GgpuStep *step, const GgpuFftBlocks *blocks);
void ggpu_fft_run_float (const GgpuTask *task);
void ggpu_fft_run_double (const GgpuTask *task);
