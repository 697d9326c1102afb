/* What the planners share. */
#pragma once

#include "filters/filters.h"

/* The alpha mode of a step: `automatic` stands in for "auto". */
GgpuAlpha ggpu_common_alpha (const GgpuCommon *common, GgpuAlpha automatic);

/* The curve of the numbers to filter: `automatic` stands in for "auto". */
const GgpuCurve *ggpu_common_light (const GgpuCommon *common, GgpuLight automatic);

/* A step that converts `from` pixels to `to` pixels and changes nothing else. Planners start from
 * it and fill in the rest. */
GgpuStep ggpu_common_step (const GgpuCommon *common, const GgpuPixel *from, const GgpuPixel *to);

/* Ends a plan with a conversion to the filter's output, if that differs from what it has. */
GgpuPlan *ggpu_common_finish (const GgpuCommon *common, GgpuPlan *plan);

/* The plan of a filter that changes nothing but, if asked, the precision. */
GgpuPlan *ggpu_common_identity (const GgpuCommon *common);

/* Whether the filter has no channel to work on: alpha=only, on pixels without alpha. */
gboolean ggpu_common_is_idle (const GgpuCommon *common);

/* Turns -1 into the middle, and checks that the anchor is one of the matrix's cells. */
gboolean ggpu_anchor_resolve (const GgpuMatrix *matrix, int *anchor_x, int *anchor_y,
                              GError **error);

/* Checks that a setting is from 0 to `most`, which NaN is not. */
gboolean ggpu_setting_check (const char *name, double value, double most, GError **error);
