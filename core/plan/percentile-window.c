#include "plan/percentile-window.h"

#include <string.h>

static void
window_fill_cells (GgpuPercentileWindow *window)
{
  const GgpuShape *shape = window->shape;
  gsize width = 2 * window->radius_x + 1;

  window->cells = g_malloc0 (width * (2 * window->radius_y + 1) + 1);
  for (const GgpuChord *chord = shape->chords; chord < shape->chords + shape->n_chords; chord++)
    memset (window->cells + (chord->dy + shape->halo.top) * width + (chord->dx + shape->halo.left),
            1, chord->length);
}

static void
window_find_runs (GgpuPercentileWindow *window)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (GgpuColumnRun));

  for (int column = 0; column <= 2 * window->radius_x; column++)
    for (int row = 0; row <= 2 * window->radius_y; row++)
      {
        GgpuColumnRun run
            = { (gint16)(column - window->radius_x), (gint16)(row - window->radius_y) };

        while (ggpu_percentile_window_holds (window, column, row))
          row++;
        run.end = (gint16)(row - window->radius_y);
        if (run.end > run.top)
          g_array_append_val (runs, run);
      }
  window->n_runs = (int)runs->len;
  window->runs = (GgpuColumnRun *)g_array_free (runs, FALSE);
}

/* Fills the half widths and heights, and returns whether they describe the window. */
static gboolean
window_find_outline (GgpuPercentileWindow *window)
{
  const GgpuShape *shape = window->shape;

  memset (window->half_width, -1, sizeof window->half_width);
  memset (window->half_height, -1, sizeof window->half_height);
  if (shape->n_chords != 2 * window->radius_y + 1 || window->n_runs != 2 * window->radius_x + 1)
    return FALSE;

  for (int i = 0; i < shape->n_chords; i++)
    {
      const GgpuChord *chord = &shape->chords[i];
      int half_width = window->radius_x - (chord->dx + shape->halo.left);

      if (chord->dy != i - shape->halo.top || chord->length != 2 * half_width + 1)
        return FALSE;
      window->half_width[ABS (i - window->radius_y)] = (gint16)half_width;
    }
  for (int i = 0; i < window->n_runs; i++)
    {
      const GgpuColumnRun *run = &window->runs[i];

      if (run->dx != i - window->radius_x || run->end != 1 - run->top)
        return FALSE;
      window->half_height[ABS (run->dx)] = (gint16)-run->top;
    }
  return TRUE;
}

GgpuPercentileWindow *
ggpu_percentile_window_new (const GgpuStep *step)
{
  const GgpuShape *shape = step->shape;
  GgpuPercentileWindow *window
      = g_malloc (sizeof *window + (shape->area + 1) * sizeof *window->place);

  window->radius_x = ggpu_halo_width (&shape->halo) / 2;
  window->radius_y = ggpu_halo_height (&shape->halo) / 2;
  g_assert (MAX (window->radius_x, window->radius_y) <= GGPU_PERCENTILE_MAX_RADIUS);

  window->area = shape->area;
  window->shape = shape;
  window->first_channel = ggpu_step_first_channel (step);
  window->n_channels = ggpu_step_count_channels (step);
  window_fill_cells (window);
  window_find_runs (window);
  window->is_regular = window_find_outline (window);
  window->is_rectangle = window->is_regular && shape->is_rectangle;

  for (int n = 1; n <= shape->area; n++)
    window->place[shape->area - n] = MIN (n - 1, (int)(n * step->percentile / 100 * GGPU_TIE));
  window->place[shape->area] = 0;

  return window;
}

void
ggpu_percentile_window_free (GgpuPercentileWindow *window)
{
  g_free (window->cells);
  g_free (window->runs);
  g_free (window);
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
