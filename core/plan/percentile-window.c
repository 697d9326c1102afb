#include "plan/percentile-window.h"

#include <string.h>

GgpuPercentileWindow *
ggpu_percentile_window_new (const GgpuStep *step)
{
  const GgpuShape *shape = step->shape;
  GgpuPercentileWindow *window
      = g_malloc (sizeof *window + (shape->area + 1) * sizeof *window->place);

  g_assert (MAX (shape->halo.right, shape->halo.bottom) <= GGPU_PERCENTILE_MAX_RADIUS);

  window->radius_x = shape->halo.right;
  window->radius_y = shape->halo.bottom;
  window->area = shape->area;
  window->is_rectangle = shape->is_rectangle;
  window->first_channel = ggpu_step_first_channel (step);
  window->n_channels = ggpu_step_count_channels (step);

  memset (window->half_width, -1, sizeof window->half_width);
  memset (window->half_height, -1, sizeof window->half_height);
  for (int dy = 0; dy <= window->radius_y; dy++)
    {
      window->half_width[dy] = -shape->chords[window->radius_y + dy].dx;
      for (int dx = 0; dx <= window->half_width[dy]; dx++)
        window->half_height[dx] = dy;
    }

  for (int n = 1; n <= shape->area; n++)
    window->place[shape->area - n] = MIN (n - 1, (int)(n * step->percentile / 100));
  window->place[shape->area] = 0;

  return window;
}

static int
greatest_common_divisor (int a, int b)
{
  return b ? greatest_common_divisor (b, a % b) : a;
}

int
ggpu_scatter_step (int n)
{
  const double golden_section = 0.382;
  int step = (int)(n * golden_section);

  while (greatest_common_divisor (n, step) != 1)
    step++;
  return step;
}
