#include <float.h>

typedef float Real;

#define REAL_MAX FLT_MAX
#define REAL_MAX_EXP FLT_MAX_EXP
#define FFT_PREPARE ggpu_fft_prepare_float
#define FFT_RUN ggpu_fft_run_float

#include "native/fft/fft-block.h"
