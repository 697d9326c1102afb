/* The C back end. */
#pragma once

#include "plan/plan.h"
#include "tiles/tiles.h"

/* Makes `rect` of the plan's output on GEGL's threads, in a bounded amount of memory, however large
 * `rect` is. The plan has at least one step. Fails only with GGPU_ERROR_MEMORY. */
gboolean ggpu_native_render (const GgpuPlan *plan, const GgpuSource *source, const GgpuSink *sink,
                             const GeglRectangle *rect, GError **error);

/* The method that a step gets, as one word for the debug line. */
const char *ggpu_native_algorithm (const GgpuStep *step);
