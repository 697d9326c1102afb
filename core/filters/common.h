/* The settings that every filter has, and what they mean for its steps. */
#pragma once

#include "filters/settings.h"
#include "plan/plan.h"

/* These two are stored in users' files by number: only append. */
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

/* Zeros are the defaults. */
typedef struct
{
  GgpuPixel pixel;
  const Babl *aux_format; /* NULL without a second picture. */
  gboolean is_infinite;   /* The picture has no edges. */
  GgpuBorder border;
  GeglColor *border_color;   /* May be NULL. */
  gboolean has_border_value; /* The border is constant, and this number replaces the colour. */
  double border_value;
  GgpuAlpha alpha;
  GgpuLight light;
  GgpuPrecision precision;

  /* For users' kernels. */
  GeglRectangle aux_bounds;
  gboolean lacks_input;     /* The settings are only being checked. */
  const GgpuPlan *previous; /* The operation's last good plan, or NULL. */
} GgpuCommon;

/* The border's three, alpha and precision, which end every filter's list. */
void ggpu_declare_common (GgpuSettings *settings);

void ggpu_declare_border (GgpuSettings *settings);
void ggpu_declare_alpha (GgpuSettings *settings);
void ggpu_declare_precision (GgpuSettings *settings);
void ggpu_declare_light (GgpuSettings *settings, const char *visible);

/* The border, alpha and light need not be declared. The result borrows the colour. */
GgpuCommon ggpu_common_read (const GgpuSettings *settings, const Babl *format);

/* The pixels that a filter with these settings writes. */
GgpuPixel ggpu_common_output (const GgpuCommon *common);

/* The alpha mode of a step: `automatic` stands in for "auto". */
GgpuAlpha ggpu_common_alpha (const GgpuCommon *common, GgpuAlpha automatic);

/* The curve of the numbers to filter: `automatic` stands in for "auto". */
const GgpuCurve *ggpu_common_light (const GgpuCommon *common, GgpuLight automatic);

/* A step that converts the plan's input from `from` pixels to `to` pixels and changes nothing else.
 * Planners start from it and fill in the rest. */
GgpuStep ggpu_common_step (const GgpuCommon *common, const GgpuPixel *from, const GgpuPixel *to);

/* The colour channels of a constant border, as nominal straight numbers in that light. Returns
 * FALSE if it is transparent or not finite. */
gboolean ggpu_common_border_colours (const GgpuCommon *common, GgpuLight automatic, float *colours);

/* Ends a plan with a conversion to the filter's output, if that differs from what it has. */
GgpuPlan *ggpu_common_finish (const GgpuCommon *common, GgpuPlan *plan);

/* The plan of a filter that changes nothing but, if asked, the precision. */
GgpuPlan *ggpu_common_identity (const GgpuCommon *common);

/* Whether the filter has no channel to work on: alpha=only, on pixels without alpha. */
gboolean ggpu_common_is_idle (const GgpuCommon *common);
