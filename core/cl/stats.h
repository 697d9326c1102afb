/* What work on a device cost. */
#pragma once

#include <glib.h>

/* Times are in seconds, and are taken only if `timed` is set. */
typedef struct
{
  gboolean timed;
  int compiles;
  int queued;    /* Programs that are left for the background. */
  int bands;     /* That came down. */
  double gather; /* This and `scatter`: the mean for one thread. */
  double upload;
  double kernels;
  double download;
  double scatter;
  char algorithm[160]; /* The methods of the last piece's steps, joined by "+". */
} GgpuStats;

void ggpu_stats_add (GgpuStats *sum, const GgpuStats *part);
