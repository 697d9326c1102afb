/* The OpenCL back end: one piece of a request, in one trip through the device. */
#pragma once

#include "cl/context.h"
#include "cl/stats.h"
#include "plan/plan.h"
#include "tiles/tiles.h"

/* The device memory that `rect` needs, or G_MAXUINT64 if no amount would do. This compiles the
 * plan's programs, or without `may_compile` fails with GGPU_ERROR_NOT_READY if that is needed. It
 * also fails if the device can't run them. */
gboolean ggpu_cl_measure (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
                          const GeglRectangle *rect, gboolean may_compile, guint64 *bytes,
                          GgpuStats *stats, GError **error);

/* Makes `rect` of the output of a plan with at least one step, in `bytes` of device memory as
 * measured. After a failure, each of its pixels is either right or untouched. */
gboolean ggpu_cl_render (GgpuContext *context, const GgpuPlan *plan, const GgpuSource *source,
                         const GgpuSink *sink, const GeglRectangle *rect, guint64 bytes,
                         GgpuStats *stats, GError **error);
