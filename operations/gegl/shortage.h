/* Takes back what a filter handed on when memory had run out.
 *
 * GEGL has no way to fail: the caches of the filter's node and of later ones keep the unfiltered
 * pixels as a result. They can be invalidated only once they hold them. But a processor asks until
 * its cache is valid, so doing that without end would hang it for as long as the shortage lasts. */
#pragma once

#include <gegl-plugin.h>

/* All zeros while all is well. */
typedef struct
{
  GeglRectangle unfiltered;
  int n_failures;    /* In a row. */
  GObject *listener; /* Lives while we wait for the caches. */
  gboolean awaits_processor;
} GgpuShortage;

/* For the end of each process(). `feeds_sink` is ggpu_chain_ends_before_sink(). */
void ggpu_shortage_note (GgpuShortage *shortage, GeglOperation *operation, const GeglRectangle *roi,
                         gboolean has_failed, gboolean feeds_sink);

/* For prepare(). */
void ggpu_shortage_prepare (GgpuShortage *shortage, GeglOperation *operation);

/* For any time between requests. */
void ggpu_shortage_take_back (GgpuShortage *shortage, GeglOperation *operation);

void ggpu_shortage_clear (GgpuShortage *shortage);
