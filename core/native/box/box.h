/* Box blurs and minima on the C path. A maximum is a minimum of reversed keys (rows/keys.h).
 *
 * A sum and a minimum over a rectangle are one algorithm, with a different way to combine two
 * values. It combines the window's rows first, and then the pixels along the row that results. Both
 * use van Herk's scheme: cut the line into segments as long as the window, and combine each
 * segment's prefixes and suffixes. Any window is then one suffix and one prefix:
 *
 *   segments   | a b c d e | f g h i j |
 *   a window         c d e   f g
 *
 * So the work for a pixel doesn't grow with the window. Nothing is subtracted, as it is in a
 * running sum, so a NaN or a spike stays in its own windows.
 *
 *   lines.c     the method for most rectangles, which keeps the window's rows in a ring
 *   totals.c    the method for very tall ones, whose blocks share the totals of their rows
 *   chords.c    the method for minima over other shapes
 *   combine.c   the vector loops: row with row, and along a row
 *   passes.c    reading and writing the pixels */
#pragma once

#include "native/rows/input.h"

#define ggpu_combiner_get GGPU_ISA (ggpu_combiner_get)
#define ggpu_combine_along GGPU_ISA (ggpu_combine_along)
#define ggpu_combine_along_spare GGPU_ISA (ggpu_combine_along_spare)
#define ggpu_box_passes_run GGPU_ISA (ggpu_box_passes_run)
#define ggpu_columns_init GGPU_ISA (ggpu_columns_init)
#define ggpu_columns_take_rows GGPU_ISA (ggpu_columns_take_rows)
#define ggpu_columns_finish GGPU_ISA (ggpu_columns_finish)

typedef enum
{
  GGPU_COMBINE_MIN_8,
  GGPU_COMBINE_MIN_16,
  GGPU_COMBINE_MIN_32,
  GGPU_COMBINE_MIN_64,
  GGPU_COMBINE_SUM_FLOAT,
  GGPU_COMBINE_SUM_DOUBLE,
} GgpuCombineKind;

/* Adds rows of `size` bytes, or takes their minima. `to` may be one of the others, or lie before it
 * in the same row. Every row has slack for a vector after its end, which these may change. */
typedef struct
{
  GgpuCombineKind kind;
  void (*pair) (guint8 *to, const guint8 *a, const guint8 *b, gsize size);
  void (*triple) (guint8 *to, const guint8 *a, const guint8 *b, const guint8 *c, gsize size);
} GgpuCombiner;

const GgpuCombiner *ggpu_combiner_get (GgpuCombineKind kind);

/* Returns `n` pixels, of which pixel i combines pixels i to i + window - 1 of `row`. They lie in
 * `spare`, or in or just before `row`, which has slack on both sides. */
guint8 *ggpu_combine_along (const GgpuCombiner *combiner, guint8 *row, guint8 *spare,
                            gsize pixel_size, int window, int n);

/* The bytes that `spare` needs. */
gsize ggpu_combine_along_spare (gsize pixel_size, int window, int n);

enum
{
  GGPU_MAX_BOX_PASSES = 2
};

/* One pass over a block. The first combines the pixels' values, and is usually the only one.
 *
 * A minimum leaves out transparent and ignored pixels by giving them the largest key. In an integer
 * format a real pixel may have that key too, so such a result may or may not mean an empty window.
 * A block that has one gets a second pass: a minimum over a mask of one byte for each pixel, which
 * tells what each window held. */
typedef struct
{
  int index;
  const GgpuCombiner *combiner;
  gsize pixel_size;
  void (*read) (const GgpuTask *task, int x, int y, int n, void *row);

  /* It may change `row`. Returns whether the block needs the next pass too. */
  gboolean (*write) (const GgpuTask *task, int x, int y, int n, void *row);
} GgpuBoxPass;

/* Runs a pass over the task's block, and returns whether any `write` returned TRUE. */
typedef gboolean (*GgpuBoxPassFunc) (const GgpuTask *task, const GgpuBoxPass *pass);

/* Calls `function` for as many passes as the block needs. */
void ggpu_box_passes_run (const GgpuTask *task, GgpuBoxPassFunc function);

/* The step along the row, which the two methods for rectangles share. They combine the window's
 * rows for each of the input's own columns, and for one more that holds the border's constant. The
 * border only repeats those columns, so it is added afterwards. */
typedef struct
{
  const GgpuTask *task;
  const GgpuBoxPass *pass;
  int count;
  gsize size;   /* Of a row of them. */
  gsize stride; /* It leaves room on both sides for the border. */
  guint8 *spare;
  gboolean needs_next_pass; /* Whether any `write` returned TRUE. */
} GgpuColumns;

/* Whether the window is a rectangle. */
static inline gboolean
ggpu_columns_accept (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_BOX
         || (step->primitive == GGPU_PRIMITIVE_EXTREME && step->shape->is_rectangle);
}

/* Roughly the bytes of a row with its room, for a block of this width. */
static inline gsize
ggpu_columns_row_size (const GgpuStep *step, int width)
{
  return (gsize)(width + ggpu_halo_width (&step->halo)) * (ggpu_step_working_size (step) + 1);
}

/* Check ggpu_scratch_failed() after these two. */
void ggpu_columns_init (GgpuColumns *columns, const GgpuTask *task, const GgpuBoxPass *pass);
guint8 *ggpu_columns_take_rows (const GgpuColumns *columns, int n_rows);

/* Makes the block's row `y`. `combined` is one of those rows, and holds the sum or minimum of the
 * window's rows. It is changed. */
void ggpu_columns_finish (GgpuColumns *columns, int y, guint8 *combined);
