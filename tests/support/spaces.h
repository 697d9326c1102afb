/* Colour spaces by name. */
#pragma once

#include <gegl.h>

/* One of babl's, or one from an ICC profile of our own: "parametric" has Rec. 709's curve,
 * "table" another sampled curve in each channel, and "plateau" one that is level from 0.65 on. */
const Babl *ggpu_test_space (const char *name);
