#include <float.h>

typedef double Real;

#define REAL_MAX DBL_MAX
#define REAL_MAX_EXP DBL_MAX_EXP
#define FFT_PREPARE ggpu_fft_prepare_double
#define FFT_RUN ggpu_fft_run_double

#include "native/fft/fft-block.h"
