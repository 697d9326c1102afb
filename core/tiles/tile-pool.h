/* Memory for output tiles. A new tile of GEGL's own costs more in page faults than the copy that
 * fills it, so ours are cut from huge pages, which are reused. */
#pragma once

#include <gegl.h>

#include <gegl-buffer-backend.h>

/* A tile of `size` undefined bytes that belongs to no buffer yet, or NULL if no page can be had. */
GeglTile *ggpu_tile_pool_take (gsize size);
