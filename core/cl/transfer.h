/* Moves a device image from and to GEGL's tiles, on GEGL's threads, through pinned slots. Each
 * thread fills or empties one slot while the bus moves its other. */
#pragma once

#include "cl/batch.h"
#include "traffic/traffic.h"

/* Queues the filling of the whole image from its place in the picture. The source has been read
 * when this returns. */
void ggpu_cl_upload (GgpuBatch *batch, const GgpuSource *source, const GgpuClImage *image);

/* Waits for the batch's commands, and stores the whole image at its place. Only pixels that were
 * computed and read back without a failure reach the sink. */
void ggpu_cl_download (GgpuBatch *batch, const GgpuClImage *image, const GgpuSink *sink);
