/* The settings that give a window its size and shape. `visible` is as in GgpuProperty. */
#pragma once

#include "filters/settings.h"
#include "plan/shape.h"

enum
{
  GGPU_MOST_RADIUS = 2000
};

/* radius and radius-y, as doubles or, with no `digits`, as ints. */
void ggpu_declare_radii (GgpuSettings *settings, double initial, double maximum, int digits,
                         const char *visible);

/* anchor-x and anchor-y. Reading turns -1 into the middle, and fails outside the matrix. */
void ggpu_declare_anchor (GgpuSettings *settings, const char *visible);
gboolean ggpu_anchor_read (const GgpuSettings *settings, const GgpuMatrix *matrix, int *anchor_x,
                           int *anchor_y, GError **error);

/* A square, disc or diamond with its radii, or a footprint with its anchor. No footprint may be
 * larger than the largest square. The second function allows GGPU_MOST_RADIUS. */
void ggpu_declare_window_up_to (GgpuSettings *settings, int most_radius);
void ggpu_declare_window (GgpuSettings *settings);

GgpuShape *ggpu_window_read (const GgpuSettings *settings, GError **error);
