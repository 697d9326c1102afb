#include "cases/cases.h"

/* clang-format off */
const Case cases_unsharp[] = {
  { "unsharp/default", "gpu-unsharp", USUAL },
  { "unsharp/3x3", "gpu-unsharp sigma=0.3 amount=50", SIZE (67, 19), SMALL },
  { "unsharp/no-blur", "gpu-unsharp sigma=0 amount=3", SIZE (9, 7) },
  { "unsharp/no-amount", "gpu-unsharp amount=0", SIZE (9, 7) },
  { "unsharp/threshold", "gpu-unsharp sigma=1.2 amount=2.5 threshold=0.08", USUAL },
  { "unsharp/high-pass", "gpu-unsharp sigma=3 mode=high-pass amount=0.7 threshold=0.01", SIZE (71, 43), SMALL },
  { "unsharp/high-pass-of-nothing", "gpu-unsharp sigma=0 mode=high-pass", SIZE (9, 7) },
  { "unsharp/sigma-12", "gpu-unsharp sigma=12 amount=0.4", SIZE (141, 53) },
  { "unsharp/sigma-40", "gpu-unsharp sigma=40 amount=0.5 border=reflect", SIZE (331, 9) },
  { "unsharp/widest", "gpu-unsharp sigma=500 amount=0.5 border=clamp", SIZE (13, 11) },
  { "unsharp/many-tiles", "gpu-unsharp sigma=1", SIZE (401, 277) },
  { NULL },
};
/* clang-format on */
