/* How a job is cut into blocks, and how many threads its memory allows. */
#pragma once

#include "native/job.h"

typedef struct
{
  GeglRectangle strip;  /* A cell of the grid of strips, which run one after another. */
  GgpuBlockNeeds block; /* Its sizes are for all steps, with their pixels. */
  int output_height;    /* Blocks that are thinner than tiles share a row of them. */
  int n_threads;
} GgpuLayout;

GgpuLayout ggpu_layout_choose (const GgpuJob *job);
