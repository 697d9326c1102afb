/* Dense correlation by FFT: what the two back ends share.
 *
 * The method is overlap-save. A block of the input, halo included, is laid out row after row and
 * taken as one long line, and so is the kernel, with the same pitch. That leaves a block's shape
 * free to fit the rectangle, although its length is a power of two.
 *
 * A line of 2n real numbers is a polynomial modulo X^2n + 1, and so, with its second half as the
 * imaginary part, one of n complex numbers modulo X^n - i. The transform splits X^2m - w^2 into
 * X^m - w and X^m + w, level by level. In that tree, node k has w = ggpu_fft_root (k) and the
 * children 2k and 2k + 1, and X^n - i is GGPU_FFT_TOP_NODE. A product needs the leaves in no
 * particular order, so nothing is ever transposed or permuted.
 *
 * Each channel of a block is transformed alone, by the same operations: none can spoil another, and
 * equal channels stay equal. Its lowest and highest finite values give it a power of two that keeps
 * it from overflow and underflow, and bound the result, so that a flat channel stays exactly flat.
 *
 * A transform spreads the rounding error of its largest number over all its results. So a channel
 * has a limit, and magnitudes above that enter as 0. In a block that has any, further correlations
 * count how many each window holds, and only the pixels with no count take the result. The first
 * limit leaves out NaN and infinity, whose pixels become NaN. Where the magnitudes are still far
 * apart, as they are round a no-data value, the block runs again with ever lower limits.
 *
 * No library fits a module that is one LGPL file, needs nothing more at run time, and builds from
 * Debian 12. FFTW is under the GPL. KissFFT and clFFT come only as shared libraries there, and
 * pocketfft not at all. VkFFT is a header, but has no path for the processor, and builds a program
 * for each size by calling OpenCL itself, past our loader, cache and memory limit. */
#pragma once

#include "plan/step.h"

enum
{
  GGPU_FFT_TOP_NODE = 2,
  GGPU_FFT_MIN_BITS = 12,
  GGPU_FFT_MAX_BITS = 22, /* Room for the largest kernel, and for an output four times as large. */
  GGPU_FFT_SAFE_EXP = 32, /* Numbers within this power of two of 1 need no scaling. */

  /* NaN is found by counting, and a transform's error grows with the counts. So a kernel's weights
   * are taken in subsets of this many, for which the error stays far below a half. */
  GGPU_FFT_SUBSET_SIZE = 1 << 17,
};

/* Magnitudes are far apart if the largest is more than this many times both the least and 1. The
 * next limit is then the largest divided by the second number. */
#define GGPU_FFT_MOST_RATIO(as_double) ((as_double) ? 1 << 30 : 1 << 10)
#define GGPU_FFT_LIMIT_STEP(as_double) (GGPU_FFT_MOST_RATIO (as_double) >> 5)

/* A rectangle of output, cut into blocks. */
typedef struct
{
  int bits; /* A block holds 1 << bits complex numbers in each channel. */
  int pitch;
  int width; /* Of a block's output. Those at the right and at the bottom may be smaller. */
  int height;
  int columns;
  int count;
  double cost;
} GgpuFftBlocks;

/* What a back end asks of its blocks. */
typedef struct GgpuFftDemand GgpuFftDemand;

struct GgpuFftDemand
{
  const GgpuStep *step;
  int width;
  int height;
  int grain_x; /* Cuts lie at multiples of these. */
  int grain_y;
  double (*cost) (const GgpuFftDemand *demand, const GgpuFftBlocks *blocks); /* Finite. */
};

/* The blocks of the least `cost`. */
GgpuFftBlocks ggpu_fft_blocks_choose (const GgpuFftDemand *demand);

/* The real numbers in one channel of a block. */
static inline int
ggpu_fft_length (int bits)
{
  return 2 << bits;
}

/* The sums of the magnitudes of a kernel's weights of each sign. */
typedef struct
{
  double positive;
  double negative;
} GgpuFftSums;

GgpuFftSums ggpu_fft_sums (const GgpuMatrix *weights);

/* In place of a subset's number: the weights themselves, and not a count. */
#define GGPU_FFT_WEIGHTS (-1)

static inline int
ggpu_fft_count_subsets (const GgpuMatrix *weights)
{
  return (ggpu_matrix_size (weights) + GGPU_FFT_SUBSET_SIZE - 1) / GGPU_FFT_SUBSET_SIZE;
}

/* Where a step divides by alpha, its last filtered channel: a result within this share of the
 * block's largest alpha is noise, and is 0. For any other step, 0. */
double ggpu_fft_alpha_noise (const GgpuStep *step);

/* exp (i pi f), where the binary fraction f has the bits of `node` in reverse. So for numbers with
 * no bit in common, the root of their sum is the product of their roots. */
void ggpu_fft_root (guint node, double *re, double *im);
