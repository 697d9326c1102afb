/* One rectangle of an image on its way between GEGL's tiles and the device, through a staging
 * buffer. One thread may send it and another receive it. */
#pragma once

#include "cl/batch.h"
#include "tiles/tiles.h"

enum
{
  GGPU_LEAST_CELL_SIZE = 1 << 20 /* A smaller one repays neither a thread nor a command. */
};

/* It goes up from `source`, or else down to `sink`. */
typedef struct
{
  const GgpuSource *source;
  const GgpuSink *sink;
  const GgpuClImage *image;
  GeglRectangle rect;
  int number; /* For the caller's use. */

  GgpuStagingBuffer *staging;
  cl_event event; /* NULL unless it is on its way. */
} GgpuStagedCopy;

/* One thread's share of a transfer. After a failure it stores no more pixels. */
typedef struct
{
  GgpuContext *context;
  GgpuStats stats;
  GError *error;
} GgpuWorker;

/* Cuts an image into rectangles of whole tiles that fit a staging buffer and hold about `size`
 * bytes. */
GgpuGrid ggpu_staging_grid (const GgpuClImage *image, GeglRectangle tile, gsize size);

/* Reads an upload's tiles, and queues the copy. If that sets `event`, even with a failure, the copy
 * must be received. */
void ggpu_staging_send (GgpuStagedCopy *copy, cl_command_queue queue, GgpuWorker *worker);

/* Waits for a copy that was sent, writes a download's tiles, and gives the staging buffer back. */
void ggpu_staging_receive (GgpuStagedCopy *copy, GgpuWorker *worker);
