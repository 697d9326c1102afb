/* Correlation with a long, smooth line of weights, such as a Gaussian, in far fewer taps. It is the
 * idea of the fast multipole method.
 *
 * The axis is cut into segments. Take a segment of outputs, and an input that lies inside all their
 * windows. Its weights for those outputs are close to a sum of a few orthogonal shapes. So a
 * segment's moments, which are its products with the shapes, can stand for it. Only the two ends of
 * the window are summed tap by tap, so no pixel outside it has any effect. */
#pragma once

#include "native/isa.h"
#include "plan/matrix.h"

#define ggpu_segments_guess GGPU_ISA (ggpu_segments_guess)
#define ggpu_multipole_fit GGPU_ISA (ggpu_multipole_fit)

enum
{
  GGPU_LEAST_SEGMENT = 12,
  GGPU_MOST_SEGMENT = 60,
  GGPU_MOST_MOMENTS = 10,
};

/* Inputs count from the first of the first window of a segment of outputs. */
typedef struct
{
  int n_weights;
  int segment;   /* Its length. */
  int n_moments; /* With 0, every tap is summed. */

  /* The inputs in the smooth part of all windows: whole segments, and then a rest. */
  int far_start;
  int rest_start;
  int rest_end;
} GgpuSegments;

typedef struct
{
  GgpuSegments segments;

  /* For a segment of outputs. A segment of inputs has them backwards. */
  double shapes[GGPU_MOST_MOMENTS][GGPU_MOST_SEGMENT];
} GgpuMultipoleFit;

/* Finds what suits all rows of `lines`, within the filters' accuracy. */
void ggpu_multipole_fit (GgpuMultipoleFit *fit, const GgpuMatrix *lines);

/* Quickly, about the segments that it will find. */
GgpuSegments ggpu_segments_guess (const GgpuMatrix *lines);

/* Roughly the taps for an output. */
static inline int
ggpu_segments_cost (const GgpuSegments *segments)
{
  const int n = segments->n_moments;
  const int whole = (segments->rest_start - segments->far_start) / segments->segment;
  const int rest = segments->rest_end - segments->rest_start;

  if (n == 0)
    return segments->n_weights;
  return segments->far_start + segments->n_weights - segments->rest_end + 2 * n
         + n * (n * whole + rest) / segments->segment;
}
