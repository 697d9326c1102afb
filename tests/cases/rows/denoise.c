#include "cases/cases.h"

/* The seeded pictures are far noisier than a photograph, so most rows turn `noise` up. The rows are
 * few, since even one pixel costs a simulated device its whole halo. */
/* clang-format off */
const Case cases_denoise[] = {
  { "denoise/default", "gpu-denoise", SIZE (11, 201), "dct", "dct" },
  { "denoise/strong", "gpu-denoise noise=0.25 chroma=1.2", SIZE (201, 11) },
  { "denoise/grey", "gpu-denoise noise=0.25", SIZE (7, 5), .format = "Y'A u8", SMALL },
  { "denoise/no-noise", "gpu-denoise noise=0", SIZE (9, 7) },
  { NULL },
};
/* clang-format on */
