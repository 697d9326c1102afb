/* Correlation of whole lines with one kernel, by the transform of plan/fft.h. */
#pragma once

#include "cl/batch.h"
#include "plan/fft.h"

enum
{
  GGPU_FFT_SURVEY_GROUP = 128, /* The most items in a group that finds extremes. */
  GGPU_FFT_RANGE_REALS = 5,    /* The size of a Range: see kernels/fft.h. */
};

typedef struct
{
  GgpuBatch *batch;
  const GgpuMatrix *kernel;
  GgpuFftSums sums;
  gboolean as_double;
  int bits;
  int pitch;
  int inner_bits; /* The levels that one group takes. */
  int band;       /* What `spectrum` is of. */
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
  GgpuMemory *extremes; /* The lowest and the highest value in each part of each line. */
  GgpuMemory *ranges;   /* Made from `extremes`, by a correlation. */
} GgpuFftLines;

/* What each program of kernels/fft*.cl needs. */
char *ggpu_fft_definitions (gboolean as_double);

/* The trips through memory before a group can take a node, on most devices. As many come after. */
int ggpu_fft_count_outer_passes (int bits, gboolean as_double);

GgpuFftTransform ggpu_fft_transform_new (GgpuBatch *batch, const GgpuStep *step,
                                         const GgpuFftBlocks *blocks);
void ggpu_fft_transform_release (GgpuFftTransform *transform);

/* Correlates the lines in place, with GGPU_FFT_WEIGHTS or with a band's taps. A result is only good
 * after range_finish(). */
void ggpu_fft_transform_correlate (GgpuFftTransform *transform, const GgpuFftLines *lines,
                                   int band);

/* After a correlation with a band, sets a byte of `spoilt` for each place with a count. Band 0
 * clears the others. */
void ggpu_fft_transform_spoil (const GgpuFftTransform *transform, const GgpuFftLines *lines,
                               GgpuMemory *spoilt);
