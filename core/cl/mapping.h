/* The transfer for a device that shares the host's memory. Its images are mapped, and GEGL's
 * threads copy straight between them and the tiles. */
#pragma once

#include "cl/transfer.h"

void ggpu_mapping_transfer (GgpuBatch *batch, const GgpuTransfer *transfer);
