/* Moves pixels between GEGL's tiles and plain memory. Any thread may call these, on rectangles that
 * don't overlap. */
#pragma once

#include <gegl.h>

/* Pixels in plain memory. `data` is the pixel at the rectangle's top left. */
typedef struct
{
  guint8 *data;
  gsize stride;
  GeglRectangle rect;
} GgpuView;

typedef struct
{
  GeglBuffer *buffer;
  const Babl *format;
  GeglRectangle bounds;
  GeglRectangle tile; /* One of its tiles. */
  gpointer storage;   /* The GeglTileHandler whose tiles can be copied as they are, or NULL. */
  int shift_x;
  int shift_y;
  GeglAbyssPolicy abyss; /* For what lies inside the bounds, but outside the buffer. */
} GgpuSource;

typedef struct
{
  GeglBuffer *buffer;
  const Babl *format;
  GeglRectangle tile;
  gpointer storage; /* The GeglTileHandler that takes whole tiles, or NULL. */
} GgpuSink;

/* GEGL's setting, and at least 1; but 1 on a thread that works alone. */
int ggpu_count_threads (void);

/* Whether the calling thread leaves GEGL's threads out, because every core has other work. */
void ggpu_thread_work_alone (gboolean is_alone);

GgpuSource ggpu_source_for_buffer (GeglBuffer *buffer, const Babl *format,
                                   const GeglRectangle *bounds);
GgpuSink ggpu_sink_for_buffer (GeglBuffer *buffer);

/* Fills `view`. Beyond the bounds, the picture repeats. */
void ggpu_source_read (const GgpuSource *source, const GgpuView *view);

/* Stores `view`. Whole tiles get pooled memory that costs few page faults, so a rectangle that
 * follows the tiles is fastest. */
void ggpu_sink_write (const GgpuSink *sink, const GgpuView *view);

/* `area` cut along a grid. Cells at its edges are smaller. */
typedef struct
{
  GeglRectangle area;
  GeglRectangle first; /* The whole cell that holds the area's top left. */
  int columns;
  int n_cells;
} GgpuGrid;

/* The grid's lines pass through the top left of `cell`. */
GgpuGrid ggpu_grid_new (const GeglRectangle *area, const GeglRectangle *cell);

/* Cells count row after row. */
GeglRectangle ggpu_grid_cell (const GgpuGrid *grid, int index);

/* The same cell, not cut to the area. */
GeglRectangle ggpu_grid_whole_cell (const GgpuGrid *grid, int index);
