/* Where to cut a piece in two. */
#pragma once

#include "plan/region.h"

/* Puts the halves of `piece` on the list, unless they would be less than `least_share` of their
 * windows. It cuts across the axis where that costs the least halo. */
gboolean ggpu_split (GArray *pieces, const GeglRectangle *piece, const GgpuHalo *halo,
                     const GeglRectangle *bounds, const GeglRectangle *tile, double least_share);
