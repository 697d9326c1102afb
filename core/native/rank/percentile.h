/* What the percentile methods share: a block is cut into tiles of keys that fit the cache, and
 * a method only has to find the key at a given place in each window. */
#pragma once

#include "native/method.h"
#include "native/vector.h"
#include "plan/percentile-window.h"

#define ggpu_percentile_run GGPU_ISA (ggpu_percentile_run)
#define ggpu_percentile_scratch GGPU_ISA (ggpu_percentile_scratch)
#define ggpu_percentile_prepare GGPU_ISA (ggpu_percentile_prepare)
#define ggpu_ranks_select GGPU_ISA (ggpu_ranks_select)
#define ggpu_ranks_scratch GGPU_ISA (ggpu_ranks_scratch)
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

/* The least side that cuts a block into as few tiles as `most` does. */
static inline int
ggpu_percentile_tile_side (int most, int block_side)
{
  return ggpu_divide_up (block_side, ggpu_divide_up (block_side, most));
}

/* A method's `prepare` that makes the step's GgpuPercentileWindow. */
gpointer ggpu_percentile_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs);

/* Fills one channel of the results by the method "ranks", which suits any keys and window. The task
 * was prepared as above, and the tile is at most 256 outputs wide. */
void ggpu_ranks_select (const GgpuTask *task, const GgpuKeyTile *tile, int channel);

/* ggpu_percentile_scratch(), with what that takes. */
gsize ggpu_ranks_scratch (const GgpuStep *step, int width, int height);
