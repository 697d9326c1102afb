/* A progress bar with the time left, on standard error if that is a terminal. Not thread-safe. */
#pragma once

#include <glib.h>

typedef struct
{
  gint64 start;    /* By the monotonic clock. */
  gint64 drawn_at; /* 0 while it is not showing. */
} GgpuBar;

/* `share` is that of the work that is done, above 0. It draws at most five times a second. */
void ggpu_bar_draw (GgpuBar *bar, double share, int n_done, int n_in_all);

void ggpu_bar_erase (GgpuBar *bar);

double ggpu_bar_count_seconds (const GgpuBar *bar);
