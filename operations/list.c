#include "filters/filters.h"

#include "list.h"

#define DECLARE(name) extern const GgpuDescription ggpu_filter_##name;
#define POINT_TO(name) &ggpu_filter_##name,

GGPU_FOR_EACH_FILTER (DECLARE)

const GgpuDescription *const ggpu_filters[] = { GGPU_FOR_EACH_FILTER (POINT_TO) NULL };
