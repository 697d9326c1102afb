/* A rectangle of pixels as a grid of tiles, each with memory of its own. It lets GEGL's tiles be
 * read and written where they are, with no copy of the whole. Plain memory is a map with one
 * tile. */
#pragma once

#include "tiles/copy.h"

#include <gegl-buffer-backend.h>

typedef struct
{
  GgpuView view;  /* Nothing may be read or written beyond its rows. */
  GeglTile *tile; /* NULL for plain memory. */
} GgpuMappedTile;

typedef enum
{
  GGPU_TILE_MAP_OF_VIEW,
  GGPU_TILE_MAP_OF_SOURCE,
  GGPU_TILE_MAP_FOR_SINK,
} GgpuTileMapKind;

/* All zeros is an empty one. */
typedef struct
{
  GgpuTileMapKind kind;
  GgpuGrid grid;
  GgpuMappedTile *tiles; /* One for each cell of the grid. */
  gsize pixel_size;
  gboolean streams; /* Whether writes bypass the cache; the owner sets it. */
} GgpuTileMap;

/* These four first clear `map`. */

void ggpu_tile_map_set_view (GgpuTileMap *map, const GgpuView *view, gsize pixel_size);

/* Holds the source's own tiles, to be read. ggpu_source_lends() must be true of `rect`. */
void ggpu_tile_map_borrow (GgpuTileMap *map, const GgpuSource *source, const GeglRectangle *rect);

/* New tiles of undefined pixels, to be written and then handed over. A view has no data if `rect`
 * covers only some of the sink's pixels in that tile, or if no tile can be had. */
void ggpu_tile_map_take_tiles (GgpuTileMap *map, const GgpuSink *sink, const GeglRectangle *rect);

/* The same, with plain memory for those views. Stays empty if memory has run out. */
gboolean ggpu_tile_map_allocate (GgpuTileMap *map, const GgpuSink *sink, const GeglRectangle *rect);

/* Whether the source's own tiles hold `rect` as it is needed. If not, use ggpu_source_read(). */
gboolean ggpu_source_lends (const GgpuSource *source, const GeglRectangle *rect);

/* Stores all pixels in the sink that they were allocated for, and clears `map`. */
void ggpu_tile_map_hand_over (GgpuTileMap *map, const GgpuSink *sink);

void ggpu_tile_map_clear (GgpuTileMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuTileMap, ggpu_tile_map_clear)

/* The cell that holds (x, y). */
static inline int
ggpu_grid_index (const GgpuGrid *grid, int x, int y)
{
  const GeglRectangle *first = &grid->first;

  return (y - first->y) / first->height * grid->columns + (x - first->x) / first->width;
}

static inline const GgpuView *
ggpu_tile_map_view_at (const GgpuTileMap *map, int x, int y)
{
  return &map->tiles[map->grid.n_cells == 1 ? 0 : ggpu_grid_index (&map->grid, x, y)].view;
}

/* The pixel at (x, y) of one of the map's views. */
static inline guint8 *
ggpu_tile_map_pixel (const GgpuTileMap *map, const GgpuView *view, int x, int y)
{
  return ggpu_view_pixel (view, x, y, map->pixel_size);
}

/* Sets pixels (x, y) to (x + n - 1, y). With `streams`, ggpu_stream_flush() must follow. */
void ggpu_tile_map_write (const GgpuTileMap *map, int x, int y, int n, const guint8 *pixels);
