#include "cases/cases.h"

/* clang-format off */
const Case cases_bilateral[] = {
  { "bilateral/default", "gpu-bilateral", USUAL },
  { "bilateral/no-size", "gpu-bilateral sigma=0.2", SIZE (9, 7) },
  { "bilateral/no-tolerance", "gpu-bilateral tolerance=0", SIZE (9, 7) },
  { "bilateral/cross", "gpu-bilateral sigma=0.5 tolerance=0.4", SIZE (67, 19), SMALL },
  { "bilateral/strict", "gpu-bilateral sigma=2 tolerance=0.004", USUAL },
  { "bilateral/plain-blur", "gpu-bilateral sigma=1.3 tolerance=1000", USUAL },
  { "bilateral/in-parts", "gpu-bilateral sigma=8 tolerance=0.3", SIZE (41, 35) },
  { "bilateral/lattice", "gpu-bilateral sigma=8.3 tolerance=0.3", SIZE (71, 67) },
  { "bilateral/widest", "gpu-bilateral sigma=50 tolerance=0.5", SIZE (233, 9) },
  { "bilateral/tall", "gpu-bilateral sigma=17 tolerance=0.2", SIZE (5, 271) },
  { "bilateral/many-tiles", "gpu-bilateral sigma=1 tolerance=0.2", SIZE (601, 137) },
  { NULL },
};
/* clang-format on */
