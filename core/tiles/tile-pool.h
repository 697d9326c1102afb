/* Memory for output tiles. A new tile of GEGL's own costs more in page faults than the copy that
 * fills it, so ours are cut from huge pages. The place of a freed tile is used again, and goes back
 * to the system if nothing has wanted it for a second or two. */
#pragma once

#include <gegl.h>

#include <gegl-buffer-backend.h>

/* Fills `tiles` with up to `n` tiles of `size` undefined bytes that belong to no buffer yet.
 * Returns their number, which is lower if no more pages can be had. */
int ggpu_tile_pool_take (gsize size, int n, GeglTile **tiles);
