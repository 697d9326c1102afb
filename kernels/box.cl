/* Means over rectangles. */
#include "arithmetic.h"

#include "block-lines.h"
#include "fused.h"
#include "stencil.h"
#include "weighted-lines.h"

STENCIL_KERNEL (stencil_3, 3, 1)
