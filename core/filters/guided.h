/* What the guided filters share. */
#pragma once

#include "filters/graph.h"

/* radius and tolerance. */
void ggpu_declare_guided (GgpuSettings *settings);

/* Whether the moments must be doubles to keep the accuracy. `gain` is the error's size beside that
 * of gpu-guided's smoothing. */
gboolean ggpu_guided_needs_doubles (int radius, double tolerance, double gain);

/* The mean of the picture's weights over the square; or -1, and no step, if they are all 1. */
int ggpu_guided_weights (GgpuGraph *graph, int radius, gboolean in_doubles);

/* Fits a line in each square with `formula`, and returns the mean of the lines. The formula reads
 * the mean of `moments` and `weights`. Its numbers are the tolerance squared, and 1 if it gets no
 * weights.
 */
int ggpu_guided_fit (GgpuGraph *graph, const GgpuFormula *formula, int channels, int moments,
                     int weights, int radius, double tolerance);

/* A variance is a difference of two means of squares, and floats lose it if the values lie far from
 * 0. A guided filter's result moves with any offset of its inputs, so these find one for
 * the formulas to take off: for each colour, the value nearest to 0 in its range. Those of the
 * input become the measured numbers 0 to 3, and those of aux 4 to 7. Measure those of aux first. */
void ggpu_guided_measure_offsets (GgpuGraph *graph);
void ggpu_guided_measure_guide_offsets (GgpuGraph *graph);
