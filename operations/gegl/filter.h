/* The base of the operations that a plan describes. It does formats, regions, caching, chains and
 * progress; the subclass's description gives the planner. */
#pragma once

#include "gegl/operation.h"

#define GGPU_TYPE_FILTER (ggpu_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (GgpuFilter, ggpu_filter, GGPU, FILTER, GgpuOperation)

struct _GgpuFilterClass
{
  GgpuOperationClass parent_class;
};
