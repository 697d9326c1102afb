/* The guided filter of He, Sun and Tang. */
#pragma once

#include "reference/picture.h"

/* `plane` fitted to the `n_guides` planes of `guides` together, with the picture's weights. */
double *ref_plane_guided (RefPicture *picture, const double *plane, double *const *guides,
                          int n_guides, int radius, double tolerance);
