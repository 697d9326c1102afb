#include "cases/cases.h"

#define GREY .format = "Y' u16"

/* clang-format off */
const Case cases_deconvolve[] = {
  { "deconvolve/default", "gpu-deconvolve", USUAL },
  { "deconvolve/no-iterations", "gpu-deconvolve iterations=0", SIZE (9, 7) },
  { "deconvolve/no-size", "gpu-deconvolve size=0 iterations=2", SIZE (9, 7) },
  { "deconvolve/3x3", "gpu-deconvolve size=0.35 iterations=2", SIZE (67, 19), SMALL },
  { "deconvolve/damped", "gpu-deconvolve size=1.5 iterations=6 damping=0.05", USUAL, GREY },
  { "deconvolve/wide", "gpu-deconvolve size=12 iterations=3", SIZE (141, 33), GREY },
  { "deconvolve/most-iterations", "gpu-deconvolve size=0.6 iterations=500", SIZE (11, 9), GREY },
  { "deconvolve/many-tiles", "gpu-deconvolve iterations=4", SIZE (301, 157) },

  { "deconvolve/disc", "gpu-deconvolve psf=disc size=2.3 iterations=8", USUAL, GREY },
  { "deconvolve/motion", "gpu-deconvolve psf=motion size=9 angle=30 iterations=8", USUAL, GREY },
  { "deconvolve/upright-motion", "gpu-deconvolve psf=motion size=4.5 angle=-90 iterations=5", USUAL, GREY },
  { "deconvolve/usual-kernel", "gpu-deconvolve psf=custom iterations=5", USUAL, GREY },
  { "deconvolve/lopsided", "gpu-deconvolve psf=custom kernel='1 0 -3 2; 0 5 4 0' iterations=5", USUAL, GREY },
  { "deconvolve/fft", "gpu-deconvolve psf=custom kernel=@dense+:61x60 iterations=2", SIZE (97, 71), GREY, .native = "fft" },
  { NULL },
};
/* clang-format on */
