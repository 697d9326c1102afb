#include "cases/cases.h"

/* With highlights the images between steps are floats, which don't hold every double. */
#define LIGHTS .without = GGPU_TEST_HUGE

/* clang-format off */
const Case cases_blurs[] = {
  { "motionblur/default", "gpu-motionblur", USUAL },
  { "motionblur/identity", "gpu-motionblur length=1 angle=90", SIZE (9, 7) },
  { "motionblur/no-length", "gpu-motionblur length=0 angle=45", SIZE (9, 7) },
  { "motionblur/upright", "gpu-motionblur length=24.5 angle=-90", SIZE (9, 71) },
  { "motionblur/slanted", "gpu-motionblur length=50 angle=30", SIZE (71, 43), .native = "taps|fft", .opencl = "runs", SMALL },
  { "motionblur/steep", "gpu-motionblur length=61 angle=97", SIZE (43, 71), .opencl = "runs" },
  { "motionblur/diagonal", "gpu-motionblur length=33.3 angle=-45", USUAL, .opencl = "runs" },
  { "motionblur/many-tiles", "gpu-motionblur length=44 angle=210", SIZE (301, 157), .opencl = "runs" },
  { "motionblur/longest", "gpu-motionblur length=1000 angle=3", SIZE (13, 11), .opencl = "taps|fft" },
  { "motionblur/extended", "gpu-motionblur length=30 angle=60 extend=true", SIZE (23, 19), .opencl = "runs" },

  { "lensblur/default", "gpu-lensblur", USUAL },
  { "lensblur/identity", "gpu-lensblur radius=0.5 highlights=1", SIZE (9, 7) },
  { "lensblur/triangle", "gpu-lensblur radius=6 blades=3 angle=10", USUAL },
  { "lensblur/two-blades", "gpu-lensblur radius=2.3 blades=2 angle=10", USUAL },
  { "lensblur/twelve-blades", "gpu-lensblur radius=45.5 blades=12 angle=-7", SIZE (23, 19) },
  { "lensblur/lights", "gpu-lensblur radius=4 highlights=1", USUAL, LIGHTS, .opencl = "tiles", SMALL },
  { "lensblur/faint-lights", "gpu-lensblur radius=12 blades=5 angle=18 highlights=0.3 threshold=0", USUAL, LIGHTS, .opencl = "tiles" },
  { "lensblur/large-lights", "gpu-lensblur radius=60 blades=7 highlights=1 threshold=0.5", SIZE (23, 19), LIGHTS, .native = "fft", .opencl = "fft" },
  { "lensblur/huge-lights", "gpu-lensblur radius=190 highlights=1 threshold=0.5", SIZE (9, 7), LIGHTS, .native = "fft", .opencl = "fft" },
  { "lensblur/extended", "gpu-lensblur radius=5 blades=3 highlights=0.6 extend=true", SIZE (23, 19), LIGHTS, .opencl = "tiles" },

  { "extend/gaussian", "gpu-gaussian sigma=1.1 sigma-y=2 extend=true", USUAL, SMALL },
  { "extend/boxblur", "gpu-boxblur radius=1 radius-y=150 extend=true", SIZE (9, 7) },
  { "extend/identity", "gpu-boxblur radius=0 extend=true", SIZE (9, 7) },
  { "extend/lopsided-kernel", "gpu-filter2d kernel='0 0 0 0; 1 2 0 3; 0 4 0 0' anchor-x=0 anchor-y=0 normalize=true extend=true", USUAL },
  { "extend/sharpen", "gpu-filter2d extend=true", SIZE (9, 7) },
  { "extend/max", "gpu-max shape=custom footprint=@mask:7x4 anchor-x=6 extend=true", USUAL },
  { "extend/many-tiles", "gpu-max radius=140 radius-y=1 extend=true", SIZE (131, 133) },
  { NULL },
};
/* clang-format on */
