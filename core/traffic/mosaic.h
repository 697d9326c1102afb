/* A rectangle of pixels that lies in pieces, so that GEGL's tiles can be read and written where
 * they are, with no copy of the whole. */
#pragma once

#include "traffic/traffic.h"

#include <gegl-buffer-backend.h>

typedef struct
{
  GgpuView view; /* Nothing may be read or written beyond its rows. */
  GeglTile *tile;
} GgpuPiece;

typedef enum
{
  GGPU_MOSAIC_OF_VIEW,
  GGPU_MOSAIC_OF_SOURCE,
  GGPU_MOSAIC_FOR_SINK,
} GgpuMosaicKind;

/* All zeros is an empty one. */
typedef struct
{
  GgpuMosaicKind kind;
  GgpuGrid grid;
  GgpuPiece *pieces; /* One for each cell. */
  gsize pixel_size;
  gboolean streams; /* The owner's choice: writes pass the cache by. */
} GgpuMosaic;

/* These four first clear `mosaic`. */

void ggpu_mosaic_set_view (GgpuMosaic *mosaic, const GgpuView *view, gsize pixel_size);

/* Holds the source's own tiles, to be read. `rect` is one that the source lends. */
void ggpu_mosaic_borrow (GgpuMosaic *mosaic, const GgpuSource *source, const GeglRectangle *rect);

/* New tiles of undefined pixels, to be written and then handed over. A piece that isn't all that
 * the sink shows of its cell, or for which no tile can be had, has no data. */
void ggpu_mosaic_take_tiles (GgpuMosaic *mosaic, const GgpuSink *sink, const GeglRectangle *rect);

/* The same, with plain memory for those pieces. Stays empty if memory has run out. */
gboolean ggpu_mosaic_allocate (GgpuMosaic *mosaic, const GgpuSink *sink, const GeglRectangle *rect);

/* If not, only ggpu_source_read() has the pixels. */
gboolean ggpu_source_lends (const GgpuSource *source, const GeglRectangle *rect);

/* Stores all pixels in the sink that they were allocated for, and clears `mosaic`. */
void ggpu_mosaic_hand_over (GgpuMosaic *mosaic, const GgpuSink *sink);

void ggpu_mosaic_clear (GgpuMosaic *mosaic);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuMosaic, ggpu_mosaic_clear)

/* The cell that holds (x, y). */
static inline int
ggpu_grid_index (const GgpuGrid *grid, int x, int y)
{
  const GeglRectangle *first = &grid->first;

  return (y - first->y) / first->height * grid->columns + (x - first->x) / first->width;
}

static inline const GgpuView *
ggpu_mosaic_view_at (const GgpuMosaic *mosaic, int x, int y)
{
  return &mosaic->pieces[ggpu_grid_index (&mosaic->grid, x, y)].view;
}

/* The pixel at (x, y) of one of the mosaic's views. */
static inline guint8 *
ggpu_mosaic_pixel (const GgpuMosaic *mosaic, const GgpuView *view, int x, int y)
{
  return view->data + (gsize)(y - view->rect.y) * view->stride
         + (gsize)(x - view->rect.x) * mosaic->pixel_size;
}

/* Sets pixels (x, y) to (x + n - 1, y). With `streams`, ggpu_stream_flush() must follow. */
void ggpu_mosaic_write (const GgpuMosaic *mosaic, int x, int y, int n, const guint8 *pixels);
