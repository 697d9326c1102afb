/* Moves device images from and to GEGL's tiles, on GEGL's threads. These calls return when all is
 * moved. Only pixels that were computed and read back without a failure reach a sink. */
#pragma once

#include "cl/batch.h"
#include "tiles/tiles.h"

enum
{
  GGPU_MOST_BANDS = 8
};

/* An upload, and results that are made from it in bands, from the top down. On a card, a band is
 * computed as soon as its rows are there, and comes down while later ones go up. */
typedef struct
{
  int n_inputs; /* These two are arrays. The images cover one rectangle, and go up side by side. */
  const GgpuSource *sources;
  const GgpuClImage *inputs; /* Filled from their place in the picture. */
  const GgpuSink *sink;
  gsize output_size; /* Of all bands. */

  int n_bands;
  const int *input_heights; /* How many rows from the top of the input each band waits for. */

  /* Queues a band's commands on the batch, and returns its result, to which no later command may
   * write. Calls come in order and one at a time, but from any thread. */
  GgpuClImage (*launch) (GgpuBatch *batch, int band, gconstpointer data);
  gconstpointer data;
} GgpuTransfer;

void ggpu_cl_transfer (GgpuBatch *batch, const GgpuTransfer *transfer);

/* Fills the whole image from its place in the picture. */
void ggpu_cl_upload (GgpuBatch *batch, const GgpuSource *source, const GgpuClImage *image);

/* Stores the whole image at its place, after the batch's commands so far. */
void ggpu_cl_download (GgpuBatch *batch, const GgpuClImage *image, const GgpuSink *sink);
