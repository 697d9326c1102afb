#include "filters/psf.h"

#include <math.h>

/* Less is the rounding error of a sine or cosine, and would carry a NaN where the shape is not. */
#define LEAST_WEIGHT 1e-9

static double
clip (double value)
{
  return value < LEAST_WEIGHT ? 0 : MIN (value, 1);
}

static double
radians (double degrees)
{
  return fmod (degrees, 360) * G_PI / 180;
}

GgpuRange
ggpu_angle_range (void)
{
  return (GgpuRange){ .minimum = -360,
                      .maximum = 360,
                      .slider_minimum = -180,
                      .slider_maximum = 180,
                      .step = 1,
                      .digits = 1 };
}

static GgpuMatrix *
square_new (int reach)
{
  return ggpu_matrix_new (2 * reach + 1, 2 * reach + 1);
}

static double *
centred_cell (const GgpuMatrix *matrix, int x, int y)
{
  return ggpu_matrix_row (matrix, matrix->height / 2 + y) + matrix->width / 2 + x;
}

/* The least centred matrix that holds all of the square's weights, normalised. */
static GgpuMatrix *
square_trim (const GgpuMatrix *square)
{
  const int reach = square->width / 2;
  const double sum = ggpu_matrix_sum (square);
  int reach_x = 0;
  int reach_y = 0;

  for (int y = -reach; y <= reach; y++)
    for (int x = -reach; x <= reach; x++)
      if (*centred_cell (square, x, y) != 0)
        {
          reach_x = MAX (reach_x, ABS (x));
          reach_y = MAX (reach_y, ABS (y));
        }

  GgpuMatrix *psf = ggpu_matrix_new (2 * reach_x + 1, 2 * reach_y + 1);

  for (int y = -reach_y; y <= reach_y; y++)
    for (int x = -reach_x; x <= reach_x; x++)
      *centred_cell (psf, x, y) = *centred_cell (square, x, y) / sum;
  return psf;
}

GgpuMatrix *
ggpu_psf_line (double length, double angle)
{
  const int reach = (int)(length / 2 + 2);
  const double cosine = cos (radians (angle));
  const double sine = sin (radians (angle));
  g_autoptr (GgpuMatrix) square = square_new (reach);

  for (int y = -reach; y <= reach; y++)
    for (int x = -reach; x <= reach; x++)
      *centred_cell (square, x, y) = clip (length / 2 + 0.5 - fabs (x * cosine + y * sine))
                                     * clip (1 - fabs (y * cosine - x * sine));
  return square_trim (square);
}

GgpuMatrix *
ggpu_psf_disc (double radius)
{
  const int reach = (int)(radius + 0.5);
  g_autoptr (GgpuMatrix) square = square_new (reach);

  for (int y = -reach; y <= reach; y++)
    for (int x = -reach; x <= reach; x++)
      *centred_cell (square, x, y) = clip (radius + 0.5 - sqrt (x * x + y * y));
  return square_trim (square);
}

GgpuMatrix *
ggpu_psf_polygon (double radius, int corners, double angle)
{
  const int reach = (int)(radius + 1); /* A triangle's rim is a whole pixel wide at a corner. */
  const double apothem = radius * cos (G_PI / corners);
  g_autoptr (GgpuMatrix) square = square_new (reach);

  for (int side = 0; side < corners; side++)
    {
      const double normal = radians (angle) + (2 * side + 1) * G_PI / corners;
      const double cosine = cos (normal);
      const double sine = sin (normal);

      for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
          {
            double *cell = centred_cell (square, x, y);
            double weight = clip (apothem + 0.5 - (x * cosine + y * sine));

            *cell = side == 0 ? weight : MIN (*cell, weight);
          }
    }
  return square_trim (square);
}
