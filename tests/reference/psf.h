/* The line, the disc and the polygon, as what a point of light becomes. Each sums to 1. */
#pragma once

#include "reference/taps.h"

RefTaps *ref_taps_line (double length, double angle);

/* A disc, with fewer than three corners. */
RefTaps *ref_taps_aperture (double radius, int corners, double angle);

/* The window of gpu-motionblur or gpu-lensblur, for a correlation. */
RefTaps *ref_taps_blur (RefSettings settings);
