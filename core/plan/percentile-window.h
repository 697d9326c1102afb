/* A percentile step's window, and the place of its result, as tables that both back ends look up.
 *
 * The window lies in a box of 2 * radius + 1 cells a side, whose top left corner is that of the
 * step's halo. Offsets count from the middle of this box, wherever the anchor is. */
#pragma once

#include "plan/step.h"
#include "sizes.h"

/* The offsets (dx, top) to (dx, end - 1). A move down by one row changes only the ends of these. */
typedef struct
{
  gint16 dx;
  gint16 top;
  gint16 end;
} GgpuColumnRun;

typedef struct
{
  int radius_x;
  int radius_y;
  int area;
  const GgpuShape *shape; /* The step's. */

  /* It is symmetric about both axes of the box, and each of its rows and columns is one run, as in
   * a square, disc or diamond. A rectangle also fills the box. */
  gboolean is_regular;
  gboolean is_rectangle;

  /* The channels that are filtered: KEEP and ONLY leave some alone. */
  int first_channel;
  int n_channels;

  /* If it is regular, the offset (dx, dy) is inside if |dx| <= half_width[|dy|], or equally if
   * |dy| <= half_height[|dx|]. Beyond the radii both are -1. */
  gint16 half_width[GGPU_PERCENTILE_MAX_RADIUS + 2];
  gint16 half_height[GGPU_PERCENTILE_MAX_RADIUS + 2];

  guint8 *cells; /* The box by rows: 1 inside the window, and otherwise 0. Then one more 0. */
  int n_runs;
  GgpuColumnRun *runs;

  /* By the number of skipped values, 0 to `area`: the result's place among the sorted others. It
   * never rises, and is 0 for a window with nothing left. */
  guint16 place[];
} GgpuPercentileWindow;

GgpuPercentileWindow *ggpu_percentile_window_new (const GgpuStep *step);
void ggpu_percentile_window_free (GgpuPercentileWindow *window);

/* A step that visits all of `n` places, modulo `n`, in a scattered order. The method "ranks" sorts
 * equal keys in this order. In the order of their rows, a result that jumps between two common
 * values, as on stripes, would have to step over all of their keys above and below the window. */
int ggpu_scatter_step (int n);

/* Whether it holds a cell, counted from the box's corner. These may be any numbers. */
static inline gboolean
ggpu_percentile_window_holds (const GgpuPercentileWindow *window, int column, int row)
{
  guint width = 2 * window->radius_x + 1;

  return (guint)column < width && (guint)row <= 2U * window->radius_y
         && window->cells[row * width + column];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuPercentileWindow, ggpu_percentile_window_free)
