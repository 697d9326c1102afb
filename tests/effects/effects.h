/* What the case table can't show of the blurs, the outline and `extend`. */
#pragma once

#include "reference/reference.h"
#include "support/support.h"

void add_blur_tests (void);
void add_extend_tests (void);
void add_outline_tests (void);
