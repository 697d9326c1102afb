/* Sampled reductions: a grid of a few pixels stands for the picture. */
#pragma once

#include "tiles/piece.h"

/* Merges into the piece's totals those of some pixels of its rectangle. Its plan is maps and then a
 * reduction. Fails only with GGPU_ERROR_MEMORY. */
gboolean ggpu_samples_total (const GgpuPiece *piece, GError **error);
