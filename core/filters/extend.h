/* The setting `extend`: a filter's output grows by its window, and has alpha. */
#pragma once

#include "filters/common.h"

void ggpu_declare_extend (GgpuSettings *settings);

/* The settings for planning a filter on the extended picture, which has alpha and no edges. */
GgpuCommon ggpu_extend_common (const GgpuCommon *common);

/* The plan that extends `input` pixels, runs `filter` on them, and keeps all that they reach. */
GgpuPlan *ggpu_extend_plan (const GgpuPixel *input, const GgpuPlan *filter);
