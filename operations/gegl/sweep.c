#include "gegl/sweep.h"

/* The longest that the whole picture may take, at the pace of the last request. In one trip it is
 * several times faster than that. */
static const double most_seconds = 0.2;

/* The share of the picture that has been asked for so far. Less may be a brush stroke or a zoomed
 * view. After more, making the whole would repeat too much work. */
static const double least_share = 1.0 / 64;
static const double most_share = 1.0 / 3;

void
ggpu_sweep_record (GgpuSweep *sweep, double pixels, double seconds)
{
  sweep->pixels += pixels;
  sweep->seconds_per_pixel = seconds / pixels;
}

gboolean
ggpu_sweep_should_finish (const GgpuSweep *sweep, double asked, double whole)
{
  return sweep->pixels >= least_share * whole && sweep->pixels + asked <= most_share * whole
         && sweep->seconds_per_pixel * whole <= most_seconds;
}
