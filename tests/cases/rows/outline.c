#include "cases/cases.h"

/* clang-format off */
const Case cases_outline[] = {
  { "outline/default", "gpu-outline", USUAL, SMALL },
  { "outline/no-radius", "gpu-outline radius=0 color=red", SIZE (9, 7) },
  { "outline/thin", "gpu-outline radius=0.6 color=rgba(0.9,0.2,0.4,0.6)", USUAL },
  { "outline/glow", "gpu-outline radius=2.5 softness=3 color=rgb(1.0,0.8,0.1)", SIZE (23, 19) },
  { "outline/wide", "gpu-outline radius=70.25 color=white", SIZE (13, 11) },
  { "outline/wide-glow", "gpu-outline radius=1 softness=17 color=white", SIZE (9, 7) },
  { "outline/many-tiles", "gpu-outline radius=3", SIZE (301, 157) },
  { NULL },
};
/* clang-format on */
