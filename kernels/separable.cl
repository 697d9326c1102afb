/* Correlation with sums of outer products. */
#include "arithmetic.h"

#include "fused.h"
#include "stencil.h"
#include "weighted-lines.h"

STENCIL_KERNEL (term_3, 3, 1)
STENCIL_KERNEL (term_5, 5, 1)
STENCIL_KERNEL (hypotenuse_3, 3, 2)
#ifdef PATCH_ROWS
STENCIL_KERNEL (difference_3, 3, DIFFERENCE)
#endif
