/* Correlation of whole lines with one kernel, by the transform of plan/fft.h. */
#pragma once

#include "cl/primitives/pass.h"
#include "plan/fft.h"

enum
{
  GGPU_FFT_EXTREMES_GROUP = 128, /* The most items in a group that finds extremes. */
  GGPU_FFT_RANGE_REALS = 5,      /* The size of a Range: see kernels/fft.h. */
};

/* What kernels find in lines. */
enum
{
  GGPU_FFT_LEFT_OUT = 1, /* A number is above its line's limit. */
  GGPU_FFT_FAR_APART = 2,
};

typedef struct
{
  GgpuBatch *batch;
  const GgpuMatrix *kernel;
  GgpuFftSums sums;
  gboolean as_double; /* Inside the transform. */
  gboolean widens;    /* Whether lines hold floats even so. */
  int bits;
  int pitch;
  int inner_bits; /* The levels that one group takes. */
  int outer_bits; /* Those that an item takes in one trip through memory. */
  int subset;     /* Which one `spectrum` holds. */
  GgpuProgram *lines_program;
  GgpuProgram *inner_program;
  GgpuMemory *roots;
  GgpuMemory *weights;
  GgpuMemory *kernel_line;
  GgpuMemory *spectrum;
} GgpuFftTransform;

/* Lines on the device, and what is known of them. */
typedef struct
{
  int count;
  int parts;
  GgpuMemory *values;
  GgpuMemory *wide;     /* Room for them in doubles, if the transform widens. */
  GgpuMemory *extremes; /* The lowest and the highest value in each part of each line. */
  GgpuMemory *ranges;   /* Made from `extremes`, by a correlation. */

  /* NULL for integers. A correlation with the weights lowers the limit of each line whose
   * magnitudes are far apart, and says so in flag number `turn`. */
  GgpuMemory *limits;
  GgpuMemory *flags;
  int turn;
  guint flagged; /* The batch's mark behind the last launch that can set a flag. */
} GgpuFftLines;

/* What each program of kernels/fft*.cl needs. */
char *ggpu_fft_definitions (const GgpuPass *pass);

/* How many passes over global memory split a line into nodes that fit a work-group, on most
 * devices. As many join them again. */
int ggpu_fft_count_outer_passes (const GgpuPass *pass, int bits);

GgpuFftTransform ggpu_fft_transform_new (const GgpuPass *pass, const GgpuFftBlocks *blocks);
void ggpu_fft_transform_release (GgpuFftTransform *transform);

/* Correlates the lines in place: with the weights for GGPU_FFT_WEIGHTS, or else with a 1 for each
 * nonzero weight of that subset. A result needs range_finish() of kernels/fft.h. */
void ggpu_fft_transform_correlate (GgpuFftTransform *transform, GgpuFftLines *lines, int subset);

/* After a correlation with a subset, sets a byte of `marks` for each place whose count is not 0.
 * Subset 0 clears the other bytes. */
void ggpu_fft_transform_mark (const GgpuFftTransform *transform, const GgpuFftLines *lines,
                              GgpuMemory *marks);
