/* The process's choice of back end, by GEGL_GPU_DEVICE, and its policy on failures. Thread-safe. */
#pragma once

#include "cl/context.h"

enum
{
  GGPU_CORES_PER_GPU = 64 /* For guesses at a GPU's time. */
};

/* GEGL_GPU_DEVICE, or "auto". */
const char *ggpu_backend_wanted (void);

/* A reference to the device to use now, or NULL for the C path. `seconds` is the C path's expected
 * time for the work in sight. A device that was asked for starts here, and warns if it can't. Under
 * "auto", a GPU starts in the background once that would repay its start. */
GgpuContext *ggpu_backend_context (double seconds);

/* A reference to the device, waiting for its start even under "auto", and with no warning. If there
 * is none, the error says why: GGPU_ERROR_NO_DEVICE also for "native". */
GgpuContext *ggpu_backend_start (GError **error);

/* Whether more work might yet move to a device that isn't ready. */
gboolean ggpu_backend_is_pending (void);

/* Whether a GPU has started and is in use. */
gboolean ggpu_backend_is_gpu (void);

/* Counts work that the C path has done towards the start of a GPU. */
void ggpu_backend_count_work (double seconds);

/* Tells the user of a device's failure, the first time. That it lacks something, or that the work
 * doesn't fit, is told only if the device was asked for. */
void ggpu_backend_report (const GgpuContext *context, const GError *error);

/* Records how a request on the device ended. A device that keeps failing is dropped. */
void ggpu_backend_record (gboolean failed);
