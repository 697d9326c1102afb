/* A method: one way to compute a primitive on the C path.
 *
 * The renderer cuts a request into blocks and shares them among GEGL's threads. A method makes one
 * block, on the calling thread, and reaches pixels through the row codecs of row.h and keys.h. */
#pragma once

#include "native/isa.h"
#include "native/scratch.h"
#include "plan/step.h"
#include "tiles/tile-map.h"

enum
{
  GGPU_TILE = 128 /* The side of GEGL's usual tile. Whole tiles are the quickest to store. */
};

/* An image that a step reads. One that is too large to hold slides past in bands, so it is fastest
 * to read it row after row. */
typedef struct GgpuInput GgpuInput;

typedef struct
{
  const GgpuStep *step;
  gconstpointer prepared; /* From GgpuMethod.prepare, and shared by all threads. */
  GgpuInput *input;
  GgpuInput *centre; /* The same image, for the codecs to read behind the window's front. */
  GgpuInput *minuend;
  GgpuInput *subtrahend;
  GeglRectangle block;       /* What to make, of any size. */
  const GgpuTileMap *output; /* `to` pixels, the block's among them. */
  GgpuScratch *scratch;      /* Rewound after the block. */
  GeglRectangle strip;       /* With `sharing`: from the top of its first slice, */
  guint8 *shared;            /* and its memory. */
} GgpuTask;

/* For a method whose blocks share work. The output is made in strips, and a block is a slice of its
 * strip's rows. Slices begin in order from the top, and only the first and last may be thinner. */
typedef struct
{
  int slice_rows; /* It divides a tile's height. */
  gsize (*size) (const GgpuStep *step, const GeglRectangle *strip, int input_width);
  gsize (*zeroed) (const GgpuStep *step, const GeglRectangle *strip); /* The first bytes. */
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

  /* Optional. `needs` arrives with the renderer's own choice for making `area`: whole tiles, a
   * few times the halo, and enough blocks for the threads. */
  void (*size) (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs);

  /* Optional. Called once for a request, outside the threads, so it may use gegl_parallel_*.
   * Returns NULL if memory has run out. */
  gpointer (*prepare) (const GgpuStep *step, const GgpuBlockNeeds *needs);
  GDestroyNotify free_prepared;

  const GgpuSharing *sharing; /* Optional. */
  gboolean owns_blocks;       /* It is slow unless blocks are just as `size` wants them. */

  /* Writes every pixel of the block, in any order, unless ggpu_scratch_failed(). */
  void (*run) (const GgpuTask *task);
} GgpuMethod;

/* The first method in the list of methods.c that accepts `step`. */
const GgpuMethod *ggpu_method_choose_baseline (const GgpuStep *step);
const GgpuMethod *ggpu_method_choose_avx2 (const GgpuStep *step);
