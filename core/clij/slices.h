/* Launches a user's kernel in slices of rows. Its cost is unknown and a display's watchdog allows
 * about two seconds, so the first slice is small, and the time of each decides the size of the
 * next. */
#pragma once

#include "clij/objects/internal.h"

typedef struct
{
  GeglGpuKernel *kernel;
  const GgpuImageForm *forms;
  int width; /* One work-item for each pixel. */
  int height;
  double items; /* Of the next slice; 0 at first. */
} GgpuSlices;

/* Fits a kernel to slices, before it is compiled. `output` is the parameter that has the launch's
 * size. */
void ggpu_slices_prepare (GeglGpuKernel *kernel, int output);

/* Queues all slices. It may be called again with other images. */
gboolean ggpu_slices_launch (GgpuSlices *slices, const GArray *args, GError **error);
