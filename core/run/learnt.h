/* The process's policy, and its file in the cache of programs. That file belongs to one device,
 * driver, processor and version of ours. Without it, work is only measured again. Thread-safe. */
#pragma once

#include "cl/device.h"
#include "run/policy.h"

/* What the file says, for g_free(). */
GgpuPolicy *ggpu_learnt_read (const GgpuDevice *device);

/* Takes in the file of the device that the times will be about. From then on they are merged back
 * into it, now and then by another thread, and at exit. */
void ggpu_learnt_load (const GgpuDevice *device);

/* As in policy.h. Neither touches the file. */
GgpuChoice ggpu_learnt_choose (const GgpuWork *work, gboolean is_started);
void ggpu_learnt_record (const GgpuWork *work, GgpuChoice choice, double seconds);
