/* The planners: pure functions from a filter's settings and a pixel format to a plan.
 * docs/operations.md defines every setting. On bad settings a planner returns NULL and sets
 * GGPU_ERROR_SETTINGS. */
#pragma once

#include "plan/plan.h"

enum
{
  GGPU_MOST_RADIUS = 2000,
  GGPU_MOST_MEDIAN_RADIUS = 100,
  GGPU_MOST_SIGMA = 500,
};

/* The enums below are stored in users' files by number: only append. */
typedef enum
{
  GGPU_LIGHT_AUTO,
  GGPU_LIGHT_LINEAR,
  GGPU_LIGHT_PERCEPTUAL,
  GGPU_LIGHT_STORED,
} GgpuLight;

typedef enum
{
  GGPU_PRECISION_INPUT,
  GGPU_PRECISION_FLOAT,
} GgpuPrecision;

typedef enum
{
  GGPU_MORPHOLOGY_OPEN,
  GGPU_MORPHOLOGY_CLOSE,
  GGPU_MORPHOLOGY_GRADIENT,
  GGPU_MORPHOLOGY_TOP_HAT,
  GGPU_MORPHOLOGY_BLACK_HAT,
} GgpuMorphology;

typedef enum
{
  GGPU_DIRECTION_MAGNITUDE,
  GGPU_DIRECTION_X,
  GGPU_DIRECTION_Y,
} GgpuDirection;

/* What every filter has. Zeros are the defaults. */
typedef struct
{
  GgpuPixel pixel;
  GgpuBorder border;
  GeglColor *border_color; /* May be NULL. */
  GgpuAlpha alpha;
  GgpuLight light;
  GgpuPrecision precision;
} GgpuCommon;

typedef struct
{
  GgpuShapeKind shape;
  double radius;
  double radius_y;             /* Negative: as `radius`. */
  const GgpuMatrix *footprint; /* This and the anchor serve GGPU_SHAPE_CUSTOM alone. */
  int anchor_x;
  int anchor_y;
} GgpuWindow;

typedef struct
{
  double scale;
  double delta;
  gboolean absolute;
} GgpuResponse;

typedef struct
{
  const GgpuMatrix *kernel;
  int anchor_x;
  int anchor_y;
  gboolean flip;
  gboolean normalize;
} GgpuKernel;

GgpuPlan *ggpu_plan_min (const GgpuCommon *common, const GgpuWindow *window, GError **error);
GgpuPlan *ggpu_plan_max (const GgpuCommon *common, const GgpuWindow *window, GError **error);
GgpuPlan *ggpu_plan_morphology (const GgpuCommon *common, const GgpuWindow *window,
                                GgpuMorphology mode, GError **error);
GgpuPlan *ggpu_plan_median (const GgpuCommon *common, const GgpuWindow *window, double percentile,
                            GError **error);
GgpuPlan *ggpu_plan_boxblur (const GgpuCommon *common, int radius, int radius_y, GError **error);
GgpuPlan *ggpu_plan_gaussian (const GgpuCommon *common, double sigma, double sigma_y,
                              GError **error);
GgpuPlan *ggpu_plan_filter2d (const GgpuCommon *common, const GgpuKernel *given,
                              const GgpuResponse *response, GError **error);
GgpuPlan *ggpu_plan_laplacian (const GgpuCommon *common, int ksize, double sigma,
                               const GgpuResponse *response, GError **error);
GgpuPlan *ggpu_plan_sobel (const GgpuCommon *common, GgpuDirection direction, int ksize,
                           gboolean scharr, const GgpuResponse *response, GError **error);

/* The pixels that a filter with these settings writes. */
GgpuPixel ggpu_common_output (const GgpuCommon *common);
