/* The results that a filter keeps for later requests. Not thread-safe.
 *
 * GEGL's own cache answers a request wholly or not at all, and without asking the filter. This one
 * knows which part is missing, and leaves the filter its chance to notice a changed file. */
#pragma once

#include <gegl.h>

/* All zeros is empty. */
typedef struct
{
  GeglBuffer *buffer; /* NULL while nothing is kept. */
  GArray *missing;    /* Rectangles that don't overlap: where the buffer is out of date. */
  guint n_changes;    /* Pixels that were asked for before a change must not be added after it. */
} GgpuResults;

void ggpu_results_clear (GgpuResults *results);
void ggpu_results_forget (GgpuResults *results, const GeglRectangle *rect);

/* Notes that `buffer` is up to date in `rect`. While nothing is kept, any buffer that covers the
 * picture will do; after that all but the same one are ignored. */
void ggpu_results_add (GgpuResults *results, GeglBuffer *buffer, const GeglRectangle *rect);

/* Shrinks `rect` to the box around its missing pixels, and returns their number. */
double ggpu_results_find_missing (const GgpuResults *results, GeglRectangle *rect);
