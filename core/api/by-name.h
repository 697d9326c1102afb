/* The built-in filters by name, for programs that have no GEGL operation to hold the settings. */
#pragma once

#include "api/gegl-gpu.h"
#include "plan/plan.h"

/* As gegl_gpu_image_filter() takes them. `aux_format` is that of the image in the argument "aux",
 * or NULL. Failures are GGPU_ERROR_SETTINGS. */
GgpuPlan *ggpu_filter_plan_by_name (const char *name, const Babl *format, const Babl *aux_format,
                                    const GeglGpuArg *args, int n_args, GError **error);
