/* The Laplacian of a wide Gaussian, by moments along both axes at once.
 *
 * As in multipole-fit.h, each axis is cut into segments. For a segment of outputs, a line of
 * weights has a middle of whole segments, for which a few moments stand, and two ends that are
 * summed tap by tap. So a window has a core, four rims and four corners.
 *
 * A rim is an end along one axis and a middle along the other. Its weights are small, and need
 * fewer moments than the core's. Those of the corners are small enough to leave out. So no sum runs
 * over pixels along both axes, and no pixel outside the window has any effect. */
#pragma once

#include "native/linear/row-product.h"
#include "plan/step.h"

#define ggpu_moments_fit GGPU_ISA (ggpu_moments_fit)
#define ggpu_moments_products_new GGPU_ISA (ggpu_moments_products_new)
#define ggpu_moments_products_free GGPU_ISA (ggpu_moments_products_free)

enum
{
  GGPU_MOMENTS_LINES = 2, /* A term has one along x, and the other along y. */
  GGPU_MOMENTS_MOST_SEGMENT = 32,
};

/* The windows of segment number i of the outputs lie in the inputs' segments from i on. */
typedef struct
{
  const GgpuMatrix *lines; /* The step's rows. */
  int segment;             /* Its length. */
  int lead;                /* The inputs before the first window. */
  int n_segments;          /* Those of inputs that a segment of outputs reads. */
  int first_middle;
  int n_middle;

  /* The numbers of moments: in the core, and in a rim for the middle of each line. */
  int core;
  int rims[GGPU_MOMENTS_LINES];
} GgpuMomentsFit;

/* The products for the core's number of moments, or for the rims'. */
typedef struct
{
  /* From a segment to its moments, which are no larger than its values; and back. */
  GgpuRowProduct *gathering;
  GgpuRowProduct *spreading;

  /* From a group of moments for each of the `n_segments`, to those of the outputs. */
  GgpuRowProduct *middles[GGPU_MOMENTS_LINES];
} GgpuMomentsOrder;

typedef struct
{
  GgpuMomentsFit fit;
  GgpuMomentsOrder core;
  GgpuMomentsOrder rim; /* It gathers and spreads as many as either line needs. */

  /* From a group of values for each of the `n_segments`, to a segment of outputs. */
  GgpuRowProduct *ends[GGPU_MOMENTS_LINES];
} GgpuMomentsProducts;

/* For a step that `is_laplacian`. Returns FALSE if nothing keeps the filters' accuracy. */
gboolean ggpu_moments_fit (GgpuMomentsFit *fit, const GgpuStep *step);

/* For a step that has a fit. */
GgpuMomentsProducts *ggpu_moments_products_new (const GgpuStep *step);
void ggpu_moments_products_free (GgpuMomentsProducts *products);
