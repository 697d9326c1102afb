/* One thread's share of a transfer. It carries cells of an image between GEGL's tiles and the
 * device in two pinned slots, and fills or empties one while the bus moves the other. */
#pragma once

#include "cl/batch.h"
#include "traffic/traffic.h"

/* A cell to carry: up from `source`, or else down to `sink`. */
typedef struct
{
  const GgpuSource *source;
  const GgpuSink *sink;
  const GgpuClImage *image;
  GeglRectangle rect;
  cl_command_queue queue;
} GgpuErrand;

/* A slot, and the cell that is on its way through it while there is an event. */
typedef struct
{
  GgpuSlot *slot;
  GgpuErrand errand;
  cl_event event;
} GgpuParcel;

/* All zeros at first, but for the context and `stats.timed`. After a failure it only cleans up. */
typedef struct
{
  GgpuContext *context;
  GgpuStats stats; /* Without the time of uploads, whose events the caller gets. */
  GError *error;
  GgpuParcel parcels[2];
  int turn;
} GgpuCourier;

/* The cells of an image: blocks of whole tiles that fit a slot and hold about `size` bytes. */
GgpuGrid ggpu_courier_grid (const GgpuClImage *image, GeglRectangle tile, gsize size);

/* Turns to the other slot, and finishes the errand that is in it. */
void ggpu_courier_turn (GgpuCourier *courier);

/* Starts an errand in the slot that was turned to. For an upload that was queued, this returns a
 * reference to its event. */
cl_event ggpu_courier_send (GgpuCourier *courier, const GgpuErrand *errand);

/* Whether the other slot's errand is an unfinished download. */
gboolean ggpu_courier_awaits_download (const GgpuCourier *courier);

/* Finishes both errands, and gives the slots back. */
void ggpu_courier_finish (GgpuCourier *courier);
