/* Notices a host that sweeps the whole picture with many small requests. Each trip to a device has
 * a fixed cost, so it is faster to make the whole picture in one. */
#pragma once

#include <glib.h>

/* The requests since the result last changed. All zeros at first. */
typedef struct
{
  double pixels;
  double seconds_per_pixel; /* Of the last request, including the nodes before ours. */
} GgpuSweep;

void ggpu_sweep_record (GgpuSweep *sweep, double pixels, double seconds);

/* Whether to answer a request for `asked` pixels by making all `whole` of them. The host may want
 * only a part, and waits meanwhile. So it must be quick, and the host must seem to want them. */
gboolean ggpu_sweep_should_finish (const GgpuSweep *sweep, double asked, double whole);
