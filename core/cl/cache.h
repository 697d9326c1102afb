/* The disk cache of compiled programs: one file for each, in $XDG_CACHE_HOME/gegl-gpu. A cache that
 * is damaged or can't be written costs a compile and nothing else. */
#pragma once

#include "cl/device.h"

/* Beyond this many bytes, the files that were used longest ago go. */
#define GGPU_CACHE_MOST_BYTES (128 << 20)

/* Names the binary that this driver makes of this source. */
char *ggpu_cache_key (const GgpuDevice *device, const char *source, const char *options);

/* NULL unless a whole, unchanged binary is there. */
GBytes *ggpu_cache_load (const char *key);

void ggpu_cache_store (const char *key, const guint8 *binary, gsize size);
