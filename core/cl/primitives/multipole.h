/* The tables with which kernels/multipole.cl applies a wide Gaussian. */
#pragma once

#include "plan/step.h"

typedef struct
{
  int segment;           /* Its length, a multiple of eight. */
  GgpuMatrix *shares;    /* Four for each input of a segment, then four for each result. */
  GgpuMatrix *couplings; /* Four for each moment of the segments inside a segment's windows. */
} GgpuClMultipole;

/* Whether a Gaussian of so many weights is wide enough. */
gboolean ggpu_cl_multipole_suits (int n_weights);

/* Each result's weights have the sum of `gaussian`'s. Their errors add up to under 0.0005 of it, so
 * two passes are off by less than that share of the window's range. */
GgpuClMultipole ggpu_cl_multipole_new (const GgpuMatrix *gaussian);

void ggpu_cl_multipole_clear (GgpuClMultipole *multipole);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuClMultipole, ggpu_cl_multipole_clear)
