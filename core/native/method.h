/* A method: one way to compute a primitive on the C path.
 *
 * A job (job.h) cuts a piece into blocks and shares them among GEGL's threads. A method makes one
 * block, on the calling thread, and reaches pixels through rows/row.h and rows/keys.h. */
#pragma once

#include "native/isa.h"
#include "native/scratch.h"
#include "plan/step.h"
#include "tiles/tile-map.h"

enum
{
  GGPU_TILE = 128 /* The side of GEGL's usual tile. Whole tiles are the quickest to store. */
};

/* An image that a step reads. Of a large one only some rows are held at a time, so it is fastest to
 * read it row after row. */
typedef struct GgpuInput GgpuInput;

typedef struct
{
  const GgpuStep *step;
  gconstpointer prepared;      /* From GgpuMethod.prepare, and shared by all threads. */
  GgpuInput *input;            /* An array, with one for each input of the step. */
  GgpuInput *centre;           /* The first again, for reading the pixels that are being written. */
  GeglRectangle block;         /* What to make, of any size. */
  const GeglRectangle *bounds; /* The picture's. */
  const GgpuTileMap *output;   /* `to` pixels, the block's among them. */
  double *totals;              /* Instead, for a reduction: the block's own. */
  GgpuScratch *scratch;        /* Rewound after the step. */
  GeglRectangle strip; /* With `sharing`: the strip, from the top of its first whole block, */
  guint8 *shared;      /* and the memory that its blocks share. */
} GgpuTask;

/* For a method whose blocks share work. The output is made in strips, and each block is some rows
 * of a strip. Blocks begin in order from the top, and only the first and last may have fewer. */
typedef struct
{
  int block_rows; /* The height of a block. It divides a tile's height. */
  gsize (*size) (const GgpuStep *step, const GeglRectangle *strip, int input_width);
  gsize (*zeroed) (const GgpuStep *step, const GeglRectangle *strip); /* The first bytes. */

  /* Optional. All threads call it, and end, before the strip's first block. Their tasks have no
   * block, centre or output. */
  void (*fill) (const GgpuTask *task);
} GgpuSharing;

typedef struct
{
  int width; /* The block that suits the method best. */
  int height;
  gsize scratch; /* Roughly what one such block takes. Threads are left idle to bound the sum. */
  gsize shared;  /* Roughly what `prepare` takes. */
} GgpuBlockNeeds;

/* Sums of `scratch` and `shared` stay under this, with the blocks' pixels. */
#define GGPU_NATIVE_MEMORY ((gsize)208 << 20)

typedef struct
{
  const char *name; /* One word, for the debug line. */
  gboolean (*accepts) (const GgpuStep *step);

  /* Optional. `needs` arrives with the job's own choice for making `area`: whole tiles, a
   * few times the halo, and enough blocks for the threads. */
  void (*size) (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs);

  /* Optional. Called once for a job, outside the threads, so it may use gegl_parallel_*.
   * Returns NULL if memory has run out. */
  gpointer (*prepare) (const GgpuStep *step, const GgpuBlockNeeds *needs);
  GDestroyNotify free_prepared;

  const GgpuSharing *sharing; /* Optional. */
  gboolean owns_blocks;       /* It is slow unless blocks are just as `size` wants them. */

  /* Writes every pixel of the block, in any order, unless ggpu_scratch_failed(). */
  void (*run) (const GgpuTask *task);
} GgpuMethod;

/* The first method in the list of methods.c that accepts `step`, for each instruction set. */
const GgpuMethod *ggpu_method_choose_baseline (const GgpuStep *step);
const GgpuMethod *ggpu_method_choose_avx2 (const GgpuStep *step);
