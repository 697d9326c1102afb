/* Minima and maxima. */
#include "rank.h"

#include "block-lines.h"
#include "chords.h"
#include "fused.h"
#include "stencil.h"
#include "weighted-lines.h"

STENCIL_KERNEL (term_3, 3, 1)
STENCIL_KERNEL (term_5, 5, 1)
STENCIL_KERNEL (cross_3, 3, CROSS)
STENCIL_KERNEL (matrix_3, 3, 0)
STENCIL_KERNEL (matrix_5, 5, 0)
