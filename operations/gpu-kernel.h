/* gpu-kernel and gpu-kernel2, for ggpu_user_filters(). */
#pragma once

#include "filters/filters.h"

extern const GgpuDescription ggpu_filter_kernel;
extern const GgpuDescription ggpu_filter_kernel2;
