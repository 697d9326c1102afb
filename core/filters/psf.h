/* The point spread functions of a moving and of a defocused camera.
 *
 * Each matrix has odd sides and a sum of 1, with no empty row or column at its edges. Its middle
 * cell is the offset (0, 0), and y grows downwards. Angles are degrees, clockwise from the x axis.
 */
#pragma once

#include "filters/settings.h"

GgpuRange ggpu_angle_range (void);

/* The offset that is u along the line and v across it weighs
 * clip (length / 2 + 0.5 - |u|, 0, 1) * clip (1 - |v|, 0, 1). */
GgpuMatrix *ggpu_psf_line (double length, double angle);

/* An offset weighs clip (radius + 0.5 - distance, 0, 1). */
GgpuMatrix *ggpu_psf_disc (double radius);

/* A regular polygon with its corners at `radius`, one of them at `angle`. An offset weighs
 * clip (0.5 - d, 0, 1), where d is the furthest that it lies beyond the line of any side. It shows
 * what a point of light becomes, so a correlation needs it turned by 180 degrees. */
GgpuMatrix *ggpu_psf_polygon (double radius, int corners, double angle);
