/* Colour spaces by name. */
#pragma once

#include <gegl.h>

/* One of babl's, or one from an ICC profile of our own: "parametric" has Rec. 709's curve, and
 * "table" another sampled curve in each channel. */
const Babl *ggpu_test_space (const char *name);
