/* The base of the operations that a plan describes. It does formats, regions, caching, chains and
 * progress; a subclass declares its properties and gives a planner. */
#pragma once

#include "base/settings.h"

#define GGPU_TYPE_FILTER (ggpu_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (GgpuFilter, ggpu_filter, GGPU, FILTER, GgpuOperation)

struct _GgpuFilterClass
{
  GgpuOperationClass parent_class;

  /* Runs again only when a property, the input's format or the file below has changed. */
  GgpuPlan *(*plan) (GgpuOperation *operation, const GgpuCommon *common, GError **error);

  /* Optional: the property that may name a file which `plan` reads. */
  const char *file_property;
};
