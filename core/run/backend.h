/* The process's choice of back end, by GEGL_GPU_DEVICE, and its policy on failures. Thread-safe. */
#pragma once

#include "cl/context.h"
#include "run/policy.h"

enum
{
  GGPU_CORES_PER_GPU = 64 /* For guesses at a GPU's time. */
};

/* GEGL_GPU_DEVICE, or "auto". */
const char *ggpu_backend_wanted (void);

gboolean ggpu_backend_is_auto (void);

/* A reference to the device that was asked for, which starts here and warns if it can't. NULL for
 * the C path. Not for "auto". */
GgpuContext *ggpu_backend_context (void);

/* For "auto": a reference to the device if it is ready and should get this piece, or else NULL.
 * `choice` is for ggpu_backend_record_time(). */
GgpuContext *ggpu_backend_choose (const GgpuWork *work, GgpuChoice *choice);

/* For "auto": the C path would take this long for the work in sight. Once that and the work done
 * would repay a start, a GPU starts in the background, unless it is known to be the slower. */
void ggpu_backend_expect (double seconds);

/* For "auto": the side that `choice` names has made a piece. */
void ggpu_backend_record_time (const GgpuWork *work, GgpuChoice choice, double seconds);

/* A reference to the device, waiting for its start even under "auto", and with no warning. If there
 * is none, the error says why: GGPU_ERROR_NO_DEVICE also for "native". */
GgpuContext *ggpu_backend_start (GError **error);

/* Whether that error means only that the C path was wanted, or that "auto" has found no GPU. */
gboolean ggpu_backend_needs_no_device (const GError *error);

/* Whether more work might yet move to a device that isn't ready. */
gboolean ggpu_backend_is_pending (void);

/* Whether a GPU has started, and gets the large pieces. */
gboolean ggpu_backend_is_gpu (void);

/* Tells the user of a device's failure, the first time. That it lacks something, or that the work
 * doesn't fit, is told only if the device was asked for. */
void ggpu_backend_report (const GgpuContext *context, const GError *error);

/* Records how a request on the device ended. A device that keeps failing is dropped. */
void ggpu_backend_record (gboolean failed);
