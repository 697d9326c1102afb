/* A layer: what a box or an extreme folds over its window, with the way in and out. */
#pragma once

#include "native/box/fold.h"
#include "native/method.h"

#define ggpu_layers_get GGPU_ISA (ggpu_layers_get)
#define ggpu_layers_run GGPU_ISA (ggpu_layers_run)

enum
{
  GGPU_MAX_LAYERS = 2
};

typedef struct
{
  int index;
  const GgpuFold *fold;
  gsize pixel_size;
  void (*read) (const GgpuTask *task, int x, int y, int n, void *row);

  /* It may change `row`. Returns whether the block needs the next layer too. */
  gboolean (*write) (const GgpuTask *task, int x, int y, int n, void *row);
} GgpuLayer;

/* Returns how many a step has. The second settles the windows that the first leaves in doubt. */
int ggpu_layers_get (const GgpuStep *step, GgpuLayer *layers);

/* Makes a layer's part of a block, and returns whether any `write` returned TRUE. */
typedef gboolean (*GgpuLayerFunc) (const GgpuTask *task, const GgpuLayer *layer);

/* Calls `function` for as many layers as the block needs. */
void ggpu_layers_run (const GgpuTask *task, GgpuLayerFunc function);
