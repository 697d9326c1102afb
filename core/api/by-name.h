/* The built-in filters by name, for programs that have no GEGL operation to hold the settings. */
#pragma once

#include "api/gegl-gpu.h"
#include "filters/filters.h"

/* As gegl_gpu_image_filter() takes them. `aux_format` is that of the image in the argument "aux",
 * or NULL. Failures are GGPU_ERROR_SETTINGS. */
GgpuPlan *ggpu_filter_plan_by_name (const char *name, const Babl *format, const Babl *aux_format,
                                    const GeglGpuArg *args, int n_args, GError **error);

/* The same for any description. With no `format`, it only checks the settings. Only users' kernels
 * need `aux_bounds`. */
GgpuPlan *ggpu_filter_plan_with_args (const GgpuDescription *filter, const Babl *format,
                                      const Babl *aux_format, const GeglRectangle *aux_bounds,
                                      const GeglGpuArg *args, int n_args, GError **error);
