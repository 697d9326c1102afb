/* The OpenCL back end: one piece of a request, in one trip through the device. */
#pragma once

#include "cl/context.h"
#include "cl/stats.h"
#include "tiles/piece.h"

/* The device memory that `rect` needs, or G_MAXUINT64 if no amount would do. This compiles the
 * plan's programs, or without `may_compile` fails with GGPU_ERROR_NOT_READY if that is needed. It
 * also fails if the device can't run them. */
gboolean ggpu_cl_measure (GgpuContext *context, const GgpuPlan *plan, const GeglRectangle *bounds,
                          const GeglRectangle *rect, gboolean may_compile, guint64 *bytes,
                          GgpuStats *stats, GError **error);

/* Makes a piece in `bytes` of device memory, as measured. After a failure, each of its pixels is
 * either right or untouched, and its totals are untouched. */
gboolean ggpu_cl_render (GgpuContext *context, const GgpuPiece *piece, guint64 bytes,
                         GgpuStats *stats, GError **error);
