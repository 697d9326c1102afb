/* Compiles a plan's programs in the background. A driver may need many seconds for one, so under
 * "auto" the C path does the work meanwhile. Thread-safe. */
#pragma once

#include "cl/context.h"
#include "plan/plan.h"

/* Starts on the programs for `rect`, unless another plan's are being compiled. A failure counts
 * against the device. */
void ggpu_warm_up (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
                   const GeglRectangle *rect);

gboolean ggpu_warm_up_is_busy (void);

/* Starts on the context's queued programs, which a slider may call for next. A failure is left for
 * the request that needs the program, and the process's exit waits for one of them at most. */
void ggpu_warm_up_neighbours (GgpuContext *context);

/* Whether requests wait for their programs, because a device was asked for. */
gboolean ggpu_warm_up_is_off (void);
