/* Notices a host that works through the picture in chunks. Each trip to a device has a price of its
 * own, so that one trip for the whole picture costs less than a few for its chunks. */
#pragma once

#include <glib.h>

/* The requests since the result last changed. All zeros at first. */
typedef struct
{
  double pixels;
  double seconds_per_pixel; /* Of the last, with the nodes before ours. */
} GgpuSweep;

void ggpu_sweep_record (GgpuSweep *sweep, double pixels, double seconds);

/* Whether to answer a request for `asked` pixels by making all `whole` of them. The host may want
 * only a part, and waits meanwhile, so that must be quick and look wanted. */
gboolean ggpu_sweep_should_finish (const GgpuSweep *sweep, double asked, double whole);
