/* What the two percentile methods share: a block is cut into tiles of keys that fit the cache, and
 * a method only has to find the key at a given place in each window. */
#pragma once

#include "native/method.h"
#include "native/vector.h"
#include "plan/percentile-window.h"

#define ggpu_percentile_run GGPU_ISA (ggpu_percentile_run)
#define ggpu_percentile_scratch GGPU_ISA (ggpu_percentile_scratch)
#define ggpu_run_ends_take GGPU_ISA (ggpu_run_ends_take)

/* The lanes of a GgpuU16s. */
#define GGPU_N_COUNTS (GGPU_VECTOR_SIZE / 2)

/* Each array holds a row of samples, with the channels interleaved, every `stride` samples. The
 * rows of a tile of the full size are there to be read and written, even if this one is smaller. */
typedef struct
{
  int width; /* Of the outputs, in pixels. */
  int height;
  int channels;
  int key_size;
  int stride;

  /* From the top left corner of the first window. Skipped values have the largest key. */
  const guint8 *keys;

  /* How many values each output's window skips, or NULL if none does. */
  const guint16 *skipped;

  guint8 *results;
} GgpuKeyTile;

/* The ends of a GgpuColumnRun, as offsets among samples. */
typedef struct
{
  int top;
  int end;
} GgpuRunEnds;

/* Those of each of the window's runs, or NULL if the scratch has failed. */
const GgpuRunEnds *ggpu_run_ends_take (GgpuScratch *scratch, const GgpuPercentileWindow *window,
                                       int channels, int stride);

/* Fills the results of a tile. It may take from the task's scratch, which is rewound after it. */
typedef void (*GgpuKeyTileFunc) (const GgpuTask *task, const GgpuKeyTile *tile);

/* Makes the task's block from tiles of at most `width` by `height` outputs. */
void ggpu_percentile_run (const GgpuTask *task, const GgpuPercentileWindow *window, int width,
                          int height, GgpuKeyTileFunc select);

/* Roughly the scratch that it takes. */
gsize ggpu_percentile_scratch (const GgpuStep *step, int width, int height);
