/* A percentile step's window, and the place of its result, as tables that both back ends look up.
 *
 * The window is symmetric about both axes, and each of its rows and columns is one run of
 * pixels. */
#pragma once

#include "plan/step.h"
#include "sizes.h"

typedef struct
{
  int radius_x;
  int radius_y;
  int area;
  gboolean is_rectangle;

  /* The channels that are filtered: KEEP and ONLY leave some alone. */
  int first_channel;
  int n_channels;

  /* The offset (dx, dy) is inside if |dx| <= half_width[|dy|], or equally if
   * |dy| <= half_height[|dx|]. Beyond the radii both are -1. */
  gint16 half_width[GGPU_PERCENTILE_MAX_RADIUS + 2];
  gint16 half_height[GGPU_PERCENTILE_MAX_RADIUS + 2];

  /* By the number of skipped values, 0 to `area`: the result's place among the sorted others. It
   * never rises, and is 0 for a window with nothing left. */
  guint16 place[];
} GgpuPercentileWindow;

/* Free it with g_free(). */
GgpuPercentileWindow *ggpu_percentile_window_new (const GgpuStep *step);

/* A step that visits all of `n` places, modulo `n`, in a scattered order. The method "ranks" sorts
 * equal keys in this order. In the order of their rows, a result that jumps between two common
 * values, as on stripes, would have to step over all of their keys above and below the window. */
int ggpu_scatter_step (int n);

/* The half width of row `dy`, which may be any number. */
static inline int
ggpu_percentile_window_half_width (const GgpuPercentileWindow *window, int dy)
{
  return window->half_width[MIN (ABS (dy), window->radius_y + 1)];
}
