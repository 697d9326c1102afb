/* A cell of an image on its way between GEGL's tiles and the device, through a pinned slot. One
 * thread may send it and another receive it. */
#pragma once

#include "cl/batch.h"
#include "tiles/tiles.h"

/* It goes up from `source`, or else down to `sink`. */
typedef struct
{
  const GgpuSource *source;
  const GgpuSink *sink;
  const GgpuClImage *image;
  GeglRectangle rect;
  int number; /* The caller's. */

  GgpuSlot *slot;
  cl_event event; /* NULL unless it is on its way. */
} GgpuStaging;

/* One thread's handling of parcels. After a failure it stores no more pixels. */
typedef struct
{
  GgpuContext *context;
  GgpuStats stats;
  GError *error;
} GgpuWorker;

/* The cells of an image: blocks of whole tiles that fit a slot and hold about `size` bytes. */
GgpuGrid ggpu_staging_grid (const GgpuClImage *image, GeglRectangle tile, gsize size);

/* Reads an upload's tiles, and queues the copy. Even after a failure it may be on its way. */
void ggpu_staging_send (GgpuStaging *parcel, cl_command_queue queue, GgpuWorker *worker);

/* Waits for a parcel that is on its way, writes a download's tiles, and gives the slot back. */
void ggpu_staging_receive (GgpuStaging *parcel, GgpuWorker *worker);
