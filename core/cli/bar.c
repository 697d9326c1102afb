#include "cli/bar.h"

#include <math.h>
#include <unistd.h>

enum
{
  WIDTH = 30,
  INTERVAL = G_USEC_PER_SEC / 5,
};

double
ggpu_bar_count_seconds (const GgpuBar *bar)
{
  return (double)(g_get_monotonic_time () - bar->start) / G_USEC_PER_SEC;
}

void
ggpu_bar_draw (GgpuBar *bar, double share, int n_done, int n_in_all)
{
  if (g_get_monotonic_time () - bar->drawn_at <= INTERVAL || !isatty (STDERR_FILENO))
    return;

  const double done = MIN (share, 1);
  const int left = (int)MIN (ceil (ggpu_bar_count_seconds (bar) * (1 - done) / done), G_MAXINT);
  g_autofree char *filled = g_strnfill ((gsize)(done * WIDTH), '#');

  g_printerr ("\r[%-*s] %d of %d, %d:%02d left\033[K", WIDTH, filled, n_done, n_in_all, left / 60,
              left % 60);
  bar->drawn_at = g_get_monotonic_time ();
}

void
ggpu_bar_erase (GgpuBar *bar)
{
  if (bar->drawn_at)
    g_printerr ("\r\033[K");
  bar->drawn_at = 0;
}
