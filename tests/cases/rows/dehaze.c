#include "cases/cases.h"

#define FIXED "gpu-dehaze auto-color=false "

/* The found colour's bound of 0.01 is less than a float's rounding at 1e12. */
#define FOUND .without = GGPU_TEST_SPIKES | GGPU_TEST_HUGE

/* clang-format off */
const Case cases_dehaze[] = {
  { "dehaze/default", "gpu-dehaze", USUAL, FOUND },
  { "dehaze/found-colour", "gpu-dehaze radius=1 strength=0.5", SIZE (101, 67), FOUND, SMALL },
  { "dehaze/white", FIXED "radius=2", SIZE (67, 19), .squares = TRUE },
  { "dehaze/given-colour", FIXED "radius=1 haze-color=rgb(0.6,0.7,0.9) strength=1", USUAL, .squares = TRUE },
  { "dehaze/black", FIXED "radius=1 haze-color=black strength=0.3", SIZE (19, 13), .squares = TRUE },
  { "dehaze/no-strength", "gpu-dehaze radius=1 strength=0", SIZE (9, 7), FOUND },
  { "dehaze/tall", FIXED "radius=25 haze-color=rgb(0.8,0.8,0.7)", SIZE (5, 331), .squares = TRUE },
  { "dehaze/widest", "gpu-dehaze radius=200", SIZE (7, 5), FOUND },
  { "dehaze/many-tiles", FIXED "radius=1", SIZE (301, 157), .squares = TRUE },
  { NULL },
};
/* clang-format on */
