/* Correlation with sums of outer products. */
#include "arithmetic.h"

#include "fused.h"
#include "stencil.h"
#include "weighted-lines.h"

STENCIL_KERNEL (stencil_3, 3, 1)
STENCIL_KERNEL (stencil_3_hypotenuse, 3, 2)
