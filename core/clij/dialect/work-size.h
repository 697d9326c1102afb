/* Chooses and checks the global and local work sizes of a launch. */
#pragma once

#include "api/gegl-gpu.h"

typedef struct
{
  gsize max_size;     /* Of a group of this kernel. */
  gsize max_sides[3]; /* Of any group on the device. */
  gsize multiple;     /* That the kernel prefers. */
  gsize compiled[3];  /* From reqd_work_group_size, or zeros. */
} GgpuGroupLimits;

/* Makes `global` and `local` what OpenCL gets; `local` stays zeros if the driver is to choose.
 * `global[0]` is not 0. An impossible size is a GGPU_ERROR_SETTINGS that names it. */
gboolean ggpu_work_size_fit (GeglGpuLaunch *launch, const GgpuGroupLimits *limits, GError **error);
