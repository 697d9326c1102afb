/* Means over rectangles. */
#include "arithmetic.h"

#include "block-lines.h"
#include "fused.h"
#include "stencil.h"
#include "weighted-lines.h"

STENCIL_KERNEL (term_3, 3, 1)
STENCIL_KERNEL (term_5, 5, 1)
