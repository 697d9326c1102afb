/* The setting `extend`. A filter that has it on works on a larger picture with alpha, whose border
 * is transparent too. */
#pragma once

#include "reference/settings.h"
#include "support/image.h"

/* That picture, or NULL if the filter doesn't extend. */
GgpuTestImage *ref_extend (const GgpuTestImage *input, RefSettings settings);

/* The settings that give that border. */
#define REF_EXTENDED_BORDER " border=constant border-color=transparent"
