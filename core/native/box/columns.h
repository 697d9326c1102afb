/* What the two methods for boxes and rectangular extremes share. Each folds the window down the
 * columns in its own way, and this folds the result along the row. The work for a pixel doesn't
 * grow with the window, and nothing is subtracted. */
#pragma once

#include "native/box/layer.h"
#include "native/rows/input.h"

#define ggpu_columns_init GGPU_ISA (ggpu_columns_init)
#define ggpu_columns_take_rows GGPU_ISA (ggpu_columns_take_rows)
#define ggpu_columns_finish GGPU_ISA (ggpu_columns_finish)

/* A border only repeats columns, so those are folded once: the input's own, and after them one of
 * the border's constant. */
typedef struct
{
  const GgpuTask *task;
  const GgpuLayer *layer;
  int count;
  gsize size;   /* Of a row of them. */
  gsize stride; /* It leaves room on both sides for the border. */
  guint8 *spare;
  gboolean doubt; /* Whether any of the layer's writes returned TRUE. */
} GgpuColumns;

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
void ggpu_columns_init (GgpuColumns *columns, const GgpuTask *task, const GgpuLayer *layer);
guint8 *ggpu_columns_take_rows (const GgpuColumns *columns, int n_rows);

/* Makes the block's row `y` from the columns' folds, in one of those rows, which it changes. */
void ggpu_columns_finish (GgpuColumns *columns, int y, guint8 *folded);
