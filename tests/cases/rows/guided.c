#include "cases/cases.h"

#define SQUARES .squares = TRUE
#define BY_RGB .aux = "R'G'B' u8"

/* clang-format off */
const Case cases_guided[] = {
  { "guided/default", "gpu-guided", USUAL, SQUARES },
  { "guided/point", "gpu-guided radius=0 detail=4", SIZE (9, 7), SQUARES },
  { "guided/3x3", "gpu-guided radius=1 tolerance=0.3", SIZE (67, 19), SMALL, SQUARES },
  { "guided/least-tolerance", "gpu-guided radius=2 tolerance=0.002", USUAL, SQUARES },
  { "guided/no-change", "gpu-guided radius=3 detail=1", SIZE (9, 7), SQUARES },
  { "guided/boost", "gpu-guided radius=4 tolerance=0.2 detail=10", USUAL, SQUARES },
  { "guided/radius-20", "gpu-guided radius=20 detail=3", SIZE (71, 43), SQUARES },
  { "guided/tall", "gpu-guided radius=100 border=reflect", SIZE (5, 431), SQUARES },
  { "guided/widest", "gpu-guided radius=1000 border=wrap", SIZE (13, 11), SQUARES },
  { "guided/many-tiles", "gpu-guided radius=2", SIZE (301, 157), SQUARES },

  { "guided2/default", "gpu-guided2", USUAL, BY_RGB },
  { "guided2/point", "gpu-guided2 radius=0", SIZE (9, 7), BY_RGB },
  { "guided2/3x3", "gpu-guided2 radius=1 tolerance=0.05", SIZE (67, 19), BY_RGB, SMALL },
  { "guided2/least-tolerance", "gpu-guided2 radius=3 tolerance=0.002", USUAL, BY_RGB, SMALL },
  { "guided2/small-tolerance", "gpu-guided2 radius=3 tolerance=0.005", USUAL, BY_RGB },
  { "guided2/mask", "gpu-guided2 radius=4 tolerance=0.01", USUAL, .format = "Y u8", .aux = "RGBA float" },
  { "guided2/grey-guide", "gpu-guided2 radius=2", USUAL, .format = "R'G'B'A u8", .aux = "Y'A u16" },
  { "guided2/radius-90", "gpu-guided2 radius=90 border=reflect-101", SIZE (5, 231), BY_RGB },
  { "guided2/many-tiles", "gpu-guided2 radius=1", SIZE (271, 137), BY_RGB },
  { NULL },
};
/* clang-format on */
