#include "cases/cases.h"

/* clang-format off */
const Case cases_despeckle[] = {
  { "despeckle/default", "gpu-despeckle", USUAL, SMALL },
  { "despeckle/point", "gpu-despeckle radius=0", SIZE (9, 7) },
  { "despeckle/all", "gpu-despeckle threshold=0", SIZE (67, 51) },
  { "despeckle/light", "gpu-despeckle specks=light threshold=0.03", USUAL },
  { "despeckle/dark", "gpu-despeckle radius=2 specks=dark threshold=0.25", USUAL },
  { "despeckle/radius-5", "gpu-despeckle radius=5", SIZE (23, 19) },
  { "despeckle/widest", "gpu-despeckle radius=20", SIZE (11, 7), .format = "R'G'B'A u8" },
  { "despeckle/many-tiles", "gpu-despeckle", SIZE (271, 137) },
  { NULL },
};
/* clang-format on */
